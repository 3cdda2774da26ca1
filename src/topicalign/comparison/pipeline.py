"""Comparing two versions, stage by stage. Every difference is a change until it is explained."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from topicalign.comparison.asides import Asides, compare_asides
from topicalign.comparison.changes import Stretch, find_stretches, gather
from topicalign.comparison.diff import between, equal_runs, join_close_edits
from topicalign.comparison.formatting import Formatting
from topicalign.comparison.labels import REFERENCE
from topicalign.comparison.links import Link, Pairing
from topicalign.comparison.pairing import pair_by_wording, pair_the_rest
from topicalign.comparison.placement import Placement
from topicalign.comparison.relabelling import Relabelling
from topicalign.comparison.renames import Rename, Renames
from topicalign.comparison.renumbering import Renumbering
from topicalign.comparison.version import Version


@dataclass(frozen=True)
class Differences:
    """`stale` has each new token that refers to a clause by its old number, and the new number.

    `unchecked` has each version's tokens that may be on an unread page of the other, and
    `shared` is the share of the shorter version that is paired by its wording.
    """

    changes: list[Stretch]
    renames: list[Rename]
    asides: list[Asides]
    placement: Placement
    renumbered: int
    stale: list[tuple[int, str]]
    unchecked: tuple[list[range], list[range]]
    shared: float


def find_differences(old: Version, new: Version) -> Differences:
    pairing = pair_by_wording(old, new)
    paired = map(pairing.tokens, pairing.links())
    shared = sum(min(len(link.old), len(link.new)) for link in paired)
    pair_the_rest(pairing)

    stretches = find_stretches(pairing)
    runs = [list(equal_runs(old.keys, new.keys, stretch.tokens)) for stretch in stretches]
    partners = [-1] * len(old)
    for run in (run for own in runs for run in own):
        partners[run.old.start : run.old.stop] = run.new
    renumbering, placement = Renumbering(old, new, partners), Placement(old, new, partners)
    formatting = Formatting(old, new, partners, renumbering)
    altered = sorted({*formatting.changed_forms(), *placement.relinked, *placement.recolumned})
    unchecked = _unchecked(pairing, 0), _unchecked(pairing, 1)

    for stretch, own in zip(stretches, runs, strict=True):
        same = [part for run in own for part in _without(run, altered)]
        for edit in between(same, stretch.tokens):
            if edit.new.start in new.unread_places and not edit.new:
                unchecked[0].append(edit.old)
            elif edit.old.start in old.unread_places and not edit.old:
                unchecked[1].append(edit.new)
            else:
                stretch.edits.append(edit)
    edits = (edit for stretch in stretches for edit in stretch.edits)
    explained = formatting.explained([edit for edit in edits if not _among(altered, edit.old)])
    for stretch in stretches:
        stretch.edits = [edit for edit in stretch.edits if edit not in explained]
    stretches = [s for s in stretches if s.edits or s.kind in ("reworded", "moved")]

    renames = Renames(old, new, [e for stretch in stretches for e in stretch.edits], partners)
    relabelling = Relabelling(old, new, partners, renumbering, explained)
    for stretch in stretches:
        if stretch.tokens.old and stretch.tokens.new:
            left = filter(None, map(renames.take_from, stretch.edits))
            differing = [
                edit
                for edit in left
                if _among(altered, edit.old) or old.quote(edit.old) != new.quote(edit.new)
            ]
            stretch.edits = join_close_edits(old, differing)
            if stretch.is_rewritten:
                stretch.edits = join_close_edits(old, stretch.edits, is_rewritten=True)
            stretch.labels = relabelling.changed(stretch)
        else:
            stretch.edits = []

    changes = [
        change
        for change in gather(old, new, stretches)
        if change.kind != "moved" or change.is_edited or not formatting.is_footnote(change.tokens)
    ]
    return Differences(
        changes,
        renames.found,
        list(compare_asides(old, new, formatting.alike)),
        placement,
        _count_untouched(renumbering.renumbered, changes),
        list(_stale_references(old, new, partners, renumbering, formatting)),
        unchecked,
        shared / (min(len(old), len(new)) or 1),
    )


def _unchecked(pairing: Pairing, side: int) -> list[range]:
    runs = groupby(enumerate(sorted(pairing.unchecked[side])), lambda entry: entry[1] - entry[0])
    sentences = ([sentence for _, sentence in run] for _, run in runs)
    return [pairing.sides[side].tokens(range(run[0], run[-1] + 1)) for run in sentences]


def _among(tokens: Sequence[int], within: range) -> Sequence[int]:
    return tokens[bisect_left(tokens, within.start) : bisect_left(tokens, within.stop)]


def _without(run: Link, altered: Sequence[int]) -> Iterator[Link]:
    """A run of equal keys, less the old tokens that changed in some other way."""
    start = 0
    for stop in (*(at - run.old.start for at in _among(altered, run.old)), len(run.old)):
        if start < stop:
            yield Link(run.old[start:stop], run.new[start:stop])
        start = stop + 1


def _count_untouched(clauses: Sequence[range], changes: Sequence[Stretch]) -> int:
    changed = sorted((c.tokens.old.stop, c.tokens.old.start) for c in changes if c.tokens.old)
    following = ((own, bisect_left(changed, (own.start + 1, 0))) for own in clauses)
    return sum(at == len(changed) or changed[at][1] >= own.stop for own, at in following)


def _stale_references(
    old: Version,
    new: Version,
    partners: Sequence[int],
    renumbering: Renumbering,
    formatting: Formatting,
) -> Iterator[tuple[int, str]]:
    for at, key in enumerate(old.keys):
        if key == REFERENCE and (partner := partners[at]) >= 0:
            number = renumbering.new_number(old.forms[at])
            if number and old.forms[at] == new.forms[partner] and not formatting.is_external(at):
                yield partner, number
