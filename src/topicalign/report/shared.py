"""What `find_shared` found: in a terminal and in a notebook."""

from rich.padding import Padding

from topicalign.report.names import short_ids
from topicalign.report.shell import view
from topicalign.report.terminal import Display, notes, percent, plain
from topicalign.results.shared import SharedTopics
from topicalign.text.plurals import counted, listed

MOST_NAMES = 40
MOST_PAIRS = 5


def groups(shared: SharedTopics) -> Display:
    names = short_ids(shared.documents)
    joined = [(index, group) for index, group in enumerate(shared.groups) if len(group) > 1]
    found = counted(len(joined), "group") if joined else "no shared topic"
    yield plain(f"{counted(len(shared.documents), 'document')}, {found}", "bold")
    group_of = {id: index for index, group in joined for id in group}
    closest: dict[int | None, list[str]] = {}
    for pair in sorted(shared.pairs, key=lambda pair: -pair.overlap):
        left, right = pair.documents
        lines = closest.setdefault(group_of.get(left), [])
        if len(lines) < MOST_PAIRS:
            lines.append(f"{percent(pair.overlap, 1):>4}  {names[left]} and {names[right]}")
    for number, (index, group) in enumerate(joined, 1):
        keywords = ", ".join(shared.keywords[index]) if shared.keywords else ""
        title = f"Group {number}, {counted(len(group), 'document')}"
        yield ""
        yield plain(f"{title}: {keywords}" if keywords else title, "bold")
        yield Padding.indent(plain(listed([names[id] for id in group], most=MOST_NAMES)), 2)
        yield from (Padding.indent(plain(line, "dim"), 2) for line in closest.get(index, ()))
    if joined:
        yield ""
        if alone := [name for id, name in names.items() if id not in group_of]:
            yield plain(f"In no group: {listed(alone, most=MOST_NAMES)}")
        yield plain("Each group's closest pairs are listed with their overlap.", "dim")
    yield from notes(shared.notes)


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
