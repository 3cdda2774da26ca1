"""The web archives that Safari saves."""

import plistlib
from xml.parsers.expat import ExpatError

from topicalign.documents.formats import Context, html
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft

_ADDRESS, _DATA = "WebResourceURL", "WebResourceData"


def read(data: bytes, context: Context) -> Draft:
    try:
        saved = plistlib.loads(data)
        page = saved["WebMainResource"]
        content, address = b"" + page[_DATA], str(page.get(_ADDRESS, ""))
        charset = str(page.get("WebResourceTextEncodingName", "")) or None
        # What failed to load is listed without its data.
        parts = (x for x in saved.get("WebSubresources", ()) if isinstance(x.get(_DATA), bytes))
        files = {part.get(_ADDRESS): part[_DATA] for part in parts}
    except (ValueError, KeyError, TypeError, AttributeError, ExpatError, RecursionError):
        raise ContentError("is no web archive, or a damaged one. Save the page again.") from None
    own = Context(context.name, charset=charset, address=address, files=files.get)
    return html.read(content, own)
