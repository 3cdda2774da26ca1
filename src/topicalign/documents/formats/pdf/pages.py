"""A PDF's pages, opened a few at a time, so that their letters can be found together."""

from collections.abc import Generator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from topicalign.documents.formats.pdf.bulk import PageTexts, address

Box = tuple[float, float, float, float]  # left, bottom, right, top

_MOST_PAGES, _MOST_LETTERS_AND_OBJECTS = 16, 60_000


class Page:
    def __init__(self, number: int, handle: Any) -> None:
        self.number, self.handle, self.text = number, handle, raw.FPDFText_LoadPage(handle)
        raw.FPDF_GetPageBoundingBox(handle, shown := raw.FS_RECTF())
        self.box: Box = shown.left, shown.bottom, shown.right, shown.top

    def close(self) -> None:
        """Soon, since a page that has been drawn holds its pictures unpacked."""
        if self.handle:
            raw.FPDFText_ClosePage(self.text)
            raw.FPDF_ClosePage(self.handle)
        self.handle = self.text = None


def batches_of(pdf: pdfium.PdfDocument) -> Generator[tuple[list[Page], PageTexts]]:
    """Without those that cannot be opened. Close each page, and this before the file is."""
    pages: list[Page] = []
    size, count = 0, len(pdf)
    try:
        for number in range(1, count + 1):
            if handle := raw.FPDF_LoadPage(pdf.raw, number - 1):
                pages.append(Page(number, handle))
                size += raw.FPDFText_CountChars(pages[-1].text) + raw.FPDFPage_CountObjects(handle)
            is_full = len(pages) >= _MOST_PAGES or size >= _MOST_LETTERS_AND_OBJECTS
            if pages and (is_full or number == count):
                yield pages, PageTexts([address(page.text) for page in pages])
                pages, size = [], 0
    finally:
        for page in pages:
            page.close()
