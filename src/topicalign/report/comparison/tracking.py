"""Both versions as one text with tracked changes: without what is deleted it is the new version,
and without what is inserted the old. So renumbering and new quotes are tracked too.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import blank_out, is_within, merge_spans, without
from topicalign.documents.structure.markup import ENTITY, with_characters
from topicalign.results.comparison import ComparedDocument, Comparison

Mark = Literal["kept", "deleted", "inserted"]

PARAGRAPH, CELL = "\n", "\t"

_PIECE = re.compile(rf"{ENTITY}|\w++(?:[.,]\d++)*+|\S")
_BREAK = re.compile(r"(?i)\n|<(?:br|/p|/div|/li|/t[dh])\b")
_LINE = re.compile(r"[^\n\r\f]+")
_OUTER_WALLS = re.compile(r"(?m)^[ \t]*+\||\|[ \t\r]*+$")


class Piece(NamedTuple):
    """A word, a mark, a space, or the end of a `CELL` or of a `PARAGRAPH`."""

    text: str
    mark: Mark = "kept"
    is_heading: bool = False
    address: str = ""

    def kept(self) -> "Piece":
        return Piece(self.text, "kept", self.is_heading, self.address)


class _Side(NamedTuple):
    """`free` indexes the words and marks that no change holds."""

    pieces: list[Piece]
    free: list[int]


def tracked_text(comparison: Comparison) -> list[Piece]:
    sides = []
    for own in comparison.old, comparison.new:
        lines = (line.start() for span in own.contents for line in _LINE.finditer(own.text, *span))
        ignored = merge_spans([*without(own.ignored, own.contents), *own.markup])
        paragraphs = sorted([*own.paragraphs, *lines])
        sides.append(replace(own, ignored=tuple(ignored), paragraphs=tuple(paragraphs)))
    return _tracked(comparison, sides)


def tracked_margins(comparison: Comparison) -> list[Piece]:
    sides = [
        replace(
            own,
            ignored=tuple(merge_spans([*without([(0, len(own.text))], own.margins), *own.markup])),
            paragraphs=tuple(start for start, _ in own.margins),
            tables=(),
        )
        for own in (comparison.old, comparison.new)
    ]
    return _tracked(comparison, sides)


def _tracked(comparison: Comparison, documents: Sequence[ComparedDocument]) -> list[Piece]:
    old = _side(documents[0], *_changed(comparison, "old"), "deleted")
    new = _side(documents[1], *_changed(comparison, "new"), "inserted")
    keys = ([own.pieces[at].text for at in own.free] for own in (old, new))
    blocks = Levenshtein.opcodes(*keys, score_hint=64).as_matching_blocks()
    found: list[Piece] = []
    i = j = 0
    for a, b in ((old.free[a + k], new.free[b + k]) for a, b, n in blocks for k in range(n)):
        found += _between(old.pieces[i:a], new.pieces[j:b])
        found.append(new.pieces[b].kept())
        i, j = a + 1, b + 1
    return [*found, *_between(old.pieces[i:], new.pieces[j:])][1:]


def _changed(comparison: Comparison, side: str) -> tuple[list[Span], list[Span]]:
    """What came, went or moved, and what stands in the place of other words."""
    whole: list[Span] = []
    replaced: list[Span] = []
    for change in comparison.changes:
        if change.kind != "reworded":
            whole += [passage.span for passage in [getattr(change, side)] if passage]
        for edit in change.edits if change.kind == "reworded" else ():
            is_replaced = all(start < end for start, end in (edit.old, edit.new))
            (replaced if is_replaced else whole).append(getattr(edit, side))
    return merge_spans(whole), merge_spans(replaced)


def _side(document: ComparedDocument, whole: list[Span], replaced: list[Span], mark: Mark) -> _Side:
    """The pieces open and close with the end of a paragraph."""
    text = blank_out(document.text, [*document.ignored, *_outer_walls(document)])
    unchecked = [passage.span for passage in document.unchecked]
    links = [link for link in document.links if link.span[0] < link.span[1]]
    cuts = sorted({0, len(text), *(edge for span in (*whole, *replaced) for edge in span)})
    regions = *document.tables, *document.headings, *unchecked, *(link.span for link in links)
    edges = sorted({*cuts, *(edge for span in regions for edge in span)})
    pieces, free, end, next_edge = [Piece(PARAGRAPH, mark)], [], 0, 0
    for found in (own for span in pairwise(cuts) for own in _PIECE.finditer(text, *span)):
        span = found.span()
        if span[1] > next_edge:  # or else it lies where the piece before it does
            next_edge = edges[bisect_right(edges, span[0])]
            in_table, is_heading = (
                is_within(span, document.tables),
                is_within(span, document.headings),
            )
            is_whole, is_replaced = is_within(span, whole), is_within(span, replaced)
            # What faces an unread page is not known to have come or gone.
            own_mark = "kept" if is_within(span, unchecked) else mark
            at = bisect_right(links, span[0], key=lambda link: link.span[0]) - 1
            target = links[at].target if at >= 0 and span[0] < links[at].span[1] else ""
        word = with_characters(found[0]) if found[0][0] == "&" else found[0]
        piece = Piece(
            CELL if in_table and word == found[0] == "|" else word, own_mark, is_heading, target
        )
        if len(pieces) > 1 and (gap := _gap(document, (end, span[0]), in_table)):
            last = pieces[-1]
            address = last.address if last.address == piece.address else ""
            if gap == PARAGRAPH or CELL not in (last.text, piece.text):
                pieces.append(Piece(gap, last.mark, last.is_heading, address))
        is_changed = is_whole or (is_replaced and piece.text != CELL)
        if not is_changed and piece.mark == mark:
            free.append(len(pieces))
        pieces.append(piece)
        end = span[1]
    if len(pieces) > 1:
        pieces.append(pieces[-1]._replace(text=PARAGRAPH))
    return _Side(pieces, free)


def _outer_walls(document: ComparedDocument) -> Iterator[Span]:
    """Markdown puts a bar at each end of a row. Elsewhere, such a bar follows an empty cell."""
    for start, end in document.tables:
        table = document.text[start:end]
        if all(line.lstrip().startswith("|") for line in table.splitlines()):
            yield from ((start + m.start(), start + m.end()) for m in _OUTER_WALLS.finditer(table))


def _gap(document: ComparedDocument, span: Span, in_table: bool) -> str:
    starts = document.paragraphs
    has_start = bisect_left(starts, span[0]) < bisect_right(starts, span[1])
    if in_table or is_within((span[0] - 1, span[0]), document.tables):
        has_start = "\n" in document.text[slice(*span)]
    if has_start:
        return PARAGRAPH
    if (gap := document.text[slice(*span)]) in ("", " "):
        return gap
    shown = (document.text[slice(*part)] for part in without([span], document.ignored))
    return " " if any(shown) or _BREAK.search(document.text, *span) else ""


def _between(old: list[Piece], new: list[Piece]) -> Iterable[Piece]:
    """What lies between two kept words. Whole paragraphs come and go whole."""
    if len(old) == len(new) <= 1 and (not old or old[0].text == new[0].text):
        return map(Piece.kept, new)
    a, b = ([at for at, own in enumerate(side) if own.text == PARAGRAPH] for side in (old, new))
    if a and b:
        ended = [*_in_line(old[: a[0]], new[: b[0]]), new[b[0]].kept()]
        paragraphs = [*old[a[0] + 1 : a[-1] + 1], *new[b[0] + 1 : b[-1] + 1]]
        return [*ended, *paragraphs, *_in_line(old[a[-1] + 1 :], new[b[-1] + 1 :])]
    return _in_line(old, new)


def _in_line(old: list[Piece], new: list[Piece]) -> list[Piece]:
    """A space that both have at either end is kept."""
    head, tail = [], []
    if old and new and old[0].text == new[0].text == " ":
        head, old, new = [new[0].kept()], old[1:], new[1:]
    if old and new and old[-1].text == new[-1].text == " ":
        tail, old, new = [new[-1].kept()], old[:-1], new[:-1]
    return [*head, *old, *new, *tail]
