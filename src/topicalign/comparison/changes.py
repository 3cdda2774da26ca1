"""Gathering linked and unpaired stretches into changes, one a clause."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from topicalign.comparison.links import Link, Pairing
from topicalign.comparison.version import LONGEST_PARAGRAPH, Version

Kind = Literal["added", "removed", "reworded", "moved"]

# Words. Lines this short, such as those of an address, come and go together.
_SHORT_LINE = 8
# With less than this share of its tokens kept, a clause reads better whole than as edits.
_KEPT_UNLESS_REWRITTEN = 0.4


@dataclass
class Stretch:
    """Ranges of tokens. `place` is the new token before which the old text would stand now.

    Each of `labels` is the tokens before which a number or a bullet changed.
    """

    kind: Kind
    tokens: Link
    place: int
    edits: list[Link] = field(default_factory=list)
    labels: list[Link] = field(default_factory=list)

    @property
    def is_edited(self) -> bool:
        return bool(self.edits or self.labels)

    @property
    def is_change(self) -> bool:
        return self.kind != "reworded" or self.is_edited

    @property
    def is_rewritten(self) -> bool:
        kept = len(self.tokens.old) - sum(len(edit.old) for edit in self.edits)
        shorter = min(len(self.tokens.old), len(self.tokens.new))
        return shorter >= _SHORT_LINE and kept < _KEPT_UNLESS_REWRITTEN * shorter

    def take(self, later: "Stretch") -> None:
        self.tokens = self.tokens.joined(later.tokens)
        self.edits += later.edits
        self.labels += later.labels


def find_stretches(pairing: Pairing) -> list[Stretch]:
    """Every sentence but the unchecked ones, in the reading order of the new version."""
    staying = pairing.in_order()
    stays = set(staying)
    keyed: list[tuple[int, int, int, Stretch]] = []
    for link in pairing.links():
        tokens = pairing.tokens(link)
        place = tokens.new.start if link in stays else _place(pairing, staying, 0, link.old.start)
        stretch = Stretch("reworded" if link in stays else "moved", tokens, place)
        keyed.append((tokens.new.start, 1, 0, stretch))
    for piece in pairing.pieces(0):
        own, place = pairing.old.tokens(piece), _place(pairing, staying, 0, piece.start)
        keyed.append(
            (place, 0, own.start, Stretch("removed", Link(own, range(place, place)), place))
        )
    for piece in pairing.pieces(1):
        own, at = pairing.new.tokens(piece), _place(pairing, staying, 1, piece.start)
        keyed.append((own.start, 1, 0, Stretch("added", Link(range(at, at), own), own.start)))
    return [stretch for *_, stretch in sorted(keyed, key=lambda entry: entry[:3])]


def _place(pairing: Pairing, staying: Sequence[Link], side: int, sentence: int) -> int:
    """The other version's token after the last link in order before the sentence."""
    at = bisect_left(staying, sentence, key=lambda link: link[side].start)
    return pairing.tokens(staying[at - 1])[1 - side].stop if at else 0


def gather(old: Version, new: Version, stretches: Sequence[Stretch]) -> list[Stretch]:
    """The changes: sentences joined into paragraphs, and changed paragraphs into clauses."""
    changes: list[Stretch] = []
    for stretch in _paragraphs(old, new, stretches):
        if not stretch.is_change:
            continue
        if changes and _continues_clause(old, new, changes[-1], stretch):
            changes[-1].take(stretch)
        else:
            changes.append(stretch)
    return changes


def _paragraphs(old: Version, new: Version, stretches: Sequence[Stretch]) -> Iterator[Stretch]:
    last = None
    for stretch in stretches:
        if last and last.kind == stretch.kind and last.tokens.adjoins(stretch.tokens):
            opens = [
                stretch.tokens[side].start in version.paragraph_starts
                for side, version in enumerate((old, new))
                if stretch.tokens[side]
            ]
            # A paragraph that opens in only one version was split, or merged.
            if not any(opens) or (not all(opens) and len(last.tokens.new) < LONGEST_PARAGRAPH):
                last.take(stretch)
                continue
        if last:
            yield last
        last = stretch
    if last:
        yield last


def _continues_clause(old: Version, new: Version, first: Stretch, second: Stretch) -> bool:
    if first.kind != second.kind or not first.tokens.adjoins(second.tokens):
        return False
    version, side = (old, 0) if first.kind == "removed" else (new, 1)
    head, rest = first.tokens[side], second.tokens[side]
    if rest.start in version.clause_starts:
        return first.kind != "reworded" and _is_subclause(version, head.start, rest.start)
    if head.start in version.clause_starts or version.clause_of(rest.start) is not None:
        return rest.start not in version.row_starts or first.kind != "reworded"
    is_sentence = rest.start not in version.written_paragraphs
    return first.kind != "reworded" and (is_sentence or version.word_count(rest) < _SHORT_LINE)


def _is_subclause(version: Version, head: int, at: int) -> bool:
    parent, child = (version.numerals.get(start, ()) for start in (head, at))
    return any(
        own.number.startswith((f"{above.number}.", f"{above.number}(")) or own.is_item
        for above in parent
        for own in child
    )
