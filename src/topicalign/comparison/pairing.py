"""Pairing the sentences of two versions: the surest evidence first."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from topicalign.comparison.clauses import pair_redrafted
from topicalign.comparison.links import Link, Pairing
from topicalign.comparison.reworded import fuse_straddled, pair_lines, pair_reworded
from topicalign.comparison.rewritten import pair_rewritten
from topicalign.comparison.sentences import FEWEST_TELLING_WORDS, cut_alike
from topicalign.comparison.version import Version

# The bits that a longest common subsequence may hold. A larger job is halved.
_LARGEST_TABLE = 1 << 30


def pair_by_wording(old: Version, new: Version) -> Pairing:
    pairing = Pairing(*cut_alike(old, new))
    _pair_equal(pairing)
    pair_reworded(pairing)
    _pair_neighbours(pairing)
    _set_aside_unchecked(pairing)
    return pairing


def pair_the_rest(pairing: Pairing) -> None:
    pair_rewritten(pairing)
    _drop_chance_moves(pairing)
    _pair_neighbours(pairing)
    pair_lines(pairing)
    _absorb_fragments(pairing)
    fuse_straddled(pairing)
    if pair_redrafted(pairing):
        pair_lines(pairing)


def _pair_equal(pairing: Pairing) -> None:
    """As patience diff pairs lines: the unique ones first."""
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


def _pair_neighbours(pairing: Pairing) -> None:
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


def _set_aside_unchecked(pairing: Pairing) -> None:
    """What has no counterpart may have one on an unread page in its place."""
    for side, own in enumerate(pairing.sides):
        places = sorted(own.version.unread_places)
        for gap in pairing.gaps() if places else ():
            tokens = own.tokens(gap[side])
            if bisect_left(places, tokens.start) < bisect_left(places, tokens.stop + 1):
                free = [at for at in gap[1 - side] if pairing.is_free(1 - side, at)]
                pairing.unchecked[1 - side].update(free)


def _moved_blocks(pairing: Pairing) -> Iterator[list[Link]]:
    staying = set(pairing.in_order())
    block: list[Link] = []
    for link in pairing.links():
        if block and (link in staying or not block[-1].adjoins(link)):
            yield block
            block = []
        if link not in staying:
            block.append(link)
    if block:
        yield block


def _drop_chance_moves(pairing: Pairing) -> None:
    """A heading or a few words that turn up elsewhere, alone, have not moved there."""
    for block in list(_moved_blocks(pairing)):
        whole = block[0].joined(block[-1])
        is_short = pairing.old.word_count(whole.old) < FEWEST_TELLING_WORDS
        is_line = pairing.old.is_paragraph(whole.old) and pairing.new.is_paragraph(whole.new)
        is_title = pairing.old.is_heading(whole.old) or pairing.new.is_heading(whole.new)
        if is_title or (is_short and not is_line):
            for link in block:
                pairing.remove(link)


def _absorb_fragments(pairing: Pairing) -> None:
    """A sentence added to a paragraph, or a heading put over it, is a rewording of it."""
    staying = {link.old.start for link in pairing.in_order()}
    for side, own in enumerate(pairing.sides):
        for piece in pairing.pieces(side):
            before, after = (pairing.link_at(side, at) for at in (piece.start - 1, piece.stop))
            hosts = [] if own.opens_paragraph[piece.start] else [before]
            if own.is_heading(piece) or not own.opens_paragraph[piece.stop]:
                hosts.append(after)
            if not (found := [host for host in hosts if host]):
                continue
            host = max(found, key=lambda link: link.old.start in staying)
            stays = host.old.start in staying
            opens = all(s.opens_paragraph[host[at].start] for at, s in enumerate(pairing.sides))
            is_rest = host is before and opens
            if stays or is_rest or own.is_heading(piece) or _is_lesser_part(pairing, side, piece):
                start, stop = min(piece.start, host[side].start), max(piece.stop, host[side].stop)
                pairing.add(wider := host.with_side(side, range(start, stop)))
                if stays:
                    staying.add(wider.old.start)


def _is_lesser_part(pairing: Pairing, side: int, piece: range) -> bool:
    """Otherwise a sentence has moved out of a paragraph that went, or into a new one."""
    own, start, stop = pairing.sides[side], piece.start, piece.stop
    while not own.opens_paragraph[start]:
        start -= 1
    while not own.opens_paragraph[stop]:
        stop += 1
    return 2 * len(own.tokens(piece)) <= len(own.tokens(range(start, stop)))
