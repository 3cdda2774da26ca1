"""Which number each clause has now, and whether a reference has followed it."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from topicalign.comparison.labels import Numeral
from topicalign.comparison.version import Version

Step = tuple[tuple[str, ...], int]

_PARTS = re.compile(r"[^()]+")
# The tokens of a clause that vote on which clause it has become.
_VOTERS = 9


class Renumbering:
    """`partners` gives each old token's equal in the new version, or -1."""

    def __init__(self, old: Version, new: Version, partners: Sequence[int]) -> None:
        self._clauses: dict[str, set[str]] = defaultdict(set)
        self._items: set[tuple[str, str]] = set()
        # The old tokens of each clause whose number changed.
        self.renumbered: list[range] = []
        self._redrafted: set[str] = set()
        witnesses: Counter[Step | None] = Counter()
        for tokens, before, after in _counterparts(old, new, partners, items=False):
            self._clauses[_name(before)].add(_name(after))
            if 2 * partners[tokens.start : tokens.stop].count(-1) > len(tokens):
                self._redrafted.add(_name(before))
            if before.number != after.number:
                self.renumbered.append(tokens)
                # Two whole numbers that move alike say as much as one that counts in both texts.
                weight = 2 if before.counts and after.counts else before.number.isdecimal()
                witnesses[_step(_name(before), _name(after))] += weight
        self._steps = {step for step, weight in witnesses.items() if step and weight > 1}
        for _, before, after in _counterparts(old, new, partners, items=True):
            self._items.add((before.number, after.number))

    def is_proved(self, before: Numeral, after: Numeral) -> bool:
        """Whether a label was only renumbered: it counts in both versions, or moved as others."""
        return (before.counts and after.counts) or self.is_shifted(_name(before), _name(after))

    def is_shifted(self, before: str, after: str) -> bool:
        """Whether two numbers are equal, or as far apart as those of a renumbered clause."""
        return before == after or _step(before, after) in self._steps

    def follows(self, before: str, after: str) -> bool:
        """Whether a reference such as "4.2(b)" and its new form point at the same text."""
        parts = zip_longest(_PARTS.findall(before), _PARTS.findall(after), fillvalue="")
        return all(
            a == b
            or (self._is_now(a, b) if not (at or before[0] == "(") else (a, b) in self._items)
            for at, (a, b) in enumerate(parts)
        )

    def _is_now(self, before: str, after: str) -> bool:
        if before in self._clauses:
            return after in self._clauses[before]
        (parent, _, last), (new_parent, _, new_last) = before.rpartition("."), after.rpartition(".")
        return bool(parent) and last == new_last and self._is_now(parent, new_parent)

    def new_number(self, reference: str) -> str | None:
        """The other number that the clause referred to has now, if there is no doubt of it."""
        number = reference.partition("(")[0]
        now = self._clauses.get(number, set())
        is_sure = len(now) == 1 and number not in self._redrafted
        return min(now) if is_sure and number not in now else None


def _step(before: str, after: str) -> Step | None:
    """For numbers that differ in one part: the parts before it, and how much it grew."""
    parts = list(zip_longest(before.split("."), after.split("."), fillvalue=""))
    differing = [at for at, (old, new) in enumerate(parts) if old != new]
    if len(differing) != 1 or not all(map(str.isdecimal, parts[differing[0]])):
        return None
    old, new = parts[differing[0]]
    return tuple(part for part, _ in parts[: differing[0]]), int(new) - int(old)


def _name(numeral: Numeral) -> str:
    """A reference to "Exhibit A" is the token "A"."""
    return numeral.number.rpartition(" ")[2]


def _counterparts(
    old: Version, new: Version, partners: Sequence[int], items: bool
) -> Iterator[tuple[range, Numeral, Numeral]]:
    before, after = (
        {
            at: kept
            for at, own in version.numerals.items()
            if (kept := [numeral for numeral in own if numeral.is_item == items])
        }
        for version in (old, new)
    )
    places = list(after)
    for start, stop in pairwise([*before, len(old)]):
        paired = [partner for partner in partners[start:stop] if partner >= 0]
        # An item has no known end, so only its first words speak for it.
        voters = paired[:_VOTERS] if items else paired[:: len(paired) // _VOTERS + 1]
        votes = Counter(bisect_right(places, partner) - 1 for partner in voters)
        if votes and (winner := votes.most_common(1)[0][0]) >= 0:
            for a, b in zip(before[start][::-1], after[places[winner]][::-1], strict=False):
                yield range(start, stop), a, b
