"""What `align`, `apply` and `review` print: the grid, and then what needs a reader's attention."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from rich.columns import Columns
from rich.padding import Padding
from rich.text import Text

from topicalign.errors import TopicAlignError
from topicalign.report.grid import summary
from topicalign.report.grid.cells import (
    SIGNS,
    ShownRow,
    cited,
    model_remark,
    movement,
    nested,
    odds,
    remarks,
    rule_outcome,
    section_of,
    shown_rows,
    signs,
    subtopics_of,
    tone,
    value_label,
)
from topicalign.report.grid.terminal_table import MOST_GRID_DOCUMENTS, Form, Line, Mark, draw_grid
from topicalign.report.phrases import excerpt, unwrapped
from topicalign.report.terminal import (
    Display,
    column,
    flowed,
    notes,
    number_column,
    percent,
    plain,
    table,
)
from topicalign.results.grid import AlignedSegment, Cell, Grid, Row
from topicalign.results.passages import Passage
from topicalign.text.plurals import counted, listed

if TYPE_CHECKING:  # most runs need neither, and each takes 10 ms to load
    from topicalign.report.grid.wording import Pair
    from topicalign.results.terms import TermMap

_MOST_UNMATCHED_ROWS = 12  # more are folded into a line a document
_MOST_LISTED = 20
_MOST_COUPLES = 8
_NEAREST_LENGTH = 300
_HEADING_LENGTH = 16
_MARKS = {"covered": "✓", "mentioned": "~", "missing": "-", "empty": "empty"}
_STYLES = {"breach": "bold red reverse", "unsure": "yellow", "missing": "bold red"}


def overview(grid: Grid, width: int, unfold: bool = False) -> Display:
    names, rows = summary.document_names(grid), shown_rows(grid)
    yield plain(summary.title(grid), "bold")
    yield plain(summary.tally(grid))
    if len(names) > MOST_GRID_DOCUMENTS:
        yield from _counts(grid, unfold)
    else:
        is_folded = len(grid.unmatched) > _MOST_UNMATCHED_ROWS
        drawn = [row for row in rows if row.only_in is None or not is_folded]
        drawn = [row for row in drawn if row.parent is None or unfold]
        lines = []
        for row in drawn:
            lines.append(_line(row, summary.unmatched_title(grid)))
            if not unfold and (finer := subtopics_of(row, rows)):
                lines.append(_folded_line(finer))
        yield from draw_grid(names, lines, width, partial(_legend, drawn))
        if grid.template is not None:
            yield from _differences(grid, rows, grid.template)
        elif is_folded:
            yield from _folded(rows, names)
    if not unfold and any(row.parent is not None for row in rows):
        yield Text("--unfold lists the subtopics.", "dim")
    yield from _listing(
        grid, "Rules", lambda row, c: rule_outcome(row, c) if row.rule and not c.meets else ""
    )
    yield from _listing(grid, "Moved by the corrections", lambda _, cell: movement(cell))
    blank = [document.id for document in grid.documents if not document.text.strip()]
    yield from notes(summary.cautions(grid) + [f"Empty: {listed(blank)}."] * bool(blank))


def _line(row: ShownRow, unmatched_title: str) -> Line:
    marks = {id: _mark(row, id, cell) for id, cell in row.coverage.items()}
    if row.only_in is None:
        return Line(str(row.id), _label(row), row.section, marks)
    return Line("", row.label, unmatched_title, marks, is_topic=False)


def _label(row: Row) -> str:
    return row.label if row.parent is None else f"└ {row.label}"


def _folded_label(subtopics: Sequence[Row]) -> str:
    return f"└ {counted(len(subtopics), 'subtopic')}"


def _folded_line(subtopics: Sequence[ShownRow]) -> Line:
    """How many of them each document covers."""
    marks = {}
    for id in subtopics[0].coverage:
        covered = sum(row.coverage[id].verdict == "covered" for row in subtopics)
        share = Text(f"{covered}/{len(subtopics)}", "dim")
        marks[id] = Mark(share, share, Text(str(covered), "dim"))
    return Line("", _folded_label(subtopics), subtopics[0].section, marks)


def _mark(row: ShownRow, id: str, cell: Cell) -> Mark:
    """A value is never given up for room, as a citation is."""
    short = full = headed = value_label(cell.value) if cell.value else _MARKS[cell.verdict]
    if cell.evidence and not cell.value:
        first, more = cell.evidence[0], "+" * _is_scattered(cell)
        headed = full = (_place(first) or short) + more
        if first.heading and not first.clause:
            headed = f"{excerpt(first.heading, _HEADING_LENGTH)} {_place(first)}".strip() + more
    elif cell.verdict == "mentioned" and cell.nearest:
        headed = full = short + _place(cell.nearest)
    after = "".join(signs(row, cell))
    style = _STYLES.get(tone(row, cell), "green" if id in row.passages else "dim")
    return Mark(*(plain(text + after, style) for text in (headed, full, short)))


def _is_scattered(cell: Cell) -> bool:
    return len(cell.evidence) > 1 and isinstance(cell.evidence[0], AlignedSegment)


def _place(passage: Passage) -> str:
    """Where a passage starts, in few characters: "§4.2 p.3"."""
    parts = [part.split("–")[0] for part in replace(passage, last_clause=None).locator.split(", ")]
    return " ".join(re.sub(r"^pp?\. ", "p.", part) for part in parts)


def _legend(rows: Sequence[Row], form: Form) -> Columns:
    """Explain only the marks that the grid uses."""
    found = summary.counts(rows)
    placed = [c for row in rows for c in row.coverage.values() if form != "short" and not c.value]
    has_places = any(
        p.citation if form == "headed" else p.locator for cell in placed for p in cell.evidence[:1]
    )
    used = {
        "✓ or citation: covered" if has_places else "✓ covered": found["covered"],
        "+ and elsewhere": any(map(_is_scattered, placed)),
        "~ mentioned": found["mentioned"],
        "- missing": found["missing"],
    } | {f"{sign} {word}": found[word] for word, sign in SIGNS.items()}
    return Columns([Text(meaning, "dim") for meaning, uses in used.items() if uses], (0, 3))


def _counts(grid: Grid, unfold: bool) -> Display:
    """Too many documents for a column each. Blank ones and the template count for nothing."""
    documents = [d for d in grid.documents if d.id != grid.template and d.text.strip()]
    rows = [
        replace(r, coverage={d.id: r.coverage[d.id] for d in documents}) for r in nested(grid.rows)
    ]
    found = summary.counts(rows)
    kinds = "covered", "mentioned", "missing", "doubtful", "breach", "undecided", "corrected"
    listed_kinds = [word for word in (*kinds, "model-judged", "unanswered") if found[word]]
    topics = {topic.id for topic in grid.topics}  # only they part the text
    words: Counter[int | None] = Counter()
    for segment in (segment for document in documents for segment in document.segments):
        words[segment.topic] += len(segment.text.split())
    drawn = table(
        number_column("#"),
        column("Topic"),
        *(number_column(word.capitalize()) for word in listed_kinds + ["words"] * bool(words)),
        *[column("Commonest")] * any(row.answer for row in rows),
    )
    for group, members in groupby(rows, key=partial(section_of, grid)):
        if group:
            drawn.add_row("", plain(group, "bold"))
        for row in (row for row in members if row.parent is None or unfold):
            own = summary.counts([row])
            values = Counter(value_label(c.value) for c in row.coverage.values() if c.value)
            drawn.add_row(
                str(row.id),
                plain("  " * bool(group) + _label(row)),
                *(f"{own[word]:,}" for word in listed_kinds),
                *[percent(words[row.id], words.total()) * (row.id in topics)] * bool(words),
                *(plain(f"{value} ({uses:,})") for value, uses in values.most_common(1)),
            )
            if not unfold and (finer := subtopics_of(row, rows)):
                drawn.add_row("", Text("  " * bool(group) + _folded_label(finer), "dim"))
    if words[None]:
        share = percent(words[None], words.total())
        drawn.add_row("", Text("No topic", "dim"), *[""] * len(listed_kinds), share)
    yield from ("", drawn, "")
    yield Text("For each document's cells, use --html, --xlsx, --csv or --show.", "dim")


def _folded(rows: Sequence[ShownRow], names: Mapping[str, str]) -> Display:
    yield from ("", plain("Passages with no counterpart (--html and --xlsx show them all)", "bold"))
    for id, name in names.items():
        if own := sorted((r for r in rows if r.only_in == id), key=lambda r: -len(r.text(id))):
            yield plain(f"{name}: {listed([row.label for row in own], '; ')}")


def _differences(grid: Grid, rows: Sequence[ShownRow], template: str) -> Display:
    """What each document lacks of the template, what it adds, and what it rewords."""
    topics = [row for row in rows if row.only_in is None]
    for id, name in summary.document_names(grid).items():
        if id == template or not grid.document(id).text.strip():
            continue
        labels = {
            verb: [
                row.label + " (doubtful)" * (id in row.doubts)
                for row in topics
                if row.coverage[id].verdict == verdict
            ]
            for verb, verdict in (("lacks", "missing"), ("only mentions", "mentioned"))
        }
        labels["adds"] = [row.label for row in rows if row.only_in == id]
        yield ""
        if not any(labels.values()):
            yield plain(f"{name} covers every topic of the template, and adds none.")
        for verb, found in (labels | {"rewords": _reworded(topics, template, id)}).items():
            if found:
                yield plain(f"{name} {verb}: {listed(found, '; ')}")


def _reworded(topics: Sequence[ShownRow], template: str, id: str) -> list[str]:
    """Only for a version of the template: a document written apart from it rewords everything."""
    from topicalign.report.grid.wording import CLOSE, likeness

    alike = [
        (row.label, likeness(row.passages.get(template, ()), row.passages[id]))
        for row in topics
        if id in row.passages
    ]
    is_version = 2 * sum(share >= CLOSE for _, share in alike) >= len(alike)
    return [label for label, share in alike if share < 1 and is_version]


def _listing(grid: Grid, heading: str, describe: Callable[[Row, Cell], str]) -> Display:
    names = summary.document_names(grid)
    lines = [
        f"{row.label}, {names[id]}. {words}"
        for row in grid.rows
        for id, cell in row.coverage.items()
        if (words := describe(row, cell))
    ]
    if (more := len(lines) - _MOST_LISTED) > 0:
        lines[_MOST_LISTED:] = [f"And {more:,} more: --csv and --xlsx have them all."]
    if lines:
        yield from ("", plain(heading, "bold"))
        yield from map(_indented, lines)


def _indented(text: str, style: str = "") -> Padding:
    return Padding.indent(flowed(text, style), 2)


def rows_named(grid: Grid, name: str, unfold: bool = False) -> list[ShownRow]:
    """The topic of this label or number or, failing that, the unmatched passages of this label."""
    rows = shown_rows(grid)
    try:
        topic = grid.topic(name)
    except TopicAlignError:
        if found := [row for row in rows if row.label.casefold() == name.strip().casefold()]:
            return found
        raise
    return [row for row in rows if row.id == topic.id or (unfold and row.parent == topic.id)]


def compared_pairs(row: ShownRow) -> list["Pair"]:
    """Each document's extents against the first's alone, so the work grows with their number."""
    from topicalign.report.grid.wording import Pair

    ids = list(filter(row.has_extents, row.passages))
    return [Pair(row.id, ids[0], id) for id in ids[1:]]


def row_cells(grid: Grid, row: ShownRow, wordings: Sequence["TermMap"] = ()) -> Display:
    """What `--show` prints. `wordings` has the coupled terms of each of `compared_pairs`."""
    names = summary.document_names(grid)
    kind = f"Topic {row.id}" if row.only_in is None else "On no topic"
    yield plain(f"{kind}: {row.label}", "bold")
    finer = "; ".join(other.label for other in subtopics_of(row, nested(grid.rows)))
    details = (
        row.description,
        ", ".join(row.keywords),
        row.rule and f"Rule: {row.rule}",
        finer and f"Subtopics: {finer}",
        "" if row.parent is None else f"Part of: {grid.topic(row.parent).label}",
    )
    yield from (flowed(detail, "dim") for detail in details if detail)
    for id, cell in row.coverage.items():
        yield from ("", Text.assemble(plain(names[id], "bold"), plain(_verdict(row, id, cell))))
        lines = rule_outcome(row, cell), movement(cell), cell.note and f"Note: {cell.note}"
        yield from (_indented(line, "bold") for line in (*lines, model_remark(cell)) if line)
        for passage in cell.evidence:
            quoted = f"[{cited(passage)}] {unwrapped(passage.plain_text).strip()}"
            yield from map(_indented, filter(str.strip, quoted.splitlines()))
        if nearest := cell.nearest:
            opening = excerpt(nearest.plain_text, _NEAREST_LENGTH)
            yield _indented(f"Nearest, at {cited(nearest)}: {opening}", "dim")
    if wordings:
        yield from ("", plain(f"Wording, against {names[wordings[0].documents[0]]}", "bold"))
    for terms in wordings:
        differing = [str(couple) for couple in terms.couples if couple.differs]
        found = listed(differing, "; ", _MOST_COUPLES) or "no differing words were coupled"
        yield _indented(f"{names[terms.documents[1]]}: {found}")


def _verdict(row: ShownRow, id: str, cell: Cell) -> str:
    """Such as ", covered: 30 days (61%, doubtful: low confidence)"."""
    about = [] if (chance := odds(cell)) is None else [f"{chance:.0%}"]
    about += [f"{word}: {row.doubts[id]}" if word == "doubtful" else word for word in remarks(cell)]
    signed = ", ".join(about) + (f" by {cell.reviewer}" if cell.reviewer else "")
    value = f": {value_label(cell.value)}" if cell.value else ""
    return f", {cell.verdict}{value}" + f" ({signed})" * bool(signed)
