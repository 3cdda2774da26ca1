"""What a slide paints under and over each shape's words.

The words are not laid out. Their shape's box is sampled, so that where it has many colours they
are only in doubt.
"""

import io
import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicalign.documents.formats.colours import (
    BLACK,
    LEAST_CONTRAST,
    WHITE,
    Colour,
    are_alike,
    shows_on,
)
from topicalign.documents.formats.geometry import may_cover

Box = tuple[float, float, float, float]  # left, top, right and bottom, in points
Pixels = NDArray[np.float64]  # rows of red, green, blue and opacity, of 255; NaN if not known
Paint = Callable[[], Pixels]  # stretched over a box. A picture is unpacked only under words
Tint = tuple[float, float, float, float]  # one such pixel

NOT_KNOWN: Tint = (math.nan, math.nan, math.nan, 255)
_SIDE = 24  # samples
_XS, _YS = (x.ravel() for x in np.meshgrid(*[np.linspace(0.03, 0.97, _SIDE)] * 2))
_THUMBNAIL, _MOST_PIXELS = 96, 25_000_000
_FORMATS = ["PNG", "JPEG", "GIF", "BMP"]
_DOUBTFUL_SHARE = 0.25
_MOST_LAYERS = 32  # under some words, and over them
_INSETS = (7.2, 3.6, -7.2, -3.6)  # points, as PowerPoint sets them
_THINNEST_BLOT, _TALLEST_STRIP = 6, 72  # points


class Shape(NamedTuple):
    box: Box | None  # None if the file does not say
    paint: Paint | None
    is_exact: bool = True  # an upright rectangle that does not move
    has_words: bool = False


class Backdrop(NamedTuple):
    """The colours behind a shape's words, wherever these are on the slide and not covered."""

    grounds: Pixels
    is_exact: bool = True
    is_blotted: bool = False  # a black or blank box lies on a part of it
    is_overlaid: bool = False  # some other paint does

    def on(self, ground: Colour | None) -> "Backdrop":
        """For words with a ground of their own, such as a cell or a highlight."""
        own = np.array([ground or NOT_KNOWN[:3]], float)
        return self._replace(grounds=own, is_exact=True) if len(self.grounds) else self

    def shows(self, ink: Colour | None) -> bool | None:
        if not len(self.grounds):
            return False
        if ink is not None and len(self.grounds) == 1 and self.is_exact:
            ground = self.grounds[0].tolist()
            if not (shows := shows_on(ink, None if math.isnan(ground[0]) else ground)):
                return shows
        elif ink is not None:
            contrasts = np.abs(self.grounds - ink).max(axis=1)
            alike = np.count_nonzero(contrasts < LEAST_CONTRAST)
            if alike == len(contrasts) and self.is_exact:
                return False
            alike += np.count_nonzero(np.isnan(contrasts)) * are_alike(ink, WHITE)
            if alike >= _DOUBTFUL_SHARE * len(contrasts):
                return None
        return None if self.is_blotted else True


def flat(*tints: Tint) -> Paint:
    """Several stand for a gradient or a pattern, of which any part may have any of them."""
    pixels = np.array([tints * (_THUMBNAIL if len(tints) > 1 else 1)], float)
    return lambda: pixels


ANY_PAINT = flat((math.nan, math.nan, math.nan, math.nan))  # not known to cover anything, either


def picture(read: Callable[[], bytes | None], crop: Box = (0, 0, 0, 0)) -> Paint:
    """`crop` has the share that is cut from each side."""

    @cache
    def pixels() -> Pixels:
        from PIL import Image

        try:
            with Image.open(io.BytesIO(read() or b""), formats=_FORMATS) as image:
                image.draft("RGB", size := (_THUMBNAIL, _THUMBNAIL))
                (width, height), (left, top, right, bottom) = image.size, crop
                if width * height > _MOST_PIXELS:
                    return ANY_PAINT()
                kept = left * width, top * height, (1 - right) * width, (1 - bottom) * height
                small = image.convert("RGBA").resize(size, Image.Resampling.BOX, kept)
                return np.array(small, float)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            return ANY_PAINT()

    return pixels


