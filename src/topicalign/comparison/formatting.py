"""Proofs that a difference between tokens is no change. docs/comparing.md lists each of them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from topicalign.comparison.labels import REFERENCE, is_external, own_names
from topicalign.comparison.links import Link
from topicalign.comparison.renumbering import Renumbering
from topicalign.comparison.tokens import find_tokens
from topicalign.comparison.version import Version
from topicalign.documents.document import Span
from topicalign.documents.structure.draft import blank_out, is_within

_HYPHEN_IN_WORD = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_SPACED_DIGITS = re.compile(r"\d\s+\d")
_LABEL = re.compile(r"(?:(?:Section|Article|Clause)\s+)?\(?(\d{1,3}(?:\.\d{1,3})*|[a-z]+)[.)]?")
_NO_MARK = re.compile(r"\w")
_OPENING_MARK = re.compile(r"^(?:\d{1,3}(?=[A-Z][a-z]*\b)|[⁰¹²³⁴-⁹]+ ?)")
_RAISED_MARK = re.compile(r"(?:^|(?<=[^\W\d]{3}))[⁰¹²³⁴-⁹]+")
# Tokens between edits that are judged together.
_CLOSE = 12


class Formatting:
    """`partners` gives each old token's equal by key in the new version, or -1.

    `alike` gathers each version's spans that only the readers made something different of.
    """

    def __init__(
        self, old: Version, new: Version, partners: Sequence[int], renumbering: Renumbering
    ) -> None:
        self._versions = old, new
        self._partners, self._renumbering = partners, renumbering
        # Where only one version has pages, its footnotes have marks and lie at their feet.
        paged = [side for side, own in enumerate(self._versions) if own.document.pages]
        self._printed_side = paged[0] if len(paged) == 1 else None
        # A PDF or a scan holds no spaces, and does not say which hyphens only end a line.
        is_printed = len(paged) == 1 and "\f" not in self._versions[paged[0]].document.text
        self._is_printed = is_printed or bool(old.document.ocr_pages or new.document.ocr_pages)
        self.alike: tuple[list[Span], list[Span]] = [], []

    def changed_forms(self) -> Iterator[int]:
        """The old tokens whose partner has another case, quote or number, and not by style."""
        old, new = self._versions
        partners = self._partners
        differing = [i for i, j in enumerate(partners) if j >= 0 and old.forms[i] != new.forms[j]]
        requoted = self._requoted([at for at in differing if old.keys[at] == '"'])
        for at in differing:
            if old.keys[at] == REFERENCE:
                follows = self._renumbering.follows(old.forms[at], new.forms[partners[at]])
                is_same = follows and not self.is_external(at)
            else:
                is_same = at in requoted or self._is_in_capitals(at)
            if not is_same:
                yield at

    def is_external(self, reference: int) -> bool:
        old = self._versions[0]
        return is_external(old.keys, old.forms, reference, self._own_names)

    @cached_property
    def _own_names(self) -> set[str]:
        return own_names(self._versions[0].keys)

    def _requoted(self, quotes: Sequence[int]) -> set[int]:
        """Single quotes for double ones come in pairs. A foot that became an inch does not."""
        old = self._versions[0]

        def opens(at: int) -> bool:
            return not old.body[max(0, old.starts[at] - 1) : old.starts[at]].strip().isalnum()

        found: set[int] = set()
        for first, second in pairwise(quotes):
            if first not in found and opens(first):
                found.update((first, second))
        return found

    def _is_in_capitals(self, at: int) -> bool:
        """Whether a whole title, or a run of words, was put in capitals or taken out of them."""
        old, new = self._versions
        for side, own in enumerate(self._versions):
            here = (at, self._partners[at])[side]
            if not own.forms[here].isupper():
                continue
            around = range(max(0, at - 3), min(len(old), at + 4))
            pairs = ((old.forms[i], new.forms[j]) for i in around if (j := self._partners[i]) >= 0)
            recased = sum(pair[side].isupper() and pair[0] != pair[1] for pair in pairs)
            is_title = here in own.heading_tokens or {here, here + 1} <= own.paragraph_starts
            other = (new.forms[self._partners[at]], old.forms[at])[side]
            if recased > 1 or (is_title and other[1:].islower()):
                return True
        return False

    def explained(self, edits: Sequence[Link]) -> set[Link]:
        """Of edits in reading order. Close ones may be one stretch that was read differently."""
        found = {edit for edit in edits if self._explains(edit)}
        found.update(self._title_stops(edits))
        for hull, close in _clusters(edits):
            if len(close) > 1 and self._is_read_differently(hull):
                found.update(close)
        return found

    def _explains(self, edit: Link) -> bool:
        if self._is_read_differently(edit) or self._is_spacing(edit):
            return True
        if edit.old and edit.new:
            return self._is_footnote_mark(edit)
        side = int(bool(edit.new))
        proofs = self._is_label, self._is_wall
        return self._is_footnote_mark(edit) or any(proof(side, edit) for proof in proofs)

    def is_footnote(self, moved: Link) -> bool:
        """Whether text only seems to have moved, as a printed footnote does."""
        if (side := self._printed_side) is None:
            return False
        printed, other = (self._versions[at].quote(moved[at][:1]) for at in (side, 1 - side))
        return bool(_OPENING_MARK.match(printed)) and not _OPENING_MARK.match(other)

    def _is_footnote_mark(self, edit: Link) -> bool:
        if (side := self._printed_side) is None:
            return False
        printed, other = (self._versions[at].quote(edit[at]) for at in (side, 1 - side))
        bare = printed
        if other and edit[side].start in self._versions[side].paragraph_starts:
            bare = _OPENING_MARK.sub("", bare)
        return printed != other == _RAISED_MARK.sub("", bare)

    def _is_read_differently(self, edit: Link) -> bool:
        """The texts are equal here, and only one reader took some for a label or a footer."""
        spans = [own.around(edit[side]) for side, own in enumerate(self._versions)]
        for side, own in enumerate(self._versions):
            words = filter(str.isalpha, own.forms[edit[side].start : edit[side].stop])
            other = self._versions[1 - side].document.text[slice(*spans[1 - side])]
            if not all(word in other for word in words if word.isascii()):
                return False  # far cheaper than what follows
        has_contents = any(
            start < spans[side][1] and spans[side][0] < end
            for side, own in enumerate(self._versions)
            for start, end in own.visible.contents
        )
        for texts in self._texts:
            old, new = (
                find_tokens(text, *span)[2] for text, span in zip(texts, spans, strict=True)
            )
            if has_contents:  # its numbers follow from the clauses and the pages
                old, new = (list(filter(str.isalpha, forms)) for forms in (old, new))
            if old == new and (old or not has_contents):
                for alike, span in zip(self.alike, spans, strict=True):
                    alike.append(span)
                return True
        return False

    @cached_property
    def _texts(self) -> list[list[str]]:
        """Both versions as they are shown, and both without their labels."""
        shown = [
            blank_out(own.document.text, [*own.visible.markup, *own.visible.escapes])
            for own in self._versions
        ]
        labels = [
            [(n.start, n.end) for at in v.numerals.values() for n in at] for v in self._versions
        ]
        return [shown, list(map(blank_out, shown, labels))]

    def _is_spacing(self, edit: Link) -> bool:
        """Whether a line's end or a printed page may have parted a word, or joined two."""
        old, new = self._versions
        (i, end_i), (j, end_j) = ((edit[side].start, edit[side].stop) for side in (0, 1))
        if not (edit.old and edit.new):
            around = old.keys[max(0, i - 1) : end_i + 1], new.keys[max(0, j - 1) : end_j + 1]
            before, after = (_HYPHEN_IN_WORD.sub("", "".join(keys)) for keys in around)
            is_hyphen = old.keys_in(edit.old) + new.keys_in(edit.new) == ["-"]
            own, tokens = (old, edit.old) if edit.old else (new, edit.new)
            is_joined = own.around(tokens)[0] == own.span(tokens)[0]
            return self._is_printed and is_hyphen and is_joined and before == after
        before, after = "".join(old.forms[i:end_i]), "".join(new.forms[j:end_j])
        if _HYPHEN_IN_WORD.sub("", before) != _HYPHEN_IN_WORD.sub("", after):
            return False
        written = [own.body[slice(*own.span(edit[s]))] for s, own in enumerate(self._versions)]
        if any(map(_SPACED_DIGITS.search, written)):
            return False
        if any(sign in before for sign in "$£€¥%"):
            return before == after
        return self._is_printed or any("\n" in text for text in written)

    def _title_stops(self, edits: Sequence[Link]) -> Iterator[Link]:
        """A stop after a title is a style if several titles have it, or if the text runs on."""
        stops = defaultdict(list)
        for edit in (edit for edit in edits if len(edit.old) + len(edit.new) == 1):
            side = int(bool(edit.new))
            own, other = self._versions[side], self._versions[1 - side]
            tokens, place = edit[side], edit[1 - side]
            titles = own.heading_tokens.intersection((tokens.start - 1, tokens.start))
            is_title = titles or place.start - 1 in other.heading_tokens
            is_end = tokens.stop in own.paragraph_starts or place.stop in other.paragraph_starts
            if (key := own.keys[tokens.start]) in ".:-" and is_title and is_end:
                stops[side, key].append(edit)
                is_alone = "\n" in other.body[slice(*other.around(place))]
                if is_alone and "\n" not in own.body[slice(*own.around(tokens))]:
                    yield edit
        yield from (edit for alike in stops.values() if len(alike) > 1 for edit in alike)

    def _is_label(self, side: int, edit: Link) -> bool:
        """Whether the tokens are a number that only the other version's reader took for a label."""
        own, other = self._versions[side], self._versions[1 - side]
        numerals = other.numerals.get(edit[1 - side].start)
        found = _LABEL.fullmatch(own.body, *own.span(edit[side]))
        if not (numerals and found):
            return False
        numbers = [found[1], numerals[-1].number]
        written = found[0], other.body[numerals[-1].start : numerals[-1].end]
        is_alike = len({tuple(_NO_MARK.sub(" ", text).split()) for text in written}) == 1
        is_lone = edit[side].start not in own.numerals
        return (
            is_alike and is_lone and self._renumbering.is_shifted(numbers[side], numbers[1 - side])
        )

    def _is_wall(self, side: int, edit: Link) -> bool:
        """Whether the tokens are the bars of a table that only the other's reader recognised."""
        own, other = self._versions[side], self._versions[1 - side]
        keys = own.keys_in(edit[side])
        between = other.body[slice(*other.around(edit[1 - side]))]
        in_table = is_within(own.span(edit[side]), own.tables)
        return set(keys) == {"|"} and between.count("|") >= len(keys) and not in_table


def _clusters(edits: Sequence[Link]) -> Iterator[tuple[Link, list[Link]]]:
    hull = Link(range(0), range(0))
    close: list[Link] = []
    for edit in edits:
        ends = [
            (min(hull[s].start, edit[s].start), max(hull[s].stop, edit[s].stop)) for s in (0, 1)
        ]
        if close and all(
            b - a <= len(hull[s]) + len(edit[s]) + _CLOSE for s, (a, b) in enumerate(ends)
        ):
            hull = Link(*(range(*own) for own in ends))
            close.append(edit)
        else:
            yield hull, close
            hull, close = edit, [edit]
    yield hull, close
