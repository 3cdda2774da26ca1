"""Web pages: what a reader sees of the body, without the site around it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from turbohtml import Element

from topicalign.documents.decoding import wiped_parts
from topicalign.documents.digest import EDITION
from topicalign.documents.formats import Context
from topicalign.documents.formats.colours import Unseen
from topicalign.documents.formats.html.body import keep_the_body
from topicalign.documents.formats.html.paragraphs import number_of, read_body
from topicalign.documents.formats.html.parsing import indexed, is_cut_off, parse_page
from topicalign.documents.formats.html.sheets import Sheets
from topicalign.documents.formats.html.statements import SENTENCE
from topicalign.documents.formats.html.unseen import remove_unseen
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft

_FRAMES = "iframe, frame, object, embed"
_DOCUMENT_WORDS = "terms|polic(?:y|ies)|privacy|legal|agreement|contract|document|viewer"
_OF_THE_SITE = r"^(?!\w+:|//)(?:.*\.x?html?\b|(?!.*(?:embed|player|video|map|\bads?\b)).)"
_DOCUMENT_ADDRESS = re.compile(
    rf"\.(?:pdf|docx?|txt)\b|{_OF_THE_SITE}|^[^?#]*(?:{_DOCUMENT_WORDS})", re.IGNORECASE
)
_SMALLEST_PAGE = (600, 750)  # pixels, of a picture that may be a scan
_MOST_SOUGHT = 1000
_SHORT_PAGE = 500  # characters; with fewer, a frame is what the page is there to show


def read(data: bytes, context: Context) -> Draft:
    page = parse_page(data, context.name, context.charset)
    body = page.select_one("body") or Element("body")
    has_scripts = page.select_one("script") is not None
    sought = indexed(page, "img"), indexed(page, "pre, textarea"), indexed(page, _FRAMES)
    sheets, unseen = Sheets(page, context), Unseen()
    unread = remove_unseen(page, body, sheets, unseen)
    margins = keep_the_body(body)
    pictures, plain, frames = ([x for x in found if x.closest("html")] for found in sought)
    unread += _take_out_frames(frames, body, context)
    draft = read_body(body, plain)
    if len(draft.text) < _SHORT_PAGE:
        if has_scripts and not SENTENCE.search(draft.text):
            unread.append("whatever text its scripts would load")
        if page.select_one("meta[http-equiv=refresh i][content*=url i]"):
            unread.append("the page that it leads on to")
    if any(map(_is_like_a_page, pictures)) or (pictures and not draft.text.strip()):
        unread.append("a picture that may hold its text")
    if is_cut_off(data):
        unread.append("its end, which is cut off")
    if garbled := draft.text.count("\ufffd"):
        unread.append(f"{garbled} of its characters, which are not valid {page.encoding}")
    draft.unread_parts += unread + wiped_parts(data)
    draft.add_margins(margins)
    draft.edition, draft.missing_sheet = EDITION, sheets.missing
    # A site's menus are often white, and have gone by now.
    white = (" ".join(words.split()) for words in unseen.white[:_MOST_SOUGHT])
    unseen.white = list(islice((words for words in white if words in draft.text), 1))
    unseen.tell(draft)
    return draft


def follow_links(data: bytes, context: Context) -> None:
    """Ask `context.files` for all that `read` would, without reading the page's text."""
    Sheets(parse_page(data, None, context.charset), context)


def _take_out_frames(frames: Sequence[Element], body: Element, context: Context) -> list[str]:
    """Name those that may show a document, unlike a video or an advertisement."""
    names = []
    is_short = bool(frames) and len(body.text) < _SHORT_PAGE
    for frame in frames:
        frame.extract()
        address = frame.attr("src") or frame.attr("data") or ""
        is_titled = re.search(_DOCUMENT_WORDS, frame.attr("title") or "", re.IGNORECASE)
        is_document = is_titled or frame.attr("srcdoc") or _DOCUMENT_ADDRESS.search(address)
        has_wording = frame.tag == "object" and SENTENCE.search(frame.text)
        if is_document or has_wording or is_short or _holds_wording(address, context):
            names.append(f"the frame {address[:80]}" if address else "a frame")
    return names


def _holds_wording(address: str, context: Context) -> bool:
    """Of a frame that was saved within a web archive."""
    with suppress(ContentError):
        if address.startswith("cid:") and (data := context.files(address)):
            return SENTENCE.search(parse_page(data, None, None).to_text()) is not None
    return False


def _is_like_a_page(picture: Element) -> bool:
    width, height = (number_of(picture, side, 0) for side in ("width", "height"))
    return _SMALLEST_PAGE[0] <= width < height and height >= _SMALLEST_PAGE[1]
