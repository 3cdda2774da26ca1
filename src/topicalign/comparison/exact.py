"""Pairing equal sentences, as patience diff pairs lines: the unique ones first."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from topicalign.comparison.links import Link, Pairing

# A shorter sentence, such as "See below.", may be equal by chance.
FEWEST_TELLING_WORDS = 5
# The bits that a longest common subsequence may hold. A larger job is halved.
_LARGEST_TABLE = 1 << 30


def pair_equal(pairing: Pairing) -> None:
    _pair_unique(pairing)
    _grow(pairing, across_paragraphs=False)
    for gap in list(pairing.gaps()):
        if gap.old and gap.new:
            _pair_repeated(pairing, gap)
    _grow(pairing, across_paragraphs=False)
    for gap in list(pairing.gaps()):  # short lines, which the two readers may have cut differently
        if pairing.is_equal(gap) and pairing.are_free(gap):
            pairing.add(gap)


def _single(old: int, new: int) -> Link:
    return Link(range(old, old + 1), range(new, new + 1))


def _is_telling(pairing: Pairing, link: Link) -> bool:
    return pairing.old.word_count(link.old) >= FEWEST_TELLING_WORDS


def _pair_unique(pairing: Pairing) -> None:
    old_uses, new_uses = (Counter(side.wordings) for side in pairing.sides)
    in_new = {wording: at for at, wording in enumerate(pairing.new.wordings)}
    for at, wording in enumerate(pairing.old.wordings):
        if old_uses[wording] == new_uses[wording] == 1:
            link = _single(at, in_new[wording])
            if _is_telling(pairing, link) or _is_paragraph(pairing, link):
                pairing.add(link)


def _is_paragraph(pairing: Pairing, link: Link) -> bool:
    return pairing.old.is_paragraph(link.old) and pairing.new.is_paragraph(link.new)


def _grow(pairing: Pairing, across_paragraphs: bool) -> None:
    """Pair the equal sentences before and after each link."""
    old, new = pairing.sides
    for link in pairing.links():
        ends = (link.old.stop, link.new.stop, 1), (link.old.start - 1, link.new.start - 1, -1)
        for i, j, step in ends:
            while pairing.is_free(0, i) and pairing.is_free(1, j):
                crossed = (
                    old.opens_paragraph[i + (step < 0)] and new.opens_paragraph[j + (step < 0)]
                )
                if old.wordings[i] != new.wordings[j] or (crossed and not across_paragraphs):
                    break
                pairing.add(_single(i, j))
                i, j = i + step, j + step


def pair_neighbours(pairing: Pairing) -> None:
    """Pair what is equal but too common to be paired on its own, such as a "By:" or a heading."""
    _grow(pairing, across_paragraphs=True)


def _pair_repeated(pairing: Pairing, gap: Link) -> None:
    free = [[at for at in gap[side] if pairing.is_free(side, at)] for side in (0, 1)]
    wordings = [[pairing.sides[side].wordings[at] for at in free[side]] for side in (0, 1)]
    for i, j in _common_subsequence(*wordings):
        link = _single(free[0][i], free[1][j])
        if _is_telling(pairing, link) or _is_paragraph(pairing, link):
            pairing.add(link)


def _common_subsequence(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    if len(old) * len(new) > _LARGEST_TABLE:
        i, j = len(old) // 2, len(new) // 2
        yield from _common_subsequence(old[:i], new[:j])
        yield from ((i + a, j + b) for a, b in _common_subsequence(old[i:], new[j:]))
        return
    for a, b, size in Indel.opcodes(old, new).as_matching_blocks():
        yield from ((a + k, b + k) for k in range(size))
