"""What `--show` prints: one topic's passages, and how their wording differs."""

from collections.abc import Sequence

from rich.padding import Padding
from rich.text import Text

from topicalign.errors import TopicAlignError
from topicalign.report.couples import Pair
from topicalign.report.grid import Cell, Row, grid_rows
from topicalign.report.phrases import excerpt, unwrapped
from topicalign.report.summary import document_names
from topicalign.report.terminal.text import Display, flowed, listed, plain
from topicalign.results.grid import Grid
from topicalign.results.passages import Passage
from topicalign.results.terms import TermMap

MOST_COUPLES = 8
_NEAREST_LENGTH = 300
INDENT = 2


def rows_named(alignment: Grid, name: str) -> list[Row]:
    """The topic of this label or number or, failing that, the unmatched passages of this label."""
    rows = grid_rows(alignment)
    try:
        topic = alignment.topic(name)
    except TopicAlignError:
        if found := [row for row in rows if row.label.casefold() == name.strip().casefold()]:
            return found
        raise
    return [row for row in rows if row.topic == topic.id]


def compared_pairs(row: Row) -> list[Pair]:
    """Each document against the first alone, so that the work grows with their number."""
    ids = [cell.document.id for cell in row.covering]
    return [] if row.topic is None else [Pair(row.topic, ids[0], id) for id in ids[1:]]


def row_passages(alignment: Grid, row: Row, wordings: Sequence[TermMap]) -> Display:
    """`wordings` has the coupled terms of each of `compared_pairs`."""
    names = document_names(alignment)
    kind = "On no topic" if row.topic is None else f"Topic {row.topic}"
    yield plain(f"{kind}: {row.label}", "bold")
    if row.keywords:
        yield plain(", ".join(row.keywords), "dim")
    for id, cell in row.cells.items():
        yield from (_quoted if cell.passages else _absent)(names[id], cell)
    if wordings:
        yield from _wording(wordings, names)


def _title(name: str, detail: str, cell: Cell) -> Text:
    doubt = f", doubtful: {cell.doubt}" if cell.doubt else ""
    return Text.assemble(plain(name, "bold"), plain(f", {detail}{doubt}"))


def _quoted(name: str, cell: Cell) -> Display:
    for passage in cell.passages:
        yield ""
        yield _title(name, cited(passage), cell)
        yield from quotation(passage.plain_text)


def quotation(text: str) -> Display:
    for line in filter(str.strip, unwrapped(text).splitlines()):
        yield Padding.indent(flowed(line), INDENT)


def _absent(name: str, cell: Cell) -> Display:
    yield ""
    yield _title(name, cell.verdict, cell)
    if cell.nearest:
        yield nearest_line(cell.nearest)


def nearest_line(nearest: Passage) -> Padding:
    line = f"Nearest, at {cited(nearest)}: {excerpt(nearest.plain_text, _NEAREST_LENGTH)}"
    return Padding.indent(plain(line, "dim"), INDENT)


def cited(passage: Passage) -> str:
    return passage.citation or "characters {:,}–{:,}".format(*passage.span)


def _wording(wordings: Sequence[TermMap], names: dict[str, str]) -> Display:
    yield ""
    yield plain(f"Wording, against {names[wordings[0].documents[0]]}", "bold")
    for terms in wordings:
        differing = [str(couple) for couple in terms.couples if couple.differs]
        found = listed(differing, "; ", MOST_COUPLES) or "no differing words were coupled"
        yield Padding.indent(plain(f"{names[terms.documents[1]]}: {found}"), INDENT)
