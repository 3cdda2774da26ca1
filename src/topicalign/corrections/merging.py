"""Several reviewers' corrections as one set, with one correction a cell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from topicalign.corrections.quotes import folded, overlap
from topicalign.corrections.record import Correction


@dataclass(frozen=True)
class Merged:
    """`disputed` are the places, in `corrections`, of those that overruled another."""

    corrections: tuple[Correction, ...] = ()
    conflicts: tuple[str, ...] = ()
    disputed: frozenset[int] = frozenset()


def merge(corrections: Iterable[Correction]) -> Merged:
    """Corrections that agree are joined. Of two that conflict, the later holds."""
    kept: list[Correction] = []
    conflicts, disputed = [], set()
    by_content: dict[tuple[str, str | None], int] = {}
    by_name: dict[tuple[str, str], int] = {}
    for later in corrections:
        at = by_content.get((later.topic, later.digest)) if later.digest else None
        named = by_name.get((later.topic, later.document))
        # Two digests under one name are two versions of a file, and each keeps its correction.
        if at is None and named is not None and None in (later.digest, kept[named].digest):
            at = named
        if at is None:
            at = len(kept)
            kept.append(later)
        elif _agree(kept[at], later):
            kept[at] = _joined(kept[at], later)
        else:
            conflicts.append(_conflict(kept[at], later))
            disputed.add(at)
            kept[at] = later
        by_content[later.topic, later.digest] = by_name[later.topic, later.document] = at
    return Merged(tuple(kept), tuple(conflicts), frozenset(disputed))


def adds_nothing(others: Iterable[Correction], held: Sequence[Correction]) -> bool:
    """Whether the merged corrections `held` already say all that `others` do."""
    merged = merge([*held, *others])
    before, after = ([(c.value, c.note) for c in each] for each in (held, merged.corrections))
    return not merged.conflicts and before == after


def _agree(one: Correction, other: Correction) -> bool:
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
    )


def _both(one: str | None, other: str | None, separator: str) -> str | None:
    """Merging a file with its own result must add nothing."""
    if not one or not other or one == other:
        return other or one
    return separator.join(dict.fromkeys([*one.split(separator), *other.split(separator)]))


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
