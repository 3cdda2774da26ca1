"""Which paragraphs open a section or a clause. Marked and unmarked headings meet here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.series import Opening, Series, find_series
from topicalign.documents.structure.titles import find_title
from topicalign.documents.structure.wording import ends_with_stop

_FEWEST_RUN_INS = 3  # with no number and no bold, only a habit shows that they are titles
_LONGEST_LIST_ITEM = 300  # on average; longer items are clauses, whatever introduces them
_SHORTEST_BODY = 80  # of text with no stop that still counts as a section's body


@dataclass
class Outline:
    """Each mapping is keyed by the index of a paragraph."""

    # An author who marks headings has left few unmarked, so weak evidence is then not enough.
    is_marked: bool
    headings: dict[int, Opening] = field(default_factory=dict)
    clauses: dict[int, Opening] = field(default_factory=dict)
    items: dict[int, Opening] = field(default_factory=dict)


def find_outline(body: str, paragraphs: Sequence[Paragraph], *, spoken: bool) -> Outline:
    """In `spoken` text, only what the format marks is a heading."""
    outline = Outline(sum(paragraph.kind == "heading" for paragraph in paragraphs) > 1)
    openings = [
        opening
        for opening in _openings(body, paragraphs)
        if not spoken or opening.paragraph.kind == "heading"
    ]
    for series in find_series(openings):
        _sort_members(series, body, paragraphs, outline)
    unnumbered = [opening for opening in openings if opening.label is None and opening.title]
    for opening in _unnumbered_headings(unnumbered, body, paragraphs, outline):
        outline.headings[opening.index] = opening
    return outline


def _openings(body: str, paragraphs: Sequence[Paragraph]) -> Iterator[Opening]:
    for index, paragraph in enumerate(paragraphs):
        if paragraph.kind in ("prose", "heading"):
            label = find_label(body, paragraph.start, paragraph.end)
            title = find_title(body, paragraph, label.end if label else paragraph.start)
            if label and label.family == "bare" and not (title and title.alone):
                continue
            if label or title:
                yield Opening(index, paragraph, label, title)


def _sort_members(
    series: Series, body: str, paragraphs: Sequence[Paragraph], outline: Outline
) -> None:
    """Make each member a heading, a clause, an item of a list, or nothing."""
    members, family = series.members, series.label.family
    if _is_accident(series):
        for member in members:
            member.label = member.number = None
            member.title = find_title(body, member.paragraph, member.paragraph.start)
        return
    is_list = _is_list(series, body, paragraphs, outline.is_marked)
    titled = set() if is_list else _titled(series, len(paragraphs))
    in_clause = series.parent is None or series.parent.index in outline.clauses
    are_clauses = not is_list and in_clause and family not in ("letter", "roman", "bare")
    for member in members:
        if member.paragraph.kind == "heading" or member.index in titled:
            outline.headings[member.index] = outline.clauses[member.index] = member
        elif are_clauses and (titled or _reads_as_clauses(series, member, body)):
            outline.clauses[member.index] = member
        else:
            outline.items[member.index] = member


def _is_accident(series: Series) -> bool:
    """Whether the label is only an initial or a quantity: "A. Smith", "5 Ways to Save"."""
    first, label = series.members[0], series.label
    if len(series.members) > 1:
        return False
    if label.family == "bare":
        return label.ordinal > 1 or first.paragraph.kind != "heading"
    return label.style == "A." and not (label.ordinal == 1 and series.parent)


def _is_list(series: Series, body: str, paragraphs: Sequence[Paragraph], is_marked: bool) -> bool:
    """Whether it is an unbroken run, a small part of the document, and introduced as a list."""
    first, last = series.members[0], series.members[-1]
    if series.label.family not in ("number", "letter", "roman") or first.index == 0:
        return False
    length = last.paragraph.end - first.paragraph.start
    if last.index - first.index >= len(series.members) or length > len(body) / 2:
        return False
    if is_marked and series.parent is None and series.label.family == "number":
        return True
    is_short = length < _LONGEST_LIST_ITEM * len(series.members)
    return is_short and body[paragraphs[first.index - 1].end - 1] == ":"


def _reads_as_clauses(series: Series, member: Opening, body: str) -> bool:
    if series.label.family != "number":
        return True
    if len(series.members) == 1 and series.label.ordinal > 1:
        return False
    paragraph = member.paragraph
    return paragraph.end - paragraph.start > _SHORTEST_BODY or _is_finished(body, paragraph)


def _titled(series: Series, paragraph_count: int) -> set[int]:
    """The members whose titles are headings. Where most have one, the doubtful ones count too."""
    members = series.members
    indices = {member.index for member in members} | {paragraph_count}
    # A title with nothing under it, and the last of a row of those, look like items of a list.
    bare = {m.index for m in members if m.title and m.title.alone and m.index + 1 in indices}
    likely = [m for m in members if m.title and not bare & {m.index, m.index - 1}]
    is_habit = len(likely) * 2 > len(members)
    if is_habit or series.label.is_worded:
        return {member.index for member in members if member.title}
    if series.label.family in ("letter", "roman"):
        return {m.index for m in likely if m.title and m.title.look == "bold"}
    return {m.index for m in likely if m.title and m.title.look != "sentence"}


def _unnumbered_headings(
    openings: Sequence[Opening], body: str, paragraphs: Sequence[Paragraph], outline: Outline
) -> Iterator[Opening]:
    titles = {opening.index: opening.title for opening in openings if opening.title}
    run_ins = [title.text for title in titles.values() if not title.alone]
    run_ins_count = len(set(run_ins)) >= max(
        _FEWEST_RUN_INS, len(run_ins) / 2, len(paragraphs) / 10
    )
    is_marked = outline.is_marked
    leading = set(outline.headings) | set(outline.clauses)
    for opening in reversed(openings):
        index, title = opening.index, titles[opening.index]
        strong = title.look in ("bold", "capitals")
        if title.look == "marked":
            is_heading = True
        elif not title.alone:
            is_heading = title.look == "bold" or (run_ins_count and not is_marked)
        elif index + 1 == len(paragraphs) or (is_marked and not strong):
            is_heading = False
        elif index == 0 and title.look != "sentence":
            is_heading = True  # the document's title, which may have a subtitle under it
        elif strong:
            is_heading = index + 1 in leading or _is_body(body, paragraphs[index + 1])
        else:
            is_heading = _stands_apart(body, paragraphs, index, leading)
        if is_heading:
            leading.add(index)
            yield opening


def _stands_apart(
    body: str, paragraphs: Sequence[Paragraph], index: int, leading: set[int]
) -> bool:
    """Whether a plain short line lies between finished text and a body, unlike an address."""
    following = paragraphs[index + 1]
    if index + 1 not in leading and not _is_body(body, following):
        return False
    previous = paragraphs[index - 1]
    if index <= 1 or index - 1 in leading or previous.kind != "prose":
        return True
    if body[previous.end - 1] == ":":
        return False
    after_gap = body.count("\n", previous.end, paragraphs[index].start) > 1
    is_long = following.end - following.start > 2 * _SHORTEST_BODY
    return _is_body(body, previous) or (after_gap and is_long)


def _is_body(body: str, paragraph: Paragraph) -> bool:
    return (
        paragraph.kind in ("bullet", "table", "code")
        or paragraph.end - paragraph.start > _SHORTEST_BODY
        or _is_finished(body, paragraph)
    )


def _is_finished(body: str, paragraph: Paragraph) -> bool:
    tail = body[max(paragraph.start, paragraph.end - 4) : paragraph.end]
    return ends_with_stop(tail) or tail.endswith(":")
