"""What a change is called, and what became of its clause beyond its words."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal

from topicalign.comparison.changes import Stretch
from topicalign.comparison.labels import Numeral
from topicalign.comparison.version import DEFINED_TERM, Version
from topicalign.documents.citation import cite
from topicalign.documents.structure.markup import with_characters

_LABEL_WORDS = 7
_STRAY_SPACE = re.compile(r"(?<=[(“]) | (?=[,;:)”])|\\(?=\W)")


def label(version: Version, tokens: range) -> str:
    """The term that the clause defines, or the heading over it, or else its first words."""
    clause = version.clause_of(tokens.start)
    start = tokens.start if clause is None else clause
    opening = _opening(version, start)
    if term := DEFINED_TERM.match(_opening(version, tokens.start)) or DEFINED_TERM.match(opening):
        return f"“{term[1].strip()}”"
    headings, sentence = version.document.headings, version.sentence_of(start)
    if start == tokens.start in version.headings:  # of several stacked, the one that is cited
        end = version.sentence_of(tokens[-1]) + 1
        if title := cite(version.document, sentence, end).heading:
            return _plain(title)
    at = bisect_right(headings, sentence, key=lambda heading: heading.sentence)
    if at:
        heading = headings[at - 1]
        # A clause with no title goes by that of its numbered parent, not by that of the text.
        is_parent = clause is not None and _is_over(heading.clause, version.numerals.get(clause))
        if heading.title and (start in version.headings or is_parent):
            return _plain(heading.title)
    return first_words(opening)


def _is_over(parent: str | None, numerals: list[Numeral] | None) -> bool:
    """A sibling's title is not a clause's own: 10.3 is not over 10.4."""
    number = numerals[-1].number if numerals else ""
    is_sibling = "." in number and number.count(".") <= (parent or "").count(".")
    return bool(parent) and not is_sibling


def _plain(title: str) -> str:
    """A title's marks were blanked out, which leaves spaces where the page shows none."""
    return _STRAY_SPACE.sub("", " ".join(with_characters(title).replace("`", "").split()))


def first_words(text: str) -> str:
    words = [word for word in text.split() if word != "|"]
    short = " ".join(words[:_LABEL_WORDS])[: 10 * _LABEL_WORDS]
    return short if short == " ".join(words) else short.rstrip(",;:.") + "…"


def distinction(version: Version, tokens: range) -> str:
    """The first words after any title, which tell a change from another in its clause."""
    start = version.headings.get(tokens.start, tokens.start)
    return first_words(_opening(version, start if start < tokens.stop else tokens.start))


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
