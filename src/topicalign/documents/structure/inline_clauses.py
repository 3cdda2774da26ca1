"""A numbered text that has lost its line breaks is cut wherever the count goes on."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from topicalign.documents.structure.draft import Paragraph, cut_paragraph
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.titles import has_run_in_title
from topicalign.documents.structure.wording import ends_item, ends_with_stop, title_case

# The search is fast only if it starts with one character, so it finds a number by its first dot.
_FROM_FIRST_DOT = re.compile(r"\.(?<=\d\.)(?:\d{1,3}+\.?){0,4}+(?=\s++[A-ZÀ-Þ\"“(\[])")
_TO_FIRST_DOT = re.compile(r"(?<!\S)(?:(?:Section|SECTION|Article|ARTICLE)\s++)?(\d{1,3})$")
_REFERENCE = re.compile(r"(?i:\b(?:sec|art|para|no|nr|fig|cl|pp?|vol|abs|ziff)\.)$")
# What stands before a number that is cited, and not before one that follows an address or a figure.
_CITING = re.compile(r"(?:\b[a-z]++|[,(§]|(?i:sections?|articles?|clauses?|paragraphs?))$")
_MOST_DIGITS = 3
_REACH = 20  # paragraphs, within which a count is followed
_LOOK_BACK = 24  # characters
_LONGEST_TITLE = 100


class _Number(NamedTuple):
    parts: tuple[int, ...]
    paragraph: int
    start: int
    end: int

    def follows(self, other: "_Number") -> bool:
        """Such as 4.2.1, 4.3, 5 or 5.1 after 4.2."""
        before = (*other.parts, 0)
        for depth, (old, new) in enumerate(zip(before, self.parts, strict=False)):
            if old != new:
                return new == old + 1 and all(part == 1 for part in self.parts[depth + 1 :])
        return False


def split_inline_clauses(body: str, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    inline = list(_inline_numbers(body, paragraphs))
    if not inline:
        return list(paragraphs)
    near = {at for n in inline for at in range(n.paragraph - _REACH, n.paragraph + _REACH)}
    openings = _opening_numbers(body, paragraphs, near.intersection(range(len(paragraphs))))
    numbers = sorted([*inline, *openings], key=lambda n: n.start)
    cuts: dict[int, list[int]] = {}
    last: _Number | None = None
    for number, following in zip(numbers, [*numbers[1:], None], strict=True):
        if number.start > paragraphs[number.paragraph].start:
            counts_on = last is not None and number.follows(last)
            # "1." and "2." may be a list within a sentence, but "2." and "2.1" are not.
            is_weighty = following and (
                len(following.parts) > 1
                or (_is_titled(body, number) and _is_titled(body, following))
            )
            leads = is_weighty and following and following.follows(number)
            leads = leads and following and _opens_clause(body, following, number)
            if not ((counts_on or leads) and _opens_clause(body, number, last)):
                continue
            cuts.setdefault(number.paragraph, []).append(number.start)
        last = number
    return [
        part
        for index, paragraph in enumerate(paragraphs)
        for part in cut_paragraph(body, paragraph, cuts.get(index, ()))
    ]


def _inline_numbers(body: str, paragraphs: Sequence[Paragraph]) -> Iterator[_Number]:
    """Those that follow a stop, and those that may follow a title."""
    starts = [paragraph.start for paragraph in paragraphs]
    for rest in _FROM_FIRST_DOT.finditer(body):
        dot = rest.start()
        index = bisect_right(starts, dot) - 1
        if index < 0 or dot - starts[index] < _MOST_DIGITS or dot >= paragraphs[index].end:
            continue
        first = _TO_FIRST_DOT.search(body, max(0, dot - _LOOK_BACK), dot)
        if first and first.start() > starts[index] and paragraphs[index].kind == "prose":
            number = _Number(_parts(first[1] + rest[0]), index, first.start(), rest.end())
            if number.parts[1:][-1:] == (1,) or _opens_clause(body, number, None):
                yield number


def _opening_numbers(
    body: str, paragraphs: Sequence[Paragraph], indices: Iterable[int]
) -> Iterator[_Number]:
    for index in indices:
        paragraph = paragraphs[index]
        label = find_label(body, paragraph.start, paragraph.end)
        if label and label.family in ("number", "dotted", "section") and "(" not in label.style:
            parts = _parts(label.number) if label.family == "dotted" else (label.ordinal,)
            yield _Number(parts, index, paragraph.start, label.end)


def _parts(number: str) -> tuple[int, ...]:
    return tuple(int(part) for part in number.split(".") if part)


def _is_titled(body: str, number: _Number) -> bool:
    return has_run_in_title(body, number.end + 1)


def _opens_clause(body: str, number: _Number, last: _Number | None) -> bool:
    """Whether a sentence, an item or the title of the clause above ends before the number."""
    before = body[max(0, number.start - _LONGEST_TITLE) : number.start].rstrip()
    if ends_with_stop(before):
        return not _REFERENCE.search(before[-_LOOK_BACK:])
    if _is_titled(body, number) and not _CITING.search(before[-_LOOK_BACK:]):
        return len(number.parts) > 1 or before.endswith(":")
    if len(number.parts) == 1:
        return False
    if ends_item(before):
        return True
    if last is None or number.start - last.end > _LONGEST_TITLE or number.parts[-1] != 1:
        return False
    return title_case(body[last.end : number.start].strip()) in ("capitals", "title")
