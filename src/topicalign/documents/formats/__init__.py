"""One reader for each format, and the choice among them. A reader turns bytes into a `Draft`."""

import re
from importlib import import_module

from topicalign.documents.document import Document
from topicalign.documents.ocr.options import Ocr, how_to_read_scans
from topicalign.documents.refusals import ContentError, page_list, printable
from topicalign.documents.structure.assembly import assemble
from topicalign.errors import warn

# Modules of this package. Each is imported, with its library, only when it is needed.
_READERS = {
    ".docm": "word",
    ".docx": "word",
    ".htm": "html",
    ".html": "html",
    ".jpeg": "picture",
    ".jpg": "picture",
    ".markdown": "markdown",
    ".md": "markdown",
    ".pdf": "pdf",
    ".png": "picture",
    ".srt": "captions",
    ".text": "text",
    ".tif": "picture",
    ".tiff": "picture",
    ".txt": "text",
    ".vtt": "captions",
    ".xhtml": "html",
}
_SIGNATURES = {
    "pdf": rb"\s*%PDF-\d",
    "word": rb"PK\x03\x04",
    "picture": rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]",
    "html": rb"(?i:\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html))",
    "captions": rb"\s*(?:WEBVTT|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)",
}
_BINARY = {"pdf": "a PDF", "picture": "a picture", "word": "a Word document or another zip archive"}
_SCANNED = ("pdf", "picture")  # the readers that may need OCR
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HEAD = 1024


def read_file(
    data: bytes, suffix: str, id: str, language: str | None, ocr: Ocr | None = None
) -> Document:
    name = _choose_reader(data[:_HEAD], suffix)
    reader = import_module(f"{__name__}.{name}")
    draft = reader.read(data, ocr) if name in _SCANNED else reader.read(data)
    document = assemble(draft, id, language, {})
    if unread := draft.unread_pages:
        cause = "even by OCR." if ocr else f"probably scanned. {how_to_read_scans()}"
        warn(f"{printable(id)}: no text could be read on {page_list(unread)}, {cause}")
    if damaged := draft.damaged_pages:
        warn(
            f"{printable(id)}: is damaged, so that text may be lost or wrong on "
            f"{page_list(damaged)}. Fetch it again."
        )
    if document.has_hidden_text:
        warn(
            f"{printable(id)}: holds text that its pages do not show, which was left out. "
            "Whoever has the file can still read it."
        )
    if parts := document.unread_parts:
        warn(
            printable(f"{id}: could not read {'; '.join(parts)}. ")
            + "Check in the file itself whatever seems to be missing."
        )
    return document


def _choose_reader(head: bytes, suffix: str) -> str:
    head = head.removeprefix(b"\xef\xbb\xbf")
    named = _READERS.get(suffix)
    found = next((name for name, start in _SIGNATURES.items() if re.match(start, head)), None)
    if head.startswith(_OLD_OFFICE):
        raise ContentError(
            "is an old Office file (such as .doc), or is locked with a password. "
            "Save it as .docx, without a password."
        )
    if head.startswith(rb"{\rtf"):
        raise ContentError("is in Rich Text Format. Save it as .docx.")
    if named and found in _BINARY and found != named:
        raise ContentError(f"is {_BINARY[found]}, not what its name says. Correct its extension.")
    if named in _BINARY and found != named and b"%PDF-" not in head:
        actual = "empty" if not head else "a web page" if found == "html" else "something else"
        raise ContentError(
            f"is named {suffix}, but is {actual}. Fetch it again, or correct its extension."
        )
    return named or found or "text"
