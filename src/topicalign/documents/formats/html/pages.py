"""Pages made for print, such as SEC filings, repeat their furniture at each page break."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from topicalign.documents.structure import furniture
from topicalign.documents.structure.draft import Draft, Paragraph
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.page_breaks import is_page_number
from topicalign.documents.structure.wording import runs_on, title_case

_BACK_LINK = re.compile(r"(?:(?:back|return) to )?(?:table of )?(?:contents|top)", re.IGNORECASE)
_EDGE = 2  # paragraphs on each side of a break


def bridge_pages(draft: Draft, breaks: Sequence[int], rules: Sequence[int]) -> None:
    """Ignore the furniture, and join what it divides. A rule under a number is a break too."""
    paragraphs = draft.paragraphs
    starts = [paragraph.start for paragraph in paragraphs]
    texts = [draft.text[paragraph.start : paragraph.end] for paragraph in paragraphs]
    ruled = (bisect_left(starts, position) for position in rules)
    firsts = {bisect_left(starts, position) for position in breaks}
    firsts.update(at for at in ruled if at and is_page_number(texts[at - 1]))
    if not firsts:
        return
    pages = [range(*ends) for ends in pairwise(sorted({0, *firsts, len(texts)}))]
    running = furniture.running_lines([[texts[at] for at in page] for page in pages])
    margins = {pages[page][line] for page, line in running}
    for page in pages:
        margins.update(at for at in (*page[:1], *page[-_EDGE:]) if is_page_number(texts[at]))
        if page.start and len(page) > 1 and _is_back_link(texts, page):
            margins.add(page.start)
    kept: list[Paragraph] = []
    last, has_turned = 0, False
    for at, paragraph in enumerate(paragraphs):
        has_turned |= at in firsts
        if at in margins:
            draft.margins.append((paragraph.start, paragraph.end))
            continue
        is_prose = bool(kept) and paragraph.kind == "prose" and kept[-1].kind in ("prose", "bullet")
        if has_turned and is_prose and _goes_on(texts[last], texts[at], paragraph):
            kept[-1].end = paragraph.end
        else:
            kept.append(paragraph)
        last, has_turned = at, False
    draft.paragraphs = kept


def _is_back_link(texts: Sequence[str], page: range) -> bool:
    """Unlike the title of the table of contents itself, it has no page numbers under it."""
    return bool(_BACK_LINK.fullmatch(texts[page[0]])) and not (
        texts[page[1]][-1].isdigit() and "\n" in texts[page[1]]
    )


def _goes_on(before: str, after: str, paragraph: Paragraph) -> bool:
    if paragraph.bold_end or find_label(after):
        return False
    is_unfinished = before[-1].islower() and title_case(before) is None and " " in before
    return runs_on(before, after) or (is_unfinished and title_case(after) is None)
