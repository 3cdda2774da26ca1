"""What a PDF page draws beside its text: rules, boxes and pictures."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from topicalign.documents.limits import DEEPEST_NESTING

Box = tuple[float, float, float, float]  # left, bottom, right, top

_RECTANGLE_SEGMENTS = 5
_WHITE = 245  # of 255


@dataclass
class Drawings:
    """Boxes are in the page's own space."""

    shapes: list[Box] = field(default_factory=list)  # straight lines and rectangles
    pictures: list[Box] = field(default_factory=list)
    curve_segments: int = 0  # there are thousands where letters are drawn as outlines
    texts: list[Any] = field(default_factory=list)  # PDFium's handles, while the page is open

    @property
    def has_invisible_text(self) -> bool:
        modes = map(raw.FPDFTextObj_GetTextRenderMode, self.texts)
        return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def find_drawings(page: pdfium.PdfPage) -> Drawings:
    found = Drawings()
    count = raw.FPDFPage_CountObjects(page.raw)
    _add(found, (raw.FPDFPage_GetObject(page.raw, i) for i in range(count)), pdfium.PdfMatrix(), 0)
    return found


def _add(found: Drawings, objects: Iterator[Any], matrix: pdfium.PdfMatrix, depth: int) -> None:
    # The library's own walk wraps each object in a class, which costs more than all the rest.
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.texts.append(item)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(matrix.on_rect(*_bounds(item)))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            if (segments := raw.FPDFPath_CountSegments(item)) > _RECTANGLE_SEGMENTS:
                found.curve_segments += segments
            elif not _is_white(item):
                found.shapes.append(matrix.on_rect(*_bounds(item)) if depth else _bounds(item))
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_NESTING:
            inner = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, inner)
            count = raw.FPDFFormObj_CountObjects(item)
            children = (raw.FPDFFormObj_GetObject(item, i) for i in range(count))
            _add(found, children, pdfium.PdfMatrix.from_raw(inner).multiply(matrix), depth + 1)


def _is_white(path: Any) -> bool:
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    get = raw.FPDFPageObj_GetStrokeColor if is_stroked.value else raw.FPDFPageObj_GetFillColor
    return min(colour_on_paper(partial(get, path))) > _WHITE


def colour_on_paper(get: Callable[..., object]) -> list[float]:
    """Red, green and blue, from the function of PDFium that gives them with their opacity."""
    red, green, blue, opacity = (ctypes.c_uint(start) for start in (0, 0, 0, 255))
    get(red, green, blue, opacity)
    return [255 - (255 - part.value) * opacity.value / 255 for part in (red, green, blue)]


def _bounds(item: Any) -> Box:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
    return left.value, bottom.value, right.value, top.value


def area(box: Box) -> float:
    left, bottom, right, top = box
    return (right - left) * (top - bottom)
