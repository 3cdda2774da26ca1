"""Builds the text of a format that has none of its own, so that all such formats read alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, groupby, zip_longest
from typing import NamedTuple

from topicalign.documents.digest import EDITION
from topicalign.documents.document import Link, Span
from topicalign.documents.structure.draft import Draft, Kind, Paragraph
from topicalign.documents.structure.labels import BULLET, find_label, is_item
from topicalign.documents.structure.numerals import numeral
from topicalign.documents.structure.wording import ends_item, runs_on, title_case
from topicalign.text.sentences import CLOSERS

_CELL_SEPARATOR = " | "
_BULLET = "- "
_INDENT = 4  # for each level of a list
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FARTHEST_LINK = 10_000  # characters from the start of its paragraph, or from the link before
_LONGEST_HEADING = 250  # characters
_MOST_TITLE_WORDS = {"sentence": 4, "title": 14, "capitals": 14}  # of one that ends with a stop


class Run(NamedTuple):
    """A stretch of one paragraph."""

    text: str
    bold: bool = False


LINE_BREAK = Run("\n")


class Writer:
    def __init__(self) -> None:
        self.depth = 0  # of lists
        self.marker = ""  # the bullet or number that the next paragraph opens with
        self.length = 0
        self._parts: list[str] = []
        self._paragraphs: list[Paragraph] = []
        self._draft = Draft("", self._paragraphs, edition=EDITION)
        self._links: list[tuple[int, str, str]] = []

    def draft(self) -> Draft:
        draft = self._draft
        draft.text = "".join(self._parts)
        draft.links += place_links(draft.text, self._links)
        return draft

    def link(self, words: str, target: str) -> None:
        """Note a link whose words are about to be written."""
        self._links.append((self.length, words, target))

    def paragraph(self, runs: Sequence[Run], level: int = 0) -> None:
        """A line break starts another paragraph, unless a heading or a sentence runs across it."""
        if level and _is_prose(plain_text(runs), bool(self.marker)):
            level = 0
        lines = [runs]
        if not level and LINE_BREAK in runs:
            groups = groupby(runs, lambda run: run is LINE_BREAK)
            lines = [list(line) for is_break, line in groups if not is_break]
        before = ""
        for line in lines:
            if text := plain_text(line):
                if before and _runs_across(before, text):
                    self.extend(text)
                else:
                    self._open(text, _bold_length(line, text), level)
                before = text

    def extend(self, text: str) -> None:
        """Go on with the last paragraph, and with its last word if that was divided."""
        if not self._paragraphs:
            return self.paragraph([Run(text)])
        last = self._parts[-1]
        is_divided = last.endswith("-") and last[-2:-1].isalpha() and text[0].islower()
        if is_divided:
            self._parts[-1], self.length = last[:-1], self.length - 1
        self._write("" if is_divided else " ", " ".join(text.split()))
        self._paragraphs[-1].end = self.length
        return None

    def table(self, rows: Iterable[Sequence[str]], has_header: bool) -> None:
        filled = [row for row in rows if any(row)]
        # Tables made for print are full of empty columns that only space the others out.
        is_used = list(map(any, zip_longest(*filled)))
        lines = (_CELL_SEPARATOR.join(compress(row, is_used)) for row in filled)
        text = "\n".join(" ".join(line.split()) for line in lines)
        if text:
            self._add(text, "table").has_header = has_header

    def table_of(
        self, rows: Iterable[Sequence[str]], has_header: bool, cells: Iterable[Draft]
    ) -> None:
        """A table whose cells were read as drafts, which may have more to tell than their text."""
        for cell in cells:
            self._take_remarks(cell)
            for link in cell.links:
                self.link(cell.text[slice(*link.span)], link.target)
        self.table(rows, has_header)

    def include(self, draft: Draft) -> None:
        """Add what another writer or reader has made: a table's cell, or an embedded file."""
        self._take_remarks(draft)
        if not draft.paragraphs:
            return
        marker, self.marker = self.marker, ""
        if draft.paragraphs[0].start:
            marker = ""
        self._write("\n\n" if self._parts else "", marker + draft.text)
        shift = self.length - len(draft.text)
        for paragraph in draft.paragraphs:
            start = paragraph.start + shift - (0 if paragraph.start else len(marker))
            bold_end = paragraph.bold_end and paragraph.bold_end + shift
            moved = replace(paragraph, start=start, end=paragraph.end + shift, bold_end=bold_end)
            self._paragraphs.append(moved)
        own = self._draft
        own.ignored += _shifted(draft.ignored, shift)
        own.margins += _shifted(draft.margins, shift)
        own.comments += _shifted(draft.comments, shift)
        own.links += [Link((x.span[0] + shift, x.span[1] + shift), x.target) for x in draft.links]

    def code(self, text: str) -> None:
        if text.strip():
            self._add(text.strip(), "code")

    def _take_remarks(self, draft: Draft) -> None:
        own = self._draft
        own.unread_parts += draft.unread_parts
        own.has_hidden_text |= draft.has_hidden_text
        own.has_cover |= draft.has_cover
        own.perhaps_hidden = own.perhaps_hidden or draft.perhaps_hidden
        own.missing_sheet = own.missing_sheet or draft.missing_sheet

    def _open(self, text: str, bold_length: int, level: int) -> None:
        marker, self.marker = self.marker, ""
        if bullet := BULLET.match(text) if not (marker or level) else None:
            marker, text, bold_length = _BULLET, text[bullet.end() :], 0
            if not text:  # its words are in the next cell of a table
                self.marker = marker
                return
        kind: Kind = "heading" if level else "bullet" if marker == _BULLET else "prose"
        if level and marker == _BULLET:
            marker = ""
        paragraph = self._add((marker + text).rstrip(), kind)
        paragraph.level, paragraph.indent = level, self.depth * _INDENT
        paragraph.bold_end = paragraph.start + len(marker) + bold_length if bold_length else 0

    def _add(self, text: str, kind: Kind) -> Paragraph:
        self._write("\n\n" if self._parts else "", text)
        self._paragraphs.append(Paragraph(self.length - len(text), self.length, kind))
        return self._paragraphs[-1]

    def _write(self, gap: str, text: str) -> None:
        self._parts += (gap, text)
        self.length += len(gap) + len(text)


