"""The edits that a reviewer wants first: figures, signs, references, negations and modal verbs."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise, zip_longest
from typing import NamedTuple

from topicalign.comparison.changes import Stretch
from topicalign.comparison.labels import REFERENCE, names_part
from topicalign.comparison.links import Link
from topicalign.comparison.placement import Placement
from topicalign.comparison.version import Version
from topicalign.documents.document import Span
from topicalign.documents.structure.draft import is_within
from topicalign.text.values import Conventions, Figure, conventions_of, find_figures

# Tokens. In a longer edit a "not" belongs to other words, and turns nothing round.
_LONGEST_TURN = 6
# Tokens each side of an edit that may be part of its figure, as "days" is of "thirty (30)".
_FIGURE_REACH = 16
# What stands before a unit, as in "5 kg" or "12 crates a week".
_COUNTED_IN = re.compile(
    r"\d[^ ]*(?: \))?(?: -)?(?: [^\W\d]+){0,2} (?:a|an|per|each|every|/)$|\d[^ ]*(?: [-)])?$"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|(?<![\w.+-])[\w.+-]++@)[^\s<>]*[\w/]")
_LONGEST_ADDRESS = 200
_SIGNS = frozenset("*%‰")
_MARKS_OF_FIGURES = frozenset('-"().,:/')


class Highlight(NamedTuple):
    """Spans of the texts. One is None where a figure only came or went."""

    kind: str
    old: Span | None
    new: Span | None


@cache
def turning_words(kind: str) -> frozenset[str]:
    lists = tomllib.loads(files(__package__).joinpath("turning_words.toml").read_text("utf-8"))
    return frozenset(lists[kind].split())


class Highlighter:
    def __init__(self, old: Version, new: Version, placement: Placement | None = None) -> None:
        self._versions, self._placement = (old, new), placement

    @cached_property
    def _conventions(self) -> list[Conventions]:
        return [conventions_of(version.body) for version in self._versions]

    def find(self, change: Stretch) -> list[Highlight]:
        found = list(self._figures(change.tokens, change.edits))
        placed = dict.fromkeys(filter(None, map(self._placed, change.edits)))
        found = [own for own in found if not any(_covers(link, own) for link in placed)] + [*placed]
        if change.is_rewritten:  # single words no longer answer to each other
            return [highlight for highlight in found if highlight.kind != "number"]
        for edit in change.edits:
            found += filter(None, [self._turn(change.tokens, edit)])
            found += filter(None, [self._notation(change.tokens, edit, found)])
        worded = {edit.old.start for edit in change.edits}
        labels = (self._label(own) for own in change.labels if own.old.start not in worded)
        return [*found, *filter(None, labels)]

    def _label(self, label: Link) -> Highlight | None:
        """A sign or a figure that only looked like a bullet or a clause's number."""
        spans = [own.label_span(label[side].start) for side, own in enumerate(self._versions)]
        numerals = [
            numeral
            for side, own in enumerate(self._versions)
            for numeral in own.numerals.get(label[side].start, ())
        ]
        if numerals and all(numeral.counts for numeral in numerals):
            return None
        return Highlight("number" if numerals else "sign", *spans)

    def _placed(self, edit: Link) -> Highlight | None:
        """Words that lead to another address, or stand in another column."""
        if (written := _address(self._versions[0], edit.old)) and (
            now := _address(self._versions[1], edit.new)
        ):
            return Highlight("link", written, now)
        if not (self._placement and edit.old and edit.new):
            return None
        old, new = (own.span(edit[side]) for side, own in enumerate(self._versions))
        before, after = (
            {own[at] for at in edit[side] if at in own}
            for side, own in enumerate(self._placement.addresses)
        )
        if (before and after and before != after) or self._placement.relinked.intersection(
            edit.old
        ):
            return Highlight("link", old, new)
        is_moved = self._placement.recolumned.intersection(edit.old)
        return Highlight("column", old, new) if is_moved else None

    def _notation(self, passages: Link, edit: Link, told: Sequence[Highlight]) -> Highlight | None:
        """A reference, sign, number or unit that the reader of figures does not account for."""
        marks = [
            {at: kind for at in edit[side] if (kind := _notation_of(own, at))}
            for side, own in enumerate(self._versions)
        ]
        figures = [self._touched(s, passages[s], edit[s]) if any(marks) else [] for s in (0, 1)]
        for side, own in enumerate(self._versions):
            restated = {figure.key for figure in figures[1 - side]}
            spans = [figure.extent for figure in figures[side] if figure.key in restated]
            spans += filter(None, ((one.old, one.new)[side] for one in told))
            for at in [at for at in marks[side] if any(a <= own.starts[at] < b for a, b in spans)]:
                del marks[side][at]
        kinds = {*marks[0].values(), *marks[1].values()}
        kind = next((own for own in ("reference", "sign", "number", "unit") if own in kinds), None)
        if kind is None:
            return None
        shown: list[Span | None] = []
        for side, own in enumerate(self._versions):
            tokens = edit[side]
            if max(len(edit.old), len(edit.new)) > _LONGEST_TURN:
                first = [at for at, one in marks[side].items() if one == kind][:1]
                tokens = range(first[0], first[0] + 1) if first else range(0)
            is_shown = tokens or tokens is edit[side]
            ends_short = (
                kind == "reference" and bool(tokens) and REFERENCE not in own.keys_in(tokens)
            )
            onwards = ends_short or kind in ("sign", "number")
            wider = _widened(tokens, 1, passages[side], onwards)
            wider = range(tokens.start, wider.stop) if ends_short else wider
            shown.append(own.span(wider) if is_shown else None)
        return Highlight(kind, *shown)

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
                    spans = (own.span if old.per == new.per else own.extent for own in (old, new))
                    yield Highlight(new.kind, *spans)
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
        references = {version.starts[at] for at in around if version.keys[at] == REFERENCE}
        figures = [figure for figure in figures if figure.span[0] not in references]
        # An insertion beside a figure may be part of it, as in "thirty" to "thirty-five".
        slack = 0 if tokens else 2
        return [
            f
            for f in figures
            if any(
                a < end + slack and start - slack < b for a, b in filter(None, (f.span, f.per_span))
            )
        ]

    def _turn(self, passages: Link, edit: Link) -> Highlight | None:
        if max(len(edit.old), len(edit.new)) > _LONGEST_TURN:
            return None
        keys = [_spelled_out(own, edit[side]) for side, own in enumerate(self._versions)]
        negations = [sum(key in turning_words("negation") for key in own) for own in keys]
        modals = [[key for key in own if key in turning_words("modal")] for own in keys]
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


