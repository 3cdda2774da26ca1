"""The web archives that Safari saves."""

import plistlib

from topicalign.documents.formats import Context, html
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft


def read(data: bytes, _: Context) -> Draft:
    try:
        saved = plistlib.loads(data)
        page = saved["WebMainResource"]
        content, encoding = page["WebResourceData"], page.get("WebResourceTextEncodingName")
        address = str(page.get("WebResourceURL", ""))
        files = {
            x["WebResourceURL"]: x["WebResourceData"] for x in saved.get("WebSubresources", ())
        }
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ContentError("is no web archive, or a damaged one. Save the page again.") from None
    return html.read(content, Context(charset=encoding or None, address=address, files=files.get))
