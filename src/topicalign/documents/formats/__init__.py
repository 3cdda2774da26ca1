"""One reader for each format, and the choice among them. A reader turns bytes into a `Draft`."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import IO

from topicalign.documents.decoding import check_length
from topicalign.documents.document import Document
from topicalign.documents.ocr.options import Ocr, how_to_read_scans
from topicalign.documents.refusals import ContentError, page_list, printable
from topicalign.documents.structure.assembly import assemble
from topicalign.errors import warn

# Modules of this package. Each is imported, with its library, only when it is needed.
_SUFFIXES = {
    "captions": ".srt .vtt",
    "epub": ".epub",
    "html": ".htm .html .xhtml",
    "mail": ".eml .mht .mhtml",
    "office": ".doc .odp .odt .ppsx .pptm .pptx .rtf",
    "pdf": ".pdf",
    "picture": ".jpeg .jpg .png .tif .tiff",
    "text": ".markdown .md .text .txt",
    "webarchive": ".webarchive",
    "word": ".docm .docx",
}
_READERS = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SIGNATURES = {
    "pdf": rb"\s*%PDF-\d",
    "word": rb"PK\x03\x04",
    "office": rb"\xd0\xcf\x11\xe0|\{\\rtf",
    "picture": rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\x00|MM\x00[*+]",
    "edgar": rb"\s*(?:<(?:SEC-DOCUMENT|SUBMISSION|IMS-DOCUMENT)>|<DOCUMENT>\s*<TYPE>"
    rb"|-----BEGIN PRIVACY-ENHANCED MESSAGE)",
    "html": rb"(?is:\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
    rb"<(?:!doctype html|html|head|title|body|meta)\b)",
    "mail": rb"(?i:\s*(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?"
    rb"(?:mime-version|received: from|return-path|delivered-to))",
    "captions": rb"\s*(?:WEBVTT|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)",
}
# These are text, but would be read as their raw encoding.
_REFUSED = {
    rb"<\?xml[^>]*>\s*<(?:\?mso-application|office:document |w:wordDocument)": (
        "is an office file saved as plain XML. Save it as .docx or .odt."
    ),
    rb"(?:From \S+ .{20,60}|\d+ *)\r?\n(?i:from|received|return-path|delivered-to|x-[\w-]+): ": (
        "is a mail program's own store. Save its messages as .eml."
    ),
}
_BINARY = {
    "epub": "an e-book",
    "office": "an office file",
    "pdf": "a PDF",
    "picture": "a picture",
    "word": "a Word document or another zip archive",
}
_OFFICE = {"epub", "office", "word"}
# Many programs give a web page or a text these names, since Word opens it all the same.
_LOOSE = (".doc", ".rtf")
_SCANNED = ("pdf", "picture")  # the readers that may need OCR
# Some servers say so of plain text too, so it must open with a tag.
_PAGE_TYPES, _TAG = ("text/html", "application/xhtml+xml"), re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_HEAD, _QUOTED = 1024, 60
MAIL = ".eml"  # its attachments are listed as documents of their own


@dataclass(frozen=True)
class Context:
    """What a reader is told beside a file's bytes."""

    name: str  # of the document, for a warning
    suffix: str = ""
    charset: str | None = None  # as a server, an email or an archive gives it
    ocr: Ocr | None = None
    media_type: str = ""  # as a server gives it
    address: str = ""  # which the file's links are relative to
    files: Callable[[str], bytes | None] = lambda _: None  # what is at hand, by address


def read_file(data: bytes, language: str | None, context: Context) -> Document:
    id = context.name
    reader = _choose_reader(data, context.suffix)
    if reader == "text" and context.media_type in _PAGE_TYPES and _TAG.match(data):
        reader = "html"
    draft = import_module(f"{__name__}.{reader}").read(data, context)
    check_length(draft.text)
    document = assemble(draft, id, language, {})
    if unread := draft.unread_pages:
        cause = "even by OCR." if context.ocr else f"probably scanned. {how_to_read_scans()}"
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
    if draft.perhaps_hidden:
        warn(
            printable(f"{id}: has covered, faint or white words, ")
            + printable(f"such as {draft.perhaps_hidden[:_QUOTED]!r}, ")
            + "that a picture or a fill may hide. They were read. Check that they show."
        )
    if draft.has_cover:
        warn(
            f"{printable(id)}: has a filled shape or a picture in front of its text. "
            "Any words under it were read. To leave them out, save the file as PDF."
        )
    if draft.missing_sheet:
        warn(
            printable(f"{id}: could not apply the style sheet {draft.missing_sheet}, ")
            + "so words that it hides may have been read. "
            "To be sure, save the page complete, or as a web archive."
        )
    if parts := document.unread_parts:
        warn(
            printable(f"{id}: could not read {'; '.join(parts)}. ")
            + "Check in the file itself whatever seems to be missing."
        )
    return document


def is_known(suffix: str) -> bool:
    return suffix in _READERS


def is_web_page(suffix: str, opened: Callable[[], IO[bytes]]) -> bool:
    """The file is opened only if its name does not tell."""
    if suffix in _READERS and suffix not in _LOOSE:
        return _READERS[suffix] == "html"
    with opened() as stream:
        return bool(re.match(_SIGNATURES["html"], stream.read(_HEAD).removeprefix(BOM_UTF8)))


def _choose_reader(data: bytes, suffix: str) -> str:
    head = data[:_HEAD].removeprefix(BOM_UTF8)
    named = _READERS.get(suffix)
    for start, cause in _REFUSED.items():
        if (not named or suffix in _LOOSE) and re.match(start, head):
            raise ContentError(cause)
    found = next((name for name, start in _SIGNATURES.items() if re.match(start, head)), None)
    if found == "word":
        found = _zipped_format(data)
    if found and (found == "edgar" or {found, named} <= _OFFICE or head.startswith(rb"{\rtf")):
        return found
    if suffix in _LOOSE and head and found not in _SCANNED:
        return found or "text"
    if named and found in _BINARY and found != named:
        raise ContentError(f"is {_BINARY[found]}, not what its name says. Correct its extension.")
    if named in _BINARY and found != named and b"%PDF-" not in head:
        actual = "empty" if not head else "a web page" if found == "html" else "something else"
        raise ContentError(
            f"is named {suffix}, but is {actual}. Fetch it again, or correct its extension."
        )
    return named or found or "text"


def _zipped_format(data: bytes) -> str:
    from topicalign.documents.formats.archives import Archive

    names = set(Archive(data).names())
    if "meta-inf/container.xml" in names:
        return "epub"
    return "office" if names & {"content.xml", "ppt/presentation.xml"} else "word"
