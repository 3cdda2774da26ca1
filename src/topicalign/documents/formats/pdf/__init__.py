"""PDF. The libraries say what stands where on each page, and the layout is worked out here."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from topicalign.documents.formats.pdf.runs import find_runs, garbled_pages
from topicalign.documents.formats.pdf.sheets import Reading, read_page
from topicalign.documents.pages.flow import draft_of
from topicalign.documents.pages.lines import Sheet
from topicalign.documents.refusals import ContentError, page_list
from topicalign.documents.structure.draft import Draft

_PDFIUM = threading.RLock()  # it is not safe in two threads, even on different files


def read(data: bytes) -> Draft:
    readings, unread_parts = _read_pages(data)
    sheets = {number: reading.sheet for number, reading in enumerate(readings, 1)}
    garbled = garbled_pages(data, sheets)
    sheets.update({number: Sheet() for number in garbled})
    unread = [n for n, reading in enumerate(readings, 1) if reading.needs_ocr or n in garbled]
    if unread and not any(sheet.rows for n, sheet in sheets.items() if n not in unread):
        raise ContentError(
            "has no text to read: it is a scan, or its letters are pictures. "
            "Run it through OCR first, for example with ocrmypdf."
        )
    draft = draft_of(list(sheets.values()))
    draft.unread_pages, draft.unread_parts = unread, unread_parts
    return draft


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
