"""The words in which every display sums up a comparison."""

import re
from collections import Counter
from dataclasses import dataclass, field

from topicalign.documents.citation import clause_range
from topicalign.documents.document import Span
from topicalign.report.comparison.redline import one_line, seen_from
from topicalign.report.names import short_ids
from topicalign.results.comparison import Change, ComparedDocument, Comparison, Highlight
from topicalign.text.plurals import counted

_ADDRESS = re.compile(r"://|www\.|@")
# In the order of the summary.
TITLES = {
    "amount": "Amount",
    "percent": "Percentage",
    "duration": "Period",
    "date": "Date",
    "sign": "Sign",
    "unit": "Unit",
    "column": "Column",
    "place": "Place",
    "negation": "Negation",
    "modal": "Obligation",
    "number": "Number",
    "reference": "Reference",
    "link": "Link",
}


@dataclass
class Point:
    """A line of the summary, and the indices of the changes that it tells of."""

    title: str
    old: str
    new: str
    changes: list[int] = field(default_factory=list)

    @property
    def text(self) -> str:
        if self.old and self.new:
            return f"{self.old} → {self.new}"
        return f"{self.new} (new)" if self.new else f"{self.old} (gone)"


def names(comparison: Comparison) -> tuple[str, str]:
    old, new = comparison.old.id, comparison.new.id
    if (old, new) == ("0", "1"):
        return "Old version", "New version"
    short = short_ids([old, new])
    return short[old], short[new]


def title(comparison: Comparison) -> str:
    return " → ".join(names(comparison))


def tally(comparison: Comparison) -> str:
    changes = comparison.changes
    kinds = Counter("renamed" if change.is_rename else change.kind for change in changes)
    parts = [f"{kinds[k]:,} {k}" for k in ("reworded", "added", "removed", "moved") if kinds[k]]
    if kinds["renamed"]:
        parts.append(f"{counted(kinds['renamed'], 'term')} renamed")
    text = f"{counted(len(changes), 'change')}" if changes else "No changes"
    text += "" if comparison.is_complete else " in what could be read"
    text += f": {', '.join(parts)}." if parts else "."
    if count := comparison.renumbered:
        text += f" {counted(count, 'clause')} {'was' if count == 1 else 'were'} only renumbered."
    return text


def point(comparison: Comparison, change: Change, highlight: Highlight) -> Point:
    seen = seen_from(comparison, change)
    describe = {"link": _addresses, "column": _cell}.get(highlight.kind, one_line)
    old, new = describe(seen.old, highlight.old), describe(seen.new, highlight.new)
    return Point(TITLES[highlight.kind], old, new)


def _addresses(document: ComparedDocument, span: Span | None) -> str:
    """Of the links over a span, or of the picture beside it, or else as it is written out."""
    start, end = span or (0, 0)
    over = [link for link in document.links if link.span[0] < end and start < link.span[1]]
    beside = [link for link in document.links if link.span[0] == link.span[1] >= end][:1]
    pictures = [own for own in beside if not one_line(document, (end, own.span[0]))]
    targets = " ".join(link.target for link in over or pictures)
    words = one_line(document, span)
    return targets or (words if _ADDRESS.search(words) else "")


def _cell(document: ComparedDocument, span: Span | None) -> str:
    """Such as "$500 under Tenant", or the number of a column that has no header."""
    start, words = span[0] if span else 0, one_line(document, span)
    table = next((own for own in document.tables if own[0] <= start < own[1]), None)
    rows = document.text[table[0] : start].split("\n") if table else [""]
    if "|" not in rows[0] + rows[-1]:
        return f"{words} at place {start - document.text.rfind(chr(10), 0, start)} of its line"
    column, headers = rows[-1].count("|"), rows[0].split("|") if len(rows) > 1 else []
    header = "".join(headers[column : column + 1]).strip(" *_")
    return f"{words} under {header}" if header else f"{words} in column {column + 1}"


def points(comparison: Comparison) -> list[Point]:
    """What matters most, first. The same edit in several clauses is one point."""
    found: dict[tuple[str, str], Point] = {}
    for at, change in enumerate(comparison.changes):
        for highlight in change.highlights:
            own = point(comparison, change, highlight)
            own = found.setdefault((own.title, own.text), own)
            own.changes += [at] * (at not in own.changes[-1:])
    order = list(TITLES.values())
    return sorted(found.values(), key=lambda own: order.index(own.title))


def clauses(comparison: Comparison) -> dict[str, list[int]]:
    """The indices of the changes that are more than a few words, under a title for each kind."""
    found: dict[str, list[int]] = {"Added": [], "Removed": [], "Rewritten": [], "Moved": []}
    for at, change in enumerate(comparison.changes):
        kind = "rewritten" if "rewritten" in change.details else change.kind
        found.get(kind.capitalize(), []).append(at)
    return {kind: indices for kind, indices in found.items() if indices}


def renames(comparison: Comparison) -> list[Change]:
    return [change for change in comparison.changes if change.is_rename]


def uses(rename: Change) -> str:
    return f"throughout, {counted(len(rename.edits), 'time')}"


def name(change: Change) -> str:
    """Such as "§4 Rent"."""
    passage = change.new or change.old
    if not (passage and passage.clause):
        return change.label
    return f"{'' if change.new else 'old '}{clause_range(passage.clause)} {change.label}"


def verb(change: Change) -> str:
    """Such as "Moved and rewritten"."""
    words: list[str] = [] if change.kind == "reworded" else [change.kind]
    details = () if change.is_aside else change.details
    words += details
    if change.is_rename:
        return "Renamed"
    if change.edits and "rewritten" not in words and len(change.edits) > len(details):
        words.append("reworded")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]])).capitalize()


def citations(change: Change) -> str:
    """Both, such as "old §3, p. 2 → new §4, p. 2". Empty if there are no numbers or pages."""
    sides = ("old", change.old), ("new", change.new)
    return " → ".join(f"{side} {own.locator}" for side, own in sides if own and own.locator)


def notes(comparison: Comparison) -> list[str]:
    """The comparison's own, and the passages that could not be compared."""
    found = list(comparison.notes)
    for side, document in ("old", comparison.old), ("new", comparison.new):
        for own in document.unchecked:
            words = one_line(document, own.span).split()
            extent = " ".join(words if len(words) <= 12 else [*words[:6], "…", *words[-6:]])
            where = f" ({own.locator})" if own.locator else ""
            found.append(f"Not compared, in the {side} version{where}: “{extent}”")
    return found
