"""What every result says of the pages that OCR read."""

from collections.abc import Sequence
from typing import Protocol

from topicalign.documents.refusals import page_list
from topicalign.text.plurals import listed

_NAMED = 3


class _Read(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def ocr_pages(self) -> tuple[int, ...]: ...


def ocr_notes(documents: Sequence[_Read]) -> list[str]:
    scans = [f"{x.id} ({page_list(x.ocr_pages)})" for x in documents if x.ocr_pages]
    note = f"Read by OCR, which may misread words and figures: {listed(scans, most=_NAMED)}."
    return [note] if scans else []
