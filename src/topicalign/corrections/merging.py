"""Several reviewers' corrections as one set, which says nothing twice and drops nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

from topicalign.corrections.quotes import folded, overlap
from topicalign.corrections.record import WITHDRAWN, Correction
from topicalign.documents.digest import EDITION, hash_of, is_older


@dataclass(frozen=True)
class Merged:
    """`corrections` has both sides of a conflict, and `standing` only the later, which teaches.

    `notes` name what the `withdrawals` took back.
    """

    corrections: tuple[Correction, ...] = ()
    standing: tuple[Correction, ...] = ()
    withdrawals: tuple[Correction, ...] = ()
    notes: tuple[str, ...] = ()


def topic_key(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


class _Cells:
    """Numbered corrections, found by their topic with their document's name or its digest."""

    def __init__(self, corrections: Iterable[Correction] = ()) -> None:
        self.numbered: dict[int, Correction] = {}
        self._numbers: dict[tuple[str, str], set[int]] = defaultdict(set)
        for number, correction in enumerate(corrections):
            self.put(number, correction)

    def put(self, number: int, correction: Correction) -> None:
        self.numbered[number] = correction
        for key in self._keys(correction):
            self._numbers[key].add(number)

    def near(self, correction: Correction) -> Iterator[tuple[int, Correction]]:
        numbers = set[int]().union(*(self._numbers[key] for key in self._keys(correction)))
        return ((n, self.numbered[n]) for n in sorted(numbers) if n in self.numbered)

    @staticmethod
    def _keys(correction: Correction) -> list[tuple[str, str]]:
        names = correction.document, hash_of(correction.digest or "")
        return [(topic_key(correction.topic), name) for name in names if name]


def merge(corrections: Sequence[Correction]) -> Merged:
    """A withdrawal holds wherever it stands, and is kept, since an old file may come again."""
    withdrawals = tuple(dict.fromkeys(c for c in corrections if c.verdict == WITHDRAWN))
    cells, left, taken = _Cells(withdrawals), [], {}
    for correction in (c for c in corrections if c.verdict != WITHDRAWN):
        if by := next((w for _, w in cells.near(correction) if withdraws(w, correction)), None):
            taken[correction] = by
        else:
            left.append(correction)
    merged = _merged(left)
    notes = (
        f"{c.origin}: {c.topic!r} in {c.document} is no longer called {c.verdict} by this "
        f"correction, which {taken[c].origin} takes back. To have it again, delete that line."
        for c in (lacking(taken, merged.corrections) if taken else ())
    )
    return replace(merged, withdrawals=withdrawals, notes=tuple(notes))


def withdraws(withdrawal: Correction, other: Correction) -> bool:
    """Of two on one cell. What says more than was taken back is another's work, and stays."""
    return (
        withdrawal.verdict == WITHDRAWN
        and bool(withdrawal.quote) == bool(other.quote)
        and (withdrawal.revision or 0) >= (other.revision or 0)
        and _includes(replace(withdrawal, verdict=other.verdict), other)
    )


def _merged(corrections: Iterable[Correction]) -> Merged:
    """Corrections of one cell are joined if they agree. Otherwise both stay, in their order."""
    cells, overruled = _Cells(), set[int]()
    for number, later in enumerate(corrections):
        rivals = {n: earlier for n, earlier in cells.near(later) if _same_text(earlier, later)}
        at = next((n for n, earlier in rivals.items() if agree(earlier, later)), None)
        joined = later if at is None else _joined(rivals[at], later)
        if at is not None and len(rivals) == 1 and at not in overruled:
            cells.put(at, joined)
            continue
        if at is not None:
            del cells.numbered[at]
        overruled.update(rivals)
        cells.put(number, joined)
    kept = cells.numbered
    return Merged(tuple(kept.values()), tuple(c for n, c in kept.items() if n not in overruled))


def _same_text(one: Correction, other: Correction) -> bool:
    """Two digests under one name are two versions of a file, and each keeps its correction."""
    return not (one.digest and other.digest) or hash_of(one.digest) == hash_of(other.digest)


def lacking(others: Iterable[Correction], held: Sequence[Correction]) -> list[Correction]:
    """Those of `others` that say something which `held` does not."""
    cells = _Cells(held)

    def covers(kept: Correction, other: Correction) -> bool:
        return (withdraws if kept.verdict == WITHDRAWN else _includes)(kept, other)

    return [c for c in others if not any(covers(kept, c) for _, kept in cells.near(c))]


def _includes(kept: Correction, other: Correction) -> bool:
    """A correction with a quote may have been carried to a later version of its text.

    Any may have been carried to the text that newer readers make of the same file.
    """
    is_reread = is_older(other.digest or "", EDITION) and not is_older(kept.digest or "", EDITION)
    if not (agree(kept, other) and (kept.quote or is_reread or _same_text(kept, other))):
        return False
    joined = _joined(kept, other)
    return (
        (joined.note, joined.reviewer) == (kept.note, kept.reviewer)
        and bool(kept.value) == bool(joined.value)
        and {*joined.rejected} == {*kept.rejected}
    )


def agree(one: Correction, other: Correction) -> bool:
    if one.verdict != other.verdict:
        return False
    if one.value and other.value and folded(one.value) != folded(other.value):
        return False
    return one.quote == other.quote or overlap(one.quote or "", other.quote or "")


def _joined(earlier: Correction, later: Correction) -> Correction:
    same_quote = earlier.quote == later.quote
    return replace(
        later,
        digest=later.digest or earlier.digest,
        heading=later.heading or earlier.heading,
        start=earlier.start if later.start is None and same_quote else later.start,
        rejected=tuple(dict.fromkeys(earlier.rejected + later.rejected)),
        value=later.value or earlier.value,
        note=_both(earlier.note, later.note, "\n"),
        reviewer=_both(earlier.reviewer, later.reviewer, "; "),
        revision=max(earlier.revision or 0, later.revision or 0) or None,
    )


def _both(one: str | None, other: str | None, separator: str) -> str | None:
    """Merging a file with its own result must add nothing."""
    if not one or not other:
        return one or other
    known = one.split(separator)
    return separator.join([*known, *(part for part in other.split(separator) if part not in known)])
