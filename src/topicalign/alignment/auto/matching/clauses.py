"""Stage 3, with a template: the odds that each unit of a document answers to each of its clauses.

Only what a saved model keeps of the template is used, so `align` and `apply` agree.
"""

import numpy as np

from topicalign.alignment.auto.boundaries import neighbourhood
from topicalign.alignment.auto.hmm.labelling import Scoring
from topicalign.numeric.arrays import Floats
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import unit_length


def clause_evidence(scoring: Scoring, sizes: Floats, labels: list[str]) -> Evidence:
    """Units by clauses, for one document and the clauses' `sizes` and `labels`.

    Takes O(units x clauses x width).
    """
    seen, profiles, units = scoring.seen, scoring.profiles, scoring.seen.units
    around = neighbourhood(units, seen.boundaries)
    clauses, titles = unit_length(profiles.directions), unit_length(profiles.titles)
    subjects = unit_length(profiles.subjects)
    found, own, theirs = _word_overlap(scoring)
    wording = found / np.sqrt(own[:, None] * theirs)
    wide_meaning = unit_length(around @ seen.directions) @ clauses.T
    wide_wording = around @ wording / around.sum(axis=1)[:, None]
    narrow, wide = (scoring.closeness + wording) / 2, (wide_meaning + wide_wording) / 2
    yield "meaning", scoring.closeness
    yield "subject", seen.subjects @ subjects.T
    yield "wording", wording
    yield "borrowed", found / own[:, None]
    yield "reproduced", found / theirs
    yield "wide_meaning", wide_meaning
    yield "wide_subject", unit_length(around @ seen.subjects) @ subjects.T
    yield "wide_wording", wide_wording
    yield "opening", seen.openers @ unit_length(profiles.openers).T
    for name, likeness in (("narrow", narrow), ("wide", wide)):
        yield f"{name}_best_clause", likeness.max(axis=1, keepdims=True)
        yield f"{name}_best_unit", likeness.max(axis=0)
        yield f"{name}_usual_unit", likeness.mean(axis=0)
    named = units.everyday_directions @ units.sentences.embed_everyday(labels).T
    wide_named = around @ named / around.sum(axis=1)[:, None]
    yield "fits_label", named
    yield "wide_fits_label", wide_named
    yield "best_for_label", wide_named.max(axis=0)
    sections = units.sentences.sections
    yield "titles", units.titles @ titles.T
    yield "parent_title", sections.titles[sections.parents[units.sections]] @ titles.T
    yield "fits_title", seen.subjects @ titles.T
    yield "title_fits", units.titles @ subjects.T
    yield "titled", np.asarray(units.titles.any(axis=1, keepdims=True), np.float32)
    yield "clause_titled", np.asarray(titles.any(axis=1), np.float32)
    places = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    gaps, best = abs(units.positions[:, None] - places), np.maximum(wide, 0.01) ** 4
    yield "gap", gaps
    yield "disorder", (gaps * best).sum(keepdims=True) / best.sum()
    yield "both_open", np.outer(units.is_first, np.arange(len(sizes)) == 0).astype(np.float32)
    yield "length", np.log(units.words)[:, None]
    yield "clause_length", np.log(sizes)
    yield "clauses", np.log([len(sizes)], dtype=np.float32)
    # In a version of the template, a clause that is only similar is another one.
    yield "typical_wording", np.array([units.shares @ wording.max(axis=1)])
    yield "typical_meaning", np.array([units.shares @ wide_meaning.max(axis=1)])
    yield "related", unit_length(units.means) @ unit_length(subjects.sum(axis=0, keepdims=True)).T


def _word_overlap(scoring: Scoring) -> tuple[Floats, Floats, Floats]:
    """The weight of the stems that a unit and a clause share, and of all that each has.

    A stem weighs by its rarity among the clauses and the units.
    """
    units, (document,) = scoring.seen.units, scoring.seen.stems
    has = np.asarray(scoring.profiles.stem_counts > 0, np.float32)

    def weigh(uses: Floats) -> Floats:
        return np.asarray(np.log((len(units) + has.shape[1] + 1) / (uses + 0.5)) ** 2, np.float32)

    here, uses = document.uses.sum(axis=0), has.sum(axis=1)
    uses[document.stems] += here
    weights = weigh(uses)
    found = document.uses @ (has[document.stems] * weights[document.stems, None])
    # A unit's stems are weighed as if the template lacked them, and then those it has are mended.
    users = np.bincount(units.counts.indices, minlength=units.counts.shape[1]).astype(np.float32)
    own = units.counts.sign() @ (weigh(users) * units.sentences.terms.is_content)
    own += document.uses @ (weights[document.stems] - weigh(here))
    return found, np.maximum(own, found.max(axis=1)) + 1, weights @ has + 1
