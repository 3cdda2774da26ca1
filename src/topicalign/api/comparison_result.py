"""Turning differences, which are in tokens, into a `Comparison`, which is in spans of the texts."""

from bisect import bisect_left, insort
from collections import Counter
from dataclasses import replace

from topicalign.api.results import Comparison
from topicalign.comparison.asides import Asides, distinct_margins
from topicalign.comparison.changes import Stretch
from topicalign.comparison.describing import details, distinction, first_words, label
from topicalign.comparison.highlights import Highlighter
from topicalign.comparison.links import Link
from topicalign.comparison.pipeline import Differences
from topicalign.comparison.renames import Rename
from topicalign.comparison.version import Version
from topicalign.results.comparison import Change, ComparedDocument, Edit, Highlight
from topicalign.results.passages import Passage, place

_ASIDE_LABELS = {"margin": "Header or footer", "contents": "Table of contents"}


def comparison_of(
    old: Version, new: Version, differences: Differences, notes: tuple[str, ...]
) -> Comparison:
    highlighter = Highlighter(old, new, differences.placement)
    changes = [_change(old, new, stretch, highlighter) for stretch in differences.changes]
    openings = [
        distinction(new, own.new) if own.new else distinction(old, own.old)
        for own in (stretch.tokens for stretch in differences.changes)
    ]
    changes = _told_apart(changes, openings)
    for rename in differences.renames:
        insort(changes, _renaming(old, new, rename), key=_reading_order)
    for asides in differences.asides:
        changes += _aside_changes(asides)
    return Comparison(
        _document(old, differences.unchecked[0]),
        _document(new, differences.unchecked[1]),
        tuple(changes),
        differences.renumbered,
        notes,
    )


def passage(version: Version, tokens: range) -> Passage:
    first, last = (version.sentence_of(token) for token in (tokens[0], tokens[-1]))
    span = version.start_with_label(tokens.start), version.ends[tokens[-1]]
    return Passage(**place(version.document, first, last + 1, span))


def _reading_order(change: Change) -> int:
    return change.new.span[0] if change.new else change.position


def _change(old: Version, new: Version, stretch: Stretch, highlighter: Highlighter) -> Change:
    tokens, at = stretch.tokens, stretch.place
    return Change(
        kind=stretch.kind,
        label=label(new, tokens.new) if tokens.new else label(old, tokens.old),
        old=passage(old, tokens.old) if tokens.old else None,
        new=passage(new, tokens.new) if tokens.new else None,
        edits=_edits(old, new, stretch),
        highlights=tuple(Highlight(*found) for found in highlighter.find(stretch)),
        details=tuple(details(old, new, stretch)),
        position=new.start_with_label(at) if at < len(new) else len(new.body),
    )


def _told_apart(changes: list[Change], openings: list[str]) -> list[Change]:
    """Changes of one name in one clause get their first words too, and failing that a number."""

    def name(change: Change) -> tuple[str, str | None]:
        own = change.new or change.old
        return change.label, own.clause if own else None

    uses = Counter(map(name, changes))
    changes = [
        replace(own, label=f"{own.label}: {opening}")
        if uses[name(own)] > 1 and opening != own.label
        else own
        for own, opening in zip(changes, openings, strict=True)
    ]
    seen: Counter[tuple[str, str | None]] = Counter()
    for at, own in enumerate(changes):
        seen[name(own)] += 1
        if (count := seen[name(own)]) > 1:
            changes[at] = replace(own, label=f"{own.label} ({count})")
    return changes


def _aside_changes(asides: Asides) -> list[Change]:
    old, new = asides.old, asides.new
    highlighter = Highlighter(old, new)
    changes = [
        Change(
            kind=stretch.kind,
            label=_ASIDE_LABELS[asides.part],
            old=_line(old, stretch.tokens.old),
            new=_line(new, stretch.tokens.new),
            edits=_edits(old, new, stretch),
            highlights=tuple(Highlight(*found) for found in highlighter.find(stretch)),
            details=(asides.part,),
            position=len(new.body),
        )
        for stretch in asides.changes
    ]
    lines = (new.quote(own.tokens.new) or old.quote(own.tokens.old) for own in asides.changes)
    return _told_apart(changes, list(map(first_words, lines)))


def _line(version: Version, tokens: range) -> Passage | None:
    """A line that is in no sentence, and so in no clause."""
    if not tokens:
        return None
    start, end = version.span(tokens)
    at = bisect_left(version.document.sentences, (start, 0))
    return Passage(span=(start, end), sentences=(at, at), text=version.document.text[start:end])


def _edits(old: Version, new: Version, stretch: Stretch) -> tuple[Edit, ...]:
    """A changed label is part of the edit that starts after it, or else an edit of its own."""
    labels = {(own.old.start, own.new.start): own for own in stretch.labels}
    edits = {(own.old.start, own.new.start): own for own in stretch.edits}
    found = []
    for starts in sorted({*labels, *edits}):
        spans = []
        for side, version in enumerate((old, new)):
            at = starts[side]
            tokens = edits[starts][side] if starts in edits else range(at, at)
            span = version.span(tokens)
            if starts in labels and labels[starts][side] and (own := version.label_span(at)):
                span = own[0], span[1] if tokens else own[1]
            elif not tokens and (at == stretch.tokens[side].start or starts not in edits):
                span = version.starts[at], version.starts[at]
            spans.append(span)
        found.append(Edit(*spans))
    return tuple(found)


def _renaming(old: Version, new: Version, rename: Rename) -> Change:
    uses = rename.edits
    extent = Link(
        *(range(min(e[s].start for e in uses), max(e[s].stop for e in uses)) for s in (0, 1))
    )
    later = passage(new, extent.new)
    return Change(
        kind="reworded",
        label=f"{rename.old} → {rename.new}",
        old=passage(old, extent.old),
        new=later,
        edits=tuple(Edit(old.span(use.old), new.span(use.new)) for use in uses),
        details=("renamed",),
        position=later.span[0],
    )


def _document(version: Version, unchecked: list[range]) -> ComparedDocument:
    document = version.document
    rows = {at: document.sentences[version.sentence_of(at)][0] for at in version.row_starts}
    firsts = sorted(at for at in {*version.written_paragraphs, *rows} if at < len(version))
    starts = (version.start_with_label(at) for at in firsts)
    paragraphs = [min(start, rows.get(at, start)) for at, start in zip(firsts, starts, strict=True)]
    return ComparedDocument(
        id=document.id,
        text=document.text,
        ignored=tuple(version.ignored),
        paragraphs=tuple(paragraphs),
        headings=tuple(document.sentences[heading.sentence] for heading in document.headings),
        unread_pages=document.unread_pages,
        unread_parts=document.unread_parts,
        ocr_pages=document.ocr_pages,
        unchecked=tuple(passage(version, own) for own in sorted(unchecked, key=lambda r: r.start)),
        markup=tuple(version.visible.markup),
        margins=tuple(distinct_margins(version)),
        contents=tuple(version.visible.contents),
        tables=tuple(version.tables),
        links=tuple(version.visible.hyperlinks),
    )
