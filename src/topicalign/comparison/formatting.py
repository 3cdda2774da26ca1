"""Differences that come of the format or of reading it, and are no change of wording."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from topicalign.comparison.links import Link
from topicalign.comparison.tokens import find_tokens, is_word
from topicalign.comparison.version import REFERENCE, Version
from topicalign.documents.structure.draft import blank_out

_PAGE_NUMBER = re.compile(r"(?:page |p \. |seite |- )?(\d{1,4})(?: (?:of|von|/) \d{1,4}| -)?")
_CONTENTS = re.compile(r"(?i:\W*(?:table\s+of\s+)?contents)|.*?(?:\.\.\.|\. \. \.)", re.DOTALL)
_HYPHEN_IN_WORD = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_LABEL = re.compile(r"\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}\.|\(?(?:[a-z]|[ivx]+)\)")
_OPENING_MARK = re.compile(r"^(?:\d{1,3}(?=[A-Z][a-z]*\b)|[⁰¹²³⁴-⁹]+ ?)")
_RAISED_MARK = re.compile(r"(?:^|(?<=[^\W\d]{3}))[⁰¹²³⁴-⁹]+")
# Pages that may come before the one numbered 1.
_FRONT_PAGES = 2
_DIGITS = re.compile(r"\d+")


def is_restyled(old: Version, new: Version, i: int, j: int) -> bool:
    """Whether two tokens differ in case only as a style does. "services" is not "Services"."""
    return any(
        at in version.heading_tokens or _is_in_capitals(version, at)
        for version, at in ((old, i), (new, j))
    )


def _is_in_capitals(version: Version, at: int) -> bool:
    neighbours = (form for form in version.forms[max(0, at - 2) : at + 3] if form.isupper())
    is_alone = {at, at + 1} <= version.paragraph_starts
    return version.forms[at].isupper() and (sum(1 for _ in neighbours) > 1 or is_alone)


class Formatting:
    def __init__(self, old: Version, new: Version) -> None:
        self._versions = old, new
        self._is_printed = bool(old.document.pages or new.document.pages)
        # Where only one version has pages, its footnotes have marks and lie at their feet.
        paged = [side for side, own in enumerate(self._versions) if own.document.pages]
        self._printed_side = paged[0] if len(paged) == 1 else None

    def explains(self, edit: Link) -> bool:
        if self._is_spacing(edit) or self._is_read_differently(edit):
            return True
        sides = [side for side in (0, 1) if edit[side]]
        return self._is_footnote_mark(edit) or all(self._is_no_wording(at, edit) for at in sides)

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
        if other and edit[side].start in self._versions[side].paragraph_starts:
            printed = _OPENING_MARK.sub("", printed)
        return _RAISED_MARK.sub("", printed) == other

    def _is_read_differently(self, edit: Link) -> bool:
        """The texts are equal here, and only one reader took some for a label or a footer."""
        spans = [own.around(edit[side]) for side, own in enumerate(self._versions)]
        return any(
            find_tokens(old[slice(*spans[0])])[2] == find_tokens(new[slice(*spans[1])])[2]
            for old, new in self._texts
        )

    @cached_property
    def _texts(self) -> list[list[str]]:
        """Both versions as they are written, and both without their labels."""
        written = [own.document.text for own in self._versions]
        labels = [
            [(n.start, n.end) for at in v.numerals.values() for n in at] for v in self._versions
        ]
        return [written, list(map(blank_out, written, labels))]

    def _is_spacing(self, edit: Link) -> bool:
        """A hyphen at a line's end may be no part of the word, and a PDF holds no spaces."""
        old, new = self._versions
        (i, end_i), (j, end_j) = ((edit[side].start, edit[side].stop) for side in (0, 1))
        around = old.keys[max(0, i - 1) : end_i + 1], new.keys[max(0, j - 1) : end_j + 1]
        if not (edit.old and edit.new):
            before, after = (_HYPHEN_IN_WORD.sub("", "".join(keys)) for keys in around)
            is_hyphen = old.keys_in(edit.old) + new.keys_in(edit.new) == ["-"]
            return self._is_printed and is_hyphen and before == after
        before, after = ("".join(own.keys_in(edit[s])) for s, own in enumerate(self._versions))
        if _HYPHEN_IN_WORD.sub("", before) != _HYPHEN_IN_WORD.sub("", after):
            return False
        if any(sign in before for sign in "$£€¥%"):
            return before == after
        written = (own.body[slice(*own.span(edit[s]))] for s, own in enumerate(self._versions))
        is_reference = REFERENCE in before
        return not is_reference and (self._is_printed or any("\n" in text for text in written))

    def _is_no_wording(self, side: int, edit: Link) -> bool:
        own, other, tokens = self._versions[side], self._versions[1 - side], edit[side]
        keys, place = own.keys_in(tokens), edit[1 - side]
        if keys in (["."], [":"], ["-"]) and (
            not own.heading_tokens.isdisjoint((tokens.start - 1, tokens.start))
            or place.start - 1 in other.heading_tokens
        ):
            return tokens.stop in own.paragraph_starts or place.stop in other.paragraph_starts
        if _is_page_number(own, tokens):
            return True
        is_unlabelled = place.start in other.numerals and not (
            tokens.start in own.numerals or tokens.stop in own.numerals
        )
        is_label = is_unlabelled and not place and _LABEL.fullmatch(own.body, *own.span(tokens))
        if is_label and not own.forms[min(tokens.stop, len(own) - 1)].islower():
            return True
        return not place and self._is_left_out(1 - side, place.start, own.quote(tokens))

    def _is_left_out(self, side: int, at: int, text: str) -> bool:
        """Whether this version has the text too, but as a label or in its table of contents."""
        own = self._versions[side]
        start, end = own.around(range(at, at))
        wanted, between = _squashed(text), own.body[start:end]
        if wanted == _squashed(between) or (text == "-" and "-" in between):
            return True
        spans, whole = own.document.ignored, own.document.text
        first = bisect_right(spans, start, key=lambda span: span[1])
        skipped = [whole[a:b] for a, b in spans[first : bisect_left(spans, (end, 0))]]
        if wanted in ("&", '"', "<", ">", "-"):  # written as an entity
            return any(part.startswith("&") for part in skipped)
        contents = _DIGITS.sub("", _squashed(" ".join(skipped)))
        is_contents = any(_CONTENTS.match(part) for part in skipped)
        return is_contents and _DIGITS.sub("", wanted) in contents and any(map(is_word, wanted))


def _is_page_number(version: Version, tokens: range) -> bool:
    """A line at the top or the foot of a page, with about that page's number."""
    pages, start = version.document.pages, version.starts[tokens.start]
    is_line = tokens.start in version.paragraph_starts and tokens.stop in version.paragraph_starts
    if not (
        pages and is_line and (found := _PAGE_NUMBER.fullmatch(" ".join(version.keys_in(tokens))))
    ):
        return False
    at = max(0, bisect_right(pages, start, key=lambda page: page.start) - 1)
    end = version.token_at(pages[at + 1].start) if at + 1 < len(pages) else len(version)
    is_at_edge = tokens.start == version.token_at(pages[at].start) or tokens.stop == end
    return is_at_edge and abs(int(found[1]) - pages[at].number) <= _FRONT_PAGES


def _squashed(text: str) -> str:
    return "".join(find_tokens(text)[2]).casefold()
