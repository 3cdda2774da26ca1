"""E-books: their web pages, in the order of the spine."""

from urllib.parse import quote, unquote, urlsplit

from topicalign.documents.formats import Context, html
from topicalign.documents.formats.archives import DAMAGED, Archive, beside
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.writer import Writer


def read(data: bytes, context: Context) -> Draft:
    book, writer = Archive(data), Writer()
    roots = book.xml("META-INF/container.xml").iter("{*}rootfile")
    name = next((root.get("full-path", "") for root in roots), "")
    package = book.xml(name)
    items = {x.get("id"): beside(name, x.get("href", "")) for x in package.iter("{*}item")}
    pages = dict.fromkeys(items.get(x.get("idref"), "") for x in package.iter("{*}itemref"))
    locked = book.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    if not pages:
        raise ContentError(DAMAGED)
    if any(unquote(part.get("URI", "")) in pages for part in locked):
        raise ContentError("is locked against copying. Get a copy without the lock.")

    def file_at(address: str) -> bytes | None:
        return book.read(beside("", urlsplit(address).path))

    lost = []
    for page in pages:
        content = book.read(page) or b""
        own = Context(context.name, address=quote(page), files=file_at)
        writer.include(html.read(content, own))
        if b"/html>" not in content.replace(b"\0", b"").lower():
            lost.append(f"all of its part {page}")
    draft = writer.draft()
    draft.unread_parts += lost
    return draft
