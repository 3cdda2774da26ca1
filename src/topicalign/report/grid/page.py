"""A grid's page, and its scripts' data. `cells.js` names a cell's fields again."""

import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count
from typing import Any

from topicalign.corrections.record import FORMAT, NO_VALUE, WITHDRAWN
from topicalign.report.grid import cells, summary
from topicalign.report.grid.wording import CLOSE, Couples, Pair, RowWording, layout_spans
from topicalign.report.phrases import UNSPACED
from topicalign.report.reader import PageText, page_texts, reader_page, trimmed, without_blanks
from topicalign.report.shell import render, write_page
from topicalign.results.grid import AlignedSegment, Cell, Grid
from topicalign.results.passages import Passage
from topicalign.text.values import KINDS, find_figures
from topicalign.text.values.places import gazetteer

STYLES = ("grid", "collection", "compare", "correcting")
SCRIPTS = ("cells", "cell_views", "grid", "differences", "compare")
# `saving` alone knows where edits are kept. A page with a server behind it puts its own there.
_CORRECTING = ("edits", "storage", "saving", "choosing", "correcting")
_VERDICTS = list(cells.SYMBOLS)
_FIGURE_KINDS = [kind for kind in KINDS if kind != "place"]
# A search finds a topic by this many of its headings. A stray one among hundreds names nothing.
_MOST_HEADINGS = 12

# A page cannot run our reader of values, so its value box takes only the plain forms that the
# reader is sure of. The patterns mean the same to Python and to JavaScript.
_NUMBER = r"(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3}|[1-9][0-9]{0,11})(?:\.[0-9]{1,2})?"
_CODE = "(?:USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|ZAR|BRL|MXN|AED)"
_RATE = "(?: (?:a|per) (?:day|week|month|quarter|year)| (?:an|per) hour)?"
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DAY, _YEAR = "(?:[1-9]|[12][0-9]|3[01])", "(?:19|20)[0-9]{2}"
_PATTERNS = {
    "duration": (
        r"[1-9][0-9]{0,2}(?:\.5)? (?:minute|hour|day|business day|week|month|year)s?",
        "60 days",
    ),
    "date": (
        f"{_YEAR}-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12][0-9]|3[01]))?"
        f"|(?:{_DAY} )?{_MONTH} {_YEAR}|{_MONTH} {_DAY}, {_YEAR}",
        "1 March 2026",
    ),
    "amount": (
        f"(?:(?:[$€£¥₹]|{_CODE} ){_NUMBER}|{_NUMBER} {_CODE}){_RATE}|{_NUMBER}",
        "USD 1,450 a month",
    ),
    "percent": (f"{_NUMBER} ?%{_RATE}", "5%"),
    "number": (_NUMBER, "12"),
}


def write_grid_page(
    grid: Grid, wordings: Sequence[RowWording], couples: Couples, path: str | os.PathLike[str]
) -> None:
    title, is_form = summary.title(grid), cells.takes_corrections(grid)
    body = render(
        "assets/page/grid.html",
        title=title,
        tally=summary.tally(grid),
        cautions=summary.cautions(grid),
        facts=summary.run_facts(grid),
        is_form=is_form,
        has_couples=bool(couples),
        static_view=summary.grid_html(grid),
    )
    scripts = [*SCRIPTS, *(_CORRECTING if is_form else ()), "views"]
    data = grid_data(grid, wordings, couples)
    write_page(reader_page(title, body, styles=STYLES, scripts=scripts, data=data), path)


def grid_data(grid: Grid, wordings: Sequence[RowWording], couples: Couples) -> dict[str, Any]:
    texts = {text.id: text for text in page_texts(grid.documents)}
    rows = [row_data(wording, texts, couples) for wording in wordings]
    numbers: dict[object, int] = {row.id: n for n, row in enumerate(cells.nested(grid.rows))}
    own_rows = count(len(numbers))
    for u in grid.unmatched:
        numbers[u.document, u.segment] = (
            next(own_rows) if u.subtopic is None else numbers[u.subtopic]
        )
    documents = []
    for document in grid.documents:
        text = texts[document.id]
        extents = [
            text.tile(extent, numbers.get((document.id, at), numbers.get(extent.topic)))
            for at, extent in enumerate(document.segments)
        ]
        documents.append(text.to_data(extents) | {"digest": document.digest})
    corrections = [correction.to_dict() for correction in grid.corrections]
    digests = {document.digest for document in grid.documents}
    withdrawals = [c for c in grid.all_corrections if c.verdict == WITHDRAWN]
    checklist = [(t.label, t.description, t.answer, t.rule) for t in grid.rows]
    return {
        "documents": documents,
        "rows": rows,
        "hasTemplate": grid.template is not None,
        "unmatchedTitle": summary.unmatched_title(grid),
        "unmatchedTally": summary.unmatched_tally(grid),
        "corrections": corrections,
        "withdrawals": [c.to_dict() for c in withdrawals if c.digest in digests],
        "valueBoxes": {
            kind: value_box(kind) for kind in dict.fromkeys(t.answer for t in grid.rows) if kind
        },
        # The browser keeps the reviewer's work under these names.
        "checklist": _fingerprint(checklist),
        "run": _fingerprint([[d.digest for d in grid.documents], rows, corrections]),
        "verdicts": _VERDICTS,
        "symbols": cells.SYMBOLS,
        "tallyWords": summary.TALLY_WORDS,
        "close": CLOSE,
        "unspaced": UNSPACED,
        "correctionsFormat": FORMAT,
        "noValue": NO_VALUE,
    }


