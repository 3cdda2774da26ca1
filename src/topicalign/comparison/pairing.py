"""Pairing the sentences of two versions: the surest evidence first."""

from bisect import bisect_left
from collections.abc import Iterator

from topicalign.comparison.exact import FEWEST_TELLING_WORDS, pair_equal, pair_neighbours
from topicalign.comparison.links import Link, Pairing
from topicalign.comparison.reworded import fuse_straddled, pair_lines, pair_reworded
from topicalign.comparison.rewritten import pair_rewritten
from topicalign.comparison.sentences import cut_alike
from topicalign.comparison.version import Version


def pair_by_wording(old: Version, new: Version) -> Pairing:
    pairing = Pairing(*cut_alike(old, new))
    pair_equal(pairing)
    pair_reworded(pairing)
    pair_neighbours(pairing)
    _set_aside_unchecked(pairing)
    return pairing


def pair_the_rest(pairing: Pairing) -> None:
    pair_rewritten(pairing)
    _drop_chance_moves(pairing)
    pair_neighbours(pairing)
    pair_lines(pairing)
    _absorb_fragments(pairing)
    fuse_straddled(pairing)


def _set_aside_unchecked(pairing: Pairing) -> None:
    """What has no counterpart may have one on an unread page in its place."""
    for side, own in enumerate(pairing.sides):
        holes = sorted(own.version.holes)
        for gap in pairing.gaps() if holes else ():
            tokens = own.tokens(gap[side])
            if bisect_left(holes, tokens.start) < bisect_left(holes, tokens.stop + 1):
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
