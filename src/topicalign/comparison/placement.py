"""What equal words may still differ in: the column they stand in, and the address they lead to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from topicalign.comparison.version import WALL, Version
from topicalign.comparison.visible import NOTE

_LINE = re.compile(r"[^\n\r]+")
# Text typed in columns: what follows a tab, or three spaces, within a line.
_WIDE_GAP = re.compile(r"(?<=\S)(?: {3}| *+\t)[ \t]*+(?=\S)")
# Characters. Text that moves less than this has been tidied, and is in the column where it was.
_NARROWEST_COLUMN = 4
_LONGEST_LINE = 200


class _Cell(NamedTuple):
    column: int
    columns: int  # of its table
    header: str


class Placement:
    """`partners` gives each old token's equal in the new version, or -1."""

    def __init__(self, old: Version, new: Version, partners: Sequence[int]) -> None:
        self._versions, self._partners = (old, new), partners
        self.addresses = _addresses(old, new), _addresses(new, old)
        self.relinked = set(self._relinked())
        self.recolumned = {*self._in_other_cells(), *self._in_other_typed_columns()}

    def _relinked(self) -> Iterator[int]:
        """Another format may have no way to hold a link, so there it takes two to differ."""
        old, new = self.addresses
        formats = {PurePath(own.document.id).suffix.lower() for own in self._versions}
        for i, j in enumerate(self._partners) if old or new else ():
            before, after = old.get(i), new.get(j)
            if j >= 0 and before != after and (len(formats) == 1 or (before and after)):
                yield i

    def _in_other_cells(self) -> Iterator[int]:
        """Where a column came or went, the others are known by their headers."""
        old, new = map(_cells, self._versions)
        for at, before in old.items():
            if (after := new.get(self._partners[at])) and before.column != after.column:
                is_pushed = before.columns != after.columns and before.header == after.header
                if not is_pushed:
                    yield at

    def _in_other_typed_columns(self) -> Iterator[int]:
        """A line with the same words, under the same line, in which some stand elsewhere."""
        old, new = self._versions
        for gap in _WIDE_GAP.finditer(old.document.text):
            i = old.token_at(gap.end())
            if i == len(old) or old.starts[i] != gap.end() or (j := self._partners[i]) < 0:
                continue
            before, after = _typed(old, i), _typed(new, j)
            is_same_line = before and after and before[1:] == after[1:]
            if before and after and is_same_line and abs(before[0] - after[0]) >= _NARROWEST_COLUMN:
                yield i


def _typed(version: Version, token: int) -> tuple[int, list[str], str] | None:
    """A token's offset in its line, the line's words, and the line above, if that has columns."""
    text, position = version.document.text, version.starts[token]
    window = max(0, position - 2 * _LONGEST_LINE)
    lines = text[window:position].splitlines()
    above = next((line for line in reversed(lines[:-1]) if any(map(str.isalnum, line))), "")
    rest = _LINE.match(text, position, position + _LONGEST_LINE)
    if not (rest and _WIDE_GAP.search(above) and lines[-1].endswith(("  ", "\t"))):
        return None
    line = lines[-1] + rest[0]
    return None if "|" in line else (len(lines[-1].expandtabs()), line.split(), above)


def _cells(version: Version) -> dict[int, _Cell]:
    """The cell of each token in a table. A cell's column is the count of the bars before it."""
    found: dict[int, _Cell] = {}
    for table in version.tables:
        rows = [_row(version, *line.span()) for line in _LINE.finditer(version.body, *table)]
        columns = {column for row in rows for column, tokens in enumerate(row) if tokens}
        if len(columns) > 1:
            headers = dict(enumerate(" ".join(version.keys_in(cell)) for cell in rows[0]))
            first = min(columns)  # Markdown's rows open with a bar
            for row in rows:
                for column, tokens in enumerate(row):
                    cell = _Cell(column - first, len(columns), headers.get(column, ""))
                    found.update(dict.fromkeys(tokens, cell))
    return found


def _row(version: Version, start: int, end: int) -> list[range]:
    walls = (wall.start() for wall in WALL.finditer(version.body, start, end))
    return [range(*cell) for cell in pairwise(map(version.token_at, (start, *walls, end)))]


def _addresses(version: Version, other: Version) -> dict[int, str]:
    """Where each token leads. A picture that the other version lacks goes with the word before."""
    found: dict[int, list[str]] = defaultdict(list)
    shared = {link.target for link in other.visible.hyperlinks}
    for link in version.visible.hyperlinks if len(version) else ():
        start, stop = map(version.token_at, link.span)
        if link.target.startswith(NOTE):  # a note that was reworded is a change of its own
            if link.target in shared or link.target.removeprefix(NOTE) in other.document.text:
                found[max(0, stop - 1)].append(link.target)
        elif start == stop and link.target not in shared:
            found[max(0, start - 1)].append(link.target)
        elif version.quote(range(start, stop)) != link.target.removeprefix("mailto:"):
            for at in range(start, stop):
                found[at].append(link.target)
    return {at: " ".join(targets) for at, targets in found.items()}
