"""PDF. PDFium says what stands where on each page, and the layout is worked out here."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from topicalign.documents.formats import Context
from topicalign.documents.formats.pdf.annotations import find_annotations, form_of
from topicalign.documents.formats.pdf.glyphs import lost_fonts
from topicalign.documents.formats.pdf.letters import by_page, find_letters
from topicalign.documents.formats.pdf.pages import batches_of
from topicalign.documents.formats.pdf.sheets import Means, Reading, read_page
from topicalign.documents.formats.pdf.survey import Survey
from topicalign.documents.formats.pdf.widths import Widths
from topicalign.documents.ocr.scans import check_pixels, draft_with_scans, working_scale
from topicalign.documents.refusals import LOCKED, ContentError, page_list
from topicalign.documents.structure.draft import Draft

if TYPE_CHECKING:
    from PIL.Image import Image

    from topicalign.documents.formats.pdf.damage import Inspection

_PDFIUM = threading.RLock()  # it is not safe in two threads, even on different files


def read(data: bytes, context: Context) -> Draft:
    with _opened(data) as pdf:
        found = Survey(data, bool(raw.FPDF_DocumentHasValidCrossReferenceTable(pdf)))
        inspection = None if found.is_plainly_sound else _inspect(data, pdf, found)
        means = Means(inspection is not None and inspection.has_layers, found.has_masks)
        readings = (
            _read_type3(data, pdf, means) if found.may_have_type3 else _read_pages(pdf, means)
        )
        if inspection is None and any(reading.is_blank for reading in readings):
            inspection = _inspect(data, pdf, found)  # it may be no page at all
        damaged, unread_parts = inspection[:2] if inspection else (set(), [])
        unread_parts += _unread_parts(pdf, readings)
    damaged |= {n for n, x in enumerate(readings, 1) if x.is_damaged}
    sheets = {number: reading.sheet for number, reading in enumerate(readings, 1)}
    scanned = [n for n, reading in enumerate(readings, 1) if reading.needs_ocr]
    if damaged and not any(sheet.rows for sheet in sheets.values()):
        raise ContentError("is damaged, and no page of it can be read. Fetch it again.")
    draft = draft_with_scans(data, sheets, scanned, partial(_draw, data), context.ocr)
    draft.damaged_pages, draft.unread_parts = sorted(damaged), unread_parts
    draft.has_hidden_text = any(reading.has_hidden_text for reading in readings)
    return draft


def _inspect(data: bytes, pdf: pdfium.PdfDocument, found: Survey) -> "Inspection":
    from topicalign.documents.formats.pdf.damage import inspect  # slow to load

    return inspect(data, len(pdf), found)


def _read_type3(data: bytes, pdf: pdfium.PdfDocument, means: Means) -> list[Reading]:
    """A page is damaged if it reads otherwise with the widths that its glyphs state."""
    from topicalign.documents.formats.pdf.type3 import copies_of  # slow to load

    def read_copy(copy: bytes) -> list[Reading]:
        with _opened(copy) as opened:
            return _read_pages(opened, means)

    with_letters, with_own_widths = copies_of(data, len(pdf))
    readings = read_copy(with_letters) if with_letters else _read_pages(pdf, means)
    if with_own_widths:
        for reading, other in zip(readings, read_copy(with_own_widths), strict=True):
            reading.is_damaged |= reading.wording != other.wording
    return readings


def _read_pages(pdf: pdfium.PdfDocument, means: Means) -> list[Reading]:
    readings, widths = [Reading(is_damaged=True) for _ in range(len(pdf))], Widths()
    # Pages must be closed before their file is.
    with form_of(pdf) as form, closing(batches_of(pdf)) as batches:
        for pages, texts in batches:
            letters = find_letters(texts)
            is_damaged, fonts = widths.damaged(letters), letters.objects.fonts
            for font in lost_fonts(pdf, set(fonts.tolist())):
                is_damaged[texts.pages_of(letters.indices[(fonts == font)[letters.owners]])] = True
            for page, own, is_harmed in zip(pages, by_page(letters), is_damaged, strict=True):
                with closing(page), suppress(pdfium.PdfiumError):
                    reading = read_page(page, own, find_annotations(pdf, page.handle, form), means)
                    readings[page.number - 1], reading.is_damaged = reading, bool(is_harmed)
    return readings


def _draw(data: bytes, number: int) -> "Image":
    """Scanners and phones give pages any size in points, so the picture has a size of its own."""
    with _opened(data) as pdf, closing(pdf[number - 1]) as page:
        for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            check_pixels(picture.get_px_size(), number)
        with closing(page.render(working_scale(*page.get_size()), grayscale=True)) as bitmap:
            grey: Image = bitmap.to_pil().copy()
            return grey


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            yield pdf
    except pdfium.PdfiumError as error:
        if "encrypted" in str(error) or "password" in str(error):
            raise ContentError(LOCKED) from None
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
    if pages := [n for n, reading in enumerate(readings, 1) if reading.has_unknown_letters]:
        yield f"words whose font does not say which letters it draws, on {page_list(pages)}"
