"""A page's words, from PDFium's single letters.

This is several times as slow as taking whole runs from pdf-inspector. It serves the pages where
runs are too coarse: those with something drawn over the text, turned, or hidden behind a scan.
"""

import ctypes
import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from topicalign.documents.formats.pdf.drawings import Box, colour_on_paper
from topicalign.documents.pages.lines import (
    WATERMARK_SIZE,
    Line,
    Rule,
    as_shown,
    is_pale,
    is_sideways,
    is_upright,
)

_BOLD = re.compile(rb"bold|black|heavy|demi|cmbx|-medi", re.IGNORECASE)
_FIXED_PITCH = re.compile(rb"courier|mono|consol|cmtt", re.IGNORECASE)
_LONGEST_FONT_NAME = 256
_HYPHEN_MARKS = (0x02, 0xFFFE, 0xAD)  # PDFium's two for one that ends a line, and a soft one
# Distances are in ems.
_SAME_WORD = 0.14
_STRIKE_HEIGHTS = (0.12, 0.55)
_UNDERLINE_HEIGHTS = (-0.3, 0.0)
_OVERHANG = 2.0


class _Style(NamedTuple):
    size: float
    angle: int
    is_bold: bool
    is_fixed_pitch: bool
    is_invisible: bool


class Letter(NamedTuple):
    text: str
    box: Box
    origin: tuple[float, float]
    style: _Style
    is_after_space: bool


def find_letters(page: pdfium.PdfPage, *, with_invisible: bool) -> list[Letter]:
    with closing(page.get_textpage()) as text:
        return [x for x in _letters(text.raw) if with_invisible or not x.style.is_invisible]


def has_soft_hyphens(page: pdfium.PdfPage) -> bool:
    with closing(page.get_textpage()) as text:
        shown = text.get_text_range()
    return "\xad" in shown or "\ufffe" in shown


def _letters(text: Any) -> Iterator[Letter]:
    styles: dict[int, _Style] = {}
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    is_after_space = False
    for index in range(raw.FPDFText_CountChars(text)):
        code = raw.FPDFText_GetUnicode(text, index)
        letter = chr(code) if 31 < code < 127 else _unusual(code)
        if letter.isspace() or not (item := raw.FPDFText_GetTextObject(text, index)):
            is_after_space = is_after_space or letter not in "\r\n"
            continue
        if not letter.isprintable() and unicodedata.category(letter) != "Co":
            continue
        if (key := ctypes.addressof(item.contents)) not in styles:
            styles[key] = _style(text, index, item)
        if styles[key].size >= WATERMARK_SIZE and is_pale(
            colour_on_paper(partial(raw.FPDFText_GetFillColor, text, index))
        ):
            continue
        raw.FPDFText_GetLooseCharBox(text, index, box)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        if code == 0xAD and box.right == box.left:  # a place where a word might have been divided
            continue
        place = (box.left, box.bottom, box.right, box.top)
        yield Letter(letter, place, (x.value, y.value), styles[key], is_after_space)
        is_after_space = False


def _unusual(code: int) -> str:
    return "-" if code in _HYPHEN_MARKS else as_shown(chr(min(code, sys.maxunicode)))[0]


def _style(text: Any, index: int, item: Any) -> _Style:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(_LONGEST_FONT_NAME)
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    mode = raw.FPDFTextObj_GetTextRenderMode(item)
    return _Style(
        round(abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d), 1),
        round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360,
        bool(_BOLD.search(name.value)) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,
        bool(_FIXED_PITCH.search(name.value)),
        mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
    )


def main_angle(letters: Sequence[Letter]) -> int:
    """The right angle, anticlockwise in degrees, at which most of the letters run."""
    angles = Counter(round(letter.style.angle / 90) % 4 * 90 for letter in letters)
    return max(angles, key=angles.__getitem__, default=0)


def sideways_runs(
    letters: Sequence[Letter], angle: int, frame: pdfium.PdfMatrix
) -> list[tuple[float, str]]:
    """The letters at a right angle to the rest, each with its distance from the left edge."""
    turned = (letter for letter in letters if is_sideways(letter.style.angle - angle))
    return [(frame.on_point(*x.origin)[0], " " * x.is_after_space + x.text) for x in turned]


def words_of(
    letters: Sequence[Letter], angle: int, frame: pdfium.PdfMatrix, strokes: Sequence[Rule]
) -> list[Line]:
    """The words that run at `angle`, in the `frame` that sets them upright."""
    upright = {x for x in {letter.style.angle for letter in letters} if is_upright(x - angle)}
    letters = [x for x in letters if x.style.angle in upright and x.style.size]
    levels: dict[int, list[Line]] = {}
    matrix = frame.get()
    singles = [_in_frame(letter, matrix) for letter in letters]
    for single in singles:
        levels.setdefault(round(single.baseline), []).append(single)
    for rule in strokes:
        _apply(rule, levels)
    words: list[Line] = []
    before = None
    for letter, single in zip(letters, singles, strict=True):
        is_bold = letter.style.is_bold or bool(single.bold_length)
        kind = (is_bold, not single.text, single.text == "_", single.size)
        if kind == before and not letter.is_after_space and _touches(words[-1], single):
            word = words[-1]
            word.text += single.text
            word.left, word.right = min(word.left, single.left), max(word.right, single.right)
        else:
            if letter.is_after_space and words and _touches(words[-1], single):
                words[-1].right = single.left - 1.1 * _SAME_WORD * single.size
            words.append(word := single)
            word.is_fixed_pitch = letter.style.is_fixed_pitch
        word.bold_length, before = len(word.text) * is_bold, kind
    return words


def _in_frame(letter: Letter, frame: Sequence[float]) -> Line:
    text, (left, bottom, right, top), (x, y), style, _ = letter
    a, b, c, d, e, f = frame
    left, right = a * left + c * bottom + e, a * right + c * top + e
    if left > right:
        left, right = right, left
    return Line(text, left, right, b * x + d * y + f, style.size)


def _touches(word: Line, letter: Line) -> bool:
    reach = _SAME_WORD * letter.size
    is_level = abs(word.baseline - letter.baseline) < reach
    return is_level and letter.left - word.right < reach and word.left - letter.right < reach


def _apply(rule: Rule, levels: dict[int, list[Line]]) -> None:
    """Empty the letters that the rule strikes out, and mark those that it underlines."""
    near = range(round(rule.height) - 20, round(rule.height) + 8)
    letters = [letter for level in near for letter in levels.get(level, ())]
    covered = [x for x in letters if rule.left <= (x.left + x.right) / 2 <= rule.right]
    if (struck := [x for x in covered if crosses(rule, x)]) and _fits(rule, struck):
        for letter in struck:
            letter.text = ""
    low, high = _UNDERLINE_HEIGHTS
    under = [x for x in covered if low * x.size < rule.height - x.baseline < high * x.size]
    for letter in under if under and _fits(rule, under) else ():
        letter.bold_length = 1


def _fits(rule: Rule, letters: Sequence[Line]) -> bool:
    """A table's border or a chart's grid runs on far beyond the letters that it meets."""
    width = max(x.right for x in letters) - min(x.left for x in letters)
    return rule.right - rule.left < 1.25 * width + _OVERHANG * letters[0].size


def crosses(rule: Rule, line: Line) -> bool:
    low, high = _STRIKE_HEIGHTS
    is_level = low * line.size < rule.height - line.baseline < high * line.size
    return is_level and min(rule.right, line.right) - max(rule.left, line.left) > line.size / 8
