"""Whether a part of a page says something, or only names the places that it leads to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element, Node, Text

from topicalign.documents.formats.html.styles import BLOCKS, HEADINGS

SENTENCE = re.compile(r"(?<!\S)(?:\S++\s++){3}\S*[.!?;](?!\S)|。")
AMOUNT = re.compile(r"[$£€¥] ?\d|\d ?[%€]")
DATELINE = re.compile(r"\s*(?:\d+ \w+ ago|(?:\d+ )?[A-Z]\w+\.? (?:\d+, )?\d{4})\s*")

_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\w[^\s\u3040-\u9fff]*")  # Chinese has no spaces
_STOP = re.compile(r"""[.;](?<!\.\.)["'”’)]?(?: |$)|。""")  # a headline may end in "?" or "..."
_FIELD = re.compile(r"\w: \w")
_COPYRIGHT = re.compile(
    r"(?:(?:copyright )?©|\(c\) \d|copyright\W{1,5}\d)(?:[^.]|\.(?! )){0,150}\.?"
    r"|all rights reserved\.?",
    re.IGNORECASE,
)
_LONGEST_LABEL = 3  # words, such as "Share this page"
_LONGEST_NAME = 11  # words, of a place in a site


class _Line(NamedTuple):
    text: str
    plain: str  # what is outside links and buttons
    is_heading: bool


def has_sentence(part: Element) -> bool:
    return any(map(_is_sentence, _lines(part)))


def has_statement(part: Element) -> bool:
    """A sentence, an amount or a field. Navigation must show one, being full of other words."""
    return any(map(_is_statement, _lines(part)))


def has_wording(part: Element) -> bool:
    """A statement, or any words but a label for its links and a notice of copyright."""
    phrases, is_label = 0, False
    for line in _lines(part):
        count = len(_WORD.findall(line.plain))
        if count > _LONGEST_LABEL or _is_statement(line):
            return True
        if line.plain != line.text:
            is_label |= phrases > 0
        elif count > 1 and not (line.is_heading or DATELINE.fullmatch(line.text)):
            phrases += 1
    return phrases > is_label


def _is_statement(line: _Line) -> bool:
    is_field = line.plain == line.text and _FIELD.search(line.text)
    return bool(is_field or AMOUNT.search(line.plain)) or _is_sentence(line)


def _is_sentence(line: _Line) -> bool:
    text, plain, _ = line
    if not plain:  # a link may be a whole clause
        return bool(_STOP.search(text) and SENTENCE.search(text))
    count = len(_WORD.findall(plain))
    if count > _LONGEST_NAME or (count > 1 and _STOP.search(plain)):
        return True
    return SENTENCE.search(text) is not None


def _lines(part: Element) -> Iterator[_Line]:
    for pieces, is_heading in _stretches(part):
        if text := " ".join("".join([piece for piece, _ in pieces]).split()):
            plain = " ".join("".join([" " if linked else x for x, linked in pieces]).split())
            if plain:
                text, plain = _COPYRIGHT.sub("", text), _COPYRIGHT.sub("", plain)
            yield _Line(text, plain, is_heading)


def _stretches(part: Element) -> Iterator[tuple[list[tuple[str, bool]], bool]]:
    """The texts between the edges of blocks, whether each is in a link, and if all is a heading."""
    pieces: list[tuple[str, bool]] = []
    waiting: list[tuple[Node | None, bool, bool]] = [(None, False, False), (part, False, False)]
    while waiting:  # not by recursion, since the page's depth is not yet checked
        node, is_linked, is_heading = waiting.pop()
        if isinstance(node, Text):
            pieces.append((node.data, is_linked))
        elif node is None and pieces:
            yield pieces, is_heading
            pieces = []
        elif isinstance(node, Element):
            tag = node.tag
            is_control = tag == "button" or (tag == "a" and node.attr("href") is not None)
            inner = is_linked or is_control, is_heading or tag in HEADINGS
            children = [(child, *inner) for child in node][::-1]
            if tag in BLOCKS or tag == "br":
                waiting += [(None, *inner), *children, (None, is_linked, is_heading)]
            else:
                waiting += children
