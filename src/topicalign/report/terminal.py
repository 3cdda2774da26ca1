"""Users' text made safe for a terminal, the pieces that displays share, and the small displays.

Each gives renderables, and prints nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from topicalign.checklists.builtin import CAVEAT, BuiltinChecklist
from topicalign.documents.refusals import printable
from topicalign.results.evaluation import Evaluation, score_rows
from topicalign.text.plurals import counted

COLUMN_GAP = 2

Display = Iterator[RenderableType]


def plain(text: str, style: str = "") -> Text:
    """A name or a message. A `Text` is never read as markup."""
    return Text(printable(text), style)


def flowed(text: str, style: str = "") -> Text:
    """Prose without its line breaks, to be wrapped anew."""
    return plain(" ".join(text.split()), style)


def percent(part: float, whole: float) -> str:
    """Rounding never turns some into none, or most into all."""
    share = 100 * part / whole if whole else 0
    return "<1%" if 0 < share < 1 else ">99%" if 99 < share < 100 else f"{share:.0f}%"


def column(header: str, *, width: int | None = None) -> Column:
    return Column(plain(header), overflow="fold", width=width)


def number_column(header: str) -> Column:
    return Column(plain(header), justify="right", no_wrap=True)


def table(*columns: Column, header: bool = True) -> Table:
    return Table(
        *columns, box=None, show_header=header, padding=(0, COLUMN_GAP, 0, 0), pad_edge=False
    )


def notes(lines: Iterable[str]) -> Display:
    for index, line in enumerate(lines):
        if not index:
            yield ""
        yield flowed(f"Note: {line}")


def catalogue(checklists: Sequence[BuiltinChecklist]) -> Iterator[RenderableType]:
    table = Table("Name", "Topics", "For", box=None, pad_edge=False)
    for checklist in checklists:
        table.add_row(checklist.name, str(len(checklist.topics)), checklist.subject)
    yield table
    yield ""
    yield "Use one:  topicalign review FOLDER --checklist NAME"
    yield "Edit one: topicalign checklists NAME --save mine.toml"
    yield CAVEAT


def contents(checklist: BuiltinChecklist) -> Iterator[RenderableType]:
    table = Table("Topic", "Answer", "Looks for", box=None, pad_edge=False)
    for group, topics in groupby(checklist.topics, key=lambda topic: topic.group):
        table.add_row(Text(group or "", style="bold"))
        for topic in topics:
            table.add_row(f"  {topic.name}", topic.answer, topic.description)
    yield table
    yield ""
    yield CAVEAT


def scores(name: str, evaluation: Evaluation) -> Display:
    settings = evaluation.settings
    yield plain(f"{name}: {counted(evaluation.n_documents, 'document')}", "bold")
    yield plain(f"Task {evaluation.task}, method {settings['method']}, count {settings['count']}")
    drawn = table(column("Metric"), number_column("Score"), column("Better"))
    for row in score_rows(evaluation):
        drawn.add_row(*row)
    yield ""
    yield drawn
