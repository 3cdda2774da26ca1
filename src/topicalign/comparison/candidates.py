"""Which unpaired pieces are worth scoring against each other: a few for each, not all."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import prod

from topicalign.comparison.links import Link, Pairing

# Pieces each side of where the order of the text would put a counterpart.
_NEAR = 4
# A pair of words in more pieces than this says little, and would make the search quadratic.
_COMMONEST_BIGRAM = 12
_BEST_SHARERS = 3


class Unpaired:
    """The unpaired pieces of each side, and where they lie among the links that are in order."""

    def __init__(self, pairing: Pairing, by_sentence: bool = False) -> None:
        self.pairing = pairing
        self.pieces = [pairing.pieces(0), pairing.pieces(1)]
        if by_sentence:
            self.pieces = [[range(at, at + 1) for p in own for at in p] for own in self.pieces]
        self.old, self.new = self.pieces
        gaps = list(pairing.gaps())
        starts = [[gap[side].start for gap in gaps] for side in (0, 1)]
        self.gap_of = [
            [bisect_right(starts[side], piece.start) - 1 for piece in self.pieces[side]]
            for side in (0, 1)
        ]

    def link(self, i: int, j: int) -> Link:
        return Link(self.old[i], self.new[j])

    def share_a_gap(self, i: int, j: int) -> bool:
        return self.gap_of[0][i] == self.gap_of[1][j]

    def pairs_in_gap(self, i: int) -> int:
        """How many pairs of pieces the gap of old piece `i` could make."""
        gap = self.gap_of[0][i]
        return prod(bisect_right(own, gap) - bisect_left(own, gap) for own in self.gap_of)

    def expected(self, i: int) -> int:
        """The new piece that is as far through the same gap as old piece `i`."""
        gap = self.gap_of[0][i]
        (old, old_end), (new, new_end) = (
            (bisect_left(own, gap), bisect_right(own, gap)) for own in self.gap_of
        )
        return new + (i - old) * (new_end - new) // (old_end - old)

    def near(self) -> Iterator[tuple[int, int]]:
        for i in range(len(self.old)):
            middle = self.expected(i)
            for j in range(max(0, middle - _NEAR), min(len(self.new), middle + _NEAR + 1)):
                yield i, j

    def sharing_phrases(self) -> Iterator[tuple[int, int]]:
        holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        for j, piece in enumerate(self.new):
            for bigram in dict.fromkeys(pairwise(self.pairing.new.keys(piece))):
                holders[bigram].append(j)
        for i, piece in enumerate(self.old):
            shared: Counter[int] = Counter()
            for bigram in dict.fromkeys(pairwise(self.pairing.old.keys(piece))):
                if len(own := holders.get(bigram, ())) <= _COMMONEST_BIGRAM:
                    shared.update(own)
            yield from ((i, j) for j, _ in shared.most_common(_BEST_SHARERS))
