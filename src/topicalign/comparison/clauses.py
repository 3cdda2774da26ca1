"""Pairing redrafted clauses whole, so that each is one change and not a heap of pieces."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.distance import Indel

from topicalign.comparison.links import Link, Pairing
from topicalign.comparison.sentences import LARGEST_LINK, Sentences
from topicalign.text.words import title_stems

# Text with this share of its tokens kept has moved, whatever became of the clause around it.
_NEARLY_EQUAL = 0.85


class _Clauses:
    """One version's numbered clauses and short sections, as ranges of sentences."""

    def __init__(self, sentences: Sentences) -> None:
        version = sentences.version
        opening = (
            at for at, token in enumerate(sentences.bounds) if token in version.clause_starts
        )
        self._starts = sorted({0, *opening, len(sentences)})
        self.ranges = [range(*bounds) for bounds in pairwise(self._starts)]
        self.sizes = [sentences.size(own) for own in self.ranges]
        firsts = (sentences.bounds[own.start] for own in self.ranges)
        self.titles = [version.name_at(token) for token in firsts]
        self.is_clause = [
            size <= LARGEST_LINK and version.clause_of(sentences.bounds[own.start]) is not None
            for own, size in zip(self.ranges, self.sizes, strict=True)
        ]

    def over(self, sentences: range) -> range:
        first = bisect_right(self._starts, sentences.start) - 1
        return range(first, bisect_left(self._starts, sentences.stop))


def pair_redrafted(pairing: Pairing) -> bool:
    """Two clauses that answer to each other, with little text in common, become one link.

    The result says whether there were any.
    """
    sides = [_Clauses(own) for own in pairing.sides]
    shared: Counter[tuple[int, int]] = Counter()
    kept: tuple[Counter[int], ...] = Counter(), Counter()
    for link in pairing.links():
        over = [own.over(link[side]) for side, own in enumerate(sides)]
        size = min(len(tokens) for tokens in (pairing.tokens(link)[side] for side in (0, 1)))
        shared[over[0][-1], over[1][-1]] += size
        for side in (0, 1) if _is_nearly_equal(pairing, link) else ():
            kept[side].update(dict.fromkeys(over[side], size))
    is_redrafted = [
        [own.is_clause[at] and 2 * kept[side][at] < size for at, size in enumerate(own.sizes)]
        for side, own in enumerate(sides)
    ]
    taken: tuple[set[int], ...] = set(), set()
    found = False
    by_text = (pair for pair, _ in shared.most_common())
    for i, j in [
        *_same_titles(pairing, sides, is_redrafted, exactly=True),
        *by_text,
        *_same_titles(pairing, sides, is_redrafted, exactly=False),
    ]:
        if i not in taken[0] and j not in taken[1]:
            taken[0].add(i)
            taken[1].add(j)
            are_clauses = sides[0].is_clause[i] and sides[1].is_clause[j]
            if are_clauses and (is_redrafted[0][i] or is_redrafted[1][j]):
                _join(pairing, Link(sides[0].ranges[i], sides[1].ranges[j]))
                found = True
    return found


def _same_titles(
    pairing: Pairing, sides: list[_Clauses], is_redrafted: list[list[bool]], exactly: bool
) -> Iterator[tuple[int, int]]:
    """Clauses with a title that no other has: the same one, or one with a word more or less."""
    language = pairing.old.version.document.language
    holders: dict[frozenset[str], tuple[list[int], ...]] = defaultdict(lambda: ([], []))
    owned: tuple[dict[int, frozenset[str]], ...] = {}, {}
    for side, own in enumerate(sides):
        for at, title in enumerate(own.titles):
            has_text = not pairing.sides[side].is_heading(own.ranges[at])
            if is_redrafted[side][at] and has_text and (stems := title_stems(title, language)):
                owned[side][at] = stems
                for key in (stems,) if exactly else (stems, *(stems - {one} for one in stems)):
                    holders[key][side].append(at)
    for stems, holding in holders.items():
        for side in 0, 1:
            same = [at for at in holding[side] if owned[side][at] == stems]
            if len(same) == len(holding[1 - side]) == 1:
                yield (holding[0][0], same[0]) if side else (same[0], holding[1][0])


def _is_nearly_equal(pairing: Pairing, link: Link) -> bool:
    old, new = pairing.old.keys(link.old), pairing.new.keys(link.new)
    return old == new or bool(Indel.normalized_similarity(old, new, score_cutoff=_NEARLY_EQUAL))


def _join(pairing: Pairing, clauses: Link) -> None:
    """Chance links to other clauses give way. Text that really moved, was split or merged stays."""
    found = {pairing.link_at(side, at) for side in (0, 1) for at in clauses[side]}
    leaving = [link for link in found if link and not clauses.covers(link)]
    is_unchecked = any(pairing.unchecked[side].intersection(clauses[side]) for side in (0, 1))
    if not is_unchecked and all(_gives_way(pairing, link, clauses) for link in leaving):
        for link in leaving:
            pairing.remove(link)
        pairing.add(clauses)


def _gives_way(pairing: Pairing, link: Link, clauses: Link) -> bool:
    """Whether a link only took in a title beyond the clauses, or weakly ties one to elsewhere."""
    outside = [[at for at in link[side] if at not in clauses[side]] for side in (0, 1)]
    sides = zip(pairing.sides, outside, strict=True)
    if all(own.is_heading(range(at, at + 1)) for own, sentences in sides for at in sentences):
        return True
    is_elsewhere = any(len(outside[side]) == len(link[side]) for side in (0, 1))
    return is_elsewhere and not all(outside) and not _is_nearly_equal(pairing, link)
