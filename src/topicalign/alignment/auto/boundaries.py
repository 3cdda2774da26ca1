"""Stage 2. The log odds that each unit opens a new topic, from its own document alone."""

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.units import Units
from topicalign.alignment.breaks import Break
from topicalign.numeric.arrays import Floats
from topicalign.numeric.regression import Evidence, Perceptron
from topicalign.numeric.vectors import logistic, summing, unit_length

# How many units on each side of a boundary are compared.
NARROW, WIDE = 2, 6
# How many on each side may lend a unit their words.
REACH = 8
# The bits of `Terms.kinds` for a pronoun, a pointer and a connective, which seldom open a topic.
_REFERS_BACK = 0b111


def boundary_odds(units: Units, model: Perceptron) -> Floats:
    """One number a unit, in linear time. A document's first unit is left to the caller."""
    return model.odds(boundary_evidence(units))


def boundary_evidence(units: Units) -> Evidence:
    yield from _cohesion_evidence(units)
    yield from _layout_evidence(units)
    yield from _section_evidence(units)


def _cohesion_evidence(units: Units) -> Evidence:
    narrow, wide = sides(units, NARROW), sides(units, WIDE)
    adjacent = _with_previous(unit_length(units.centred)) * ~units.is_first
    cohesion = window_cosine(units.centred, narrow)
    yield "adjacent", adjacent
    yield "cohesion", cohesion
    yield "wide_cohesion", window_cosine(units.centred, wide)
    yield "cohesion_before", np.where(units.is_first, cohesion, np.roll(cohesion, 1))
    yield "cohesion_after", np.where(units.is_last, cohesion, np.roll(cohesion, -1))
    others = np.maximum(np.diff(units.bounds)[units.owners] - 1, 1)
    yield "usual_adjacent", units.by_document(adjacent) / others
    yield "plain", _with_previous(unit_length(units.sums))
    words = _rare_words(units)
    before, after = (side @ words for side in sides(units, NARROW + 1))
    both, left, right = (
        a.multiply(b).sum(axis=1) for a, b in ((before, after), (before, before), (after, after))
    )
    lexical = both / np.sqrt(left * right + 1e-9)
    yield "lexical", lexical
    yield "usual_lexical", units.by_document(lexical) / others


def _layout_evidence(units: Units) -> Evidence:
    for kind in (Break.SENTENCE, Break.CLAUSE, Break.SUBSECTION, Break.SECTION):
        yield kind.name.lower(), np.asarray(units.breaks == kind, np.float32)
    counts = np.diff(units.bounds)[units.owners]
    yield "units", np.log(counts)
    yield "sentences_a_unit", np.log(units.by_document(units.sizes) / counts)
    yield "length", np.log(units.words)
    yield "length_before", np.log(np.roll(units.words, 1))
    yield "position", units.positions
    endings, openings = [], []
    firsts = units.starts[:-1] - units.sentences.terms.bounds[units.owners]
    for features, own in zip(units.sentences.features, units.documents, strict=True):
        text, spans, terms = features.document.text, features.document.sentences, features.terms
        endings += [text[spans[at - 1][1] - 1 : spans[at - 1][1]] for at in firsts[own].tolist()]
        first_words = terms.ids[np.minimum(terms.offsets[firsts[own]], len(terms.ids) - 1)]
        openings.append(terms.kinds[first_words] & _REFERS_BACK > 0)
    yield "unfinished_before", np.array([end in ":;," for end in endings], np.float32)
    yield "refers_back", np.concatenate(openings).astype(np.float32)


def _section_evidence(units: Units) -> Evidence:
    """Of the section that would go on, if no topic opened here."""
    sections = units.sentences.sections
    around = np.where(
        units.breaks >= Break.SUBSECTION, sections.parents[units.sections], units.sections
    )
    yield "in_section", (around > 0).astype(np.float32)
    yield "section_length", np.log1p(sections.sizes[around])
    yield "catch_all", sections.is_catch_all[around].astype(np.float32)
    title = sections.titles[around]
    yield "titled", np.asarray(title.any(axis=1), np.float32)
    fits = np.einsum("ij,ij->i", title, unit_length(units.sums))
    yield "fits_title", fits
    yield "before_fits_title", np.einsum("ij,ij->i", title, np.roll(unit_length(units.sums), 1, 0))


def neighbourhood(units: Units, boundaries: Floats) -> sparse.csr_array:
    """Units by units: the chance of no change of topic between two, times the second's weight."""
    falls = np.cumsum(np.log(logistic(-boundaries) + 1e-6), dtype=np.float64)
    at = np.arange(len(units))
    first, end = units.bounds[units.owners], units.bounds[units.owners + 1]
    near = summing(np.maximum(at - REACH, first), np.minimum(at + REACH + 1, end), len(at))
    gaps = abs(np.repeat(falls, np.diff(near.indptr)) - falls[near.indices])
    near.data = np.exp(-np.minimum(gaps, 20), dtype=np.float32) * units.words[near.indices] ** 0.25
    return near


def sides(units: Units, reach: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Matrices that sum the `reach` units before each boundary, and those after it."""
    at = np.arange(len(units))
    first = np.maximum(at - reach, units.bounds[units.owners])
    end = np.minimum(at + reach, units.bounds[units.owners + 1])
    return summing(first, at, len(at)), summing(at, end, len(at))


def window_cosine(rows: Floats, windows: tuple[sparse.csr_array, sparse.csr_array]) -> Floats:
    """Between the rows on the two `sides` of each boundary."""
    before, after = (side @ rows for side in windows)
    both, left, right = (
        np.einsum("ij,ij->i", a, b) for a, b in ((before, after), (before, before), (after, after))
    )
    return np.asarray(both / np.sqrt(left * right + 1e-9))


def _with_previous(rows: Floats) -> Floats:
    return np.append(np.float32(0), np.einsum("ij,ij->i", rows[1:], rows[:-1]))


def _rare_words(units: Units) -> sparse.csr_array:
    """Units by content stems, weighted by the inverse frequency within their own document."""
    counts = units.counts
    weights = np.empty(len(counts.indices), np.float32)
    for own in units.documents:
        entries = slice(counts.indptr[own.start], counts.indptr[own.stop])
        stems = counts.indices[entries]
        weights[entries] = np.log1p((own.stop - own.start) / np.bincount(stems)[stems])
    weights *= units.sentences.terms.is_content[counts.indices]
    return sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape)
