"""Numbered paragraphs fall into series of siblings, and series nest."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.labels import Label
from topicalign.documents.structure.titles import Title

_DEEPEST = 12  # series that may be open at once
_AHEAD = 20  # openings that are searched for the next in a series
_LARGEST_GAP = 10  # in the numbering, where clauses were struck out


@dataclass(slots=True)
class Opening:
    """How the paragraph at `index` begins. `number` is its clause number in full, as in "4(a)"."""

    index: int
    paragraph: Paragraph
    label: Label | None
    title: Title | None
    number: str | None = None
    has_successor: bool = False  # in its series


@dataclass
class Series:
    label: Label  # the latest
    parent: Opening | None
    members: list[Opening] = field(default_factory=list)
    is_open: bool = True  # to children; a heading closes it, though its count may go on


def find_series(openings: Sequence[Opening]) -> list[Series]:
    """Group the numbered openings. A series comes after that of its parent."""
    found: list[Series] = []
    stack: list[Series] = []
    for at, opening in enumerate(openings):
        if level := opening.paragraph.level:
            for series in stack:
                series.is_open &= 0 < series.members[-1].paragraph.level < level
        if opening.label is None:
            continue
        label = _counted(stack, opening, opening.label)
        roman = label.as_roman()
        if roman and _goes_on_as_roman(roman, openings[at + 1 : at + _AHEAD]):
            label = roman
        depth, label = _continued(stack, opening, label)
        if depth is None and label.family == "bare" and label.ordinal > 1 and not level:
            opening.label = opening.title = None  # "10 Downing Street"
            continue
        if depth is None:
            stack = _ancestors(stack, opening, label)[-_DEEPEST:]
            stack.append(Series(label, _parent(stack, opening, label)))
            found.append(stack[-1])
        else:
            del stack[depth + 1 :]
        series = stack[-1]
        series.label, series.is_open, opening.label = label, True, label
        if series.members:
            series.members[-1].has_successor = True
        series.members.append(opening)
    return found


def number_members(series: Series) -> None:
    """Give each member its full number. The parent must have its own, or have lost its label."""
    if series.parent and series.parent.label is None:
        series.parent = None
    for member in series.members:
        member.number = _full_number(series.parent, member.label) if member.label else None


def _goes_on_as_roman(label: Label, later: Sequence[Opening]) -> bool:
    """Whether "(i)" is followed by "(ii)" before any other letter, so that it is no letter."""
    for other in (opening.label for opening in later if opening.label):
        if other.is_like(label):
            return other.ordinal == label.ordinal + 1
        if other.family in ("dotted", "section") or f"i{other.style}" == label.style:
            break
    return False


def _counted(stack: list[Series], opening: Opening, label: Label) -> Label:
    """Markdown lets every item of a list be written as "1."."""
    if not stack or label.family != "number" or label.ordinal != 1:
        return label
    latest, last = stack[-1].label, stack[-1].members[-1]
    is_next = last.index + 1 == opening.index and not _is_inside(opening, last, True)
    if not (is_next and label.is_like(latest)) or last.paragraph.indent != opening.paragraph.indent:
        return label
    return label._replace(ordinal=latest.ordinal + 1, number=str(latest.ordinal + 1))


def _continued(stack: list[Series], opening: Opening, label: Label) -> tuple[int | None, Label]:
    """Which open series the label goes on with, if any, and how the label is then read."""
    roman = label.as_roman()
    fits = []
    for reading in filter(None, (label, roman)):
        for depth, series in enumerate(stack):
            step = reading.ordinal - series.label.ordinal
            if reading.is_like(series.label) and 0 < step <= _largest_step(reading):
                last = series.members[-1]
                shift = abs(opening.paragraph.indent - last.paragraph.indent)
                unlike = (opening.title is None) != (last.title is None)
                other_level = opening.paragraph.level != last.paragraph.level
                fits.append(((step > 1, other_level, shift > 1, unlike, -depth), reading))
    if not fits:
        return None, roman if roman and roman.ordinal == 1 else label
    (*_, negative_depth), reading = min(fits)
    return -negative_depth, reading


def _largest_step(label: Label) -> int:
    return 1 if label.family in ("bare", "letter") else _LARGEST_GAP


def _ancestors(stack: list[Series], opening: Opening, label: Label) -> list[Series]:
    """The series that stay open when a new one starts."""
    if label.family == "annex" and "." not in label.number:  # "Exhibit 10.2" heads a filing's pages
        return []
    last = stack[-1] if stack else None
    if last and label.is_like(last.label) and not _is_inside(opening, last.members[-1], True):
        return stack[:-1] if label.ordinal <= 1 else stack  # the count starts again
    return stack


def _is_inside(opening: Opening, outer: Opening, looks_alike: bool) -> bool:
    inner, paragraph = opening.paragraph, outer.paragraph
    if paragraph.level:
        return not 0 < inner.level <= paragraph.level
    under_title = outer.title is not None and not (looks_alike and opening.title)
    return inner.indent > paragraph.indent + 1 or under_title


def _parent(stack: list[Series], opening: Opening, label: Label) -> Opening | None:
    """The clause whose number goes in front of this series' own."""
    if label.family not in ("number", "letter", "roman") or label.ordinal != 1:
        return None
    outer = next((series for series in reversed(stack) if _may_hold(series)), None)
    if outer is None:
        return None
    if label.family == "number" and outer.label.family in ("division", "annex"):
        return None  # such clauses are counted through the whole document
    looks_alike = label.is_like(outer.label)
    may_be_peer = label.style == "." and outer.label.family in ("number", "letter", "roman")
    if (looks_alike or may_be_peer) and not _is_inside(opening, outer.members[-1], looks_alike):
        return None
    return outer.members[-1]


def _may_hold(series: Series) -> bool:
    return series.is_open and not (series.label.family == "annex" and "." in series.label.number)


def _full_number(parent: Opening | None, label: Label) -> str:
    if parent is None:
        return label.number
    bracketed = ")" in label.style or label.number.islower()
    return f"{parent.number}({label.number})" if bracketed else f"{parent.number}.{label.number}"
