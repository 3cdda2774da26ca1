"""What `review` prints: the checklist's rows, and then what needs a reader's attention."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import groupby

from rich.columns import Columns
from rich.padding import Padding
from rich.text import Text

from topicalign.report import review_summary
from topicalign.report.review_cells import is_gap, remarks, rule_outcome, standing, value_label
from topicalign.report.summary import cautions, document_names
from topicalign.report.terminal.cells import MARKS, STYLES, place, used_marks
from topicalign.report.terminal.grid import MOST_GRID_DOCUMENTS, Line, Mark, draw_grid
from topicalign.report.terminal.text import (
    Display,
    column,
    flowed,
    notes,
    number_column,
    plain,
    table,
)
from topicalign.report.terminal.topic import INDENT, cited, nearest_line, quotation
from topicalign.results.grid import Cell, Grid, Row

_MOST_LISTED = 20
_SIGNS = {"breach": "!", "undecided": "~", "doubtful": "?", "corrected": "*", "moved": "^"}


def overview(review: Grid, width: int) -> Display:
    names = document_names(review)
    yield plain(review_summary.title(review), "bold")
    yield plain(review_summary.tally(review))
    if len(names) > MOST_GRID_DOCUMENTS:
        yield from _counts(review)
    else:
        lines = [
            Line(str(t.id), t.label, t.group, {id: _mark(t, c) for id, c in t.coverage.items()})
            for t in review.topics
        ]
        yield from draw_grid(names, lines, width, partial(_legend, review))
    for heading, describe in ("Rules", _rule_trouble), ("Moved by the corrections", _move):
        yield from _listing(review, names, heading, describe)
    yield from notes(cautions(review))


def _mark(topic: Row, cell: Cell) -> Mark:
    """A value is never given up for room, as a citation is."""
    signs = "".join(_SIGNS.get(word or "", "") for word in (standing(topic, cell), *remarks(cell)))
    short = full = value_label(cell.value) if cell.value else MARKS[cell.verdict]
    if cell.evidence and not cell.value:
        full = place(cell.evidence[0]) or short
    style = "dim" if cell.verdict == "missing" and not is_gap(topic, cell) else STYLES[cell.verdict]
    if cell.meets is False:
        style = "bold red reverse"
    elif cell.doubtful:
        style = "yellow"
    return Mark(plain(full + signs, style), plain(short + signs, style))


def _legend(review: Grid, cited: bool) -> Columns:
    found = review_summary.counts(review.topics)
    cells = [cell for topic in review.topics for cell in topic.coverage.values()]
    has_places = cited and any(p.citation for c in cells if not c.value for p in c.evidence[:1])
    meanings = {
        "✓ or citation: covered" if has_places else "✓ covered": found["covered"],
        "- missing": found["missing"],
    }
    return used_marks(meanings | {f"{sign} {word}": found[word] for word, sign in _SIGNS.items()})


def _counts(review: Grid) -> Display:
    """Too many documents for a column each."""
    found = review_summary.counts(review.topics)
    words = ["covered", "missing", "doubtful", *(w for w in ("breach", "corrected") if found[w])]
    answers = [column("Commonest")] if any(topic.answer for topic in review.topics) else []
    numbers = [number_column(word.capitalize()) for word in words]
    drawn = table(number_column("#"), column("Topic"), *numbers, *answers)
    for group, topics in groupby(review.topics, key=lambda topic: topic.group):
        if group:
            drawn.add_row("", plain(group, "bold"))
        for topic in topics:
            own = review_summary.counts([topic])
            values = Counter(value_label(c.value) for c in topic.coverage.values() if c.value)
            drawn.add_row(
                str(topic.id),
                plain(f"  {topic.label}" if group else topic.label),
                *(f"{own[word]:,}" for word in words),
                *(plain(f"{value} ({uses:,})") for value, uses in values.most_common(1)),
            )
    yield ""
    yield drawn
    yield ""
    yield Text("For each document's cells, use --html, --xlsx, --csv or --show.", "dim")


def _listing(
    review: Grid,
    names: Mapping[str, str],
    heading: str,
    describe: Callable[[Row, Cell], str],
) -> Display:
    lines = [
        f"{topic.label}, {names[id]}. {words}"
        for topic in review.topics
        for id, cell in topic.coverage.items()
        if (words := describe(topic, cell))
    ]
    if (more := len(lines) - _MOST_LISTED) > 0:
        lines[_MOST_LISTED:] = [f"And {more:,} more: --csv and --xlsx have them all."]
    if lines:
        yield ""
        yield plain(heading, "bold")
        yield from (Padding.indent(plain(line), INDENT) for line in lines)


def _rule_trouble(topic: Row, cell: Cell) -> str:
    return "" if cell.meets else rule_outcome(topic, cell)


def _move(_: Row, cell: Cell) -> str:
    if not cell.moved:
        return ""
    return f"Now {cell.verdict}" + "".join(f" at {cited(p)}" for p in cell.evidence[:1])


def topic_cells(review: Grid, topic: Row) -> Display:
    """What `--show` prints."""
    yield plain(f"Topic {topic.id}: {topic.label}", "bold")
    for detail in filter(None, (topic.description, topic.rule and f"Rule: {topic.rule}")):
        yield flowed(detail, "dim")
    for id, name in document_names(review).items():
        cell = topic.coverage[id]
        verdict = f"{cell.verdict}: {value_label(cell.value)}" if cell.value else cell.verdict
        details = [f"by {cell.reviewer}"] if cell.reviewer else []
        sureness = [] if cell.corrected or cell.verdict == "empty" else [f"{cell.confidence:.0%}"]
        about = " ".join([", ".join([*sureness, *remarks(cell)]), *details])
        yield ""
        yield Text.assemble(
            plain(name, "bold"), plain(f", {verdict}" + f" ({about})" * bool(about))
        )
        for line in filter(None, (rule_outcome(topic, cell), cell.note and f"Note: {cell.note}")):
            yield Padding.indent(flowed(line, "bold"), INDENT)
        for passage in cell.evidence:
            yield from quotation(f"[{cited(passage)}] {passage.plain_text.strip()}")
        if cell.nearest:
            yield nearest_line(cell.nearest)
