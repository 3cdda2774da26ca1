"""Which corrections hold for a document: by its content first, and then by its name."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby

from topicalign.corrections.merging import agree
from topicalign.corrections.quotes import QuoteFinder
from topicalign.corrections.record import NO_VALUE, Correction
from topicalign.documents.digest import content_digest, hash_of, is_older
from topicalign.documents.document import Document, Span
from topicalign.text.values import KINDS, Figure, parse_figure

# An id that is a place in a table or a list passes to another text when rows move.
_ROW_NUMBER = re.compile(r"(.*[#:])?\d+")


class Fit(IntEnum):
    """How a correction stands to a document, worst first."""

    NOT_FOUND = 0  # its quote is not in the text that it was made for
    OUTDATED = 1  # the text has changed, and no longer bears it out
    SUPERSEDED = 2  # another correction decides the cell
    UNSURE = 3  # the text has changed, and has the quote, but that does not prove all of it
    QUOTE_HOLDS = 4
    RENAMED = 5
    SAME = 6


@dataclass(frozen=True)
class Anchor:
    """One correction against one document. `index` is its place among all the corrections.

    Where it surely fits, `correction` has the document's present id and digest. `made_for` is the
    digest of the text that it was made for, if that is another. `rivals` are those it overrules.
    """

    index: int
    correction: Correction
    fit: Fit
    span: Span | None = None
    made_for: str | None = None
    rivals: tuple[Correction, ...] = ()

    @property
    def holds(self) -> bool:
        return self.fit >= Fit.UNSURE

    @property
    def is_doubtful(self) -> bool:
        return self.fit == Fit.UNSURE or bool(self.rivals)


class CorrectionIndex:
    """Finds a document's corrections without a look at any other document.

    `answers` has the kind of each topic's value.
    """

    def __init__(self, corrections: Sequence[Correction], answers: Mapping[str, str | None]):
        self._corrections, self._answers = corrections, answers
        self._by_digest: dict[str | None, list[int]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for index, correction in enumerate(corrections):
            self._by_digest[correction.digest and hash_of(correction.digest)].append(index)
            self._by_name[correction.document].append(index)

    def anchors(self, document: Document) -> list[Anchor]:
        """At most one holds for each topic."""
        if not self._corrections:
            return []
        digest, finder = content_digest(document.text, document.edition), QuoteFinder(document)
        same = {*self._by_digest.get(hash_of(digest), ()), *self._before_margins(document)}
        indices = {*same, *self._by_name.get(document.id, ())}
        tried = [self._tried(index, document, digest, finder, index in same) for index in indices]
        tried.sort(key=lambda anchor: (anchor.correction.topic, anchor.index))
        cells = groupby(tried, key=lambda anchor: anchor.correction.topic)
        return [anchor for _, of_cell in cells for anchor in self._decided(list(of_cell))]

    def _before_margins(self, document: Document) -> list[int]:
        """Those made when the readers left a file's headers and footers out of its text."""
        if not (document.edition and document.margins):
            return []
        found = self._by_digest.get(content_digest(document.text[: document.margins[-1][0]]), ())
        return [i for i in found if is_older(self._corrections[i].digest or "", document.edition)]

    def _tried(
        self, index: int, document: Document, digest: str, finder: QuoteFinder, is_same: bool
    ) -> Anchor:
        correction = self._corrections[index]
        span = finder.find(correction) if correction.quote else None
        made_for = None if is_same else correction.digest
        if made_for and not correction.quote and is_older(made_for, document.edition):
            fit = Fit.UNSURE  # the file may be the same, and only read otherwise
        elif made_for:
            fit = self._after_change(correction, span, finder) if span else Fit.OUTDATED
        elif correction.quote and not span:
            fit = Fit.NOT_FOUND
        else:
            fit = Fit.SAME if correction.document == document.id else Fit.RENAMED
        if fit >= Fit.QUOTE_HOLDS:
            start = span[0] if span else None
            correction = replace(correction, document=document.id, digest=digest, start=start)
        return Anchor(index, correction, fit, span and finder.with_whole_figures(span), made_for)

    def _after_change(self, correction: Correction, span: Span, finder: QuoteFinder) -> Fit:
        if finder.cuts(span):  # "$1,500" has become "$1,500,000"
            return Fit.OUTDATED
        fit = _value_fit(correction.value, self._answers[correction.topic], span, finder)
        return min(fit, Fit.UNSURE) if _ROW_NUMBER.fullmatch(correction.document) else fit

    def _decided(self, anchors: Sequence[Anchor]) -> list[Anchor]:
        """Those made for this very text come first. Of them, the one given last decides."""
        holding = [anchor for anchor in anchors if anchor.holds]
        peers = [anchor for anchor in holding if not anchor.made_for] or holding
        if not peers:
            return list(anchors)
        last = peers[-1]
        rivals = tuple(a.correction for a in peers if not agree(a.correction, last.correction))
        beaten = (
            replace(a, fit=min(a.fit, Fit.SUPERSEDED))
            if a in peers or a.fit == Fit.NOT_FOUND
            else Anchor(a.index, self._corrections[a.index], Fit.SUPERSEDED, None, a.made_for)
            for a in anchors
            if a is not last
        )
        return [*beaten, replace(last, rivals=rivals)]


def _value_fit(value: str | None, answer: str | None, span: Span, finder: QuoteFinder) -> Fit:
    """Whether an earlier text's value is still borne out. A "not" may stand beside the quote."""
    if answer is None or (value is None and answer != "yes/no"):
        return Fit.QUOTE_HOLDS
    is_whole = finder.is_whole_sentences(span)
    kind = next((kind for kind in KINDS if kind == answer), None)
    if kind is None or value is None or value.strip().casefold() == NO_VALUE:
        return Fit.QUOTE_HOLDS if is_whole else Fit.UNSURE
    typed = parse_figure(value, kind, finder.conventions)
    around = [figure for figure in finder.figures_around(span) if figure.kind == kind]
    same = [figure for figure in around if _states(figure, typed)]
    if same and (same == around or any(span[0] <= f.span[0] < span[1] for f in same)):
        return Fit.QUOTE_HOLDS
    return Fit.UNSURE if is_whole or same or not around else Fit.OUTDATED


def _states(figure: Figure, typed: Figure) -> bool:
    """A reviewer may leave out the currency, and what a rate is counted by."""
    is_bare = typed.quantity is not None and not typed.unit
    is_equal = typed.quantity == figure.quantity if is_bare else typed.size_key == figure.size_key
    return is_equal and typed.per in ("", figure.per)
