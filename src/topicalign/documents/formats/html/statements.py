"""Whether a part of a page says something, or only names the places that it leads to."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from turbohtml import Element, Node, Text

from topicalign.documents.formats.html.styles import ANY_HEADING, BLOCKS, HEADINGS

SENTENCE = re.compile(r"(?<!\S)(?:\S++\s++){3}\S*[.!?;](?!\S)|。")
AMOUNT = re.compile(r"[$£€¥] ?\d|\d ?[%€]")
DATELINE = re.compile(r"\s*(?:\d+ \w+ ago|(?:\d+ )?[A-Z]\w+\.? (?:\d+, )?\d{4})\s*")

_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|\w[^\s\u3040-\u9fff]*")  # Chinese has no spaces
_STOP = re.compile(r"""[.;](?<!\.\.)["'”’)]?(?: |$)|。""")  # a headline may end in "?" or "..."
_FIELD = re.compile(r"\w: \w")
_COPYRIGHT = re.compile(
    r"(?:(?:copyright )?©|\(c\) (?:19|20)\d\d\b|copyright\W{1,5}\d)(?:[^.]|\.(?! )){0,150}\.?"
    r"|all rights reserved\.?",
    re.IGNORECASE,
)
_MAY_BE_COPYRIGHT = re.compile(r"©|\(c\)|right")  # far cheaper
_CARD = f"{ANY_HEADING}, p, div"
_LONGEST_LABEL = 3  # words, such as "Share this page"
_LONGEST_CAPTION = 4  # words, of a line among those of a menu
_LONGEST_NAME = 11  # words, of a place in a site


class _Line(NamedTuple):
    text: str
    plain: str  # what is outside links and buttons
    is_heading: bool


_A_MENU = _Line("links", "", False)


def has_sentence(part: Element) -> bool:
    return any(map(_is_sentence, _lines(part)))


def has_statement(part: Element) -> bool:
    """A sentence, a line of prose, an amount or a field: more than navigation has of itself."""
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
    is_long = not line.is_heading and len(_WORD.findall(line.plain)) > _LONGEST_CAPTION
    if line.plain == line.text and (is_long or _FIELD.search(line.text)):
        return True
    return bool(AMOUNT.search(line.plain)) or _is_sentence(line)


def _is_sentence(line: _Line) -> bool:
    text, plain, _ = line
    if not plain:  # a link may be a whole clause
        is_prose = sum(map(str.islower, text.split())) >= _LONGEST_NAME  # unlike a title
        return is_prose or bool(_STOP.search(text) and SENTENCE.search(text))
    count = len(_WORD.findall(plain))
    if count > _LONGEST_NAME or (count > 1 and _STOP.search(plain)):
        return True
    return SENTENCE.search(text) is not None


def _lines(part: Element) -> Iterator[_Line]:
    """What stands between the edges of blocks. Not by recursion: the depth is not yet checked."""
    texts: list[str] = []
    plain: list[str] = []
    waiting: list[Node | str] = [part]  # a block's tag stands for its end
    while waiting:
        node = waiting.pop()
        if isinstance(node, Text):
            texts.append(text := node.data)
            plain.append(text)
            continue
        tag = node.tag if isinstance(node, Element) else node
        if texts and (tag in BLOCKS or tag == "br"):
            yield from _line(texts, plain, node in HEADINGS)
            texts, plain = [], []
        if not isinstance(node, Element):
            continue
        if tag in ("a", "button") and _is_control(node):
            texts.append(" ".join(node.strings))
            plain.append(" ")
            if node.select_one(_CARD):  # which is a line of its own
                waiting.append("br")
        elif tag == "ul" and _only_names_places(node):
            yield _A_MENU
        else:
            waiting += (node.tag, *node.children[::-1])
    yield from _line(texts, plain, False)


def _is_control(element: Element) -> bool:
    """A button with more than a label states what a click agrees to."""
    if element.tag == "button":
        return len(element.text.split()) <= _LONGEST_CAPTION
    return element.attr("href") is not None


def _line(texts: list[str], plain: list[str], is_heading: bool) -> Iterator[_Line]:
    if text := " ".join("".join(texts).split()):
        own = " ".join("".join(plain).split())
        if own and _MAY_BE_COPYRIGHT.search(own.lower()):
            text, own = _COPYRIGHT.sub("", text), _COPYRIGHT.sub("", own)
        yield _Line(text, own, is_heading)


def _only_names_places(menu: Element) -> bool:
    """Most lines of a site's navigation are in such a list, and need not be looked at singly."""
    links = [link.text.split() for link in menu.select("a[href]")]
    words = list(chain(*links))
    if "".join(menu.text.split()) != "".join(words) or _STOP.search(" ".join(words)):
        return False
    return max(map(len, links), default=0) < _LONGEST_NAME
