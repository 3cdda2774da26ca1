"""Whether a page is cut off. Many end tags may be left out, so that alone is no sign."""

import re

_START = re.compile(rb"<(?:!doctype html|html|body)\b")
_OPTIONAL_END = re.compile(rb"</(?:head|p|li|td)\s*>")
_NEEDS_AN_END = (b"div", b"table", b"ul", b"ol", b"main", b"article", b"section", b"pre", b"script")
_TAIL = 100  # bytes


def is_cut_off(data: bytes) -> bool:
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
