"""What a change is called, and what became of its clause beyond its words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal

from topicalign.comparison.changes import Stretch
from topicalign.comparison.version import Version

_LABEL_WORDS = 7
# Characters. A heading over more is the title of the whole text, and names no clause in it.
_LONGEST_SECTION = 8000
_DEFINED_TERM = re.compile(r"[\"“]([^\"“”]{2,60})[\"”]")


def label(version: Version, tokens: range) -> str:
    """The term that the passage defines, or the heading over it, or else its first words."""
    document, opening = version.document, version.quote(tokens[: 4 * _LABEL_WORDS])
    if term := _DEFINED_TERM.match(opening):
        return f"“{term[1].strip()}”"
    at = bisect_right(
        document.headings, version.sentence_of(tokens.start), key=lambda h: h.sentence
    )
    if at and (heading := document.headings[at - 1]).title:
        start = document.sentences[heading.sentence][0]
        is_last = at == len(document.headings)
        end = (
            len(document.text) if is_last else document.sentences[document.headings[at].sentence][0]
        )
        is_title = heading.clause is None and (
            len(document.headings) == 1 or end - start > _LONGEST_SECTION
        )
        if tokens.start in version.headings or not is_title:
            return heading.title
    words = opening.split()
    text = " ".join(words[:_LABEL_WORDS])[: 10 * _LABEL_WORDS]
    return text if text == opening else text.rstrip(",;:.") + "…"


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
