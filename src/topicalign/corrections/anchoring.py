"""Which corrections hold for a document: by its content first, and then by its name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from topicalign.corrections.quotes import QuoteFinder
from topicalign.corrections.record import Correction
from topicalign.documents.digest import content_digest
from topicalign.documents.document import Document, Span


class Fit(IntEnum):
    """How a correction stands to a document, worst first."""

    NOT_FOUND = 0  # its quote is not in the text that it was made for
    OUTDATED = 1  # the text has changed, and no quote holds it
    SUPERSEDED = 2  # the text has changed, and another correction holds for the cell
    QUOTE_HOLDS = 3
    RENAMED = 4
    SAME = 5


@dataclass(frozen=True)
class Anchor:
    """One correction against one document. `index` is its place among all the corrections.

    Where it holds, `correction` has the document's present id and digest.
    """

    index: int
    correction: Correction
    fit: Fit
    span: Span | None = None

    @property
    def holds(self) -> bool:
        return self.fit >= Fit.QUOTE_HOLDS


class CorrectionIndex:
    """Finds a document's corrections without a look at any other document."""

    def __init__(self, corrections: Sequence[Correction]) -> None:
        self._corrections = corrections
        self._by_digest: dict[str | None, list[int]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for index, correction in enumerate(corrections):
            self._by_digest[correction.digest].append(index)
            self._by_name[correction.document].append(index)

    def anchors(self, document: Document) -> list[Anchor]:
        """At most one holds for each topic."""
        if not self._corrections:
            return []
        tried = list(self._tried(document))
        ranked = sorted(tried, key=lambda anchor: (anchor.fit, anchor.index))
        best = {anchor.correction.topic: anchor for anchor in ranked if anchor.holds}
        return [
            anchor
            if anchor.fit == Fit.NOT_FOUND or best.get(anchor.correction.topic, anchor) is anchor
            else Anchor(anchor.index, self._corrections[anchor.index], Fit.SUPERSEDED)
            for anchor in tried
        ]

    def _tried(self, document: Document) -> Iterator[Anchor]:
        digest, finder = content_digest(document.text), QuoteFinder(document)
        for index in sorted(
            {*self._by_digest.get(digest, ()), *self._by_name.get(document.id, ())}
        ):
            correction = self._corrections[index]
            span = finder.find(correction) if correction.quote else None
            if correction.digest not in (None, digest):
                fit = Fit.QUOTE_HOLDS if span else Fit.OUTDATED
            elif correction.quote and not span:
                fit = Fit.NOT_FOUND
            else:
                fit = Fit.SAME if correction.document == document.id else Fit.RENAMED
            if fit >= Fit.QUOTE_HOLDS:
                start = span[0] if span else None
                correction = replace(correction, document=document.id, digest=digest, start=start)
            yield Anchor(index, correction, fit, span)
