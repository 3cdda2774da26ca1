"""Amendments that stand elsewhere in a document than the figure that they change."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from topicalign.documents.document import Document, Span
from topicalign.review.answers.asking import Asked
from topicalign.review.answers.candidates import ValueCandidate
from topicalign.text.words import title_stems

_CHANGED = "amended|varied|modified|revised|changed|replaced|superseded|restated|deleted"
_MOVED = "increased|reduced|decreased|extended|shortened"
# "May be amended" and "as amended" change nothing.
_WORDINGS = (
    rf"(?:is|are|ha(?:s|ve) been|(?:shall|will) be) (?:now |further )?(?:{_CHANGED})",
    rf"(?:hereby|is now|are now) (?:further )?(?:{_CHANGED}|{_MOVED}|amends?)",
    rf"(?:is|are|ha(?:s|ve) been) (?:{_MOVED}) (?:to|from)",
    r"agrees? to (?:amend|vary|replace)",
)
_AMENDS = re.compile(rf"\b(?:{'|'.join(_WORDINGS)})\b".replace(" ", r"\s+"))
_CONDITION = re.compile(r"(?i)\b(?:if|unless|where|when|in the event|no|nothing|neither)\b")
_CITED = re.compile(r"(?i)(?:\b(?:section|clause|article|paragraph)s?|§)\s*(\d+(?:\.\d+)*)")
_OPENS_WORDING = re.compile(r"(?::|follows\.|following\.)\W*\Z")
_NEW_SENTENCES = 3


def find_amendments(document: Document) -> list[Span]:
    """Each sentence that amends something, with the new wording that it announces."""
    found, spans = [], document.sentences
    for verb in _AMENDS.finditer(document.body):
        at = max(0, bisect_right(spans, verb.start(), key=lambda span: span[0]) - 1)
        start, end = spans[at]
        if verb.start() < end and not _CONDITION.search(document.body, start, verb.start()):
            goes_on = _OPENS_WORDING.search(document.body, start, end)
            found.append((start, spans[at : at + 1 + _NEW_SENTENCES * bool(goes_on)][-1][1]))
    return list(dict.fromkeys(found))


def amends(wording: str, figures: Sequence[ValueCandidate], asked: Asked, clause: str) -> bool:
    """Whether it is of the value's clause or topic. Its `figures` are those that differ."""
    if any(_is_within(clause, cited) or _is_within(cited, clause) for cited in _cited(wording)):
        return bool(figures) or "deleted" in wording
    is_named = bool(asked.name) and asked.name <= title_stems(wording, "en")
    is_role = asked.kind != "date" and any(figure.has_role for figure in figures)
    return bool(figures) and (is_named or (is_role and not asked.is_size))


def _cited(wording: str) -> Iterator[str]:
    return (match[1] for match in _CITED.finditer(wording))


def _is_within(clause: str, other: str) -> bool:
    return bool(other) and (clause == other or clause.startswith((f"{other}.", f"{other}(")))
