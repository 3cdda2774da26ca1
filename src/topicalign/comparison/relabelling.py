"""The numbers and bullets that changed, and not by renumbering or by a new style."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

from topicalign.comparison.changes import Stretch
from topicalign.comparison.labels import Numeral
from topicalign.comparison.links import Link
from topicalign.comparison.renumbering import Renumbering
from topicalign.comparison.tokens import one_style
from topicalign.comparison.version import Version

# Filled and hollow marks say which option is chosen.
_OPPOSITES = ({"●", "○"}, {"•", "○"}, {"■", "□"}, {"▪", "▫"}, {"▪", "□"})
_SIGNS = {"+", "-"}
_FIGURE = re.compile(r"[$£€¥]?\.?\d")
_NUMBER = re.compile(r"\d+(?:\.\d+)*|\b(?:[ivxl]+|[IVXL]+|[A-Za-z]|aa|bb|cc)\b")


class Relabelling:
    """A label stands for the token after it. `explained` edits may hold one version's labels."""

    def __init__(
        self,
        old: Version,
        new: Version,
        partners: Sequence[int],
        renumbering: Renumbering,
        explained: set[Link],
    ) -> None:
        self._versions, self._renumbering = (old, new), renumbering
        in_old, in_new = ({*own.numerals, *own.bullets} for own in self._versions)
        after = [{edit[side].stop for edit in explained} for side in (0, 1)]
        self._differing = [
            (i, j)
            for i, j in enumerate(partners)
            if (i in in_old or j in in_new)
            and j >= 0
            and self._text(0, i) != self._text(1, j)
            and not (i in after[0] or j in after[1])
        ]

    def changed(self, stretch: Stretch) -> list[Link]:
        """Those of words that came or went, and those of kept words that are not explained."""
        found = list(filter(None, map(self._at_edit, stretch.edits)))
        taken = [{at for label in found for at in label[side]} for side in (0, 1)]
        edited = {at for edit in stretch.edits for at in edit.old}
        tokens, (old, new) = stretch.tokens.old, self._versions
        first, stop = (bisect_left(self._differing, (at,)) for at in (tokens.start, tokens.stop))
        for i, j in self._differing[first:stop]:
            is_free = not (i in edited or i in taken[0] or j in taken[1])
            # Under another name, or in other words, it may be another clause.
            is_renamed = (
                i in old.numerals and j in new.numerals and old.name_at(i) != new.name_at(j)
            )
            is_other = stretch.edits and (stretch.is_rewritten or is_renamed)
            if is_free and (is_other or not self._is_explained(i, j)):
                found.append(Link(self._label(0, i), self._label(1, j)))
        return found

    def _label(self, side: int, token: int) -> range:
        return range(token, token + bool(self._text(side, token)))

    def _text(self, side: int, token: int) -> str:
        own = self._versions[side]
        span = own.label_span(token)
        return one_style("".join(own.body[slice(*span)].split())) if span else ""

    def _at_edit(self, edit: Link) -> Link | None:
        texts = [self._text(side, edit[side].start) for side in (0, 1)]
        for side in 0, 1:
            # Words put in before a label leave it to the words that it had.
            other = edit[1 - side]
            if not edit[side] and (not texts[1 - side] or self._text(1 - side, other.stop)):
                texts[side] = ""
        if texts[0] == texts[1]:
            return None
        return Link(*(range(edit[s].start, edit[s].start + bool(texts[s])) for s in (0, 1)))

    def _is_explained(self, i: int, j: int) -> bool:
        numerals = self._numerals(i, j)
        return self._is_same_bullet(i, j) and all(self._is_renumbered(*own) for own in numerals)

    def _numerals(self, i: int, j: int) -> Iterator[tuple[Numeral | None, Numeral | None]]:
        old, new = self._versions
        return zip_longest(old.numerals.get(i, [])[::-1], new.numerals.get(j, [])[::-1])

    def _is_renumbered(self, before: Numeral | None, after: Numeral | None) -> bool:
        if not (before and after):
            return any(own and own.counts for own in (before, after))
        old, new = styles = self._styles(before, after)
        is_styled_alike = old == new or self._restylings[styles] > 1
        return is_styled_alike and self._renumbering.is_proved(before, after)

    def _styles(self, *numerals: Numeral) -> tuple[str, ...]:
        """Such as "Section#." and "(#)"."""
        texts = (own.body[n.start : n.end] for own, n in zip(self._versions, numerals, strict=True))
        return tuple(one_style("".join(_NUMBER.sub("#", text).split())) for text in texts)

    @cached_property
    def _restylings(self) -> Counter[tuple[str, ...]]:
        pairs = (pair for i, j in self._differing for pair in self._numerals(i, j))
        return Counter(self._styles(before, after) for before, after in pairs if before and after)

    def _bullet(self, side: int, token: int) -> str:
        own = self._versions[side]
        return one_style(own.body[slice(*own.bullets.get(token, (0, 0)))])

    def _is_same_bullet(self, i: int, j: int) -> bool:
        before, after = self._bullet(0, i), self._bullet(1, j)
        both = {before, after}
        if len(both) == 1 or both in _OPPOSITES:
            return len(both) == 1
        if both <= {*_SIGNS, ""} and _FIGURE.match(self._versions[0].forms[i]):
            return False
        old, new = self._bullet_uses
        is_throughout = old[before] > 1 and not (new[before] or old[after])
        return both != _SIGNS or is_throughout

    @cached_property
    def _bullet_uses(self) -> list[Counter[str]]:
        sides = enumerate(self._versions)
        return [Counter(self._bullet(side, at) for at in own.bullets) for side, own in sides]
