"""Submissions to the SEC's EDGAR: web pages and texts, wrapped in SGML with their pictures."""

import re

from topicalign.documents.formats import Context, html, text
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.writer import Writer

_TYPE = re.compile(rb"<TYPE>([^\r\n<]*)")
_NAME = re.compile(rb"<FILENAME>([^\r\n<]*)")
# Pictures, and what the SEC's programs make of the filing's own figures.
_NO_WORDING = re.compile(rb"GRAPHIC|ZIP|EXCEL|XML|JSON|EX-10[01]\b")
_ENCODED = re.compile(rb"\s*(?:<PDF>|begin \d{3} )")
_WEB_PAGE = re.compile(rb"<(?:html|body|div|p|font)[\s>]", re.IGNORECASE)
_LAYOUT_TAG = re.compile(rb"</?(?:TABLE|CAPTION|S|C|FN)>")  # of filings in plain text
_HEAD = 4096


def read(data: bytes, context: Context) -> Draft:
    writer, unread = Writer(), []
    for part in data.split(b"<DOCUMENT>")[1:]:
        head, _, rest = part.partition(b"<TEXT>")
        content, is_whole, _ = rest.partition(b"</TEXT>")
        kind, name = (found[1] if (found := x.search(head)) else b"" for x in (_TYPE, _NAME))
        if _NO_WORDING.match(kind):
            continue
        named = (name or kind).decode(errors="replace").strip()
        if _ENCODED.match(content):
            unread.append(f"the encoded file {named}")
        elif _WEB_PAGE.search(content, 0, _HEAD):
            writer.include(html.read(content, context))
        else:
            plain = _LAYOUT_TAG.sub(lambda tag: b" " * len(tag[0]), content)
            writer.include(text.read(plain, context))
        if not is_whole:
            unread.append(f"the end of {named}, which is cut off")
    draft = writer.draft()
    draft.unread_parts += unread
    return draft
