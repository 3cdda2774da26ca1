"""Comparing two versions of a document."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from topicalign.api.comparison_result import comparison_of, passage
from topicalign.api.results import Comparison
from topicalign.comparison.pipeline import Differences, find_differences
from topicalign.comparison.version import Version
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentLike, as_document
from topicalign.documents.ocr.options import ocr_alone
from topicalign.documents.refusals import page_list, printable
from topicalign.errors import TopicAlignError, warn
from topicalign.text.plurals import counted

# About 5,000 pages.
MOST_CHARACTERS = 15_000_000
# Versions of one text have more of their wording in common than this, even after a redrafting.
_LEAST_SHARED = 0.1
# Tokens. A shorter text may well be rewritten whole.
_SHORTEST_JUDGED = 30


def compare(
    old: DocumentLike,
    new: DocumentLike,
    *,
    language: str | None = None,
    ocr: bool = False,
    cache: str | os.PathLike[str] | None = None,
) -> Comparison:
    """Find what was added, removed, reworded and moved, clause by clause.

    Every difference that a reader sees is a change, but for layout, page numbers, the style of
    quotes and bullets, renumbering and references that follow it.

    Args:
        old: The earlier version: a text, a `Path` or a `Document`.
        new: The later version.
        language: Such as "de". Left out, it is detected.
        ocr: Whether to read scanned pages and pictures, which needs the ocr extra.
        cache: A folder that keeps what OCR read between runs.
    """
    scans = ocr_alone(ocr, cache)
    first = as_document(old, language=language, ocr=scans)
    second = as_document(new, language=language, ocr=scans, id="1")
    if second.id == first.id:
        second = replace(second, id=f"{second.id}#2")
    with _without_collections():
        comparison, warnings = _compared(first, second)
    for message in warnings:
        warn(printable(message))
    return comparison


def _compared(first: Document, second: Document) -> tuple[Comparison, list[str]]:
    versions = Version.of(_within_limit(first)), Version.of(_within_limit(second))
    differences = find_differences(*versions)
    warnings = list(_warnings(*versions, differences))
    notes = (*warnings, *_unread(*versions), *_oversights(versions[1], differences))
    return comparison_of(*versions, differences, notes), warnings


@contextmanager
def _without_collections() -> Iterator[None]:
    """Tokens and links make no garbage, but seeking it takes a share that grows with the text."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _within_limit(document: Document) -> Document:
    if len(document.text) > MOST_CHARACTERS:
        raise TopicAlignError(
            f"{printable(document.id)}: has {len(document.text):,} characters, and at most "
            f"{MOST_CHARACTERS:,} can be compared. Compare it part by part."
        )
    return document


def _warnings(old: Version, new: Version, differences: Differences) -> Iterator[str]:
    if new.keys and not old.keys:
        yield "The old version is blank, so everything is added."
    if old.keys and not new.keys:
        yield "The new version is blank, so everything is removed."
    if min(len(old), len(new)) >= _SHORTEST_JUDGED and differences.shared < _LEAST_SHARED:
        yield (
            "The two documents seem unrelated: they have almost no wording in common. "
            "Check that they are versions of one text. To set different documents side by side, "
            "use align."
        )


def _unread(old: Version, new: Version) -> Iterator[str]:
    for name, document in ("old", old.document), ("new", new.document):
        if pages := document.unread_pages:
            yield (
                f"{_pages(pages)} of the {name} version could not be read, "
                "so nothing is known of changes there."
            )
        if parts := document.unread_parts:
            yield f"Not read in the {name} version, and so not compared: {'; '.join(parts)}."
        if pages := document.ocr_pages:
            yield (
                f"{_pages(pages)} of the {name} version came from OCR, "
                "so a change there may be a misreading."
            )


def _pages(numbers: tuple[int, ...]) -> str:
    return page_list(numbers).capitalize()


def _oversights(new: Version, differences: Differences) -> Iterator[str]:
    """What an edit should have changed too, and did not."""
    for rename in differences.renames:
        if rename.remaining:
            uses = counted(rename.remaining, "time")
            yield f"“{rename.old}” became “{rename.new}”, but is still used {uses}."
    stale: dict[tuple[str, str], list[str]] = {}
    for token, number in differences.stale:
        citation = passage(new, range(token, token + 1)).locator
        stale.setdefault((new.forms[token].partition("(")[0], number), []).append(citation)
    for (before, after), citations in stale.items():
        where = "; ".join(dict.fromkeys(filter(None, citations))) or "the new version"
        yield f"What was {before} is now {after}, but is still referred to as {before} in {where}."
