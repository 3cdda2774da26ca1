"""Which paragraphs open a section or a clause. Marked and unmarked headings meet here."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from topicalign.documents.structure.annexes import name_annexes
from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.figures import without_figures
from topicalign.documents.structure.labels import find_label
from topicalign.documents.structure.series import Opening, Series, find_series, number_members
from topicalign.documents.structure.titles import find_title
from topicalign.documents.structure.unnumbered import is_body, unnumbered_headings

_LONGEST_NAME = 120  # of an annex
_LONGEST_LIST_ITEM = 300  # on average; longer items are clauses, whatever introduces them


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
    openings = without_figures(openings, body, paragraphs)
    found = find_series(openings)
    section_ends = {len(paragraphs), *(m.index for series in found for m in series.members[1:])}
    for series in found:
        _sort_members(series, body, paragraphs, section_ends, outline)
    if any(series.label.family == "annex" for series in found):
        name_annexes(body, paragraphs, [opening for _, opening in sorted(outline.clauses.items())])
    unnumbered = {opening.index: opening for opening in openings if opening.label is None}
    titles = {index: opening.title for index, opening in unnumbered.items() if opening.title}
    for index in unnumbered_headings(titles, body, paragraphs, outline.clauses, outline.is_marked):
        outline.headings[index] = unnumbered[index]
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
    series: Series,
    body: str,
    paragraphs: Sequence[Paragraph],
    section_ends: Collection[int],
    outline: Outline,
) -> None:
    """Make each member a heading, a clause, an item of a list, or nothing."""
    members, family = series.members, series.label.family
    if _is_accident(series):
        for member in members:
            member.label = None
            member.title = find_title(body, member.paragraph, member.paragraph.start)
        return
    number_members(series)
    if series.label.family == "annex":
        listed = _listed_annexes(series, body, paragraphs)
        outline.items.update((member.index, member) for member in members if member.index in listed)
        members = [member for member in members if member.index not in listed]
    is_list = _is_list(series, body, paragraphs, outline.is_marked)
    titled = set() if is_list else _titled(series, section_ends)
    in_clause = series.parent is None or series.parent.index in outline.clauses
    are_clauses = not is_list and in_clause and family not in ("letter", "roman", "bare")
    for member in members:
        if member.paragraph.kind == "heading" or member.index in titled:
            outline.headings[member.index] = outline.clauses[member.index] = member
        elif titled or (are_clauses and _reads_as_clauses(series, member, body)):
            # Beside titled siblings it must be a clause, or it would be cited as the one before.
            outline.clauses[member.index] = member
        else:
            outline.items[member.index] = member


def _is_accident(series: Series) -> bool:
    """Whether the label is only an initial or a quantity: "A. Smith", "5 Ways to Save"."""
    first, label = series.members[0], series.label
    if label.style == "A." and len(series.members) == 2:  # "J. Smith" and "K. Jones"
        return label.ordinal > len("ABC") and first.paragraph.kind != "heading"
    if len(series.members) > 1:
        return False
    if label.may_be_year and not label.is_worded:
        return True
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
    is_untitled = sum(member.title is None for member in series.members) * 2 > len(series.members)
    if is_marked and is_untitled and series.parent is None and series.label.family == "number":
        return True
    is_short = length < _LONGEST_LIST_ITEM * len(series.members)
    return is_short and body[paragraphs[first.index - 1].end - 1] == ":"


def _listed_annexes(series: Series, body: str, paragraphs: Sequence[Paragraph]) -> set[int]:
    """Those that are only named, line under line, after words such as "These are attached:"."""
    listed: set[int] = set()
    named = {
        x.index
        for x in series.members
        if not x.paragraph.level and x.paragraph.end - x.paragraph.start < _LONGEST_NAME
    }
    for index in sorted(named):
        is_introduced = index > 0 and body[paragraphs[index - 1].end - 1] == ":"
        if (is_introduced and index + 1 in named) or index - 1 in listed:
            listed.add(index)
    return listed


def _reads_as_clauses(series: Series, member: Opening, body: str) -> bool:
    if series.label.family != "number":
        return True
    if len(series.members) == 1 and series.label.ordinal > 1:
        return False
    return is_body(body, member.paragraph)


def _titled(series: Series, section_ends: Collection[int]) -> set[int]:
    """The members whose titles are headings. Where most have one, the doubtful ones count too."""
    members = series.members
    titles = {member.index: member.title for member in members if member.title}
    # A title with nothing under it looks like an item of a list, and so does the last of those.
    filled = [i for i, title in titles.items() if not (title.alone and i + 1 in section_ends)]
    if filled == [members[-1].index] and filled[0] - 1 in titles:
        filled = []
    if len(filled) * 2 > len(members) or series.label.is_worded:
        return set(titles)
    if series.label.family in ("letter", "roman"):
        return {index for index in filled if titles[index].look == "bold"}
    return {index for index in filled if titles[index].look != "sentence"}
