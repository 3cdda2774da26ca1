"""The edits that a reviewer wants first: figures, negations and modal verbs."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise, zip_longest
from typing import NamedTuple

from topicalign.comparison.changes import Stretch
from topicalign.comparison.links import Link
from topicalign.comparison.version import Version
from topicalign.documents.document import Span
from topicalign.text.values import Conventions, Figure, conventions_of, find_figures

# Tokens. In a longer edit a "not" belongs to other words, and turns nothing round.
_LONGEST_TURN = 6
# Tokens each side of an edit that may be part of its figure, as "days" is of "thirty (30)".
_FIGURE_REACH = 16


class Highlight(NamedTuple):
    """Spans of the texts. One is None where a figure only came or went."""

    kind: str
    old: Span | None
    new: Span | None


@cache
def _turning_words(kind: str) -> frozenset[str]:
    lists = tomllib.loads(files(__package__).joinpath("turning_words.toml").read_text("utf-8"))
    return frozenset(lists[kind].split())


class Highlighter:
    def __init__(self, old: Version, new: Version) -> None:
        self._versions = old, new

    @cached_property
    def _conventions(self) -> list[Conventions]:
        return [conventions_of(version.body) for version in self._versions]

    def find(self, change: Stretch) -> list[Highlight]:
        found = list(self._figures(change.tokens, change.edits))
        if change.is_rewritten:  # single words no longer answer to each other
            return [highlight for highlight in found if highlight.kind != "number"]
        return [*found, *filter(None, (self._turn(change.tokens, edit) for edit in change.edits))]

    def _figures(self, passages: Link, edits: Sequence[Link]) -> Iterator[Highlight]:
        """Figures in one edit are set against each other first, and then any that are left."""
        seen: tuple[set[Span], ...] = (set(), set())
        spare: tuple[list[Figure], ...] = ([], [])
        for edit in edits:
            touched = [
                [
                    f
                    for f in self._touched(side, passages[side], edit[side])
                    if f.span not in seen[side]
                ]
                for side in (0, 1)
            ]
            for side in 0, 1:
                seen[side].update(figure.span for figure in touched[side])
            for old, new in _set_against(*touched):
                if old and new:
                    yield Highlight(new.kind, old.span, new.span)
                else:
                    spare[old is None].extend(filter(None, (old, new)))
        for old, new in _set_against(*spare):
            # A bare number or a place that only comes or goes is seldom a term of the deal.
            if (figure := new or old) and ((old and new) or figure.kind not in ("number", "place")):
                yield Highlight(figure.kind, old.span if old else None, new.span if new else None)

    def _touched(self, side: int, passage: range, tokens: range) -> list[Figure]:
        version = self._versions[side]
        start, end = version.span(tokens)
        first = max(passage.start, tokens.start - _FIGURE_REACH)
        around = range(first, min(passage.stop, tokens.stop + _FIGURE_REACH))
        figures = find_figures(
            version.body, *version.span(around), conventions=self._conventions[side]
        )
        # An insertion beside a figure may be part of it, as in "thirty" to "thirty-five".
        slack = 0 if tokens else 2
        return [f for f in figures if f.span[0] < end + slack and start - slack < f.span[1]]

    def _turn(self, passages: Link, edit: Link) -> Highlight | None:
        if max(len(edit.old), len(edit.new)) > _LONGEST_TURN:
            return None
        keys = [_spelled_out(own, edit[side]) for side, own in enumerate(self._versions)]
        negations = [sum(key in _turning_words("negation") for key in own) for own in keys]
        modals = [[key for key in own if key in _turning_words("modal")] for own in keys]
        # A modal that comes or goes among other words is part of a rephrasing.
        is_swapped = all(modals) or any(own and own == keys[at] for at, own in enumerate(modals))
        if negations[0] == negations[1] and not (is_swapped and modals[0] != modals[1]):
            return None
        # A word each side shows what "not" was put into, or taken from.
        reach = 0 if edit.old and edit.new and "t" not in keys[0] + keys[1] else 1
        old, new = (
            own.span(_widened(edit[side], reach, passages[side]))
            for side, own in enumerate(self._versions)
        )
        return Highlight("negation" if negations[0] != negations[1] else "modal", old, new)


def _spelled_out(version: Version, tokens: range) -> list[str]:
    """With a "not" for each "n't"."""
    keys = version.keys_in(tokens)
    return keys + ["not" for pair in pairwise(keys) if pair == ('"', "t")]


def _widened(tokens: range, reach: int, within: range) -> range:
    return range(max(within.start, tokens.start - reach), min(within.stop, tokens.stop + reach))


def _set_against(
    old: Sequence[Figure], new: Sequence[Figure]
) -> Iterator[tuple[Figure | None, Figure | None]]:
    """Figures of one kind, in order, but for those that mean the same on both sides."""
    old, new = _without(old, new), _without(new, old)
    for kind in dict.fromkeys(figure.kind for figure in (*old, *new)):
        yield from zip_longest(*([f for f in own if f.kind == kind] for own in (old, new)))


def _without(figures: Sequence[Figure], others: Sequence[Figure]) -> list[Figure]:
    equals = Counter(figure.key for figure in others)
    kept = []
    for figure in figures:
        equals[figure.key] -= 1
        if equals[figure.key] < 0:
            kept.append(figure)
    return kept
