"""PDF. The libraries say what stands where on each page, and the layout is worked out here."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from topicalign.documents.formats.pdf.runs import find_runs, garbled_pages
from topicalign.documents.formats.pdf.sheets import Reading, read_page
from topicalign.documents.ocr.options import Ocr
from topicalign.documents.ocr.scans import check_pixels, draft_with_scans, working_scale
from topicalign.documents.pages.lines import Sheet
from topicalign.documents.refusals import ContentError, page_list
from topicalign.documents.structure.draft import Draft

if TYPE_CHECKING:
    from PIL.Image import Image

_PDFIUM = threading.RLock()  # it is not safe in two threads, even on different files


def read(data: bytes, ocr: Ocr | None) -> Draft:
    readings, unread_parts = _read_pages(data)
    sheets = {number: reading.sheet for number, reading in enumerate(readings, 1)}
    garbled = garbled_pages(data, sheets)
    sheets.update({number: Sheet() for number in garbled})
    scanned = [n for n, reading in enumerate(readings, 1) if reading.needs_ocr or n in garbled]
    draft = draft_with_scans(data, sheets, scanned, partial(_draw, data), ocr)
    draft.unread_parts = unread_parts
    return draft


def _draw(data: bytes, number: int) -> "Image":
    """Scanners and phones give pages any size in points, so the picture has a size of its own."""
    with _opened(data) as pdf, closing(pdf[number - 1]) as page:
        for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            check_pixels(picture.get_px_size(), number)
        with closing(page.render(working_scale(*page.get_size()), grayscale=True)) as bitmap:
            grey: Image = bitmap.to_pil().copy()
            return grey


def _read_pages(data: bytes) -> tuple[list[Reading], list[str]]:
    """Each page, and the names of what else the file holds."""
    with _opened(data) as pdf:
        runs, turned = find_runs(data)
        readings = []
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page:
                readings.append(read_page(page, runs.pop(number, ()), is_turned=number in turned))
        return readings, list(_unread_parts(pdf, readings))


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            yield pdf
    except ContentError:
        raise
    except (ValueError, pdfium.PdfiumError) as error:
        if "encrypted" in str(error) or "password" in str(error):
            raise ContentError("is locked with a password. Save a copy without one.") from None
        raise ContentError(f"is damaged or cut off ({error}). Fetch it again.") from None


def _unread_parts(pdf: pdfium.PdfDocument, readings: Sequence[Reading]) -> Iterator[str]:
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield "an XFA form"
    if count := pdf.count_attachments():
        yield "an attached file" if count == 1 else f"{count} attached files"
    if pages := [n for n, reading in enumerate(readings, 1) if reading.has_large_picture]:
        yield f"a large picture on {page_list(pages)}"
    if pages := [n for n, reading in enumerate(readings, 1) if reading.has_stamped_text]:
        yield f"a stamp on {page_list(pages)}"
