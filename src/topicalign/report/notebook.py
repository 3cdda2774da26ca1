"""Results as small static HTML, for notebooks and for readers whose viewer runs no script."""

from topicalign.report.names import short_ids
from topicalign.report.phrases import excerpt
from topicalign.report.shell import render
from topicalign.results.shared import SharedTopics
from topicalign.text.plurals import counted

# A notebook keeps its outputs, so a view stays small however large the result.
_MOST_ROWS = 60
_MOST_COLUMNS = 10


def shared_html(shared: SharedTopics) -> str:
    return view(
        "shared",
        title=counted(len(shared.documents), "document"),
        tally=f"{counted(len(shared.pairs), 'pair')} with shared topics",
        notes=[*shared.notes, *(f"Skipped {file.path}: {file.cause}" for file in shared.skipped)],
        rows=shared.groups,
        keywords=shared.keywords,
        names=short_ids(shared.documents),
    )


def view(name: str, **values: object) -> str:
    return render(
        f"assets/notebook/{name}.html",
        most_rows=_MOST_ROWS,
        most_columns=_MOST_COLUMNS,
        excerpt=excerpt,
        **values,
    )
