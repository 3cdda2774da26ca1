"""How deep each heading lies. A kind of heading nests under those that came before it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topicalign.documents.structure.series import Opening
from topicalign.documents.structure.titles import Title


class _Rank(NamedTuple):
    """Headings of one rank are siblings. `depth` is 2 for "4.1", and 0 unless it is a number."""

    family: str
    look: str = ""
    depth: int = 0

    def is_above(self, other: "_Rank") -> bool:
        if self.family in ("annex", "division"):
            return other.family in ("section", "number") or self.family == other.family == "annex"
        return 0 < self.depth < other.depth


class _Open(NamedTuple):
    rank: _Rank
    level: int
    has_successor: bool


def find_levels(headings: Sequence[Opening]) -> Iterator[int]:
    """A marked heading keeps its level, unless its number puts it deeper."""
    above: list[_Open] = []
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        rank = _rank(heading)
        if level := heading.paragraph.level:
            outer = [other.level for other in above if 0 < other.rank.depth < rank.depth]
            level = max(level, outer[-1] + 1) if outer else level
        else:
            leads_clauses = following and following.label and following.index == heading.index + 1
            level = _inferred_level(rank, above, stays_inside=not (heading.label or leads_clauses))
        above = [other for other in above if other.level < level]
        above.append(_Open(rank, level, heading.has_successor))
        yield level


def _inferred_level(rank: _Rank, above: Sequence[_Open], *, stays_inside: bool) -> int:
    """A heading that `stays_inside` does not end a numbered section whose count goes on."""
    inside = [index + 1 for index, other in enumerate(above) if other.has_successor]
    for other in above[inside[-1] if inside and stays_inside else 0 :]:
        if other.rank == rank or rank.is_above(other.rank):
            return other.level
    return above[-1].level + 1 if above else 1


def _look(title: Title) -> str:
    """Title case and sentence case count as one, since a single word is both."""
    weight = title.look if title.look in ("marked", "bold") else "regular"
    return f"{weight}, alone: {title.alone}, capitals: {title.text.isupper()}"


def _rank(heading: Opening) -> _Rank:
    label, title = heading.label, heading.title
    if label is None or heading.number is None:
        return _Rank("plain", _look(title) if title else "")
    if label.family in ("number", "bare", "dotted") and ")" not in label.style:
        return _Rank("number", depth=heading.number.removesuffix(".0").count(".") + 1)
    return _Rank(label.family, label.style)
