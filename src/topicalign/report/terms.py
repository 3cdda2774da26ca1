"""Coupled terms: in a terminal, in a notebook, and as a page with the picture of Marx et al."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from topicalign.documents.structure.draft import blank_out
from topicalign.report.names import short_ids
from topicalign.report.phrases import unwrapped, utf16_positions
from topicalign.report.shell import page, render, view, write_page
from topicalign.report.terminal import (
    Display,
    column,
    notes,
    number_column,
    plain,
    table,
)
from topicalign.results.terms import Level, SimilarityMatrix, Term, TermMap
from topicalign.text.plurals import counted, listed

MOST_WORDS = 60

_LEVEL_NAMES = {
    "cost": "alpha",
    "single-link": "threshold",
    "superparamagnetic": "temperature",
    "typical-cut": "step",
}
_SCRIPTS = ("page/dom.js", "terms/model.js", "terms/texts.js", "terms/matrix.js", "terms/page.js")
# Only a caller's own similarity gives more cells than this. The faintest are then left blank.
_MOST_CELLS = 300_000


def couples(terms: TermMap) -> Display:
    """Differing words come first, since words that both texts use tell a reader little."""
    names = short_ids(terms.documents)
    left, right = (names[id] for id in terms.documents)
    differing = [couple for couple in terms.couples if couple.differs]
    yield plain(f"{counted(len(differing), 'couple')} of differing words", "bold")
    if differing:
        drawn = table(number_column("Strength"), column(left), column(right))
        for couple in differing:
            sides = (plain(_words(side)) for side in (couple.left, couple.right))
            drawn.add_row(f"{couple.strength:.2f}", *sides)
        yield ""
        yield drawn
    shared = [term for couple in terms.couples if not couple.differs for term in couple.left]
    for title, rest in (
        ("In both", shared),
        (f"Uncoupled in {left}", terms.uncoupled.left),
        (f"Uncoupled in {right}", terms.uncoupled.right),
    ):
        if rest:
            yield ""
            yield plain(f"{title}: {_words(rest)}")
    yield from notes(terms.notes)


def _words(terms: Iterable[Term]) -> str:
    return listed([term.term for term in terms], most=MOST_WORDS)


def terms_html(terms: TermMap) -> str:
    rows = sorted(terms.couples, key=lambda couple: not couple.differs)
    return view("terms", rows=rows, **_heading(terms))


def write_terms_page(
    terms: TermMap, matrix: SimilarityMatrix, path: str | os.PathLike[str]
) -> None:
    heading = _heading(terms)
    html = page(
        heading["title"],
        render("assets/terms/page.html", table=terms_html(terms), **heading),
        styles=["assets/terms/page.css"],
        scripts=[f"assets/{name}" for name in _SCRIPTS],
        data=_data(matrix, terms.method),
    )
    write_page(html, path)


def _heading(terms: TermMap) -> dict[str, Any]:
    short = short_ids(terms.documents)
    unnamed = terms.documents == ("0", "1")
    names = ["Left", "Right"] if unnamed else [short[id] for id in terms.documents]
    differing = sum(couple.differs for couple in terms.couples)
    return {
        "title": "Terms of two texts" if unnamed else f"Terms of {names[0]} and {names[1]}",
        "tally": f"{counted(differing, 'couple')} of differing words and "
        f"{len(terms.couples) - differing:,} of shared words, by the {terms.method} method",
        "names": names,
        "notes": terms.notes,
    }


def _data(matrix: SimilarityMatrix, method: str) -> dict[str, Any]:
    left, right = (blank_out(document.text, document.comments) for document in matrix.documents)
    units = utf16_positions(left), utf16_positions(right)
    return {
        "texts": [unwrapped(left), unwrapped(right)],
        "names": matrix.names,
        "nLeft": matrix.n_left,
        "spans": [
            list(map(units[node >= matrix.n_left], own)) for node, own in enumerate(matrix.spans)
        ],
        "cells": [column[:_MOST_CELLS].tolist() for column in matrix.cells],
        "levels": _levels(method, matrix.levels),
    }


def _levels(method: str, levels: Sequence[Level]) -> list[dict[str, Any]]:
    """From fine to coarse. Each couple is its strength, its left nodes and its right nodes."""
    name = _LEVEL_NAMES[method]
    return [
        {
            "label": f"{name} {_figure(level.value)}",
            "chosen": level.chosen,
            "couples": [(g.strength, g.left, g.right) for g in level.groups],
        }
        for level in levels
    ]


def _figure(value: float) -> str:
    """Long texts need an alpha such as 0.9993, which three digits would round to 1."""
    return f"{value:.{6 if 0.995 < value < 1 or value >= 100 else 3}g}"
