"""PNG, JPEG and TIFF files, which are read by OCR. Only a TIFF has more than one page."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from topicalign.documents.formats import Context
from topicalign.documents.ocr.options import how_to_read_scans
from topicalign.documents.ocr.scans import (
    check_pixels,
    draft_with_scans,
    too_many_pixels,
    working_scale,
)
from topicalign.documents.pages.lines import Sheet
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft

if TYPE_CHECKING:
    from PIL.Image import Image


def read(data: bytes, context: Context) -> Draft:
    if context.ocr is None:
        raise ContentError(f"is a picture, so it has no text to read. {how_to_read_scans()}")
    from PIL import Image

    with _decoding():
        file = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF"))
        numbers = range(1, (getattr(file, "n_frames", 1) if file.format == "TIFF" else 1) + 1)
        for number in numbers:
            file.seek(number - 1)
            check_pixels(file.size, number)
    sheets = {number: Sheet() for number in numbers}
    return draft_with_scans(data, sheets, numbers, partial(_page, file), context.ocr)


def _page(file: Image, number: int) -> Image:
    """In grey on white. Which way up it is shows in the text, so its tags are not asked."""
    from PIL import Image, ImageOps

    with _decoding():
        file.seek(number - 1)
        page = file
        if file.mode.startswith(("I", "F")):  # more than 8 bits, which a conversion would clip
            page = file.convert("F")
            page = page.point(partial(_scaled, 255 / (page.getextrema()[1] or 1)))  # type: ignore[operator]
        elif file.has_transparency_data:
            page = Image.alpha_composite(
                Image.new("RGBA", file.size, "white"), file.convert("RGBA")
            )
        page = page.convert("L")
    # A fax has half as many dots down as across.
    across, down = (float(dots) for dots in file.info.get("dpi", (1, 1)))
    width, height = page.width, page.height * (across / down if 0 < down < across < 3 * down else 1)
    scale = min(1, working_scale(width, height))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return ImageOps.autocontrast(page.resize(size, Image.Resampling.LANCZOS))


def _scaled(factor: float, value: float) -> float:
    return value * factor


@contextmanager
def _decoding() -> Iterator[None]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            yield
    except ContentError:
        raise
    except Image.DecompressionBombError:
        raise too_many_pixels(1) from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError):
        raise ContentError("is a damaged or cut-off picture. Fetch or scan it again.") from None
