"""Comparing two versions, stage by stage."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from topicalign.comparison.changes import Stretch, find_stretches, gather
from topicalign.comparison.diff import between, equal_runs, without_chaff
from topicalign.comparison.formatting import Formatting, is_restyled
from topicalign.comparison.links import Link, Pairing
from topicalign.comparison.pairing import pair_by_wording, pair_the_rest
from topicalign.comparison.renames import Rename, Renames
from topicalign.comparison.renumbering import Renumbering
from topicalign.comparison.version import REFERENCE, Version


@dataclass(frozen=True)
class Differences:
    """`stale` has each new token that refers to a clause by its old number, and the new number.

    `unchecked` has each version's tokens that may be on an unread page of the other, and
    `shared` is the share of the shorter version that is paired by its wording.
    """

    changes: list[Stretch]
    renames: list[Rename]
    renumbered: int
    stale: list[tuple[int, str]]
    unchecked: tuple[list[range], list[range]]
    shared: float


def find_differences(old: Version, new: Version) -> Differences:
    pairing = pair_by_wording(old, new)
    paired = [pairing.tokens(link) for link in pairing.links()]
    shared = sum(min(len(link.old), len(link.new)) for link in paired)
    pair_the_rest(pairing)

    stretches = find_stretches(pairing)
    runs = [list(equal_runs(old, new, stretch.tokens)) for stretch in stretches]
    partners = [-1] * len(old)
    for run in (run for own in runs for run in own):
        partners[run.old.start : run.old.stop] = run.new
    renumbering, formatting = Renumbering(old, new, partners), Formatting(old, new)
    unchecked = _unchecked(pairing, 0), _unchecked(pairing, 1)

    for stretch, own in zip(stretches, runs, strict=True):
        same = [part for run in own for part in _unchanged(old, new, run, renumbering)]
        for edit in between(same, stretch.tokens):
            if edit.new.start in new.holes and not edit.new:
                unchecked[0].append(edit.old)
            elif edit.old.start in old.holes and not edit.old:
                unchecked[1].append(edit.new)
            elif not formatting.explains(edit):
                stretch.edits.append(edit)
    stretches = [s for s in stretches if s.edits or s.kind in ("reworded", "moved")]

    renames = Renames(old, new, [edit for stretch in stretches for edit in stretch.edits])
    for stretch in stretches:
        left = filter(None, map(renames.take_from, stretch.edits))
        stretch.edits = (
            without_chaff(old, list(left)) if stretch.tokens.old and stretch.tokens.new else []
        )

    changes = [
        change
        for change in gather(old, new, stretches)
        if change.kind != "moved" or change.edits or not formatting.is_footnote(change.tokens)
    ]
    return Differences(
        changes,
        renames.found,
        _count_untouched(renumbering.renumbered, changes),
        list(_stale_references(old, new, partners, renumbering)),
        unchecked,
        shared / (min(len(old), len(new)) or 1),
    )


def _unchecked(pairing: Pairing, side: int) -> list[range]:
    runs = groupby(enumerate(sorted(pairing.unchecked[side])), lambda entry: entry[1] - entry[0])
    sentences = ([sentence for _, sentence in run] for _, run in runs)
    return [pairing.sides[side].tokens(range(run[0], run[-1] + 1)) for run in sentences]


def _unchanged(old: Version, new: Version, run: Link, renumbering: Renumbering) -> Iterator[Link]:
    """A run of equal keys, less the tokens whose case or whose target has changed."""
    start = 0
    before, after = old.forms[run.old.start : run.old.stop], new.forms[run.new.start : run.new.stop]
    for at in range(len(before)) if before != after else ():
        if before[at] == after[at]:
            continue
        if old.keys[run.old[at]] == REFERENCE:
            is_same = renumbering.follows(before[at], after[at])
        else:
            is_same = is_restyled(old, new, run.old[at], run.new[at])
        if not is_same:
            if start < at:
                yield Link(run.old[start:at], run.new[start:at])
            start = at + 1
    if start < len(before):
        yield Link(run.old[start:], run.new[start:])


def _count_untouched(clauses: Sequence[range], changes: Sequence[Stretch]) -> int:
    changed = sorted((c.tokens.old.stop, c.tokens.old.start) for c in changes if c.tokens.old)
    following = ((own, bisect_left(changed, (own.start + 1, 0))) for own in clauses)
    return sum(at == len(changed) or changed[at][1] >= own.stop for own, at in following)


def _stale_references(
    old: Version, new: Version, partners: Sequence[int], renumbering: Renumbering
) -> Iterator[tuple[int, str]]:
    for at, key in enumerate(old.keys):
        if key == REFERENCE and (partner := partners[at]) >= 0:
            following = old.keys[at + 1 : at + 3]
            is_external = following[:1] == ["of"] and following[1:] != ["this"]
            number = renumbering.new_number(old.forms[at])
            if number and old.forms[at] == new.forms[partner] and not is_external:
                yield partner, number
