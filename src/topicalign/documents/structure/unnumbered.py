"""Which titles without a number are headings. Their surroundings and the author's habits decide."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.furniture import is_stamp
from topicalign.documents.structure.titles import Title
from topicalign.documents.structure.wording import ends_with_stop, resumes

_FEWEST_RUN_INS = 3  # with no number and no bold, only a habit shows that they are titles
_SHARE_IN_TITLE_CASE = 0.1  # of the paragraphs
_SHARE_IN_SENTENCE_CASE = 0.5  # higher, since any short first sentence looks like one
_SHORTEST_BODY = 80  # characters, of text with no stop that still counts as a section's body
_RUNNING_REPEATS = 4
_SIGNATURE = re.compile(r"(?:By|Signed|Name) ?:")  # the line above it names a party


def unnumbered_headings(
    titles: Mapping[int, Title],
    body: str,
    paragraphs: Sequence[Paragraph],
    clauses: Collection[int],
    is_marked: bool,
) -> Iterator[int]:
    """Titles and clauses come by the index of their paragraph, and so do the headings."""
    habitual = set() if is_marked else _habitual(titles, body, paragraphs)
    leading = set(clauses)
    running = _running(titles, body, paragraphs)
    for index, title in sorted(titles.items(), reverse=True):
        is_strong = title.look in ("bold", "capitals")
        if title.look == "marked":
            is_heading = True
        elif is_stamp(title.text) or title.text in running:
            is_heading = False
        elif index in habitual:
            is_heading = True
        elif not title.alone:
            is_heading = title.look == "bold"
        elif index + 1 == len(paragraphs) or _SIGNATURE.match(body, paragraphs[index + 1].start):
            is_heading = index == 0 and len(paragraphs) > 1
        elif is_strong:
            is_over_text = title.look == "bold" and index + 1 not in titles
            leads = index + 1 in leading or is_body(body, paragraphs[index + 1])
            is_heading = index == 0 or leads or is_over_text
        elif is_marked or body[paragraphs[index].end - 1] == ":":
            is_heading = False
        else:  # a document's title may have a subtitle under it, and no body
            is_document_title = index == 0 and title.look == "title"
            is_heading = is_document_title or _stands_apart(body, paragraphs, index, leading)
        if is_heading:
            leading.add(index)
            yield index


def _running(titles: Mapping[int, Title], body: str, paragraphs: Sequence[Paragraph]) -> set[str]:
    """Page headers. Unlike "Ingredients" in each recipe, they sometimes cut a sentence in two."""
    repeats = Counter(title.text for title in titles.values() if title.alone)
    return {
        title.text
        for index, title in titles.items()
        if repeats[title.text] >= _RUNNING_REPEATS
        and index + 1 < len(paragraphs)
        and resumes(body[paragraphs[index + 1].start : paragraphs[index + 1].end])
    }


def _habitual(titles: Mapping[int, Title], body: str, paragraphs: Sequence[Paragraph]) -> set[int]:
    """Titles that run into their text or lead to it with a colon, if enough paragraphs have one."""
    weak = {
        index: title
        for index, title in titles.items()
        if not title.alone or _leads_to_prose(body, paragraphs, index)
    }
    clear = {i: title for i, title in weak.items() if title.alone or title.look != "sentence"}
    for found, share in ((weak, _SHARE_IN_SENTENCE_CASE), (clear, _SHARE_IN_TITLE_CASE)):
        distinct = len({title.text for title in found.values()})
        if distinct >= max(_FEWEST_RUN_INS, len(found) / 2, len(paragraphs) * share):
            return set(weak)
    return set()


def _leads_to_prose(body: str, paragraphs: Sequence[Paragraph], index: int) -> bool:
    if body[paragraphs[index].end - 1] != ":" or index + 1 == len(paragraphs):
        return False
    following = paragraphs[index + 1]
    return following.kind == "prose" and following.end - following.start > _SHORTEST_BODY


def _stands_apart(
    body: str, paragraphs: Sequence[Paragraph], index: int, leading: set[int]
) -> bool:
    """Whether a plain short line lies between finished text and a body, unlike an address."""
    following = paragraphs[index + 1]
    if index + 1 not in leading and not is_body(body, following):
        return False
    previous = paragraphs[index - 1]
    if index <= 1 or index - 1 in leading or previous.kind != "prose":
        return True
    if body[previous.end - 1] == ":":
        return False
    after_gap = body.count("\n", previous.end, paragraphs[index].start) > 1
    after_field = ": " in body[previous.start : previous.end]
    is_long = following.end - following.start > 2 * _SHORTEST_BODY
    return is_body(body, previous) or ((after_gap or after_field) and is_long)


def is_body(body: str, paragraph: Paragraph) -> bool:
    """Whether the paragraph is more than a loose phrase."""
    tail = body[max(paragraph.start, paragraph.end - len('.")]')) : paragraph.end]
    return (
        paragraph.kind in ("bullet", "table", "code")
        or paragraph.end - paragraph.start > _SHORTEST_BODY
        or ends_with_stop(tail)
        or tail.endswith(":")
    )
