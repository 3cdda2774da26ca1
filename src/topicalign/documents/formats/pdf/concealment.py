"""Letters that a page holds but does not show.

Geometry finds those that may be covered, clipped, switched off or lost in their background. PDFium
then draws that part of the page with and without them: a letter that changes nothing is not there.
"""

import math
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from topicalign.documents.formats.colours import LEAST_CONTRAST
from topicalign.documents.formats.pdf.bulk import asker, bare, each, reference, references
from topicalign.documents.formats.pdf.drawings import Drawings, Patch, area
from topicalign.documents.formats.pdf.letters import Letters, Mask, changes
from topicalign.documents.formats.pdf.pages import Box, Page

SMALL_PICTURE = 0.05  # of the page
_SMALLEST_TYPE = 1.0  # points
_PLAIN_CONTRAST = 60  # of 255, in one colour at least; less than that is looked at
_SCALE = 2.0  # pixels to a point
_MOST_PIXELS = 6e6
_LEAST_SHOWN = 0.3  # of a letter's height; a box that is too low leaves the tails showing
_MOSTLY = 160  # of 255
_LEAST_TRACED = 0.5  # by this, the share of ink within a letter exceeds that around it
_MOST_CORNERS = 6
_NOWHERE = (math.inf,) * 4
_EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
_MOST_LAYERS = 4  # of doubtful text, one on another

_point = asker("FPDFPathSegment_GetPoint", "2f")


def find_concealed(
    page: Page,
    letters: Letters,
    drawings: Drawings,
    covers: Sequence[Box],
    has_layers: bool,
) -> Mask:
    """`covers` are the boxes of annotations, which are painted last."""
    objects, owners = letters.objects, letters.owners
    addresses = objects.addresses.tolist()
    order = np.fromiter(map(drawings.texts.get, addresses, repeat(0)), int, len(addresses))
    last = drawings.count + 1
    patches = [*drawings.pictures, *drawings.fills, *(Patch(box, last) for box in covers)]
    is_faint, covered_at = _under_and_over(letters, order, patches)
    is_doubtful = is_faint | (covered_at > 0) | _may_be_cut(letters, addresses, drawings)
    if has_layers:
        is_marked = np.array(each("FPDFPageObj_CountMarks", objects.handles)) > 0
        is_doubtful |= (is_marked | [item in drawings.nested for item in addresses])[owners]
    if drawings.veiled:
        is_doubtful |= np.array([item in drawings.veiled for item in addresses])[owners]
    concealed: Mask = letters.sizes < _SMALLEST_TYPE
    if not (is_doubtful.any() or objects.is_invisible.any()):
        return concealed
    is_invisible = objects.is_invisible[owners]
    scanned_at = _scans(letters, order[owners], drawings, area(page.box))
    is_scanned = scanned_at > 0
    concealed |= is_invisible & ~is_scanned
    if (doubted := is_doubtful & ~concealed & ~is_scanned).any():
        concealed[doubted] = _change_nothing(page, letters.only(doubted), drawings)
    if drawings.has_masks and (clear := is_invisible & ~is_scanned).any():
        concealed[clear] = ~_are_stencilled(page, letters.only(clear))
    if is_scanned.sum() * 2 > len(letters):  # drawing each page of a scan would be slow
        is_scanned &= (covered_at > scanned_at) | (is_faint & ~is_invisible)
    if is_scanned.any():
        concealed[is_scanned] = _lack_ink(page, letters.only(is_scanned))
    return concealed


def _under_and_over(
    letters: Letters, order: NDArray[Any], patches: Sequence[Patch]
) -> tuple[Mask, NDArray[Any]]:
    """Which letters may be like their background, and when the last patch over each is painted.

    `order` is that of their objects.
    """
    is_pale = letters.objects.paleness > 255 - _PLAIN_CONTRAST
    is_faint, covered_at = is_pale[letters.owners], np.zeros(len(letters), int)
    if patches and not is_pale.any():  # as a rule, a pale ground lies under all of the text
        first, palest = order.min(), letters.objects.paleness.max() + _PLAIN_CONTRAST
        patches = [x for x in patches if not (x.order < first and min(x.colour or [0]) >= palest)]
    if not patches:
        return is_faint, covered_at
    (x, y), order = letters.middles, order[letters.owners]
    upwards = np.argsort(-y, kind="stable")[::-1]  # they are nearly in that order
    heights, red_green_blue = y[upwards].astype(float), letters.objects.colours.T
    for (left, bottom, right, top), painted_at, colour, is_solid in sorted(
        patches, key=attrgetter("order")
    ):
        level = upwards[heights.searchsorted(bottom) : heights.searchsorted(top)]
        inside = level[(left <= x[level]) & (x[level] <= right)]
        if not len(inside):
            continue
        covered_at[inside[order[inside] < painted_at]] = painted_at
        over = inside[order[inside] > painted_at]
        inks = red_green_blue.take(letters.owners[over], axis=1)
        if colour is None:  # dark type on a letterhead is too common to look at
            is_light = (inks > _PLAIN_CONTRAST).any(axis=0)
            is_faint[over] |= is_light | (len(over) * 2 < len(letters))
        else:
            contrast = np.abs(inks - np.array(colour)[:, None])
            is_alike = (contrast < _PLAIN_CONTRAST).all(axis=0)
            is_faint[over] = is_alike if is_solid else is_alike | is_faint[over]
    return is_faint, covered_at


