"""A comparison's text as runs of kept, deleted and inserted words, for every display."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from topicalign.documents.document import Span
from topicalign.documents.structure.draft import without
from topicalign.documents.structure.markup import with_characters
from topicalign.results.comparison import Change, ComparedDocument, Comparison, Edit

_SPACE = re.compile(r"\s+")
_BREAK = re.compile(r" *\n[ \n]*")
WDIFF_MARKS = {"kept": ("", ""), "deleted": ("[-", "-]"), "inserted": ("{+", "+}")}


class Run(NamedTuple):
    mark: Literal["kept", "deleted", "inserted"]
    text: str


def wording(document: ComparedDocument, span: Span) -> str:
    """The span without markup, page furniture and hard wraps. A line break opens each paragraph."""
    start, end = span
    starts = document.paragraphs
    inner = starts[bisect_right(starts, start) : bisect_right(starts, end)]
    parts = [_flowed(document, *own) for own in pairwise([start, *inner, end])]
    return _BREAK.sub("\n", "\n".join(parts))


def _flowed(document: ComparedDocument, start: int, end: int) -> str:
    parts = (document.text[slice(*part)] for part in without([(start, end)], document.ignored))
    return _SPACE.sub(" ", with_characters("".join(parts)))


def one_line(document: ComparedDocument, span: Span | None) -> str:
    return " ".join(wording(document, span).split()) if span else ""


def seen_from(comparison: Comparison, change: Change) -> Comparison:
    """A header or a line of the contents is no part of the flow, but is shown in its own change."""
    if not change.is_aside:
        return comparison
    old, new = (
        replace(own, ignored=own.markup, paragraphs=()) for own in (comparison.old, comparison.new)
    )
    return replace(comparison, old=old, new=new)


def redline(comparison: Comparison, change: Change) -> list[Run]:
    """The new wording, with the deleted words where they stood."""
    if not (change.old and change.new):
        return one_side(comparison, change, "new" if change.new else "old")
    return marked_up(seen_from(comparison, change), change.new.span, change.edits)


def marked_up(comparison: Comparison, span: Span, edits: Iterable[Edit]) -> list[Run]:
    """A span of the new text, with edits that lie in it, in order."""
    return [run for run in _interleaved(comparison, span, edits) if run.text]


def _interleaved(comparison: Comparison, span: Span, edits: Iterable[Edit]) -> Iterator[Run]:
    old, new, (position, end) = comparison.old, comparison.new, span
    for edit in edits:
        kept, deleted = wording(new, (position, edit.new[0])), wording(old, edit.old)
        inserted = wording(new, edit.new)
        if inserted:
            yield from (Run("kept", kept), Run("deleted", deleted), Run("inserted", inserted))
        elif new.text[edit.new[0] : edit.new[0] + 1].isalnum() or not edit.old[0]:
            yield from (Run("kept", kept), Run("deleted", deleted), Run("kept", " "))
        else:
            space = " " * old.text[edit.old[0] - 1].isspace()
            yield from (Run("kept", kept + space), Run("deleted", deleted))
        position = edit.new[1]
    yield Run("kept", wording(new, (position, end)))


def one_side(comparison: Comparison, change: Change, side: Literal["old", "new"]) -> list[Run]:
    """One version's wording, with the words marked that the other lacks."""
    is_old, comparison = side == "old", seen_from(comparison, change)
    document, passage = (comparison.old, change.old) if is_old else (comparison.new, change.new)
    if passage is None:
        return []
    spans = [edit.old if is_old else edit.new for edit in change.edits]
    position, end = passage.span
    runs = []
    for start, stop in spans if change.old and change.new else [passage.span]:
        runs.append(Run("kept", wording(document, (position, start))))
        runs.append(Run("deleted" if is_old else "inserted", wording(document, (start, stop))))
        position = stop
    return [run for run in (*runs, Run("kept", wording(document, (position, end)))) if run.text]


def shortened(runs: list[Run], context: int) -> list[Run]:
    """With only so many kept words each side of an edit."""
    short = []
    for at, run in enumerate(runs):
        words = run.text.split(" ")
        head = context if at else 0
        tail = context if at < len(runs) - 1 else 0
        if run.mark == "kept" and len(words) > head + tail + context:
            kept = [*words[: head or (0 if tail else context)], "…", *words[len(words) - tail :]]
            run = Run("kept", " ".join(kept))
        short.append(run)
    return short
