"""What every result says of the pages that OCR read."""

from collections.abc import Sequence
from typing import Protocol

from topicalign.documents.refusals import page_list

_NAMED = 3


class _Read(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def ocr_pages(self) -> tuple[int, ...]: ...


def ocr_notes(documents: Sequence[_Read]) -> list[str]:
    scans = [f"{x.id} ({page_list(x.ocr_pages)})" for x in documents if x.ocr_pages]
    more = f" and {len(scans) - _NAMED:,} more" if len(scans) > _NAMED else ""
    note = f"Read by OCR, which may misread words and figures: {', '.join(scans[:_NAMED])}{more}."
    return [note] if scans else []
