"""The best cuts that fit: size limits inside the search, and a check of the finished chunks."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from topicalign.arrays import Floats, Ints
from topicalign.chunking.budget import Budget
from topicalign.chunking.cuts import Cuts
from topicalign.chunking.refining import refine
from topicalign.chunking.ruler import Ruler
from topicalign.chunking.units import Seam, Unit, find_units
from topicalign.documents.document import Document
from topicalign.errors import TopicAlignError
from topicalign.features.embedders import Embedder
from topicalign.features.extract import Features, extract
from topicalign.features.keywords import segment_keywords
from topicalign.segmentation.auto import find_starts
from topicalign.segmentation.limits import Limits

# In log odds. Past LINE they outweigh any evidence of topic, so that only size cuts there.
SEAM_COSTS = {Seam.SENTENCE: 0, Seam.LINE: 3, Seam.PHRASE: 300, Seam.SPACE: 310, Seam.LETTER: 1000}


@dataclass(frozen=True)
class Search:
    """One document's units, and what the user asked of its segments."""

    features: Features
    units: list[Unit]
    n_segments: int | None
    detail: float

    def starts(self, limits: Limits | None) -> Ints:
        return find_starts(
            self.features, n_segments=self.n_segments, detail=self.detail, limits=limits
        )


def cut_to_fit(
    document: Document, budget: Budget, embedder: Embedder, n_segments: int | None, detail: float
) -> Cuts:
    units = find_units(document, budget)
    bounds = np.array([*(unit.start for unit in units), len(document.text)])
    ruler = Ruler(document.text, units, budget)
    _check_count(document, n_segments, ruler.earliest(budget.maximum))
    search = Search(extract(refine(document, bounds), embedder), units, n_segments, detail)
    seams = np.array([unit.seam for unit in units])
    is_topic_start = _topic_starts(search, seams)
    starts = _fitting_starts(search, ruler, budget, _cut_bonus(seams, is_topic_start))
    return Cuts(
        bounds[np.append(starts, len(units))],
        segment_keywords(search.features.terms, starts),
        [units[start].context for start in starts],
        is_topic_start[starts].tolist(),
    )


def _topic_starts(search: Search, seams: Ints) -> Ints:
    """Whether a segment would start at each unit if there were no limits."""
    inside = seams != Seam.SENTENCE
    ends = np.arange(len(seams) + 1)
    only_seams = Limits(np.zeros_like(ends), ends - 1, -float(SEAM_COSTS[Seam.LETTER]) * inside)
    chosen = np.zeros(len(seams), np.bool_)
    chosen[search.starts(only_seams if inside.any() else None)] = True
    return chosen & ~inside


def _cut_bonus(seams: Ints, is_topic_start: Ints) -> Floats:
    return -np.array([SEAM_COSTS[seam] for seam in Seam], dtype=np.float64)[seams]


def _fitting_starts(search: Search, ruler: Ruler, budget: Budget, bonus: Floats) -> Ints:
    """Search, measure the chunks, and search again with a margin if the ruler was wrong."""
    document, units = search.features.document, search.units
    bounds = [*(unit.start for unit in units), len(document.text)]
    below = above = 0.0
    while below <= 4 * budget.maximum:
        limits = Limits(
            ruler.earliest(budget.maximum - below), ruler.latest(budget.minimum + above), bonus
        )
        _check_count(document, search.n_segments, limits.earliest)
        starts = search.starts(limits)
        excess = shortfall = 0.0
        for first, end in pairwise([*starts.tolist(), len(units)]):
            text, context = document.text[bounds[first] : bounds[end]], units[first].context
            size = budget.size(text)
            excess = max(
                excess, max(size, budget.size(context + text) if context else 0) - budget.maximum
            )
            if first <= limits.latest[end]:
                shortfall = max(shortfall, budget.minimum - size)
        if not excess and not shortfall:
            return starts
        below += excess and excess + below
        above += shortfall and shortfall + above
    raise TopicAlignError("size gave")


def _check_count(document: Document, n_segments: int | None, earliest: Ints) -> None:
    if n_segments is None:
        return
    most = end = len(earliest) - 1
    least = 0
    while end:
        least, end = least + 1, earliest[end]
    if n_segments < least:
        raise TopicAlignError(
            f"{document.id}: n_segments is {n_segments}, but max_size needs at least {least} "
            "segments. Raise either, or leave n_segments out."
        )
    if n_segments > most:
        raise TopicAlignError(
            f"{document.id}: n_segments is {n_segments}, but it has only {most} sentences, "
            f"tables and code blocks. Ask for at most {most}."
        )
