"""How likely each passage is to go on with the topic of the one before it."""

import numpy as np

from topicalign.alignment.auto.similarity import Similarity, best_by_document
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.weights import Evidence, probability, weigh
from topicalign.alignment.breaks import Break
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import carried, ramp

# How much of each further passage counts in the text on either side of a boundary.
WINDOW_FADE = 0.4
# Log odds that headings add. The labelled corpora have none of their own, so these are set.
LAYOUT = {Break.PARAGRAPH_IN_SECTION: 4.0, Break.SUBSECTION: -2.0, Break.SECTION: -12.0}
# Cohesion this far below a document's usual is a break as sure as a heading. Prose never has it.
CLEAN_BREAK = (0.7, 1.2)
DETAIL_POWER = 1.5
LAYOUT_ODDS = np.array([LAYOUT.get(kind, 0.0) for kind in Break], np.float32)


def continuation(passages: Units, similarity: Similarity, detail: float) -> Floats:
    evidence = dict(continuation_evidence(passages, similarity))
    odds = weigh("continuation", evidence.items())
    odds += LAYOUT[Break.SECTION] * ramp(
        evidence["usual_cohesion"] - evidence["cohesion"], *CLEAN_BREAK
    )
    odds -= DETAIL_POWER * np.log(detail)
    stays = probability(odds + LAYOUT_ODDS[passages.breaks]) * ~passages.is_first
    return np.asarray(stays * (1 - abs(similarity.added - np.roll(similarity.added, 1))))


def continuation_evidence(passages: Units, similarity: Similarity) -> Evidence:
    fade = WINDOW_FADE * ~passages.is_first
    cohesion = window_cosine(passages.centred, fade)
    yield "cohesion", cohesion
    counts = np.diff(passages.bounds)[passages.owners]
    yield "usual_cohesion", passages.by_document(cohesion) / np.maximum(counts - 1, 1)
    matches = similarity.topical * similarity.across
    yield "same_matches", window_cosine(matches, fade)
    yield "same_best_matches", window_cosine(np.maximum(matches, 0) ** 2, fade)
    yield "plain", np.append(0, similarity.plain.diagonal(1))
    openings = best_by_document(passages.openers @ passages.openers.T, passages)
    openings[passages.owners, np.arange(len(passages))] = 0
    yield "usual_opening", openings.sum(axis=0) / max(passages.n_documents - 1, 1)
    yield from layout_evidence(passages)


def layout_evidence(units: Units) -> Evidence:
    """Short paragraphs run on, and a text of few paragraphs gives each a topic."""
    bare = units.breaks == Break.SENTENCE
    yield "bare", bare.astype(np.float32)
    yield "few_paragraphs", ~bare / np.diff(units.bounds)[units.owners]
    yield "after_colon", units.after_colon.astype(np.float32)
    yield "shorter_length", ~bare * np.log(np.minimum(units.words, np.roll(units.words, 1)))


def window_cosine(rows: Floats, fade: Floats) -> Floats:
    """Between the rows before each boundary and the rows after it."""
    before, after = carried(rows, fade), carried(rows, fade, backwards=True) + rows
    both, left, right = (
        np.einsum("ij,ij->i", a, b) for a, b in ((before, after), (before, before), (after, after))
    )
    return np.asarray(both / np.sqrt(left * right + 1e-9))
