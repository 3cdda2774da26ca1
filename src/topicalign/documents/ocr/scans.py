"""Reading the scanned pages of one file, with progress and a cache."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from topicalign import progress
from topicalign.documents.limits import MOST_PIXELS
from topicalign.documents.ocr import results
from topicalign.documents.ocr.options import Ocr, how_to_read_scans
from topicalign.documents.pages.flow import draft_of
from topicalign.documents.pages.lines import Sheet, rows_of
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.errors import missing_extra
from topicalign.options import thread_count

if TYPE_CHECKING:
    from PIL.Image import Image

_WORKING_PIXELS = 6e6  # an A4 page at 250 dpi
_LONGEST_SIDE = 20_000  # pixels; OpenCV cannot turn a much longer picture
_ILLEGIBLE = (
    "has no text that OCR can read. It may be blank, handwritten, too faint, or in a script "
    "other than Latin, Chinese or Japanese."
)


def draft_with_scans(
    data: bytes,
    sheets: dict[int, Sheet],
    scanned: Sequence[int],
    draw: Callable[[int], Image],
    ocr: Ocr | None,
) -> Draft:
    """The text of a file's `sheets`, by page number. `draw` gives a `scanned` page in grey."""
    recognised = []
    if ocr and scanned:
        folder = results.cache_folder(ocr.cache, data) if ocr.cache else None
        for number in progress.track(scanned, "Recognising pages", len(scanned)):
            if not (folder and (page := results.load(folder / f"{number}.json"))):
                page = _recognise(draw(number), ocr)
                if folder:
                    results.save(page, folder / f"{number}.json")
            if not page.is_illegible:
                sheets[number] = Sheet(rows_of(page.lines), page.rules, (), page.height, True)
                recognised.append(number)
    unread = sorted(set(scanned) - set(recognised))
    if scanned and not any(sheets[number].rows for number in sheets.keys() - unread):
        cause = "has no text to read: it is a scan, or its letters are pictures."
        raise ContentError(_ILLEGIBLE if ocr else f"{cause} {how_to_read_scans()}")
    draft = draft_of(list(sheets.values()))
    draft.unread_pages, draft.ocr_pages = unread, recognised
    return draft


def _recognise(picture: Image, ocr: Ocr) -> results.Recognised:
    import numpy as np

    try:
        from topicalign.documents.ocr.recognition import recognise
    except ImportError as error:  # as on a cluster's worker that lacks what its client has
        raise missing_extra("ocr", "Reading scans") from error
    return recognise(np.asarray(picture), ocr.threads or thread_count())


def working_scale(width: float, height: float) -> float:
    """What brings a page of this size to as many pixels as OCR has use for."""
    return min(math.sqrt(_WORKING_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))


def check_pixels(size: tuple[int, int], page: int) -> None:
    width, height = size
    if width * height > MOST_PIXELS:
        raise too_many_pixels(page)


def too_many_pixels(page: int) -> ContentError:
    return ContentError(
        f"has a picture of more than {MOST_PIXELS // 10**6} million pixels on page {page}. "
        "Scan it again at 300 dpi, or scale it down."
    )
