"""Where a checklist's topics start: the passages that their words point to.

A name says little, and one passage may not echo it. So passages are first grouped as if there
were no checklist, and each group's evidence is pooled.
"""

from functools import partial

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.refinement import refine
from topicalign.alignment.auto.regrouping import regrouped
from topicalign.alignment.auto.seeds import MOST_TOPICS, find_seeds, match_passages
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.weights import WEIGHTS, Evidence, weigh
from topicalign.alignment.titles import embed_titles, likeness
from topicalign.features.embedders.resolve import Embedder
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import ramp, unit_length

# A word of a topic's name counts as this many of its description or examples.
NAME_WEIGHT = 5
# Log odds for a heading that means the name. The labelled corpora have none, so this is set.
FITTING_HEADING = 5.0
# One word in common, such as "non" or "agreement", is not enough.
HEADING_RANGE = (0.3, 0.9)
# How many topics a document is taken to have when there are no others to group it with.
USUAL_TOPICS = 8
MANY_DOCUMENTS = 50
INTRODUCTION = "introduction overview summary general description"
OPENING_SHARE = 0.25


def checklist_prior(units: Units, own: Units | None, embedder: Embedder) -> Floats:
    """Log odds of each topic, against none, for the units after the checklist's.

    `own` is those same units without the checklist, or None if there are none.
    """
    count = int(units.bounds[1])
    if own is None:
        return np.zeros((0, count), np.float32)
    odds = weigh("named", naming_evidence(units, unnamed_groups(own), embedder))
    titles = units.sentences.titles
    used, of_unit = np.unique(units.titles, return_inverse=True)
    stems, vectors, names = [titles.stems[t] for t in used], titles.vectors[used], of_unit[:count]
    alike = likeness(stems, vectors, [stems[name] for name in names], vectors[names])
    odds += FITTING_HEADING * ramp(alike[of_unit[count:]], *HEADING_RANGE)
    return np.asarray(WEIGHTS["chain"]["names"] * odds * np.sqrt(own.sizes)[:, None], np.float32)


def unnamed_groups(units: Units) -> Floats:
    """Units by groups: the probabilities of the topics that the documents have by themselves."""
    if units.n_documents > 1:
        seeds = find_seeds(units, match_passages(units, 1.0), None, 1.0)
        if seeds.members.shape[1]:
            regroup = partial(regrouped, most=MOST_TOPICS, is_count=False, detail=1.0)
            return refine(units, seeds, same_order=False, regroup=regroup).labelling.beliefs[:, :-1]
    return np.zeros((len(units), 0), np.float32)


def naming_evidence(units: Units, groups: Floats, embedder: Embedder) -> Evidence:
    count = int(units.bounds[1])
    weights = groups * np.sqrt(units.sizes[count:, None])

    def pooled(values: Floats) -> Floats:
        means = weights.T @ values / (weights.sum(axis=0)[:, None] + 1e-3)
        return np.asarray(groups @ means + (1 - groups.sum(axis=1, keepdims=True)) * values)

    directions, subjects = unit_length(units.centred), unit_length(units.sums)
    meaning, words = directions[count:] @ directions[:count].T, _word_cosines(units, count)
    yield "meaning", meaning
    yield "clear_meaning", np.maximum(meaning - 0.25, 0)
    yield "subject", subjects[count:] @ subjects[:count].T
    yield "words", np.sqrt(words)
    yield "group_meaning", (group_meaning := pooled(meaning))
    # Of all groups, the one that suits a topic best has the first claim on it.
    yield "behind_best_group", group_meaning - group_meaning.max(axis=0)
    group_words = pooled(words)
    yield "group_words", group_words / (group_words.max(axis=0) + 0.01)
    # An introduction is known by its place, since its words are the document's own subject.
    names = units.sentences.titles.vectors[units.titles[:count]]
    opens = pooled(np.exp(-units.positions[count:, None] / OPENING_SHARE))
    yield "introduction", opens * np.maximum(names @ embed_titles([INTRODUCTION], embedder)[0], 0)
    # Pooled over many documents, faint evidence is no accident.
    yield "documents", np.full_like(meaning, np.log(min(units.n_documents, MANY_DOCUMENTS)))
    # A list that is shorter than the documents' own leaves more of them unlisted.
    shortfall = np.log(np.clip((groups.shape[1] or USUAL_TOPICS) / count, 1, 3))
    yield "short_list", np.full_like(meaning, shortfall)


def _word_cosines(units: Units, count: int) -> Floats:
    """By tf-idf over content stems, between the documents' units and the checklist's."""
    counts, terms = units.counts, units.sentences.terms
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = (np.log((len(units) + 1) / (users + 0.5)) * terms.is_content).astype(np.float32)
    listed = counts[:count].log1p() + NAME_WEIGHT * terms.counts[units.starts[:count]].sign()
    left, right = (_unit_rows(rows * rarity) for rows in (counts[count:].log1p(), listed))
    return np.asarray((left @ right.T).toarray())


def _unit_rows(rows: sparse.sparray) -> sparse.csr_array:
    return sparse.csr_array(rows / np.sqrt((rows * rows).sum(axis=1) + 1e-9)[:, None])
