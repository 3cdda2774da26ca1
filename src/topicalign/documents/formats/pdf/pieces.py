"""Letters join into pieces of lines, as the rules among them strike, underline and part them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from topicalign.documents.formats.pdf.drawings import THICKEST_RULE, Box, in_frame
from topicalign.documents.formats.pdf.letters import Letters, Mask, changes, spelled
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
        for left, bottom, right, top in in_frame(np.array(shapes).reshape(-1, 4), frame).tolist():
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
        self._left, _, self._right, _ = in_frame(letters.boxes, frame).T
        self._baselines = letters.origins @ (b, d) + f
        self._is_bold, self._is_struck = letters.is_bold.copy(), np.zeros(len(letters), bool)
        self._wall_after = np.full(len(letters), np.inf)
        if len(letters) and rules.strokes:
            self._apply_strokes(np.array(rules.strokes))
        if len(letters) and rules.walls:
            self._apply_walls(np.array(rules.walls))

    def pieces(self, *, by_word: bool) -> list[Line]:
        """Runs in one style, or single words. A struck-out piece has no text."""
        letters, sizes, left, right = self._letters, self._sizes, self._left, self._right
        if not len(letters):
            return []
        by_word = by_word or is_right_to_left(letters.codes.tobytes().decode("utf-32-le", "ignore"))
        reach = WORD_GAP * sizes[1:]
        gaps, back = left[1:] - right[:-1], left[:-1] - right[1:]
        is_spaced = letters.is_after_space[1:] | (gaps >= reach)
        is_other = changes(letters.objects)[1:]
        for at in np.flatnonzero(
            is_other & ~is_spaced & (gaps >= _TIGHT_CELL * sizes[1:])
        ).tolist():
            is_spaced[at] = bool(
                _NUMBER_AND_WORD.fullmatch("".join(map(chr, letters.codes[at : at + 2])))
            )
        opens = np.abs(np.diff(self._baselines)) >= reach
        # On a typewriter, spaces are as wide as a gutter.
        is_typed = letters.is_fixed_pitch[1:] & ~is_other
        opens |= is_spaced if by_word else (gaps >= NARROWEST_GUTTER * sizes[1:]) & ~is_typed
        opens |= back >= (reach if by_word else _FARTHEST_BACK * sizes[1:])
        opens |= self._wall_after[:-1] < left[1:] + reach
        is_blank = by_word & (letters.codes == ord("_"))
        for style in (sizes, self._is_bold, self._is_struck, letters.is_fixed_pitch, is_blank):
            opens |= style[1:] != style[:-1]
        firsts = np.flatnonzero(np.append(True, opens))
        lasts = np.append(firsts[1:], len(letters)) - 1
        lefts, rights = np.minimum.reduceat(left, firsts), np.maximum.reduceat(right, firsts)
        # Pieces are joined later by their gaps, so a space must leave one, and a wall a gutter.
        is_tight = (is_spaced & (np.maximum(gaps, back) < reach))[lasts[:-1]]
        is_tight &= lefts[1:] > lefts[:-1]
        rights[:-1][is_tight] = (lefts[1:] - 1.1 * reach[lasts[:-1]])[is_tight]
        walled = self._wall_after[lasts] - _WALL_GAP * sizes[lasts]
        rights = np.maximum(lefts, np.minimum(rights, walled))
        columns = (
            lefts,
            rights,
            self._baselines[firsts],
            sizes[firsts],
            self._is_bold[firsts],
            letters.is_fixed_pitch[firsts],
        )
        rows = zip(
            self._texts(firsts, is_spaced & ~opens), *(x.tolist() for x in columns), strict=True
        )
        pieces = [
            Line(text, start, end, baseline, size, len(text) * is_bold, is_fixed_pitch)
            for text, start, end, baseline, size, is_bold, is_fixed_pitch in rows
        ]
        for at in np.flatnonzero(changes(sizes[firsts]))[1:].tolist():
            _attach_mark(pieces[at - 1], pieces[at])
        return pieces

    def _texts(self, firsts: NDArray[np.intp], is_spaced: Mask) -> list[str]:
        whole = spelled(self._letters.codes, np.append(False, is_spaced), firsts[1:])
        texts = as_shown(whole).split("\n")
        for at in np.flatnonzero(self._is_struck[firsts]).tolist():
            texts[at] = ""
        return texts

    def _apply_strokes(self, strokes: NDArray[np.float64]) -> None:
        middles = (self._left + self._right) / 2
        for heights, marks in (
            (_STRIKE_HEIGHTS, self._is_struck),
            (_UNDERLINE_HEIGHTS, self._is_bold),
        ):
            low, high = (self._baselines + height * self._sizes for height in heights)
            for (left, right, _), level in _levels(strokes, strokes[:, 2], low, high):
                met = level[(left <= middles[level]) & (middles[level] <= right)]
                if len(met):
                    # A table's border or a chart's grid runs on far beyond the letters it meets.
                    width = self._right[met].max() - self._left[met].min()
                    marks[met] |= right - left < 1.25 * width + _OVERHANG * self._sizes[met[0]]

    def _apply_walls(self, walls: NDArray[np.float64]) -> None:
        """Cells may all but touch across a wall. Note the nearest one after each letter."""
        low, high = self._right - 1, self._right + _WALL_GAP * self._sizes
        ends = np.flatnonzero(np.append(np.abs(self._left[1:] - self._right[:-1]) > 1, True))
        for (place, bottom, top), near in _levels(walls, walls[:, 0], low[ends], high[ends]):
            baselines, sizes = self._baselines[at := ends[near]], self._sizes[ends[near]]
            at = at[(bottom < baselines) & (baselines + sizes / 2 < top)]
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
    rules: NDArray[Any], places: NDArray[Any], low: NDArray[Any], high: NDArray[Any]
) -> Iterator[tuple[list[float], NDArray[np.intp]]]:
    """Each rule whose place is within some of the ranges, and the indices of those."""
    is_new = changes(low) | changes(high)  # the letters of a line have one range
    lows, highs = np.sort(low[is_new]), np.sort(high[is_new])
    counts = lows.searchsorted(places) - highs.searchsorted(places, "right")
    found: dict[float, NDArray[np.intp]] = {}
    for rule, place in zip(rules[counts > 0].tolist(), places[counts > 0].tolist(), strict=True):
        if place not in found:
            found[place] = np.flatnonzero((low < place) & (place < high))
        yield rule, found[place]
