"""What a PDF page draws, in the order of painting: text, rules, boxes and pictures."""

from dataclasses import dataclass, field
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from topicalign.documents.formats.pdf.bulk import address, bare, each, filled
from topicalign.documents.limits import DEEPEST_NESTING

Box = tuple[float, float, float, float]  # left, bottom, right, top

THICKEST_RULE = 4.0  # points, with the room that PDFium leaves around a stroke
_RECTANGLE_SEGMENTS = 5
_OUTLINED_TEXT = 2000  # segments of curves, which make about a hundred letters
_WHITE = 245  # of 255


class Patch(NamedTuple):
    """An area that is painted. `colour` is None for a picture or a gradient."""

    box: Box
    order: int
    colour: list[float] | None = None
    is_solid: bool = False  # an opaque rectangle


@dataclass
class Drawings:
    """Boxes are in the page's own space. Objects are addresses, which hold while it is open."""

    shapes: list[Box] = field(default_factory=list)  # straight lines and rectangles
    pictures: list[Patch] = field(default_factory=list)
    fills: list[Patch] = field(default_factory=list)
    texts: dict[int, int] = field(default_factory=dict)  # each with its place in the order
    nested: set[int] = field(default_factory=set)  # the texts in forms, which may hide them whole
    curve_segments: int = 0
    count: int = 0

    @property
    def has_outlined_text(self) -> bool:
        return self.curve_segments > _OUTLINED_TEXT


def find_drawings(page: pdfium.PdfPage) -> Drawings:
    found, indices = Drawings(), range(raw.FPDFPage_CountObjects(page.raw))
    _add(found, each("FPDFPage_GetObject", indices, address(page.raw)), pdfium.PdfMatrix(), 0)
    return found


def _add(found: Drawings, objects: list[int], matrix: pdfium.PdfMatrix, depth: int) -> None:
    kinds = each("FPDFPageObj_GetType", objects)
    places = np.flatnonzero(np.array(kinds) != raw.FPDF_PAGEOBJ_TEXT).tolist()
    bounds = filled("FPDFPageObj_GetBounds", [objects[at] for at in places], 4, np.float32)
    paths, reached = [], 0
    for at, box in zip(
        [*places, len(objects)], [*in_frame(bounds, matrix).tolist(), None], strict=True
    ):
        if at > reached:
            found.texts.update(zip(objects[reached:at], count(found.count + 1)))
            found.nested.update(objects[reached:at] if depth else ())
        found.count, reached = found.count + at - reached + 1, at + 1
        if box is None:
            break
        item, kind = objects[at], kinds[at]
        if kind == raw.FPDF_PAGEOBJ_PATH:
            paths.append((item, Patch(box, found.count)))
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(Patch(box, found.count))
        elif kind == raw.FPDF_PAGEOBJ_SHADING:
            found.fills.append(Patch(box, found.count))
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < DEEPEST_NESTING:
            (own,) = filled("FPDFPageObj_GetMatrix", [item], 6, np.float32).tolist()
            indices = range(bare("FPDFFormObj_CountObjects")(item))
            children = each("FPDFFormObj_GetObject", indices, item)
            _add(found, children, pdfium.PdfMatrix(*own).multiply(matrix), depth + 1)
    if paths:
        _add_paths(found, *zip(*paths, strict=True))


def _add_paths(found: Drawings, paths: tuple[int, ...], patches: tuple[Patch, ...]) -> None:
    segments = np.array(each("FPDFPath_CountSegments", paths))
    is_straight = segments <= _RECTANGLE_SEGMENTS
    found.curve_segments += int(segments[~is_straight].sum())
    is_filled, is_stroked = filled("FPDFPath_GetDrawMode", paths, 2, np.int32).T > 0
    fill = colours_on_paper(filled("FPDFPageObj_GetFillColor", paths, 4, np.uint32))
    stroke = colours_on_paper(filled("FPDFPageObj_GetStrokeColor", paths, 4, np.uint32))
    is_seen = np.where(is_stroked, stroke.min(axis=1), fill.min(axis=1)) <= _WHITE
    boxes = [patch.box for patch in patches]
    found.shapes += compress(boxes, is_straight & is_seen)
    left, bottom, right, top = np.array(boxes).T
    for at in np.flatnonzero(np.minimum(right - left, top - bottom) > THICKEST_RULE).tolist():
        if is_filled[at]:
            is_solid = is_straight[at] and not bare("FPDFPageObj_HasTransparency")(paths[at])
            found.fills.append(patches[at]._replace(colour=fill[at].tolist(), is_solid=is_solid))
        elif filled("FPDFPageObj_GetStrokeWidth", [paths[at]], 1, np.float32) > THICKEST_RULE:
            found.fills.append(patches[at]._replace(colour=stroke[at].tolist()))  # a marker pen


def in_frame(boxes: NDArray[Any], frame: pdfium.PdfMatrix) -> NDArray[np.float64]:
    a, b, c, d, e, f = frame.get()
    if (a, d) == (1, 1):
        moved: NDArray[np.float64] = boxes + np.array([e, f, e, f], float)
        return moved
    x, y = boxes[:, ::2].astype(float), boxes[:, 1::2].astype(float)
    xs, ys = (a * x + c * y + e).T, (b * x + d * y + f).T
    return np.stack([np.minimum(*xs), np.minimum(*ys), np.maximum(*xs), np.maximum(*ys)], axis=1)


def colours_on_paper(colours: NDArray[Any]) -> NDArray[Any]:
    """Red, green and blue, from rows that have an opacity too."""
    seen: NDArray[Any] = 255 - (255 - colours[:, :3]) * (colours[:, 3:] / 255)
    return seen


def area(box: Box) -> float:
    left, bottom, right, top = box
    return (right - left) * (top - bottom)