def _scans(
    letters: Letters, order: NDArray[Any], drawings: Drawings, page_area: float
) -> NDArray[Any]:
    """When the scan is painted that each letter spells out. OCR puts them unseen, or behind it."""
    is_invisible = letters.objects.is_invisible[letters.owners]
    scanned_at = (is_invisible & drawings.has_outlined_text) * drawings.count
    is_any_invisible = is_invisible.any()
    for box, painted_at, *_ in drawings.pictures:
        if (is_large := area(box) > SMALL_PICTURE * page_area) or is_any_invisible:
            is_unseen = is_invisible | (is_large & (order < painted_at))
            scanned_at[is_unseen & letters.within(box)] = painted_at
    return scanned_at


def _may_be_cut(letters: Letters, objects: Sequence[int], drawings: Drawings) -> Mask:
    """Which letters may lie outside a clip. PDFium drops most of the clips that cut nothing."""
    clips = references(each("FPDFPageObj_GetClipPath", letters.objects.handles.tolist()))
    counts = each("FPDFClipPath_CountPaths", clips)
    if max(counts) <= 0:
        return np.zeros(len(letters), bool)
    segment = bare("FPDFClipPath_GetPathSegment")
    rows: dict[int, int] = {}  # in `boxes`. Objects that share a clip share its first segment
    boxes, own = [_EVERYWHERE], [0] * len(objects)
    for at, (clip, count) in enumerate(zip(clips, counts, strict=True)):
        if count > 0:
            if (key := segment(clip, count - 1, 0)) not in rows:
                rows[key] = len(boxes)  # in a form, a clip is not in the page's space
                boxes.append(_NOWHERE if objects[at] in drawings.nested else _left_by(clip, count))
            own[at] = rows[key]
    return ~letters.within(list(np.array(boxes).T.take(np.array(own)[letters.owners], axis=1)))


def _left_by(clip: Any, count: int) -> Box:
    """What its paths leave of the page, if all are upright rectangles."""
    left, bottom, right, top = _EVERYWHERE
    segment = bare("FPDFClipPath_GetPathSegment")
    for path in range(count):
        length = bare("FPDFClipPath_CountPathSegments")(clip, path)
        if length > _MOST_CORNERS:
            return _NOWHERE
        corners = {_point(reference(segment(clip, path, index))) for index in range(length)}
        xs, ys = {x for x, _ in corners}, {y for _, y in corners}
        if (len(corners), len(xs), len(ys)) != (4, 2, 2):
            return _NOWHERE
        left, bottom = max(left, min(xs)), max(bottom, min(ys))
        right, top = min(right, max(xs)), min(top, max(ys))
    return left, bottom, right, top


def _change_nothing(page: Page, letters: Letters, drawings: Drawings) -> Mask:
    window = _Window(page, letters.ink_boxes())
    addresses = letters.objects.addresses[letters.owners]
    whole, is_unseen = window.draw(), np.zeros(len(letters), bool)
    # PDFium gives text that is drawn twice only once, and the copy would stand in for it.
    copies = drawings.texts.keys() - drawings.lettered
    for layer in _layers(letters):
        without = window.draw(copies | layer)
        change = np.maximum(whole, without) - np.minimum(whole, without)
        is_changed = (change[..., 0] | change[..., 1] | change[..., 2]) >= LEAST_CONTRAST
        for at in np.flatnonzero(np.isin(addresses, np.array([*layer], np.uint64))).tolist():
            rows = is_changed[window.patch(at)].any(axis=1)
            is_unseen[at] = np.count_nonzero(rows) < _LEAST_SHOWN * len(rows)
    return is_unseen


def _layers(letters: Letters) -> list[set[int]]:
    """The objects in groups, so that none is drawn on another of its group."""
    firsts = np.flatnonzero(changes(letters.owners))
    low = np.minimum.reduceat(letters.boxes[:, :2], firsts)
    high = np.maximum.reduceat(letters.boxes[:, 2:], firsts)
    margin = 0.3 * (high - low).min(axis=1, keepdims=True)
    low, high = low + margin, high - margin
    depths = np.zeros(len(firsts), int)
    for at in range(1, len(firsts)):
        meets = ((low[:at] < high[at]) & (low[at] < high[:at])).all(axis=1)
        depths[at] = min(set(range(_MOST_LAYERS)) - set(depths[:at][meets].tolist()), default=0)
    addresses = letters.objects.addresses[letters.owners[firsts]]
    return [set(addresses[depths == depth].tolist()) for depth in set(depths.tolist())]


