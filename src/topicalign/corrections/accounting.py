"""What became of each correction in a run, so that none is dropped in silence or passed on."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from topicalign import progress
from topicalign.corrections.anchoring import Anchor, Fit
from topicalign.corrections.record import Correction
from topicalign.documents.digest import hash_of
from topicalign.errors import warn
from topicalign.text.plurals import counted, listed


class Account:
    """Each correction's best fit among the documents whose anchors were given."""

    def __init__(self, corrections: Sequence[Correction], anchors: Iterable[Anchor]) -> None:
        self._given = corrections
        ranked = sorted(anchors, key=lambda anchor: (not anchor.made_for, anchor.fit))
        best = {anchor.index: anchor for anchor in ranked}
        self._best = dict(sorted(best.items()))
        self._disputes = [anchor for anchor in ranked if anchor.rivals]

    def own(self) -> tuple[Correction, ...]:
        """Those of these texts, with their present ids and digests. They alone may be shown."""
        anchors = self._best.values()
        return tuple(a.correction for a in anchors if not a.made_for or a.holds)

    def all(self) -> tuple[Correction, ...]:
        return tuple(
            self._best[index].correction if index in self._best else given
            for index, given in enumerate(self._given)
        )

    def problems(self) -> list[str]:
        return [
            f"{c.origin}: the quote {c.short_quote} is not in {c.document}. "
            f"Copy the words for {c.topic!r} from the document, in one piece."
            for c in self._with(Fit.NOT_FOUND)
        ]

    def notes(self) -> list[str]:
        """Why each cell that its corrections leave doubtful is so."""
        outcomes = {Fit.OUTDATED: "kept but not applied", Fit.UNSURE: "applied, with doubt"}
        changed = [
            f"{c.origin}: {c.document} has changed since {c.topic!r} was called {c.verdict}. "
            f"The correction is {outcome}: check the cell, and correct it again."
            for fit, outcome in outcomes.items()
            for c in self._with(fit)
        ]
        conflicts = (_conflict(rival, a.correction) for a in self._disputes for rival in a.rivals)
        return [*dict.fromkeys(conflicts), *changed]

    def _with(self, fit: Fit) -> list[Correction]:
        return [anchor.correction for anchor in self._best.values() if anchor.fit == fit]


def _conflict(earlier: Correction, later: Correction) -> str:
    return (
        f"Corrections conflict on {later.topic!r} in {later.document}: {_said(earlier)}, but "
        f"{_said(later)}. The later holds, and the cell is doubtful. Remove one to settle it."
    )


def _said(correction: Correction) -> str:
    reviewer = f" ({correction.reviewer})" if correction.reviewer else ""
    quote = f" by {correction.short_quote}" if correction.quote else ""
    value = f" with the value {correction.value!r}" if correction.value else ""
    return f"{correction.origin}{reviewer} says {correction.verdict}{quote}{value}"


def report_absent(corrections: Iterable[Correction], digests: Mapping[str, str]) -> list[str]:
    """Tell the user which corrected documents a run lacks. `digests` are its own, by id.

    The note that is returned goes wherever the result does, and so names none of them.
    """
    present = set(map(hash_of, digests.values()))
    absent = [
        c
        for c in corrections
        if c.document not in digests and hash_of(c.digest or "") not in present
    ]
    if not absent:
        return []
    names = list(dict.fromkeys(correction.document for correction in absent))
    progress.notice(f"Corrected, but not in this run: {listed(names, most=5)}.")
    # With no digest the id was typed, and so may be mistyped.
    if typed := next((c.document for c in absent if c.digest is None), None):
        endings = [id for id in digests if id.endswith(f"/{typed}")]
        if close := endings or get_close_matches(typed, digests, n=1):
            warn(f"A correction names {typed!r}, which is no id here. The nearest is {close[0]!r}.")
    count = counted(len(absent), "correction")
    return [f"Learnt from {count} of documents that are not in this run."]