def _covers(link: Highlight, figure: Highlight) -> bool:
    """The digits of an address are no figure."""
    pairs = (link.old, figure.old), (link.new, figure.new)
    return (link.kind, figure.kind) == ("link", "number") and all(
        not b or (a and is_within(b, [a])) for a, b in pairs
    )


def _notation_of(version: Version, at: int) -> str | None:
    key, keys = version.keys[at], version.keys
    if key == REFERENCE or (keys[at + 1 : at + 2] == [REFERENCE] and names_part(key)):
        return "reference"
    if any(map(str.isdigit, key)):
        return "number"
    if key in _SIGNS or unicodedata.category(key[0])[0] == "S" or key in turning_words("sign"):
        return "sign"
    if key in turning_words("bound") and any(map(_is_number, keys[at + 1 : at + 4])):
        return "sign"
    before = " ".join("0" if _is_number(own) else own for own in keys[max(0, at - 5) : at])
    if key in _MARKS_OF_FIGURES:
        after = "".join(keys[at + 1 : at + 2]).lstrip("$£€¥")
        is_joined = version.body[version.ends[at] : version.ends[at] + 1].isdigit()
        follows_figure = before[-1:].isdigit() and key in '")'
        return (
            "sign" if follows_figure or is_joined or (key in "-/" and after[:1].isdigit()) else None
        )
    return "unit" if key.isalpha() and _COUNTED_IN.search(before) else None


def _is_number(key: str) -> bool:
    return key in turning_words("number") or (key != REFERENCE and any(map(str.isdigit, key)))


def _address(version: Version, tokens: range) -> Span | None:
    """The web or mail address that is written out around an edit."""
    start, end = version.span(tokens)
    found = _ADDRESS.finditer(
        version.body, max(0, start - _LONGEST_ADDRESS), end + _LONGEST_ADDRESS
    )
    return next((own.span() for own in found if own.start() <= start and end <= own.end()), None)


def _widened(tokens: range, reach: int, within: range, onwards: bool = True) -> range:
    stop = min(within.stop, tokens.stop + reach * onwards)
    return range(max(within.start, tokens.start - reach), stop)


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
