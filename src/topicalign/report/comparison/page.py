"""The redline page, and a notebook's view: the new version, with its unchanged text folded."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from topicalign.documents.document import Span
from topicalign.report.comparison import summary
from topicalign.report.comparison.redline import (
    Run,
    marked_up,
    one_line,
    one_side,
    redline,
    shortened,
)
from topicalign.report.phrases import excerpt
from topicalign.report.shell import page, render, view, write_page
from topicalign.results.comparison import ComparedDocument, Comparison, Edit
from topicalign.text.plurals import counted

_WORD = re.compile(r"\w")
_NAMED_HEADINGS = 4
_NOTEBOOK_CONTEXT_WORDS = 12


@dataclass(frozen=True)
class _Block:
    """A change, the place that a moved clause left, or text of the new version between changes."""

    kind: Literal["change", "departure", "unchanged", "unchecked"]
    span: Span
    index: int = 0


def write_redline(comparison: Comparison, path: str | os.PathLike[str]) -> None:
    uses = (edit for rename in summary.renames(comparison) for edit in rename.edits)
    renamed = sorted(uses, key=lambda edit: edit.new)
    body = render(
        "assets/comparison/page.html",
        comparison=comparison,
        summary=summary,
        blocks=list(_blocks(comparison)),
        runs=partial(_runs, comparison, renamed),
        one_side=partial(one_side, comparison),
        contents=partial(_contents, comparison),
    )
    styles, scripts = ["assets/comparison/page.css"], ["assets/comparison/page.js"]
    write_page(page(summary.title(comparison), body, styles=styles, scripts=scripts), path)


def notebook_html(comparison: Comparison) -> str:
    return view(
        "comparison",
        title=summary.title(comparison),
        tally=summary.tally(comparison),
        notes=summary.notes(comparison),
        rows=comparison.changes,
        summary=summary,
        point=partial(summary.point, comparison),
        runs=lambda change: shortened(redline(comparison, change), _NOTEBOOK_CONTEXT_WORDS),
    )


def _blocks(comparison: Comparison) -> Iterator[_Block]:
    new = comparison.new
    marked = [_Block("unchecked", passage.span) for passage in new.unchecked]
    for at, change in enumerate(comparison.changes):
        place = change.position, change.position
        if not (change.is_rename or change.is_aside):
            marked.append(_Block("change", change.new.span if change.new else place, at))
        if change.kind == "moved":
            marked.append(_Block("departure", place, at))
    position = 0
    for block in [*sorted(marked, key=lambda block: block.span), None]:
        if block and block.kind == "change" and block.span[0] < block.span[1]:
            block = replace(block, span=_with_heading(new, block.span, position))
        start = block.span[0] if block else len(new.text)
        if position < start and any(map(str.isalnum, one_line(new, (position, start)))):
            yield _Block("unchanged", (position, start))
        if block:
            yield block
            position = max(position, block.span[1])
    end = len(new.text), len(new.text)
    yield from (
        _Block("change", end, at) for at, own in enumerate(comparison.changes) if own.is_aside
    )


def _with_heading(new: ComparedDocument, span: Span, earliest: int) -> Span:
    """A heading left in a fold would say that its clause is unchanged."""
    at = bisect_right(new.headings, span[0], key=lambda heading: heading[1])
    if at:
        heading = new.headings[at - 1]
        if heading[0] >= earliest and not _WORD.search(new.text, heading[1], span[0]):
            return heading[0], span[1]
    return span


def _runs(comparison: Comparison, renamed: list[Edit], block: _Block) -> list[Run]:
    """A renamed term is told once, but a redline marks it wherever it stands."""
    edits: list[Edit] = []
    if block.kind == "change":
        change = comparison.changes[block.index]
        if change.is_aside or not change.new:
            return redline(comparison, change)
        edits += change.edits if change.old else [Edit((0, 0), change.new.span)]
    first, stop = (bisect_left(renamed, at, key=lambda edit: edit.new[0]) for at in block.span)
    edits += [
        use
        for use in renamed[first:stop]
        if not any(edit.new[0] <= use.new[0] < edit.new[1] for edit in edits)
    ]
    runs = marked_up(comparison, block.span, sorted(edits, key=lambda edit: edit.new))
    runs[0] = runs[0]._replace(text=runs[0].text.lstrip())
    runs[-1] = runs[-1]._replace(text=runs[-1].text.rstrip())
    return runs


def _contents(comparison: Comparison, span: Span) -> str:
    """What a fold holds: its length, and its headings or its first words."""
    new = comparison.new
    first, stop = (bisect_left(new.headings, at, key=lambda own: own[1] - 1) for at in span)
    titles = [excerpt(one_line(new, heading), 40) for heading in new.headings[first:stop]]
    if len(titles) > _NAMED_HEADINGS:
        titles[_NAMED_HEADINGS - 1 : -1] = ["…"]
    text = one_line(new, span)
    return f"{counted(len(text.split()), 'word')} · {' · '.join(titles) or excerpt(text, 80)}"