def _are_stencilled(page: Page, letters: Letters) -> Mask:
    """The transparent words whose very shapes the page shows.

    A browser paints a gradient through a mask of the letters, and sets these on it unseen.
    """
    window = _Window(page, letters.ink_boxes())
    pictures = []
    for colour in (0, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 0):
        for item in letters.objects.handles[np.unique(letters.owners)]:
            bare("FPDFPageObj_SetFillColor")(item, *colour)
        pictures.append(window.draw().astype(np.int16))
    black, white, shown = pictures
    shares = (white - black)[..., 0]  # of each pixel that a letter takes, of 255
    is_traced, has_room = np.zeros((2, len(letters)), bool)
    for at in range(len(letters)):
        share, pixels = shares[window.patch(at)], shown[window.patch(at)]
        inside, around = pixels[share > _MOSTLY], pixels[share == 0]
        if len(inside) and len(around):  # a plain stroke fills its box, and tells nothing
            ground, has_room[at] = np.median(around, axis=0), True
            inked = (np.abs(x - ground).max(axis=1) >= LEAST_CONTRAST for x in (inside, around))
            is_traced[at] = next(inked).mean() - next(inked).mean() > _LEAST_TRACED
    words = np.cumsum(letters.opens_word()) - 1
    traced, judged = np.bincount(words, is_traced), np.bincount(words, has_room)
    # A word of plain strokes, such as "I" or a dash, goes with the rest of its object.
    owners = np.bincount(letters.owners, is_traced)[letters.owners] > 0
    stencilled: Mask = (traced == judged)[words] & owners
    return stencilled


def _lack_ink(page: Page, letters: Letters) -> Mask:
    """The words where the scan is of one colour: blacked out, whited out, or never there."""
    opens = letters.opens_word()
    firsts = np.flatnonzero(opens)
    low = np.minimum.reduceat(letters.boxes[:, :2], firsts)
    high = np.maximum.reduceat(letters.boxes[:, 2:], firsts)
    margin = (high - low) * (0.1, 0.25)
    window = _Window(page, np.hstack([low + margin, high - margin]))
    picture = window.draw()
    patches = (picture[window.patch(at)] for at in range(len(firsts)))
    is_blank = [x.size > 0 and np.ptp(x, axis=(0, 1)).max() < LEAST_CONTRAST for x in patches]
    blank: Mask = np.array(is_blank)[np.cumsum(opens) - 1]
    return blank


class _Window:
    """The part of a page that holds some boxes."""

    def __init__(self, page: Page, boxes: NDArray[Any]) -> None:
        raw.FPDFPage_SetRotation(page.handle, 0)
        left, bottom, right, top = page.box
        scale = min(_SCALE, math.sqrt(_MOST_PIXELS / max(1, (right - left) * (top - bottom))))
        self._page = page.handle
        self._size = math.ceil((right - left) * scale), math.ceil((top - bottom) * scale)
        xs = ((boxes[:, ::2] - left) * self._size[0] / (right - left)).clip(0, self._size[0])
        ys = ((top - boxes[:, :0:-2]) * self._size[1] / (top - bottom)).clip(0, self._size[1])
        self._corner = int(xs.min()), int(ys.min())
        self._extent = int(xs.max()) - self._corner[0] + 1, int(ys.max()) - self._corner[1] + 1
        self._xs, self._ys = _pixels(xs - self._corner[0]), _pixels(ys - self._corner[1])

    def patch(self, at: int) -> tuple[slice, slice]:
        return slice(*self._ys[at]), slice(*self._xs[at])

    def draw(self, left_out: Iterable[int] = ()) -> NDArray[np.uint8]:
        """Rows of pixels."""
        objects, (x, y) = references(left_out), self._corner
        with closing(pdfium.PdfBitmap.new_native(*self._extent, raw.FPDFBitmap_BGR)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, *self._extent)
            for item in objects:
                bare("FPDFPageObj_SetIsActive")(item, False)
            raw.FPDF_RenderPageBitmap(bitmap, self._page, -x, -y, *self._size, 0, raw.FPDF_ANNOT)
            for item in objects:
                bare("FPDFPageObj_SetIsActive")(item, True)
            return np.array(bitmap.to_numpy())


def _pixels(edges: NDArray[Any]) -> list[list[int]]:
    """The pixels that lie wholly between two edges, or else the one or two that they touch."""
    inner = np.stack([np.ceil(edges[:, 0]), np.floor(edges[:, 1])], axis=1)
    outer = np.stack([np.floor(edges[:, 0]), np.floor(edges[:, 1]) + 1], axis=1)
    is_wide = inner[:, 1:] - inner[:, :1] >= 3
    pixels: list[list[int]] = np.where(is_wide, inner, outer).astype(int).tolist()
    return pixels
