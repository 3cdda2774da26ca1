"""A page with a search box and a reader, and a document as its scripts are given it.

A text appears once, and all else points into it. Passages are lists, not objects, because a page
may hold many thousands. `documents.js` gives their fields names again.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

from topicalign.documents.document import Span
from topicalign.documents.refusals import page_list
from topicalign.documents.structure.draft import blank_out
from topicalign.report.names import abbreviated, short_ids
from topicalign.report.phrases import hard_wraps, opening_headings, utf16_positions, words
from topicalign.report.shell import page
from topicalign.results.grid import GridDocument
from topicalign.results.passages import Passage
from topicalign.results.segmentation import Segmentation
from topicalign.text.values import Conventions, conventions_of

Shown = GridDocument | Segmentation

_BRIEF_NAME = 34  # characters, which about fit the grid's first column


def reader_page(
    title: str,
    body: str,
    *,
    styles: Sequence[str],
    scripts: Sequence[str],
    data: object,
    is_served: bool = False,
) -> str:
    """Its own styles and scripts are in `assets/page`."""
    return page(
        title,
        body,
        styles=[f"assets/page/{name}.css" for name in ("frame", "reader", *styles)],
        scripts=[
            f"assets/page/{name}.js"
            for name in ("dom", "documents", "controls", "reader", *scripts)
        ],
        data=data,
        is_served=is_served,
    )


class PageText:
    def __init__(self, document: Shown, number: int, name: str, brief: str) -> None:
        self.id, self.number = document.id, number
        self.text = blank_out(document.text, document.comments)
        self._document, self._name, self._brief = document, name, brief
        self._markup: set[Span] = set()
        self.units = utf16_positions(self.text)

    @cached_property
    def conventions(self) -> Conventions:
        return conventions_of(self.text)

    def _passage(self, passage: Passage, citation: str, *more: object) -> list[object]:
        self._markup.update(passage.markup)
        return trimmed([*self.units(passage.span), citation, *more])

    def quote(self, passage: Passage) -> list[object]:
        return self._passage(passage, passage.citation, passage.heading)

    def tile(self, passage: Passage, *more: object) -> list[object]:
        """A passage that may open with headings, which are drawn in bold."""
        start = passage.span[0]
        first, last = self.units(
            [start, start + len(opening_headings(self.text[slice(*passage.span)]))]
        )
        return self._passage(passage, passage.locator, last - first, *more)

    def markup(self) -> list[list[int]]:
        return list(map(self.units, sorted(self._markup)))

    def to_data(self, passages: Sequence[object]) -> dict[str, Any]:
        """Call it last: it gives the markup of the passages that have been asked for."""
        edges = self.units(chain([0], *hard_wraps(self.text)))
        caveats = reading_caveats(self._document)
        return without_blanks(
            {
                "brief": None if self._brief == self._name else self._brief,
                "wraps": [after - before for before, after in pairwise(edges)],
                "markup": self.markup(),
                "flags": [flag for flag, _ in caveats],
                "warning": " ".join(sentence for _, sentence in caveats),
            }
        ) | {
            "id": self.id,
            "name": self._name,
            "text": self.text,
            "words": len(words(self.text)),
            "passages": passages,
        }


def page_texts(documents: Sequence[Shown]) -> list[PageText]:
    names = short_ids(document.id for document in documents)
    briefs = abbreviated(names.values(), _BRIEF_NAME)
    return [
        PageText(document, number, names[document.id], briefs[names[document.id]])
        for number, document in enumerate(documents)
    ]


def reading_caveats(document: Shown) -> list[tuple[str, str]]:
    """How its text may fall short of its file: a word or two for the grid, and a sentence."""
    unread = [page_list(document.unread_pages)] if document.unread_pages else []
    caveats = []
    if unread := unread + list(document.unread_parts):
        caveats.append(("partly read", f"Could not be read: {'; '.join(unread)}."))
    if pages := document.ocr_pages:
        caveats.append(("OCR", f"Read by OCR, which may misread figures: {page_list(pages)}."))
    return caveats


def trimmed(fields: list[object]) -> list[object]:
    while fields[-1] is None:
        fields.pop()
    return fields


def without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in (None, "", (), [])}
