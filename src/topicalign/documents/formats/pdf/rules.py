"""The straight lines on a page: strokes through words, and the borders of a table's cells."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pypdfium2 as pdfium

from topicalign.documents.formats.pdf.drawings import Box
from topicalign.documents.formats.pdf.letters import crosses
from topicalign.documents.pages.lines import Line, Row, Rule

_THICKEST = 4.0  # points, with the room that PDFium leaves around a stroke
_LARGEST_STRUCK = 40  # points
_WALL_GAP = 1.1  # ems


class Wall(NamedTuple):
    """A vertical rule."""

    place: float
    bottom: float
    top: float


class Rules(NamedTuple):
    strokes: list[Rule]
    borders: list[Rule]  # the upper and lower sides of boxes
    walls: list[Wall]  # from left to right

    @classmethod
    def of(cls, shapes: Iterable[Box], frame: pdfium.PdfMatrix) -> "Rules":
        found = cls([], [], [])
        is_moved = frame.get() != pdfium.PdfMatrix().get()
        for shape in shapes:
            left, bottom, right, top = frame.on_rect(*shape) if is_moved else shape
            if top - bottom <= min(_THICKEST, right - left):
                found.strokes.append(Rule(left, right, (bottom + top) / 2))
            elif right - left > _THICKEST:
                found.borders.extend((Rule(left, right, bottom), Rule(left, right, top)))
            else:
                found.walls.append(Wall((left + right) / 2, bottom, top))
        found.walls.sort()
        return found

    def run_through(self, rows: Sequence[Row]) -> bool:
        """Whether a stroke or a wall crosses any piece of text."""
        pieces = (piece for row in rows for piece in row) if self.walls else ()
        if any(any(self._walls(x, x.left + x.size / 2, x.right - x.size / 2)) for x in pieces):
            return True
        levels: dict[int, list[Rule]] = {}
        for rule in self.strokes:
            levels.setdefault(int(rule.height), []).append(rule)
        for row in rows if levels else ():
            low, size = int(row[0].baseline), min(row[0].size, _LARGEST_STRUCK)
            for level in levels.keys() & range(low + 1, low + int(size * 0.6) + 2):
                if any(_strikes(rule, piece) for rule in levels[level] for piece in row):
                    return True
        return False

    def part_cells(self, rows: Sequence[Row]) -> None:
        """Cells may all but touch across a wall, so it is made to look like a gap."""
        for piece in (piece for row in rows for piece in row) if self.walls else ():
            gap = _WALL_GAP * piece.size
            if wall := next(self._walls(piece, piece.right - 1, piece.right + gap), None):
                piece.right = max(piece.left, wall.place - gap)

    def _walls(self, piece: Line, left: float, right: float) -> Iterator[Wall]:
        """Those between two places that are at least as tall as the piece's letters."""
        first, last = (bisect_left(self.walls, (place,)) for place in (left, right))
        low, high = piece.baseline, piece.baseline + piece.size / 2
        return (wall for wall in self.walls[first:last] if wall.bottom < low and high < wall.top)


def _strikes(rule: Rule, piece: Line) -> bool:
    return crosses(rule, piece) and any(map(str.isalnum, piece.text))
