"""Text prepared for reading: words, excerpts, and paragraphs without their hard wraps."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Callable, Iterable

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = r"\u3001-\u30ff\u3400-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
# A long line that stops in mid-sentence, before a line that opens no list item or table row.
_WRAPPED_LINE = re.compile(
    r"^(.{40,130}[^\s.:!?|])([ \t]*\r?\n)(?![ \t]*(?:[\r\n|#]|[-*•] |\(?\w{1,3}[.)] |\Z))", re.M
)
# Short lines that end no sentence, each before a blank line or a rule, and the rules themselves.
_HEADINGS = re.compile(
    r"(?:\s*+(?:[^\n|]{0,90}[^\s.,;:!?|。](?=[ \t\r]*\n[ \t\r]*[-=\n])|[-=* ]+(?=\r?\n))){0,6}"
)


def words(text: str) -> list[str]:
    return _WORD.findall(text) if _UNSPACED.search(text) else text.split()


def excerpt(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else textwrap.wrap(line[: length + 1], length)[0] + "…"


def unwrapped(text: str) -> str:
    """The text with spaces for its hard wraps, so that it fits any column and positions hold."""
    return _WRAPPED_LINE.sub(lambda line: line[1] + " " * len(line[2]), text)


def hard_wraps(text: str) -> list[tuple[int, int]]:
    """The spans that `unwrapped` turns to spaces."""
    return [line.span(2) for line in _WRAPPED_LINE.finditer(text)]


def opening_headings(text: str) -> str:
    """The titles that a passage starts with, if any."""
    found = _HEADINGS.match(text)
    return found[0] if found else ""


def utf16_positions(text: str) -> Callable[[Iterable[int]], list[int]]:
    """A script counts UTF-16 units, two for an emoji, where our spans count code points."""
    wide = [found.start() for found in re.finditer("[^\0-\uffff]", text)]
    return lambda positions: [position + bisect_left(wide, position) for position in positions]
