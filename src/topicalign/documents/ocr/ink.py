"""What OCR leaves unsaid, measured from the ink: the size and weight of type, and rules."""

from typing import NamedTuple

import cv2
import numpy as np

from topicalign.documents.ocr.engine import LINE_HEIGHT, Pixels

_ASCENT = 0.7  # ems from the baseline to the top of a capital
_DENSE = 0.4  # of the ink in a line's fullest row of pixels; descenders have less
_FAINT = 0.03
_SHORTEST_RULE = 2.0  # ems
_THICKEST_RULE = 0.3
_X_HEIGHT = 0.52
_SHORTEST_STRIKE = 1.2  # longer than a dash
_THICKEST_STRIKE = 0.16
_LEAST_INK = 0.1  # of the area on each side of a stroke that has letters under it


class Type(NamedTuple):
    """In shares of the height of a line's picture. `baseline` is from the top."""

    size: float
    baseline: float


def ink_of(picture: Pixels) -> Pixels:
    """From 0 for paper to 1 for the darkest print."""
    darkest, paper = np.percentile(picture, (1, 70))
    ink: Pixels = np.clip((paper - picture) / max(paper - darkest, 1), 0, 1).astype(np.float32)
    return ink


def type_of(ink: Pixels) -> Type:
    """From the ink in each row of pixels, by going up and down from the middle of the line."""
    solid = (ink > 0.5).astype(np.uint8)
    rules = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((1, 3 * LINE_HEIGHT // 2), np.uint8))
    profile = (solid - rules).sum(axis=1)
    third = LINE_HEIGHT // 3
    top = third + int(profile[third:-third].argmax())
    fullest = profile[top]
    bottom = top
    while bottom + 1 < LINE_HEIGHT and profile[bottom + 1] > _FAINT * fullest:
        bottom += 1
    while bottom > top and profile[bottom] < _DENSE * fullest:
        bottom -= 1
    while top > 0 and profile[top - 1] > _FAINT * fullest:
        top -= 1
    return Type((bottom + 1 - top) / _ASCENT / LINE_HEIGHT, (bottom + 1) / LINE_HEIGHT)


def struck_stretches(ink: Pixels, type: Type) -> list[tuple[float, float]]:
    """Where a thin, straight stroke runs through the small letters, in shares of the width."""
    em, baseline = type.size * LINE_HEIGHT, round(type.baseline * LINE_HEIGHT)
    solid = (ink > 0.5).astype(np.uint8)
    letters = solid[max(0, baseline - round(_X_HEIGHT * em)) : baseline]
    if len(letters) < 8:
        return []
    kernel = np.ones((1, round(_SHORTEST_STRIKE * em) | 1), np.uint8)
    strokes = cv2.morphologyEx(letters, cv2.MORPH_OPEN, kernel, borderValue=0)
    found = []
    for left, top, width, height, area in cv2.connectedComponentsWithStats(strokes)[2][1:].tolist():
        above, below = (x[:, left : left + width] for x in (letters[:top], letters[top + height :]))
        is_through = (
            min(len(above), len(below)) > 1 and min(above.mean(), below.mean()) > _LEAST_INK
        )
        if is_through and area < _THICKEST_STRIKE * em * width:
            found.append((left / ink.shape[1], (left + width) / ink.shape[1]))
    return found


def stroke_width(ink: Pixels) -> float:
    """The mean width of the upright strokes, in pixels."""
    edges = np.abs(np.diff(ink, axis=1)).sum(axis=1)
    rows = edges > np.quantile(edges, 0.7)  # those that cross stems, and not bars or serifs
    return float(2 * ink[rows].sum() / max(float(edges[rows].sum()), 1))


def find_rules(page: Pixels, em: float) -> list[tuple[float, float, float]]:
    """The left end, the right end and the distance from the top of each horizontal rule."""
    solid = cv2.threshold(page, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    kernel = np.ones((1, max(1, round(_SHORTEST_RULE * em))), np.uint8)
    boxes = cv2.connectedComponentsWithStats(cv2.morphologyEx(solid, cv2.MORPH_OPEN, kernel))[2]
    return [
        (left, left + width, top + height / 2)
        for left, top, width, height, area in boxes[1:].tolist()
        if area < _THICKEST_RULE * em * width
    ]
