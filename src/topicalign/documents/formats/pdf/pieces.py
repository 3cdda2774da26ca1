"""Letters join into pieces of lines, as the rules among them strike, underline and part them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import mul
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from topicalign.documents.formats.pdf.drawings import THICKEST_RULE, moved, sides_in
from topicalign.documents.formats.pdf.letters import Letters, Mask, spelled
from topicalign.documents.formats.pdf.pages import Box
from topicalign.documents.pages.lines import (
    HIGHEST_MARK,
    MARK_SIZE,
    NARROWEST_GUTTER,
    WORD_GAP,
    Line,
    Rule,
    as_shown,
    is_right_to_left,
)

# Distances are in ems.
_TIGHT_CELL = 0.05  # what is left of the gap after a clause's number, in a table that is printed
_NUMBER_AND_WORD = re.compile(r"[\d.:)][A-Z/(“\"]|\)[a-z]")
_LOWEST_MARK = -0.4
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_STRIKE_HEIGHTS = (0.12, 0.55)
_UNDERLINE_HEIGHTS = (-0.3, 0.0)
_OVERHANG = 2.0
_WALL_GAP = 1.1
_FARTHEST_BACK = 1.0  # as far as an accent steps back over its letter


class Rules(NamedTuple):
    """The straight lines on a page."""

    strokes: list[Rule]
    borders: list[Rule]  # the upper and lower sides of boxes
    walls: list[tuple[float, float, float]]  # vertical: their place, bottom and top

    @classmethod
    def of(cls, shapes: Sequence[Box], frame: pdfium.PdfMatrix) -> "Rules":
        found = cls([], [], [])
        for left, bottom, right, top in (moved(shape, frame) for shape in shapes):
            if top - bottom <= min(THICKEST_RULE, right - left):
                found.strokes.append(Rule(left, right, (bottom + top) / 2))
            elif right - left > THICKEST_RULE:
                found.borders.extend((Rule(left, right, bottom), Rule(left, right, top)))
            else:
                found.walls.append(((left + right) / 2, bottom, top))
        return found


class Setting:
    """Letters in the `frame` that sets them upright, with the rules that are drawn among them."""

    def __init__(self, letters: Letters, frame: pdfium.PdfMatrix, rules: Rules) -> None:
        _, b, _, d, _, f = frame.get()
        self._letters, self._sizes = letters, letters.sizes
        self._left, self._right = sides_in(letters.boxes, frame)
        self._levels = letters.objects.origins @ (b, d) + f  # the baseline of each object
        self._baselines = self._levels[letters.owners]
        self._is_bold = letters.objects.is_bold[letters.owners]
        self._is_struck = np.zeros(len(letters), bool)
        self._wall_after = np.full(len(letters), np.inf)
        if len(letters) and rules.strokes:
            self._apply_strokes(rules.strokes)
        if len(letters) and rules.walls:
            self._apply_walls(rules.walls)

    def pieces(self, *, by_word: bool) -> list[Line]:
        """Runs in one style, or single words. A struck-out piece has no text."""
        letters, sizes, left, right = self._letters, self._sizes, self._left, self._right
        if not len(letters):
            return []
        if not by_word and np.count_nonzero(letters.codes > ord("~")) * 2 > len(letters):
            by_word = is_right_to_left(letters.codes.tobytes().decode("utf-32-le", "ignore"))
        is_fixed_pitch = letters.objects.is_fixed_pitch[letters.owners]
        reach = WORD_GAP * sizes[1:]
        gaps, back = left[1:] - right[:-1], left[:-1] - right[1:]
        is_spaced = letters.is_after_space[1:] | (gaps >= reach)
        is_other = letters.owners[1:] != letters.owners[:-1]
        joints = (is_other & ~is_spaced).nonzero()[0]
        for at in joints[gaps[joints] >= _TIGHT_CELL * sizes[joints + 1]].tolist():
            pair = "".join(map(chr, letters.codes[at : at + 2]))
            is_spaced[at] = bool(_NUMBER_AND_WORD.fullmatch(pair))
        opens = np.abs(self._baselines[1:] - self._baselines[:-1]) >= reach
        # On a typewriter, spaces are as wide as a gutter.
        is_typed = is_fixed_pitch[1:] & ~is_other
        opens |= is_spaced if by_word else (gaps >= NARROWEST_GUTTER * sizes[1:]) & ~is_typed
        opens |= back >= (reach if by_word else _FARTHEST_BACK * sizes[1:])
        opens |= self._wall_after[:-1] < left[1:] + reach
        styles = [sizes, self._is_bold, self._is_struck, is_fixed_pitch]
        for style in [*styles, letters.codes == ord("_")] if by_word else styles:
            opens |= style[1:] != style[:-1]
        cuts = opens.nonzero()[0]
        firsts, lasts = np.concatenate(([0], cuts + 1)), np.concatenate((cuts, [len(opens)]))
        lefts, rights = np.minimum.reduceat(left, firsts), np.maximum.reduceat(right, firsts)
        # Pieces are joined later by their gaps, so a space must leave one, and a wall a gutter.
        is_tight = is_spaced[cuts] & (np.maximum(gaps[cuts], back[cuts]) < reach[cuts])
        is_tight &= lefts[1:] > lefts[:-1]
        rights[:-1][is_tight] = (lefts[1:] - 1.1 * reach[cuts])[is_tight]
        walled = self._wall_after[lasts] - _WALL_GAP * sizes[lasts]
        rights = np.maximum(lefts, np.minimum(rights, walled))
        texts = self._texts(firsts, is_spaced & ~opens)
        bold_lengths = map(mul, map(len, texts), self._is_bold[firsts].tolist())
        places = (x.tolist() for x in (lefts, rights, self._baselines[firsts], sizes[firsts]))
        pieces = list(map(Line, texts, *places, bold_lengths, is_fixed_pitch[firsts].tolist()))
        for before, piece in pairwise(pieces):
            if piece.size != before.size:
                _attach_mark(before, piece)
        return pieces

    def _texts(self, firsts: NDArray[np.intp], is_spaced: Mask) -> list[str]:
        whole = spelled(self._letters.codes, np.concatenate(([False], is_spaced)), firsts[1:])
        texts = as_shown(whole).split("\n")
        for at in self._is_struck[firsts].nonzero()[0].tolist():
            texts[at] = ""
        return texts

    def _apply_strokes(self, strokes: Sequence[Rule]) -> None:
        middles, sizes = (self._left + self._right) / 2, self._letters.objects.sizes
        places = np.array([stroke.height for stroke in strokes])
        for heights, marks in (
            (_STRIKE_HEIGHTS, self._is_struck),
            (_UNDERLINE_HEIGHTS, self._is_bold),
        ):
            low, high = (self._levels + height * sizes for height in heights)
            for is_level, found in _levels(places, low, high):
                level = is_level[self._letters.owners].nonzero()[0]
                own = middles[level]
                for left, right, _ in map(strokes.__getitem__, found):
                    if len(met := level[(left <= own) & (own <= right)]):
                        # A table's border or a chart's grid runs on far beyond the letters.
                        width = max(self._right[met].tolist()) - min(self._left[met].tolist())
                        if right - left < 1.25 * width + _OVERHANG * self._sizes[met[0]]:
                            marks[met] = True

    def _apply_walls(self, walls: Sequence[tuple[float, float, float]]) -> None:
        """Cells may all but touch across a wall. Note the nearest one after each letter."""
        is_end = np.concatenate((np.abs(self._left[1:] - self._right[:-1]) > 1, [True]))
        ends, places = is_end.nonzero()[0], np.array([wall[0] for wall in walls])
        rights, sizes, baselines = self._right[ends], self._sizes[ends], self._baselines[ends]
        for is_near, found in _levels(places, rights - 1, rights + _WALL_GAP * sizes):
            near, low, high = ends[is_near], baselines[is_near], (baselines + sizes / 2)[is_near]
            for place, bottom, top in map(walls.__getitem__, found):
                at = near[(bottom < low) & (high < top)]
                self._wall_after[at] = np.minimum(self._wall_after[at], place)


def _attach_mark(piece: Line, after: Line) -> None:
    """Put a superscript or a subscript on the line of the words that it touches."""
    mark, main = (piece, after) if piece.size < after.size else (after, piece)
    rise, gap = (mark.baseline - main.baseline) / main.size, (after.left - piece.right) / main.size
    is_mark = mark.size < MARK_SIZE * main.size and _LOWEST_MARK < rise < HIGHEST_MARK
    if is_mark and abs(gap) < 2 * WORD_GAP and abs(rise) > _TIGHT_CELL and not mark.rise:
        mark.baseline, mark.rise = main.baseline, mark.baseline - main.baseline
        if rise < 0 and mark.text.isdecimal():
            mark.text = mark.text.translate(_SUBSCRIPTS)


def _levels(
    places: NDArray[Any], low: NDArray[Any], high: NDArray[Any]
) -> Iterator[tuple[Mask, list[int]]]:
    """For each place that is within some of the ranges: which ranges, and which rules are there."""
    counts = np.sort(low).searchsorted(places) - np.sort(high).searchsorted(places, "right")
    rules: dict[float, list[int]] = defaultdict(list)
    for at in (counts > 0).nonzero()[0].tolist():
        rules[places[at]].append(at)
    for place, found in rules.items():
        yield (low < place) & (place < high), found
