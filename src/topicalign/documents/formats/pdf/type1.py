"""The widths in a Type 1 font, by Adobe's "Type 1 Font Format", as TeX embeds dozens of them."""

import re
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ENCRYPTED = re.compile(rb"eexec[\r\n \t]++")
_OUTLINE = re.compile(rb"/[\w.]++ \d++ (?:RD|-\|) ")
_FONT_KEY, _OUTLINE_KEY, _FACTOR, _ADDEND = 55665, 4330, 52845, 22719
_PADDING = 4  # bytes before an outline


def bearings_of(program: bytes) -> NDArray[np.intp] | None:
    """A row of each glyph's left bearing and one of its advance.

    They open its outline, and are read in a quarter of the time that PDFium takes to set it.
    """
    if not (program.startswith(b"%!") and (start := _ENCRYPTED.search(program))):
        return None
    private = _decrypted(np.frombuffer(program, np.uint8, offset=start.end())[None], _FONT_KEY)[0]
    text = private.tobytes()
    starts = [x.end() for x in _OUTLINE.finditer(text, text.find(b"/CharStrings"), len(text) - 9)]
    outlines = private[np.array(starts, np.intp)[:, None] + np.arange(_PADDING + 4)]
    first, second, third, fourth = _decrypted(outlines, _OUTLINE_KEY)[:, _PADDING:].T.astype(
        np.intp
    )
    bearings, is_long = _operands(first, second)
    advances, _ = _operands(np.where(is_long, third, second), np.where(is_long, fourth, third))
    return np.array([bearings, advances])


def _decrypted(rows: NDArray[np.uint8], key: int) -> NDArray[np.uint8]:
    """The next key is (byte + key) * factor + addend, so each is a sum over the bytes before it."""
    count = rows.shape[1]
    powers, inverses = (np.resize(x, count) if count > len(x) else x[:count] for x in _powers())
    terms = (rows.astype(np.uint16) * _FACTOR + _ADDEND) * inverses
    keys = np.full(rows.shape, key, np.uint16)
    keys[:, 1:] = ((terms.cumsum(axis=1, dtype=np.uint16) + key) * powers)[:, :-1]
    return rows ^ (keys >> 8).astype(np.uint8)


@cache
def _powers() -> list[NDArray[np.uint16]]:
    """Of the cipher's factor and of its inverse, from the first. They repeat after these."""
    factors = _FACTOR, pow(_FACTOR, -1, 1 << 16)
    return [np.full(1 << 14, factor, np.uint16).cumprod(dtype=np.uint16) for factor in factors]


def _operands(first: NDArray[np.intp], second: NDArray[np.intp]) -> tuple[NDArray[np.intp], Any]:
    """The numbers that these bytes stand for, and which of them take the second byte too."""
    long = np.where(
        first < 251, (first - 247) * 256 + second + 108, (251 - first) * 256 - second - 108
    )
    return np.where(first < 247, first - 139, long), first >= 247
