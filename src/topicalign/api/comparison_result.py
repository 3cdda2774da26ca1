"""Turning differences, which are in tokens, into a `Comparison`, which is in spans of the texts."""

from bisect import insort

from topicalign.api.results import Comparison
from topicalign.comparison.changes import Stretch
from topicalign.comparison.describing import details, label
from topicalign.comparison.highlights import Highlighter
from topicalign.comparison.links import Link
from topicalign.comparison.pipeline import Differences
from topicalign.comparison.renames import Rename
from topicalign.comparison.version import Version
from topicalign.documents.document import Span
from topicalign.results.comparison import Change, ComparedDocument, Edit, Highlight
from topicalign.results.passages import Passage, place


def comparison_of(
    old: Version, new: Version, differences: Differences, notes: tuple[str, ...]
) -> Comparison:
    highlighter = Highlighter(old, new)
    changes = [_change(old, new, stretch, highlighter) for stretch in differences.changes]
    for rename in differences.renames:
        insort(changes, _renaming(old, new, rename), key=_reading_order)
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
        edits=tuple(
            Edit(_span(old, edit.old, tokens.old), _span(new, edit.new, tokens.new))
            for edit in stretch.edits
        ),
        highlights=tuple(Highlight(*found) for found in highlighter.find(stretch)),
        details=tuple(details(old, new, stretch)),
        position=new.start_with_label(at) if at < len(new) else len(new.body),
    )


def _span(version: Version, tokens: range, within: range) -> Span:
    if not tokens and tokens.start == within.start:
        return version.starts[tokens.start], version.starts[tokens.start]
    return version.span(tokens)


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
    starts = version.written_paragraphs | version.row_starts
    return ComparedDocument(
        id=document.id,
        text=document.text,
        ignored=tuple(version.ignored),
        paragraphs=tuple(
            version.start_with_label(at) for at in sorted(starts) if at < len(version)
        ),
        headings=tuple(document.sentences[heading.sentence] for heading in document.headings),
        unread_pages=document.unread_pages,
        unread_parts=document.unread_parts,
        ocr_pages=document.ocr_pages,
        unchecked=tuple(passage(version, own) for own in sorted(unchecked, key=lambda r: r.start)),
    )
