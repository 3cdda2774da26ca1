"""A page's text as pdf-inspector gives it: runs of letters in one style. This is the fast way."""

import re
from collections.abc import Iterable, Mapping

import pdf_inspector
from pdf_inspector import TextItem

from topicalign.documents.pages.lines import (
    WATERMARK_SIZE,
    Line,
    Sheet,
    as_shown,
    is_pale,
    is_upright,
    text_of,
)

_WHOLE_PAGE = [0.0, 0.0, 1e5, 1e5]
_SPACE = 0.25  # ems
_COMMON_WORD = re.compile(r" (?:the|and|of|und|der|de|la|et|di|en|och) ", re.IGNORECASE)


def find_runs(data: bytes) -> tuple[dict[int, list[TextItem]], set[int]]:
    """The runs by page number, and the numbers of the pages that are turned on their side."""
    found = pdf_inspector.extract_text_with_positions_and_rotations_bytes(data)
    pages: dict[int, list[TextItem]] = {}
    for item in found.items:
        if item.item_type == "text":
            pages.setdefault(item.page, []).append(item)
    return pages, {turned.page for turned in found.page_rotations}


def pieces_of(runs: Iterable[TextItem]) -> list[Line]:
    """The upright runs."""
    pieces = []
    for run in runs:
        whole, size = run.text, round(run.font_size, 1)
        text = whole.strip() if whole.isascii() else as_shown(whole).strip()
        if not text or size <= 0 or (run.rotation and not is_upright(run.rotation)):
            continue
        if size >= WATERMARK_SIZE and is_pale(run.fill_color or (0,)):
            continue
        left, is_fixed_pitch = run.x, bool(run.fixed_pitch)
        right = left + run.width
        if whole[0].isspace() or whole[-1].isspace():
            space = run.width / len(whole) if is_fixed_pitch else _SPACE * size
            left += space * (len(whole) - len(whole.lstrip()))
            right = max(left, right - space * (len(whole) - len(whole.rstrip())))
        if "  " in text or not text.isprintable():
            text = " ".join(text.split())
        bold_length = len(text) if run.is_bold or run.is_underline else 0
        rise = run.baseline_shift
        pieces.append(
            Line(text, left, right, run.y - rise, size, bold_length, is_fixed_pitch, rise)
        )
    return pieces


def garbled_pages(data: bytes, sheets: Mapping[int, Sheet]) -> set[int]:
    """The pages whose fonts do not say which letters they draw.

    The library judges that by parsing the file again, so it is asked only about odd pages.
    """
    odd = [
        (number - 1, [_WHOLE_PAGE])
        for number, sheet in sheets.items()
        if sheet.rows and not sheet.is_scanned and not _has_common_words(sheet)
    ]
    pages = pdf_inspector.extract_text_in_regions_bytes(data, odd) if odd else ()
    # The quick check of a region is too eager, and the check of whole pages is slow.
    suspect = [page.page for page in pages if page.regions[0].needs_ocr]
    if not suspect:
        return set()
    return set(pdf_inspector.extract_pages_markdown_bytes(data, suspect).pages_needing_ocr)


def _has_common_words(sheet: Sheet) -> bool:
    text = " ".join(map(text_of, sheet.rows))
    return text.count("\ufffd") * 20 < len(text) and (
        len(text) < 80 or _COMMON_WORD.search(text) is not None
    )
