"""From bytes to a tree. A page that declares no encoding is decoded as a text file is."""

import html
import re

import turbohtml

from topicalign.documents.decoding import decode

_HEAD = 1024
_XML = re.compile(
    rb"""\s*<\?xml(?:[^<>]*encoding=["']([\w-]+))?|.*?www\.w3\.org/1999/xhtml""", re.S
)
_DECLARED = re.compile(rb"\A\xef\xbb\xbf|<meta[^<>]*charset", re.I)
_VOID = rb"(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)\b"
_ANY_TAG = re.compile(rb"<(?!%s)([A-Za-z][\w:-]*+)" % _VOID, re.I)
# Left open, these would take the rest of the page for their own content.
_RAW_TEXT_TAG = re.compile(rb"<(script|style|title|textarea|iframe)\b", re.I)
_CDATA = re.compile(rb"<!\[CDATA\[((?:[^\]<]++|\](?!\]>)|<(?!!\[CDATA))*+)\]\]>")


def parse_page(data: bytes, encoding: str | None = None) -> turbohtml.Document:
    if b"\0" in data[:_HEAD]:  # UTF-16, whose tags the patterns below would miss
        data, encoding = decode(data).encode(), "utf-8"
    # XHTML goes to the HTML parser as well, since much of it is not well formed.
    xml = _XML.match(data[:_HEAD].removeprefix(b"\xef\xbb\xbf"))
    data = _with_end_tags(data, _ANY_TAG if xml else _RAW_TEXT_TAG)
    if xml:
        data = _CDATA.sub(
            lambda part: html.escape(part[1].decode("latin-1")).encode("latin-1"), data
        )
        encoding = encoding or (xml[1].decode() if xml[1] else None)
    if encoding is None and not _DECLARED.search(data):
        return turbohtml.parse(decode(data), positions=False)
    try:
        page = turbohtml.parse(data, encoding=encoding, detect_encoding=True, positions=False)
        if page.encoding_confidence == "certain":
            return page
    except LookupError:  # browsers too pass over a name that they do not know
        pass
    return turbohtml.parse(decode(data), positions=False)


def _with_end_tags(data: bytes, tags: re.Pattern[bytes]) -> bytes:
    """HTML's parser takes `<script/>` for a start tag alone."""
    parts = data.split(b"/>")
    for at, part in enumerate(parts[:-1]):
        tag = tags.match(part, start) if (start := part.rfind(b"<")) > part.rfind(b">") else None
        parts[at] = part + (b"></%s>" % tag[1] if tag else b"/>")
    return b"".join(parts)
