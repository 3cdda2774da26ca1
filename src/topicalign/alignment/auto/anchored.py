"""Aligning documents to topics that are given: a template's clauses, or a checklist's entries.

Either way the topics are the passages of a first document, the anchor, which keep their labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicalign import progress
from topicalign.alignment.auto import outlines
from topicalign.alignment.auto.learned import Solution, solution
from topicalign.alignment.auto.refinement import refine
from topicalign.alignment.auto.seeds import Seeds, link_threshold, match_passages, membership_odds
from topicalign.alignment.auto.strays import with_strays
from topicalign.alignment.auto.units import Units, make_units
from topicalign.alignment.auto.weights import WEIGHTS, probability
from topicalign.alignment.breaks import Break, find_breaks
from topicalign.alignment.findings import Name
from topicalign.alignment.keywords import KEYWORDS, rank_stems
from topicalign.alignment.titles import title_stems
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features
from topicalign.numeric.arrays import Floats, Ints

# The search over topics takes time by the square of their number.
# A template's clauses are many and fixed, so a passage must match one well to be put under it.
TEMPLATE_DETAIL = 1.3


@dataclass(frozen=True)
class Anchor:
    """Topic `k` is named `names[k]` and starts at sentence `starts[k]` of the document.

    With `whole`, each topic is one unit, however long.
    """

    features: Features
    names: Sequence[Name]
    starts: Ints
    whole: bool = False

    def units(self, others: Sequence[Features], embedder: Embedder) -> Units:
        breaks = find_breaks(self.features.document) * (not self.whole)
        breaks[self.starts] = np.maximum(breaks[self.starts], Break.SUBSECTION)
        return make_units([self.features, *others], embedder, breaks)

    def members(self, units: Units) -> Floats:
        """Units by topics: the share of each of the anchor's units in each topic, then zeros."""
        edges = np.append(self.starts, len(self.features.vectors))
        first, end = units.starts[:-1, None], units.starts[1:, None]
        inside = np.maximum(np.minimum(end, edges[1:]) - np.maximum(first, edges[:-1]), 0)
        return np.asarray(inside / units.sizes[:, None], np.float32)


def template_prior(anchor: Anchor, others: Sequence[Features], embedder: Embedder) -> Floats:
    """Log odds of each topic for the units of `others`, each matched with the template alone."""
    priors: list[Floats] = [np.zeros((0, len(anchor.names)), np.float32)]
    for other in progress.track(others, "Matching the template", len(others)):
        units = anchor.units([other], embedder)
        matches = match_passages(units, 1.0)
        passages = matches.passages
        odds = membership_odds(
            matches, anchor.members(passages), link_threshold(matches, TEMPLATE_DETAIL)
        )
        priors.append((odds[units.within(passages)] * units.sizes[:, None])[units.bounds[1] :])
    # The more documents there are, the more each topic is known from them as well.
    return np.asarray(np.concatenate(priors) * (2 / (len(others) + 1)) ** 0.5, np.float32)


def align_to(anchor: Anchor, units: Units, prior: Floats, same_order: bool) -> Solution:
    """`prior` holds log odds, against no topic, for each unit that is not the anchor's."""
    n_fixed = int(units.bounds[1])
    members = anchor.members(units)
    members[n_fixed + np.arange(len(prior)), prior.argmax(axis=1)] = prior.max(axis=1) > 0
    seeds = Seeds(members, np.pad(prior, ((n_fixed, 0), (0, 0))), np.full(len(units), -1))
    refined = refine(units, seeds, same_order, n_fixed)
    confidence = outlines.confidence(units, refined.labelling, refined.topics)
    odds = seeds.prior / np.sqrt(units.sizes)[:, None] / WEIGHTS["chain"]["names"]
    # Documents that agree with each other may still all be under the wrong name.
    anchoring = probability(odds[np.arange(len(units)), refined.placed])
    confidence = np.where(refined.placed < 0, confidence, np.minimum(confidence, anchoring))
    confidence[:n_fixed] = 1
    topics = with_strays(units, refined.placed)
    near_misses = probability(np.maximum.reduceat(odds, units.bounds[:-1]))
    found = outlines.Assignment(units, topics, confidence, refined.strictness, near_misses)
    ranked = _ranked_stems(found, anchor)
    forms = units.sentences.terms.forms
    names = [
        replace(name, keywords=tuple(forms[stem] for stem in stems))
        for name, stems in zip(anchor.names, ranked, strict=True)
    ]
    return solution(found, refined.seen, names, ranked, same_order)


def _ranked_stems(found: outlines.Assignment, anchor: Anchor) -> list[list[int]]:
    """The words of a topic's own name come first, since the second look must search for them."""
    terms = found.units.sentences.terms
    numbers = {stem: number for number, stem in enumerate(terms.stems)}
    language = anchor.features.document.language
    ranked = rank_stems(terms, found.by_sentence, len(anchor.names))
    for name, stems in zip(anchor.names, ranked, strict=True):
        own = [
            numbers[stem] for stem in sorted(title_stems(name.label, language)) if stem in numbers
        ]
        stems[:] = list(dict.fromkeys([*own[:2], *stems]))[:KEYWORDS]
    return ranked
