"""Where a schedule counts its clauses afresh, their citations need its name: "Schedule 1, 2"."""

import re
from collections.abc import Sequence

from topicalign.documents.structure.draft import Paragraph
from topicalign.documents.structure.labels import Label
from topicalign.documents.structure.series import Opening
from topicalign.documents.structure.wording import ends_with_stop

_FEWEST_WORDS = 3  # in lower case, of a sentence, unlike an entry in a table of contents
_LEAST_SHARE = 0.05  # of the text; what comes before that is a cover or a list of contents
_TOP_NUMBER = re.compile(r"\d+")


def name_annexes(body: str, paragraphs: Sequence[Paragraph], clauses: Sequence[Opening]) -> None:
    """Put the name of its annex before the number of each clause in one."""
    annex, reached, restarted = None, 0, False
    first: Opening | None = None
    label_before: Label | None = None  # the last such as "1.1" outside any annex
    for clause in clauses:
        if clause.label is None or clause.number is None:
            continue
        if clause.label.family == "annex":
            # "Exhibit 10.2" is the whole filing, and exhibits may be listed before any clause.
            if "." not in clause.number and (annex or _has_text(body, paragraphs, first, clause)):
                annex = clause.number
            continue
        first = first or clause
        digits = _TOP_NUMBER.match(clause.number)
        top = int(digits[0]) if digits else clause.label.ordinal
        goes_on = label_before is not None and _follows(clause.label, label_before)
        if annex is None or (not restarted and (goes_on or (digits and top >= max(reached, 2)))):
            label_before = clause.label if clause.label.family == "dotted" else label_before
            annex, reached = None, top if digits or clause.label.is_worded else reached
        else:
            restarted = True
            if not clause.number.startswith(annex):
                clause.number = f"{annex}, {clause.number}"


def _follows(label: Label, before: Label) -> bool:
    return label.is_like(before) and label.ordinal == before.ordinal + 1


def _has_text(
    body: str, paragraphs: Sequence[Paragraph], first: Opening | None, annex: Opening
) -> bool:
    """Whether the clauses before an annex say something, and are no table of contents."""
    if annex.paragraph.start < _LEAST_SHARE * len(body):
        return False
    between = paragraphs[first.index : annex.index] if first else ()
    texts = (body[paragraph.start : paragraph.end] for paragraph in between)
    return any(
        ends_with_stop(text) and sum(map(str.islower, text.split())) >= _FEWEST_WORDS
        for text in texts
    )
