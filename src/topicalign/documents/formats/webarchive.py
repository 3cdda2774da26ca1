"""The web archives that Safari saves."""

import plistlib

from topicalign.documents.formats import html
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft


def read(data: bytes) -> Draft:
    try:
        page = plistlib.loads(data)["WebMainResource"]
        content, encoding = page["WebResourceData"], page.get("WebResourceTextEncodingName")
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ContentError("is no web archive, or a damaged one. Save the page again.") from None
    return html.read(content, encoding or None)
