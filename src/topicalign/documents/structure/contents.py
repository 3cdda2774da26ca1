"""A table of contents names every topic and treats none, so it is not body text."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import accumulate

from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.labels import is_only_a_label

_TITLE = re.compile(
    r"(?:table\s+of\s+)?contents?:?|inhalt(?:sverzeichnis)?|table des matières|sommaire"
    r"|[íi]ndice|inhoud(?:sopgave)?|目[录次錄]",
    re.IGNORECASE,
)
_LONGEST_TITLE = 24
_LEADER = re.compile(r"(?:\.\.\.|\. \. \.|……)\s{0,20}+(?:\d{1,4}|[ivx]{1,5})\b")
_PAGE_NUMBER = re.compile(r"\d(?:\s|\|)*$")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_LONGEST_ENTRY = 200
_FEWEST_ENTRIES = 2
_MOST_STRAYS = 2  # short lines in a row, such as "Page" or the first half of a long entry
_LONG_TABLE = 30  # entries
_LONGEST_SCRAMBLE = 1500  # characters
_SEARCHED_UNTITLED = 40  # without a title, a table of contents must be among the first paragraphs


def find_contents(body: str, paragraphs: Sequence[Paragraph]) -> set[int]:
    """The indices of the paragraphs that make up tables of contents."""
    found: set[int] = set()
    last_seen = cache(lambda: {_key(body, other): at for at, other in enumerate(paragraphs)})
    last_lines = cache(lambda: _last_lines(body))
    for index, paragraph in enumerate(paragraphs):
        start, end = paragraph.start, paragraph.end
        titled = end - start <= _LONGEST_TITLE and bool(_TITLE.fullmatch(body, start, end))
        if index in found or not (titled or _opens_untitled(body, paragraph, index)):
            continue
        stop = _end_of_entries(body, paragraphs, index + titled, last_seen)
        entries = paragraphs[index + titled : stop]
        # A price list has leaders too, but its entries do not come back as headings.
        if entries and (titled or _entries_recur(body, entries, last_lines())):
            text = body[entries[0].start : entries[-1].end]
            if max(text.count("\n") + 1, len(_LEADER.findall(text))) >= _FEWEST_ENTRIES:
                found.update(range(index, stop))
    return found


def _opens_untitled(body: str, paragraph: Paragraph, index: int) -> bool:
    return (
        index < _SEARCHED_UNTITLED
        and body[paragraph.end - 1].isdigit()
        and bool(_LEADER.search(body, paragraph.start, paragraph.end))
    )


def _end_of_entries(
    body: str, paragraphs: Sequence[Paragraph], first: int, last_seen: Callable[[], dict[str, int]]
) -> int:
    stop = first
    listed: set[str] = set()
    for index in range(first, len(paragraphs)):
        paragraph = paragraphs[index]
        text, key = body[paragraph.start : paragraph.end], _key(body, paragraph)
        if _is_dotted(text) or (paragraph.kind == "table" and _is_paged_table(text)):
            stop = index + 1
        elif stop - first > _LONG_TABLE and _leaders_resume(body, paragraph.start):
            continue
        elif (
            len(text) > _LONGEST_ENTRY or paragraph.kind == "heading" or index - stop > _MOST_STRAYS
        ):
            break
        elif text[-1].isdigit() and not is_only_a_label(text):
            stop = index + 1
        elif key in listed:
            break  # the first section itself
        elif key and last_seen()[key] > index:
            stop = index + 1
        listed.add(key)
    return stop


def _is_dotted(text: str) -> bool:
    return len(_LEADER.findall(text)) * 2 * _LONGEST_ENTRY >= len(text)


def _leaders_resume(body: str, start: int) -> bool:
    """A long table of contents in two columns comes out of a PDF with its lines scrambled."""
    return len(_LEADER.findall(body, start, start + _LONGEST_SCRAMBLE)) > _FEWEST_ENTRIES


def _is_paged_table(text: str) -> bool:
    rows = text.splitlines()
    return sum(bool(_PAGE_NUMBER.search(row[-8:])) for row in rows) * 2 > len(rows)


def _entries_recur(body: str, entries: Sequence[Paragraph], last_lines: Mapping[str, int]) -> bool:
    lines = body[entries[0].start : entries[-1].end].splitlines()
    titles = [title for line in lines if (title := _letters(line))]
    return sum(last_lines.get(title, 0) >= entries[-1].end for title in titles) * 2 > len(titles)


def _last_lines(body: str) -> dict[str, int]:
    """By a line's letters, where the last such line starts."""
    lines = body.splitlines(keepends=True)
    return dict(zip(map(_letters, lines), accumulate(map(len, lines), initial=0), strict=False))


def _key(body: str, paragraph: Paragraph) -> str:
    short = paragraph.end - paragraph.start <= _LONGEST_ENTRY
    return _letters(body[paragraph.start : paragraph.end]) if short else ""


def _letters(text: str) -> str:
    text = text[:_LONGEST_ENTRY].lower()
    if text.isascii():  # several times as fast
        return text.encode().translate(None, _NOT_LETTERS).decode()
    return "".join(filter(str.isalpha, text))
