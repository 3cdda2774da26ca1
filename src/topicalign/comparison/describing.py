"""What a change is called, and what became of its clause beyond its words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal

from topicalign.comparison.changes import Stretch
from topicalign.comparison.version import Version
from topicalign.documents.citation import cite

_LABEL_WORDS = 7
_DEFINED_TERM = re.compile(r"[\"“]([^\"“”]{2,60})[\"”]")


def label(version: Version, tokens: range) -> str:
    """The term that the clause defines, or the heading over it, or else its first words."""
    clause = version.clause_of(tokens.start)
    start = tokens.start if clause is None else clause
    opening = _opening(version, start)
    if term := _DEFINED_TERM.match(_opening(version, tokens.start)) or _DEFINED_TERM.match(opening):
        return f"“{term[1].strip()}”"
    headings, sentence = version.document.headings, version.sentence_of(start)
    if start == tokens.start in version.headings:  # of several stacked, the one that is cited
        end = version.sentence_of(tokens[-1]) + 1
        if title := cite(version.document, sentence, end).heading:
            return title
    at = bisect_right(headings, sentence, key=lambda heading: heading.sentence)
    if at:
        heading = headings[at - 1]
        # A clause with no title goes by that of its numbered parent, not by that of the text.
        if heading.title and (start in version.headings or (clause is not None and heading.clause)):
            return heading.title
    words = opening.split()
    text = " ".join(words[:_LABEL_WORDS])[: 10 * _LABEL_WORDS]
    return text if text == opening else text.rstrip(",;:.") + "…"


def _opening(version: Version, start: int) -> str:
    stops = range(start + 1, min(len(version), start + 4 * _LABEL_WORDS))
    stop = next((at for at in stops if at in version.paragraph_starts), stops.stop)
    return version.quote(range(start, stop))


def details(
    old: Version, new: Version, change: Stretch
) -> Iterator[Literal["retitled", "split", "merged", "rewritten"]]:
    tokens = change.tokens
    if not (tokens.old and tokens.new):
        return
    before, after = (
        sum(at in version.clause_starts for at in tokens[side][1:])
        for side, version in enumerate((old, new))
    )
    if before != after:
        yield "split" if after > before else "merged"
    if change.edits and any(
        tokens[side].start in version.headings
        and any(at in version.heading_tokens for at in change.edits[0][side][:1])
        and change.edits[0][side].start < version.headings[tokens[side].start]
        for side, version in enumerate((old, new))
    ):
        yield "retitled"
    if change.is_rewritten:
        yield "rewritten"