def _fingerprint(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:16]


def row_data(
    wording: RowWording, texts: Mapping[str, PageText], couples: Couples
) -> dict[str, Any]:
    row, reference = wording.row, wording.reference
    figure_keys: dict[str, int] = {}
    packed = []
    for id, cell in row.coverage.items():
        text, passages, odds = texts[id], row.passages.get(id, ()), cells.odds(cell)
        coupled = reference is not None and [
            [list(map(texts[reference].units, left)), list(map(text.units, right))]
            for left, right in couples.get(Pair(row.id, reference, id), ())
        ]
        layout = [text.units(p.span[0] + at for at in s) for p in passages for s in layout_spans(p)]
        fields: list[object] = [
            text.number,
            _VERDICTS.index(cell.verdict),
            None if odds is None else int(100 * odds),
            row.doubts.get(id),
            cell.nearest and text.quote(cell.nearest),
            wording.numbers.get(id),
            layout or None,
            # A passage with no other beside it has nothing to differ from.
            (len(row.passages) > 1 and _figures(passages, text, figure_keys)) or None,
            coupled or None,
            _further_fields(cell, passages, text) or None,
        ]
        packed.append(trimmed(fields))
    headings = Counter(p.heading for own in row.passages.values() for p in own if p.heading)
    about = {key: getattr(row, key) for key in ("keywords", "description", "answer", "rule")}
    about |= {
        "group": row.section,
        "headings": [heading for heading, _ in headings.most_common(_MOST_HEADINGS)],
        "forbidden": row.forbidden or None,
        "isSubtopic": row.parent is not None or None,
        "unmatched": row.only_in is not None or None,
        "reference": None if reference is None else texts[reference].number,
    }
    return {"label": row.label, "cells": packed, **without_blanks(about)}


def _further_fields(cell: Cell, passages: Sequence[Passage], text: PageText) -> dict[str, Any]:
    """What most cells lack. Extents are listed with their document, and not again here."""
    value, before = cell.value, cell.before
    quotes = [text.quote(p) for p in cell.evidence if not isinstance(p, AlignedSegment)]
    return without_blanks(
        {
            "quotes": quotes,
            "inExtents": bool(quotes and isinstance(passages[0], AlignedSegment)) or None,
            "value": value and cells.value_label(value),
            "valueSpan": value and value.span and text.units(value.span),
            "corrected": cell.corrected or None,
            "moved": cell.moved or None,
            "modelSays" if cell.llm else "modelFailed": cells.model_remark(cell) or None,
            "was": before and [before.verdict, *map(text.quote, before.evidence[:1])],
        }
        | {key: getattr(cell, key) for key in ("meets", "reason", "note", "reviewer")}
    )


def _figures(passages: Sequence[Passage], text: PageText, keys: dict[str, int]) -> list[list[int]]:
    """Each is its start, its length, a number for its meaning within the row, and its kind."""
    found = []
    for passage in passages:
        for figure in find_figures(
            text.text, *passage.span, conventions=text.conventions, kinds=_FIGURE_KINDS
        ):
            if any(start <= figure.span[0] < end for start, end in passage.markup):
                continue
            start, end = text.units(figure.span)
            key = keys.setdefault(figure.key, len(keys))
            found.append([start, end - start, key, KINDS.index(figure.kind)])
    return found


def value_box(kind: str) -> dict[str, Any]:
    """Its `example`, and a `pattern` or a list of `choices`. With neither, it takes any text."""
    if kind == "place":
        names = {place.name for place in gazetteer().by_words.values()}
        return {"example": "New York", "choices": sorted(names)}
    if kind == "yes/no":
        return {"example": "yes or no", "choices": ["yes", "no"]}
    pattern, example = _PATTERNS.get(kind, (None, "the document's own words"))
    return {"example": example, "pattern": pattern}
