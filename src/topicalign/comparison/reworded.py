"""Pairing pieces that keep much of their wording, and those that were split or merged."""

from collections import defaultdict
from itertools import pairwise, product

from rapidfuzz.distance import Indel, LCSseq

from topicalign.comparison.candidates import Unpaired
from topicalign.comparison.links import Link, Pairing
from topicalign.comparison.sentences import FEWEST_TELLING_WORDS, LARGEST_LINK
from topicalign.comparison.tokens import is_word
from topicalign.text.words import stop_words

# With this share of tokens in common and in order, two pieces need no other evidence.
_MOSTLY_THE_SAME = 0.6
# A name, a title or a cell: too few words to tell what it answers to, so its place tells.
_LONGEST_LINE = 12
_FEWEST_STRADDLING_WORDS = 3


def pair_reworded(pairing: Pairing) -> None:
    """Sentence with sentence, and then what is left of a paragraph with what is left of another."""
    _pair_by_opening(pairing)
    added = _pair_alike(Unpaired(pairing, by_sentence=True)) + _pair_alike(Unpaired(pairing))
    for link in added:
        widen(pairing, link)


def _pair_by_opening(pairing: Pairing) -> None:
    """A row of a table, or a field of a form, is known by the name that opens it."""
    for gap in list(pairing.gaps()):
        named: dict[str, tuple[list[int], ...]] = defaultdict(lambda: ([], []))
        for side, own in enumerate(pairing.sides):
            for at in gap[side]:
                if pairing.is_free(side, at) and (name := own.field_name(at)):
                    named[name][side].append(at)
        for old, new in named.values():
            if len(old) == len(new) == 1:
                pairing.add(Link(range(old[0], old[0] + 1), range(new[0], new[0] + 1)))


def _pair_alike(unpaired: Unpaired) -> list[Link]:
    pairing = unpaired.pairing
    keys = [
        [own.keys(piece) for piece in unpaired.pieces[at]] for at, own in enumerate(pairing.sides)
    ]
    scored = []
    for i, j in {*unpaired.near(), *unpaired.sharing_phrases()}:
        likeness = Indel.normalized_similarity(
            keys[0][i], keys[1][j], score_cutoff=_MOSTLY_THE_SAME
        )
        is_telling = likeness and pairing.old.word_count(unpaired.old[i]) >= FEWEST_TELLING_WORDS
        if is_telling or (likeness and unpaired.share_a_gap(i, j)):
            scored.append((-likeness, abs(j - unpaired.expected(i)), i, j))
    links = [unpaired.link(i, j) for *_, i, j in sorted(scored)]
    added = []
    for link in links:
        if pairing.are_free(link):
            pairing.add(link)
            added.append(link)
    return added


def widen(pairing: Pairing, link: Link) -> None:
    """Take in each neighbour whose words the link's other side has: a split or a merge."""
    for side, step in product((0, 1), (1, -1)):
        while wider := _widened(pairing, link, side, step):
            pairing.add(link := wider)


def _widened(pairing: Pairing, link: Link, side: int, step: int) -> Link | None:
    own, sentences = link[side], pairing.sides[side]
    for _ in range(2):  # the second part of a split clause may have a heading of its own
        neighbour = own.stop if step > 0 else own.start - 1
        if not pairing.is_free(side, neighbour):
            break
        piece = pairing.piece(side, neighbour)
        own = range(min(own.start, piece.start), max(own.stop, piece.stop))
        if sentences.size(own) > LARGEST_LINK:
            break
        wider = link.with_side(side, own)
        gain = _common_words(pairing, wider) - _common_words(pairing, link)
        if pairing.is_equal(wider) or _is_wholly_gained(pairing, link, wider, side):
            return wider
        if 2 * gain > len(_subject_words(pairing, side, piece)) and gain > 1:
            return wider
        if not sentences.is_heading(piece):
            break
    return None


def _is_wholly_gained(pairing: Pairing, link: Link, wider: Link, side: int) -> bool:
    """Whether the other side has every word that is taken in, as with a list's opening words."""
    other = [key for key in pairing.sides[1 - side].keys(link[1 - side]) if is_word(key)]
    narrow, wide = (list(filter(is_word, pairing.sides[side].keys(k[side]))) for k in (link, wider))
    gain = LCSseq.similarity(other, wide) - LCSseq.similarity(other, narrow)
    return gain == len(wide) - len(narrow) > 1


def _subject_words(pairing: Pairing, side: int, sentences: range) -> list[str]:
    stops = stop_words(pairing.sides[side].version.document.language)
    return [key for key in pairing.sides[side].keys(sentences) if key not in stops and is_word(key)]


def _common_words(pairing: Pairing, link: Link) -> int:
    return LCSseq.similarity(*(_subject_words(pairing, side, link[side]) for side in (0, 1)))


def fuse_straddled(pairing: Pairing) -> None:
    """Join neighbouring links where words have crossed the cut between them."""
    for first, second in pairwise(pairing.links()):
        first = pairing.link_at(0, first.old.start) or first
        if not first.adjoins(second) or any(map(pairing.is_equal, (first, second))):
            continue
        both = first.joined(second)
        if pairing.old.size(both.old) <= LARGEST_LINK:
            apart = _common_words(pairing, first) + _common_words(pairing, second)
            gain = _common_words(pairing, both) - apart
            if gain >= _FEWEST_STRADDLING_WORDS or pairing.is_equal(both):
                pairing.add(both)


def pair_lines(pairing: Pairing) -> None:
    """Pair the titles over paired clauses, and a short line with the one in its place."""
    for link in pairing.links():
        before = link.old.start - 1, link.new.start - 1
        if all(pairing.is_free(side, at) for side, at in enumerate(before)):
            titles = Link(*(pairing.piece(side, at) for side, at in enumerate(before)))
            if all(own.is_heading(titles[side]) for side, own in enumerate(pairing.sides)):
                pairing.add(titles)
    for gap in list(pairing.gaps()):
        if gap.old and gap.new and pairing.are_free(gap):
            sizes = [own.word_count(gap[side]) for side, own in enumerate(pairing.sides)]
            is_line = len(gap.old) == len(gap.new) == 1 and max(sizes) <= _LONGEST_LINE
            if is_line or pairing.is_equal(gap):
                pairing.add(gap)
