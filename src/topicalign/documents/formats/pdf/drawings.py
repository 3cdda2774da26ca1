"""What a PDF page draws, in the order of painting: text, rules, boxes and pictures."""

from dataclasses import dataclass, field
from itertools import compress, count, islice
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from topicalign.documents.formats.pdf.bulk import (
    address,
    asker,
    bare,
    children,
    each,
    reference,
    references,
)
from topicalign.documents.formats.pdf.pages import Box, Page
from topicalign.documents.limits import DEEPEST_NESTING

THICKEST_RULE = 4.0  # points, with the room that PDFium leaves around a stroke
_RECTANGLE_SEGMENTS = 5
_OUTLINED_TEXT = 2000  # segments of curves, which make about a hundred letters
_HALF_OPAQUE = 128
_WHITE = 245  # of 255

_bounds = asker("FPDFPageObj_GetBounds", "4f")
_matrix = asker("FPDFPageObj_GetMatrix", "6f")
_draw_mode = asker("FPDFPath_GetDrawMode", "2i")
_fill_colour = asker("FPDFPageObj_GetFillColor", "4I")
_stroke_colour = asker("FPDFPageObj_GetStrokeColor", "4I")
_stroke_width = asker("FPDFPageObj_GetStrokeWidth", "1f")


class Patch(NamedTuple):
    """An area that is painted. `colour` is None for a picture or a gradient."""

    box: Box
    order: int
    colour: list[float] | None = None
    is_solid: bool = False  # an opaque rectangle


@dataclass
class Drawings:
    """Boxes are in the page's own space. Objects are addresses, which hold while it is open."""

    lettered: set[int]
    has_masks: bool  # whether the file has any
    shapes: list[Box] = field(default_factory=list)  # straight lines and rectangles
    pictures: list[Patch] = field(default_factory=list)
    fills: list[Patch] = field(default_factory=list)
    texts: dict[int, int] = field(default_factory=dict)  # each with its place in the order
    nested: set[int] = field(default_factory=set)  # the texts in forms, which may hide them whole
    veiled: set[int] = field(default_factory=set)  # the texts that are painted through something
    curve_segments: int = 0
    count: int = 0

    @property
    def has_outlined_text(self) -> bool:
        return self.curve_segments > _OUTLINED_TEXT


def find_drawings(page: Page, lettered: set[int], has_masks: bool) -> Drawings:
    """`lettered` are the objects that are known to be text."""
    found, own = Drawings(lettered, has_masks), reference(address(page.handle))
    objects = children("FPDFPage_GetObject", own, bare("FPDFPage_CountObjects")(own))
    _add(found, objects, pdfium.PdfMatrix(), 0)
    return found


def _add(found: Drawings, objects: list[int], matrix: pdfium.PdfMatrix, depth: int) -> None:
    others = [at for at, item in enumerate(objects) if item not in found.lettered]
    items, reached = references(map(objects.__getitem__, others)), 0
    if found.has_masks:
        found.veiled.update(
            compress(objects, each("FPDFPageObj_HasTransparency", references(objects)))
        )
    kinds = each("FPDFPageObj_GetType", items)
    for at, item, kind in zip([*others, len(objects)], [*items, None], [*kinds, None], strict=True):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            continue
        if at > reached:
            found.texts.update(zip(objects[reached:at], count(found.count + 1)))
            found.nested.update(objects[reached:at] if depth else ())
        found.count, reached = found.count + at - reached + 1, at + 1
        if kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(found, item, moved(_bounds(item), matrix))
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(Patch(moved(_bounds(item), matrix), found.count))
        elif kind == raw.FPDF_PAGEOBJ_SHADING:
            found.fills.append(Patch(moved(_bounds(item), matrix), found.count))
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_NESTING:
            inner = children("FPDFFormObj_GetObject", item, bare("FPDFFormObj_CountObjects")(item))
            before = len(found.texts)
            _add(found, inner, pdfium.PdfMatrix(*_matrix(item)).multiply(matrix), depth + 1)
            if objects[at] in found.veiled or _fill_colour(item)[3] < _HALF_OPAQUE:
                found.veiled.update(islice(reversed(found.texts), len(found.texts) - before))


def _add_path(found: Drawings, path: Any, box: Box) -> None:
    segments = bare("FPDFPath_CountSegments")(path)
    is_straight = segments <= _RECTANGLE_SEGMENTS
    is_wide = min(box[2] - box[0], box[3] - box[1]) > THICKEST_RULE
    if not is_straight:
        found.curve_segments += segments
        if not is_wide:
            return
    is_filled, is_stroked = _draw_mode(path)
    colour = on_paper(*(_stroke_colour if is_stroked else _fill_colour)(path))
    if is_straight and min(colour) <= _WHITE:
        found.shapes.append(box)
    if is_wide and is_filled:
        is_solid = is_straight and not bare("FPDFPageObj_HasTransparency")(path)
        found.fills.append(Patch(box, found.count, on_paper(*_fill_colour(path)), is_solid))
    elif is_wide and _stroke_width(path)[0] > THICKEST_RULE:  # a marker pen
        found.fills.append(Patch(box, found.count, colour))


def moved(box: tuple[float, ...], frame: pdfium.PdfMatrix) -> Box:
    left, bottom, right, top = box
    a, b, c, d, e, f = frame.get()
    if b or c:
        turned: Box = frame.on_rect(*box)
        return turned
    left, right = (left, right) if a > 0 else (right, left)
    bottom, top = (bottom, top) if d > 0 else (top, bottom)
    return a * left + e, d * bottom + f, a * right + e, d * top + f


def sides_in(boxes: NDArray[Any], frame: pdfium.PdfMatrix) -> NDArray[np.float64]:
    """A row of their left sides, and one of their right. The frame turns by right angles."""
    a, _, c, _, e, _ = frame.get()
    sides, scale = (boxes.T[::2], a) if abs(a) > abs(c) else (boxes.T[1::2], c)
    shifted: NDArray[np.float64] = (sides if scale > 0 else -sides[::-1]) + np.float64(e)
    return shifted


def on_paper(red: Any, green: Any, blue: Any, opacity: Any) -> list[Any]:
    """How a colour looks on white. Each part is a number of 255, or an array of them."""
    share = opacity / 255
    return [255 - (255 - red) * share, 255 - (255 - green) * share, 255 - (255 - blue) * share]


def area(box: Box) -> float:
    left, bottom, right, top = box
    return (right - left) * (top - bottom)
