"""What stands at the head and foot of a PDF's pages: headers, footers and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from topicalign.documents.formats.pdf_lines import Line, first_line, is_larger
from topicalign.documents.formats.pdf_page import Part
from topicalign.documents.structure.furniture import running_lines
from topicalign.documents.structure.wording import ends_with_stop, title_case

LONGEST_HEADER = 80
_SHORTEST_PROSE = 100
_WHOLE_SENTENCES = re.compile(r".*[a-z]{4}\)?[.!?](?= [A-Z])")
_NOTE_MARK = re.compile(r"\d{1,3} ?[^\W\d]|[¹²³⁰⁴-⁹*∗†‡]")


def without_margins(
    pages: Sequence[Sequence[Part]], lines: Sequence[Sequence[Line]]
) -> list[list[Part]]:
    running = running_lines([[part.text for part in page] for page in pages])
    running -= _out_of_line(running, pages, lines)
    kept = [
        [part for index, part in enumerate(page) if (number, index) not in running]
        for number, page in enumerate(pages)
    ]
    for number, (before, page) in enumerate(pairwise(kept), 2):
        if before and len(page) > 1 and _is_lone_header(page[0], number, before[-1]):
            del page[0]
    return kept


def with_notes_lifted(page: list[Part], lines: Sequence[Line], body_size: float) -> list[Part]:
    """Put footnotes before the sentence that they would cut, where they keep their page."""

    def is_small(part: Part) -> bool:
        line = first_line(part.text, lines)
        return line is not None and is_larger(body_size, line.size)

    parts, in_note = page[:1], False
    for part in page[1:]:
        last = parts[-1]
        is_marked = part.kind == "prose" and _NOTE_MARK.match(part.text) is not None
        in_note = is_marked and (
            in_note or (_is_unfinished(last) and is_small(part) and not is_small(last))
        )
        if in_note and (whole := _WHOLE_SENTENCES.match(last.text)):
            parts[-1:] = replace(last, text=whole[0]), Part("prose", last.text[whole.end() + 1 :])
        parts.insert(len(parts) - in_note, part)
    return parts


def _is_unfinished(part: Part) -> bool:
    is_title = len(part.text) < LONGEST_HEADER and title_case(part.text)
    return part.kind == "prose" and not (ends_with_stop(part.text) or is_title)


def _out_of_line(
    places: set[tuple[int, int]], pages: Sequence[Sequence[Part]], lines: Sequence[Sequence[Line]]
) -> set[tuple[int, int]]:
    """The same words may chance to end two pages, but hardly at one height."""
    heights = {
        (number, index): round(line.baseline)
        for number, index in places
        if (line := first_line(pages[number][index].text, lines[number])) and " " in line.text
    }
    counts = Counter(heights.values())
    return {place for place, height in heights.items() if counts[height] == 1}


def _is_lone_header(part: Part, number: int, before: Part) -> bool:
    """A header that is seen only once, known by its page number and the sentence it cuts."""
    words = part.text.split()
    is_line = part.kind == "prose" and len(part.text) <= LONGEST_HEADER
    return is_line and str(number) in (words[0], words[-1]) and breaks_off(before)


def breaks_off(part: Part) -> bool:
    is_long = part.kind == "prose" and len(part.text) > _SHORTEST_PROSE
    return is_long and not ends_with_stop(part.text) and part.text[-1] not in ":;"
