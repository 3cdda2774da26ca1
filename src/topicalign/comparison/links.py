"""Which runs of sentences in one version answer to which in the other."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from topicalign.comparison.sentences import Sentences


@dataclass(frozen=True)
class Link:
    """A range in each version. One may be empty, and then says where the other's text would be."""

    old: range
    new: range

    def __getitem__(self, side: int) -> range:
        return self.new if side else self.old

    def with_side(self, side: int, own: range) -> "Link":
        return Link(self.old, own) if side else Link(own, self.new)

    def joined(self, later: "Link") -> "Link":
        return Link(range(self.old.start, later.old.stop), range(self.new.start, later.new.stop))

    def covers(self, other: "Link") -> bool:
        return all(
            self[side].start <= other[side].start and other[side].stop <= self[side].stop
            for side in (0, 1)
        )

    def adjoins(self, later: "Link") -> bool:
        return self.old.stop == later.old.start and self.new.stop == later.new.start


class Pairing:
    """Links between ranges of sentences, as they are found. Side 0 is old, and side 1 is new."""

    def __init__(self, old: Sentences, new: Sentences) -> None:
        self.sides = self.old, self.new = old, new
        self._owners: tuple[list[Link | None], ...] = ([None] * len(old), [None] * len(new))
        # Sentences whose counterparts may be on pages that could not be read.
        self.unchecked: tuple[set[int], ...] = (set(), set())

    def add(self, link: Link) -> None:
        """It takes the place of any links that it covers."""
        self._own(link, link)

    def remove(self, link: Link) -> None:
        self._own(link, None)

    def _own(self, link: Link, owner: Link | None) -> None:
        for side, owners in enumerate(self._owners):
            owners[link[side].start : link[side].stop] = [owner] * len(link[side])

    def link_at(self, side: int, sentence: int) -> Link | None:
        owners = self._owners[side]
        return owners[sentence] if 0 <= sentence < len(owners) else None

    def is_free(self, side: int, sentence: int) -> bool:
        owners = self._owners[side]
        is_unpaired = 0 <= sentence < len(owners) and owners[sentence] is None
        return is_unpaired and sentence not in self.unchecked[side]

    def are_free(self, link: Link) -> bool:
        return all(self.is_free(side, at) for side in (0, 1) for at in link[side])

    def is_equal(self, link: Link) -> bool:
        return self.old.keys(link.old) == self.new.keys(link.new)

    def tokens(self, link: Link) -> Link:
        return Link(self.old.tokens(link.old), self.new.tokens(link.new))

    def links(self) -> list[Link]:
        """In the old version's order."""
        return [link for link, _ in groupby(self._owners[0]) if link]

    def piece(self, side: int, sentence: int) -> range:
        """The free sentences round a free one, within its paragraph."""
        opens, start, stop = self.sides[side].opens_paragraph, sentence, sentence + 1
        while not opens[start] and self.is_free(side, start - 1):
            start -= 1
        while not opens[stop] and self.is_free(side, stop):
            stop += 1
        return range(start, stop)

    def pieces(self, side: int) -> list[range]:
        found: list[range] = []
        for sentence, owner in enumerate(self._owners[side]):
            if not (owner or (found and sentence in found[-1])) and self.is_free(side, sentence):
                found.append(self.piece(side, sentence))
        return found

    def in_order(self) -> list[Link]:
        """The links that did not move: the most text that has one order in both versions."""
        links = self.links()
        weights = [min(self.old.size(link.old), self.new.size(link.new)) for link in links]
        # Links that follow each other in both versions stay or move together.
        firsts = [at for at in range(len(links)) if not (at and links[at - 1].adjoins(links[at]))]
        blocks = [range(*bounds) for bounds in pairwise([*firsts, len(links)])]
        sizes = [sum(weights[block.start : block.stop]) for block in blocks]
        staying = heaviest_increasing([links[at].new.start for at in firsts], sizes)
        return [links[at] for block in staying for at in blocks[block]]

    def gaps(self) -> Iterator[Link]:
        """What lies between the links that are in order."""
        old = new = 0
        end = Link(range(len(self.old), len(self.old)), range(len(self.new), len(self.new)))
        for link in [*self.in_order(), end]:
            if old < link.old.start or new < link.new.start:
                yield Link(range(old, link.old.start), range(new, link.new.start))
            old, new = link.old.stop, link.new.stop


def heaviest_increasing(values: Sequence[int], weights: Sequence[int]) -> list[int]:
    """The indices of the heaviest increasing subsequence of distinct values, in O(n log n).

    Jacobson and Vo 1992, with a Fenwick tree of the best chain that ends below each value.
    """
    ranked = sorted(values)
    tree = [(0, -1)] * (len(values) + 1)
    before, best = [], (0, -1)
    for index, (value, weight) in enumerate(zip(values, weights, strict=True)):
        node = rank = bisect_left(ranked, value)
        chain = (0, -1)
        while node:
            chain = max(chain, tree[node])
            node &= node - 1
        before.append(chain[1])
        chain, node = (chain[0] + weight, index), rank + 1
        best = max(best, chain)
        while node < len(tree):
            tree[node] = max(tree[node], chain)
            node += node & -node
    found, index = [], best[1]
    while index >= 0:
        found.append(index)
        index = before[index]
    return found[::-1]