class Scene:
    """`shapes` are in the order of painting. The first is the slide itself."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        # Paint that has no known place may be anywhere.
        anywhere = Shape(shapes[0].box, ANY_PAINT, is_exact=False)
        self._shapes = [anywhere if x.paint and not x.box else x for x in shapes]
        self._boxes = [x.box for x in shapes]
        self._painted = np.array([(x.paint and x.box) or (math.nan,) * 4 for x in self._shapes]).T

    def backdrop(self, index: int) -> Backdrop:
        own, box = self._shapes[index], self._boxes[index]
        if box is None:
            return Backdrop(np.array([NOT_KNOWN[:3]]))
        left, top, right, bottom = self._painted
        is_met = (left < box[2]) & (box[0] < right) & (top < box[3]) & (box[1] < bottom)
        met = is_met.nonzero()[0].tolist()
        if met[:1] == [0] and met[-1] in (0, index):  # most stand on their own fill, or the slide's
            ground = (self._shapes[met[-1]].paint or ANY_PAINT)()
            if ground.size == 4 and ground[0, 0, 3] == 255:
                return Backdrop(ground[0, :, :3], own.is_exact or met[-1] == index)
        place = bisect_right(met, index)
        under, over = met[:place], met[place : place + _MOST_LAYERS]
        if len(under) > _MOST_LAYERS:
            under, own = under[-_MOST_LAYERS:], own._replace(is_exact=False)
        return self._through(index, own.is_exact, sorted({0, *under, *over}))

    def _through(self, index: int, is_still: bool, layers: Sequence[int]) -> Backdrop:
        left, top, right, bottom = self._shapes[index].box or self._painted[:, 0]
        xs, ys = left + (right - left) * _XS, top + (bottom - top) * _YS
        grounds, is_exact = np.full((len(xs), 3), 255.0), np.full(len(xs), is_still)
        is_seen, is_blotted, is_overlaid = _inside(self._painted[:, 0], xs, ys), False, False
        for at in layers:
            shape, box = self._shapes[at], self._painted[:, at]
            inside, pixels = _inside(box, xs, ys), (shape.paint or ANY_PAINT)()
            found = _sampled(pixels, box, xs[inside], ys[inside])
            is_opaque = found[:, 3] >= 255
            if at <= index:
                opacity, under = (
                    found[:, 3:] / 255,
                    np.where(is_opaque[:, None], 0, grounds[inside]),
                )
                grounds[inside] = found[:, :3] * opacity + under * (1 - opacity)
                is_sure = at == index or (shape.is_exact and is_still)
                is_exact[inside] = is_sure & (is_exact[inside] | is_opaque)
                continue
            if self._boxes[at] and _overlaps((left, top, right, bottom), box):
                opacities = found[:, 3] if len(found) else pixels[..., 3]
                is_overlaid |= not (opacities < 255).all()  # one that is not known may be full
            if shape.is_exact:
                is_blotted |= not shape.has_words and _is_blot(box, pixels, grounds[inside])
                is_seen[inside] &= ~is_opaque
        if not (is_seen.any() or is_still):  # it may move into sight
            return Backdrop(grounds, False, True)
        is_overlaid &= bool(is_seen.any()) and not is_blotted  # those have their own warnings
        return Backdrop(grounds[is_seen], bool(is_exact[is_seen].all()), is_blotted, is_overlaid)


def _overlaps(words: Box, box: Pixels) -> bool:
    """By as much as a word, past the room that a shape leaves around its words."""
    inner = np.add(words, _INSETS)
    return may_cover(*np.minimum(inner[2:], box[2:]) - np.maximum(inner[:2], box[:2]))


def _inside(box: Pixels, xs: Pixels, ys: Pixels) -> NDArray[np.bool_]:
    inside: NDArray[np.bool_] = (box[0] <= xs) & (xs < box[2]) & (box[1] <= ys) & (ys < box[3])
    return inside


def _sampled(pixels: Pixels, box: Pixels, xs: Pixels, ys: Pixels) -> Pixels:
    height, width, _ = pixels.shape
    rows = ((ys - box[1]) * height / (box[3] - box[1])).astype(int).clip(0, height - 1)
    columns = ((xs - box[0]) * width / (box[2] - box[0])).astype(int).clip(0, width - 1)
    found: Pixels = pixels[rows, columns]
    return found


def _is_blot(box: Pixels, pixels: Pixels, grounds: Pixels) -> bool:
    """As people cover some words: with a black or a blank box, or with any strip."""
    width, height = box[2:] - box[:2]
    if min(width, height) < _THINNEST_BLOT or not (len(grounds) and (pixels[..., 3] == 255).all()):
        return False
    is_plain = (np.abs([BLACK, grounds[0]] - pixels[0, 0, :3]).max(axis=1) < LEAST_CONTRAST).any()
    return bool((is_plain and pixels.size == 4) or height < min(_TALLEST_STRIP, width / 2))
