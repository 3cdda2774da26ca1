"""An alignment of many documents, as each topic's share of them and of their words."""

from collections import Counter
from itertools import groupby

from rich.text import Text

from topicalign.report.terminal.text import Display, column, number_column, percent, plain, table
from topicalign.results.grid import Grid

_BAR_WIDTH = 10


def summary(alignment: Grid) -> Display:
    """Blank documents and the template count for nothing."""
    words: Counter[int | None] = Counter()
    counted = set()
    for document in alignment.documents:
        if document.id != alignment.template:
            for segment in document.segments:
                if length := len(segment.text.split()):
                    words[segment.topic] += length
                    counted.add(document.id)
    drawn = table(
        number_column("#"),
        column("Topic"),
        number_column("Documents"),
        number_column("Share"),
        column("", width=_BAR_WIDTH),
        number_column("Mentions"),
        number_column("Words"),
    )
    for group, topics in groupby(alignment.topics, key=lambda topic: topic.group):
        if group:
            drawn.add_row("", plain(group, "bold"))
        for topic in topics:
            verdicts = Counter(c.verdict for id, c in topic.coverage.items() if id in counted)
            covered = verdicts["covered"]
            drawn.add_row(
                str(topic.id),
                plain(f"  {topic.label}" if group else topic.label),
                f"{covered:,}",
                percent(covered, len(counted)),
                Text("█" * round(_BAR_WIDTH * covered / max(1, len(counted))), "green"),
                f"{verdicts['mentioned']:,}",
                percent(words[topic.id], words.total()),
            )
    if holders := len({passage.document for passage in alignment.unmatched}):
        shares = percent(holders, len(counted)), "", "", percent(words[None], words.total())
        drawn.add_row("", Text("No topic", "dim"), f"{holders:,}", *shares)
    yield drawn
    yield ""
    yield Text("Mentions: further documents that speak of the topic only in passing.", "dim")
    cells = [c for topic in alignment.topics for id, c in topic.coverage.items() if id in counted]
    if doubtful := sum(cell.doubtful for cell in cells):
        yield Text(f"Doubtful verdicts: {doubtful:,} of {len(cells):,}.", "dim")
    yield Text("For each document's verdicts, use --html, --xlsx, --csv or --show.", "dim")
