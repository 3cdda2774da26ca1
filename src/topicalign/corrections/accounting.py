"""What became of each correction in a run, so that none is dropped in silence."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from topicalign.corrections.anchoring import Anchor, Fit
from topicalign.corrections.record import Correction
from topicalign.text.plurals import counted

_NAMED = 5


class Account:
    """Each correction's best fit among the documents whose anchors were given."""

    def __init__(self, corrections: Sequence[Correction], anchors: Iterable[Anchor]) -> None:
        self._given = corrections
        ranked = sorted(anchors, key=lambda anchor: anchor.fit)
        self._best = {anchor.index: anchor for anchor in ranked}

    def corrections(self) -> tuple[Correction, ...]:
        """All of them. Those that hold have their documents' present ids and digests."""
        current = list(self._given)
        for index, anchor in self._best.items():
            current[index] = anchor.correction
        return tuple(current)

    def problems(self) -> list[str]:
        return [
            f"{c.origin}: the quote {c.short_quote} is not in {c.document}. "
            "Copy it from the document, in one piece."
            for c in self._with(Fit.NOT_FOUND)
        ]

    def outdated_notes(self) -> list[str]:
        return [
            f"{c.origin}: {c.document} has changed since {c.topic!r} was called {c.verdict}"
            + (f", and no longer says {c.short_quote}" if c.quote else "")
            + ". The correction is kept but not applied: check the cell again."
            for c in self._with(Fit.OUTDATED)
        ]

    def _with(self, fit: Fit) -> list[Correction]:
        return [a.correction for _, a in sorted(self._best.items()) if a.fit == fit]


def absent_notes(corrections: Iterable[Correction], digests: Mapping[str, str]) -> list[str]:
    """Name the corrected documents that a run lacks. `digests` are its own, by id."""
    present = set(digests.values())
    absent = [c for c in corrections if c.document not in digests and c.digest not in present]
    if not absent:
        return []
    names = list(dict.fromkeys(correction.document for correction in absent))
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    note = (
        f"Learnt from {counted(len(absent), 'correction')} of documents that are not in this run: "
        f"{', '.join(names[:_NAMED])}{more}."
    )
    # With no digest the id was typed, and so may be mistyped.
    if typed := next((c.document for c in absent if c.digest is None), None):
        endings = [id for id in digests if id.endswith(f"/{typed}")]
        if close := endings or get_close_matches(typed, digests, n=1):
            note += f" The nearest id to {typed!r} is {close[0]!r}."
    return [note]
