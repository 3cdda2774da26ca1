"""The built-in checklists, for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from topicalign.checklists.builtin import CAVEAT, BuiltinChecklist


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
