"""Whether a media query holds on a wide screen with a mouse."""

import operator
import re
from functools import lru_cache

_SIZES = {"width": 1920, "height": 1080}  # pixels
_FEATURES = {
    "all", "screen", "color", "hover", "orientation:landscape", "hover:hover", "any-hover:hover",
    "pointer:fine", "any-pointer:fine", "prefers-color-scheme:light",
    "prefers-reduced-motion:no-preference", "-webkit-min-device-pixel-ratio:0",
}  # fmt: skip
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_BOUNDS = {"min": ">=", "max": "<="}
_BOUND = re.compile(r"(min|max)-(?:device-)?(width|height):")
_LENGTH = re.compile(r"(\d{1,9}(?:\.\d+)?)(?:px|(r?em))?")


@lru_cache(maxsize=256)
def holds(media: str) -> bool:
    return not media.strip() or any(map(_query_holds, media.lower().split(",")))


def _query_holds(query: str) -> bool:
    query = query.strip().removeprefix("only ")
    choices = re.split(r"\bor\b", query.removeprefix("not"))
    is_met = any(all(map(_is_met, re.split(r"\band\b", choice))) for choice in choices)
    return is_met != query.startswith("not")


def _is_met(condition: str) -> bool:
    condition = re.sub(r"[\s()]", "", condition)
    ranged = _BOUND.sub(lambda bound: bound[2] + _BOUNDS[bound[1]], condition)
    parts = re.split(r"([<>]=?)", ranged)
    sizes = [size for part in parts[::2] if (size := _pixels(part)) is not None]
    if len(sizes) < 2 or len(sizes) < len(parts[::2]):
        return condition in _FEATURES
    return all(_COMPARISONS[sign](*sizes[at : at + 2]) for at, sign in enumerate(parts[1::2]))


def _pixels(term: str) -> float | None:
    if length := _LENGTH.fullmatch(term):
        return float(length[1]) * (16 if length[2] else 1)
    return _SIZES.get(term)