def _shifted(spans: Iterable[Span], shift: int) -> list[Span]:
    return [(start + shift, end + shift) for start, end in spans]


def place_links(text: str, links: Iterable[tuple[int, str, str]]) -> Iterator[Link]:
    """Each link comes in order, with a position shortly before it, its words and its target."""
    reached = 0
    for position, words, target in links:
        words, reached = " ".join(words.split()), max(position, reached)
        start = text.find(words, reached, reached + _FARTHEST_LINK)
        if start < 0:
            start, words = reached, ""
        reached = start + len(words)
        yield Link((start, reached), target)


def raised(text: str) -> str:
    """Superscript as text, so that a note's mark does not join the word or number before it."""
    if not any(map(str.isalpha, text)) and not text.lstrip().startswith(("[", "(")):
        return text.translate(SUPERSCRIPTS)
    is_mark = len(text) == 1 and text in "bcdfg"  # "1e", "1o" and "1a" are ordinals
    return f" {text}" if is_mark else text


def _is_prose(text: str, is_numbered: bool) -> bool:
    """Law firms' templates give whole sub-clauses a heading's style."""
    label = find_label(text)
    words = text[label.end :] if label else text
    if len(words) > _LONGEST_HEADING:
        return True
    if not (words.rstrip(CLOSERS).endswith(".") or ends_item(words)):
        return False
    if not (is_numbered or label):
        return len(words) > _LONGEST_HEADING / 2
    case, count = title_case(words.rstrip(".:")), words.count(" ") + 1
    return count > 1 and (case is None or count > _MOST_TITLE_WORDS[case])


def plain_text(runs: Iterable[Run]) -> str:
    text = "".join([run.text for run in runs])
    if text.isprintable() and "  " not in text:  # the usual case, and far cheaper
        return text.strip()
    return " ".join(text.replace("\u200b", "").replace("\ufeff", "").split())


def _runs_across(before: str, after: str) -> bool:
    return runs_on(before, after) and not is_item(after)


def _bold_length(runs: Sequence[Run], text: str) -> int:
    """How much of the text its opening bold words cover. A number may stand before them."""
    weights = [run.bold for run in runs]
    if True not in weights:
        return 0
    if first := weights.index(True):
        label = find_label(text)
        if len(plain_text(runs[:first])) > (label.end if label else 0):
            return 0
    plain = (i for i, run in enumerate(runs[first:], first) if not run.bold and run.text.strip())
    return len(plain_text(runs[: next(plain, len(runs))]))


def list_marker(style: str | None, ordinal: int) -> str:
    """An item's marker. `style` is "1", "a", "A", "i" or "I" as in HTML, or None for a bullet."""
    return _BULLET if style is None else f"{numeral(style, ordinal)}. "
