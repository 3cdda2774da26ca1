"""Setting a scanned page upright and level, and cutting out its lines."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from topicalign.documents.ocr.engine import (
    LINE_HEIGHT,
    Pixels,
    Quads,
    find_lines,
    is_upside_down,
)

# Finding lines costs in step with the pixels, and needs far fewer than reading them does.
_SEARCHED_PIXELS = 1.2e6
_SEARCHED_FOR_SMALL_PRINT = 2.8e6
_LOWEST_LINE = 15  # pixels of the searched copy; lower lines merge with their neighbours
_LONGEST_LINE = 150  # times its height


def straightened(page: Pixels) -> tuple[Pixels, Quads]:
    """The page with its text running from left to right, and its lines."""
    quads = find_lines(page, _SEARCHED_PIXELS)
    if not len(quads):
        return page, quads
    widths, heights = sides(quads)
    is_small = (
        np.median(np.minimum(widths, heights))
        < _LOWEST_LINE * (page.size / _SEARCHED_PIXELS) ** 0.5
    )
    is_sideways = heights[heights > 2 * widths].sum() > widths[widths > 2 * heights].sum()
    if is_sideways:
        quads = np.roll(np.stack([quads[..., 1], page.shape[1] - quads[..., 0]], -1), -1, axis=1)
        page = cv2.rotate(page, cv2.ROTATE_90_COUNTERCLOCKWISE)
    if is_flipped := is_upside_down([cut_out(page, quad) for quad in quads]):
        page = cv2.rotate(page, cv2.ROTATE_180)
    if is_small or is_sideways or is_flipped:
        quads = find_lines(page, _SEARCHED_FOR_SMALL_PRINT if is_small else _SEARCHED_PIXELS)
    return _levelled(page, quads) if len(quads) else (page, quads)


def _levelled(page: Pixels, quads: Quads) -> tuple[Pixels, Quads]:
    along = quads[:, 1] - quads[:, 0] + quads[:, 2] - quads[:, 3]
    lengths, angles = np.hypot(*along.T), np.degrees(np.arctan2(along[:, 1], along[:, 0]))
    angle = weighted_median(angles, lengths**2)
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    # The page grows, so that its corners stay on it.
    grown = np.abs(turn[:, :2]) @ (width, height)
    turn[:, 2] += (grown - (width, height)) / 2
    size = round(grown[0]), round(grown[1])
    level = cv2.warpAffine(page, turn, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return level, quads @ turn[:, :2].T + turn[:, 2]


def weighted_median(values: ArrayLike, weights: ArrayLike) -> float:
    return float(
        np.quantile(np.asarray(values), 0.5, weights=np.asarray(weights), method="inverted_cdf")
    )


def sides(quads: Quads) -> tuple[Pixels, Pixels]:
    """The width and the height of each line, or of one."""
    corner = quads[..., 0, :]
    width, height = (np.linalg.norm(quads[..., i, :] - corner, axis=-1) for i in (1, 3))
    return np.maximum(width, 1), np.maximum(height, 1)


def cut_out(page: Pixels, quad: Quads, stretch: float = 1.0) -> Pixels:
    """One line, level and as high as the networks take it."""
    width, height = sides(quad)
    corners = np.array([(0, 0), (width, 0), (0, height)], np.float32)
    matrix = cv2.getAffineTransform(quad[[0, 1, 3]].astype(np.float32), corners)
    size = round(float(width)), round(float(height))
    line = cv2.warpAffine(
        page, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    length = round(LINE_HEIGHT * min(_LONGEST_LINE, stretch * float(width / height)))
    smoothing = cv2.INTER_AREA if height > LINE_HEIGHT else cv2.INTER_CUBIC
    return cv2.resize(line, (max(1, length), LINE_HEIGHT), interpolation=smoothing)


def erase(page: Pixels, quad: Quads, start: float, end: float) -> None:
    """Paint out the part of a line between two shares of its width."""
    paper = float(np.percentile(cut_out(page, quad), 70))
    upper, lower = ([a + (b - a) * x for x in (start, end)] for a, b in (quad[:2], quad[:1:-1]))
    cv2.fillConvexPoly(page, np.array([*upper, *lower[::-1]]).round().astype(np.int32), paper)
