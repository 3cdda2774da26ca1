"""What `compare` prints. Edits are marked as wdiff marks them, so that colour is only a help."""

from collections.abc import Iterable

from rich.padding import Padding
from rich.text import Text

from topicalign.documents.refusals import printable
from topicalign.report.comparison import summary
from topicalign.report.comparison.redline import WDIFF_MARKS, Run, one_side, redline, shortened
from topicalign.report.terminal import Display, column, notes, plain, table
from topicalign.results.comparison import Change, Comparison

_CONTEXT_WORDS = 10
# So few changes fit a screen, and need no list of them first.
_SEEN_AT_ONCE = 6
_RUN_COLOURS = {"kept": "", "deleted": "red", "inserted": "green"}
_COLOURS = {"added": "green", "removed": "red", "moved": "blue", "reworded": "yellow"}
_NAMED = 20
_INDENT = (0, 0, 0, 2)


def changes(comparison: Comparison) -> Display:
    yield plain(summary.title(comparison), "bold")
    yield plain(summary.tally(comparison))
    yield from _what_matters(comparison)
    yield from notes(summary.notes(comparison))
    for change in comparison.changes:
        if not change.is_rename:
            yield ""
            yield from _change(comparison, change)


def _what_matters(comparison: Comparison) -> Display:
    def places(indices: Iterable[int]) -> Text:
        names = dict.fromkeys(summary.name(comparison.changes[at]) for at in indices)
        rest = f", and {len(names) - _NAMED:,} more below" if len(names) > _NAMED else ""
        return plain("; ".join(list(names)[:_NAMED]) + rest)

    drawn = table(column("", width=len("Percentage")), column(""), column(""), header=False)
    for point in summary.points(comparison):
        drawn.add_row(plain(point.title, "bold"), plain(point.text), places(point.changes))
    for rename in summary.renames(comparison):
        drawn.add_row(
            plain("Renamed", "bold"), plain(rename.label), plain(summary.uses(rename), "dim")
        )
    clauses = table(column("", width=len("Percentage")), column(""), header=False)
    if len(comparison.changes) > _SEEN_AT_ONCE:
        for kind, indices in summary.clauses(comparison).items():
            clauses.add_row(plain(kind, "bold"), places(indices))
    if filled := [own for own in (drawn, clauses) if own.row_count]:
        yield ""
        yield from filled


def _change(comparison: Comparison, change: Change) -> Display:
    heading = plain(summary.verb(change), f"bold {_COLOURS[change.kind]}") + "  "
    heading += plain(change.label, "bold")
    yield (
        heading + plain(f"  ({cited})", "dim") if (cited := summary.citations(change)) else heading
    )
    if "rewritten" in change.details:
        old = "".join(run.text for run in one_side(comparison, change, "old"))
        new = "".join(run.text for run in one_side(comparison, change, "new"))
        for whole in Run("deleted", old), Run("inserted", new):
            yield Padding(_marked([whole]), _INDENT, expand=False)
    else:
        runs = shortened(redline(comparison, change), _CONTEXT_WORDS)
        yield Padding(_marked(runs), _INDENT, expand=False)


def _marked(runs: Iterable[Run]) -> Text:
    text = Text()
    for run in runs:
        opening, closing = WDIFF_MARKS[run.mark]
        lines = "\n".join(map(printable, run.text.split("\n")))
        text.append(f"{opening}{lines}{closing}", _RUN_COLOURS[run.mark])
    return text
