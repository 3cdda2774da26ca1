"""From bytes to a tree. A page that declares no encoding is decoded as a text file is."""

import html
import re
from codecs import BOM_UTF8
from contextlib import suppress
from functools import partial

import turbohtml

from topicalign.documents.decoding import decode, detect_encoding
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError

_HEAD = 1024
_XML = re.compile(
    rb"""\s*<\?xml(?:[^<>]*encoding=["']([\w-]+))?|.*?www\.w3\.org/1999/xhtml""", re.S
)
_DECLARED = re.compile(rb"<meta[^<>]*charset", re.I)
_VOID = rb"(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)\b"
_ANY_TAG = re.compile(rb"<(?!%s)([A-Za-z][\w:-]*+)" % _VOID, re.I)
# Left open, these would take the rest of the page for their own content.
_RAW_TEXT_TAG = re.compile(rb"<(script|style|title|textarea|iframe)\b", re.I)
_CDATA = re.compile(rb"<!\[CDATA\[((?:[^\]<]++|\](?!\]>)|<(?!!\[CDATA))*+)\]\]>")
_START = re.compile(rb"<(?:!doctype html|html|body)\b")
_OPTIONAL_END = re.compile(rb"</(?:head|p|li|td)\s*>")
_NEEDS_AN_END = (b"div", b"table", b"ul", b"ol", b"main", b"article", b"section", b"pre", b"script")
_TAIL = 100  # bytes
_SHADOW_TREES = "template:is([shadowrootmode], [shadowmode])"  # Chromium saves the second
_parse = partial(turbohtml.parse, positions=False, allow_declarative_shadow_roots=False)


def parse_page(data: bytes, name: str | None, encoding: str | None) -> turbohtml.Document:
    page = _parsed(data, name, encoding)
    for _ in range(DEEPEST_NESTING):
        if not (trees := page.select(_SHADOW_TREES)):
            break
        for tree in trees:
            _put_in_its_host(tree)
    return page


def indexed(page: turbohtml.Document, selectors: str) -> list[turbohtml.Element]:
    """Those of each selector in turn, which must end in a tag and hold no ", ".

    The parser answers such a one from an index, where a list of them walks the whole tree.
    """
    return [element for selector in selectors.split(", ") for element in page.select(selector)]


def _put_in_its_host(tree: turbohtml.Element) -> None:
    """A component shows its shadow tree, with its own content in that tree's slots."""
    host = tree.parent
    if not isinstance(host, turbohtml.Element):
        return
    shown = turbohtml.Element("span")
    shown.set_inner_html(tree.extract().inner_html)
    slots = {x.attr("name") or "": x for x in reversed(shown.select("slot"))}
    given = [(x.attr("slot") or "" if isinstance(x, turbohtml.Element) else "", x) for x in host]
    for name in {name for name, node in given if node.text.strip()} & slots.keys():
        slots[name].clear()
    for name, node in given:
        slots.get(name, turbohtml.Element("span")).append(node.extract())
    host.append(shown)


def _parsed(data: bytes, name: str | None, encoding: str | None) -> turbohtml.Document:
    if b"\0" in data[:_HEAD]:  # UTF-16, whose tags the patterns below would miss
        data, encoding = decode(data, name).encode(), "utf-8"
    # XHTML goes to the HTML parser as well, since much of it is not well formed.
    xml = _XML.match(data[:_HEAD].removeprefix(BOM_UTF8))
    data = _with_end_tags(data, _ANY_TAG if xml else _RAW_TEXT_TAG)
    if xml:
        data = _CDATA.sub(_escaped, data) if b"[CDATA[" in data else data
        encoding = encoding or (xml[1].decode() if xml[1] else None)
    if encoding is None and not (data.startswith(BOM_UTF8) or _DECLARED.search(data)):
        return _parse(decode(data, name))
    try:
        page = _parse(data, encoding=encoding, detect_encoding=True)
        if page.encoding_confidence == "certain" and not _is_mislabelled(data, page.encoding):
            return page
    except LookupError:  # browsers too pass over a name that they do not know
        pass
    return _parse(decode(data, name))


def _escaped(section: re.Match[bytes]) -> bytes:
    return html.escape(section[1].decode("latin-1")).encode("latin-1")


def _is_mislabelled(data: bytes, label: str | None) -> bool:
    """An editor that saves an old page as UTF-8 leaves its declaration as it was."""
    if not (str(label).startswith("UTF") or data.isascii()):
        with suppress(ContentError):  # a page with stray control codes is still a page
            return detect_encoding(data, label).codec == "utf-8"
    return False


def _with_end_tags(data: bytes, tags: re.Pattern[bytes]) -> bytes:
    """HTML's parser takes `<script/>` for a start tag alone."""
    parts, reached, copied = [], 0, 0
    for end in re.finditer(b"/>", data):
        start, reached = data.rfind(b"<", reached, end.start()), end.end()
        tag = tags.match(data, start) if start >= 0 else None
        if tag and data.find(b">", start, end.start()) < 0:
            parts += [data[copied : end.start()], b"></%s>" % tag[1]]
            copied = reached
    return b"".join([*parts, data[copied:]])


def is_cut_off(data: bytes) -> bool:
    """Many end tags may be left out, so that alone is no sign."""
    if data[-_TAIL:].rstrip().lower().endswith(b"</html>"):
        return False
    page = data.replace(b"\0", b"").lower()  # so that UTF-16 reads as ASCII
    body = page.rfind(b"<body")
    if max(page.rfind(b"</body"), page.rfind(b"</html")) > body or not _START.search(page):
        return False
    if body >= 0 and _OPTIONAL_END.search(page):  # its writer closes what it opens
        return True
    last = page.rpartition(b">")[2].strip()
    is_in_paragraph = bool(last) and page.rfind(b"<p>") > page.rfind(b"</p>") >= 0
    is_open = any(page.count(b"<" + tag) > page.count(b"</" + tag) for tag in _NEEDS_AN_END)
    return is_in_paragraph or is_open or re.search(rb"<[a-z/]", last) is not None
