"""What a report says about a review as a whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from topicalign.report import summary
from topicalign.report.review_cells import remarks, standing
from topicalign.text.plurals import counted

if TYPE_CHECKING:
    from topicalign.results.grid import Grid, Row

MEANINGS = {
    "Covered": "The document speaks to the topic. The deciding passage is given.",
    "Missing": "Nothing was found. Check the nearest passage before you act on it.",
    "Empty": "The document has no text.",
    "Doubtful": "Worth a check: the confidence is low, or part of the file could not be read.",
    "Breach": "The cell breaks its topic's rule.",
    "Undecided": "The rule cannot be decided, as where two currencies meet.",
    "Corrected": "A reviewer decided the cell.",
    "Moved": "Corrections of other documents changed the verdict or the passage.",
}


def title(review: Grid) -> str:
    documents, topics = len(review.documents), len(review.topics)
    return f"{counted(documents, 'document')}, {counted(topics, 'topic')}"


def counts(topics: Iterable[Row]) -> Counter[str]:
    """How many cells have each verdict, standing and remark."""
    return Counter(
        word
        for topic in topics
        for cell in topic.coverage.values()
        for word in (cell.verdict, standing(topic, cell), *remarks(cell))
        if word
    )


def tally(review: Grid) -> str:
    """Such as "38 covered · 7 missing · 2 in breach · 1 doubtful"."""
    found = counts(review.topics)
    words = "covered", "missing", "empty", "breach", "undecided", "doubtful", "corrected", "moved"
    parts = [f"{found[word]:,} {word}" for word in words if found[word]]
    return " · ".join(parts).replace("breach", "in breach")


def run_facts(review: Grid) -> dict[str, list[tuple[str, str]]]:
    rules = [(topic.label, topic.rule) for topic in review.topics if topic.rule]
    return ({"Rules": rules} if rules else {}) | summary.run_facts(review, MEANINGS)
