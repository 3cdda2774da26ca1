"""A model for one syllabus, with all but its router and its judges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from topicalign.numeric.vectors import unit_length
from topicalign.review.encoding import encode
from topicalign.review.model import Experts, Model, Quantised
from topicalign.review.ngrams import Vocabulary
from training.review.background import fit_background
from training.review.experts import CONTEXT_STEMS, Teaching, design, fit_network, targets_of
from training.review.labelled import Labelled
from training.review.pool import Pool
from training.review.syllabus import COMMON, MARKED, Syllabus
from training.sections import HeadingSampler

_USUAL_HEADINGS = 200  # of contracts, and again of policies
_SHRINKAGE = 0.3  # of the covariance towards a sphere, before whitening
_OUTSIDERS = 12  # documents of other kinds, which show the NDAs' experts what else there is


def bare_model(vocabulary: Vocabulary, rows: np.ndarray, rarity: np.ndarray) -> Model:
    """Enough of a model to encode texts."""
    return Model(vocabulary, Quantised.of(rows), rarity, *[None] * 7)


def expert_topics(syllabus: Syllabus) -> list[str]:
    return [topic for topic in MARKED if syllabus.has_topic(topic)]


def teachers(documents: Sequence[Labelled], syllabus: Syllabus) -> list[list[Labelled]]:
    """The documents that teach the contracts' experts, and those that teach the NDAs'."""
    seen = [d for d in documents if syllabus.has_document(d)]
    groups = ("contracts",), ("ndas", "nda excerpts")
    return [[d for d in seen if d.source in sources] for sources in groups]


def expert_weights(documents: Sequence[Labelled], syllabus: Syllabus, start: Model) -> tuple:
    """`start` has vectors that saw no marks, so that the experts cannot overtrust them."""
    others = [d for d in documents if d.source in ("agreements", "policies") and not d.held_out]
    outsiders = [d for d in others if "Confidentiality" not in d.present]
    outsiders = outsiders[:: len(outsiders) // _OUTSIDERS]
    vectors, groups = start.vectors.rows(np.arange(len(start.vocabulary))), []
    for group, extra in zip(teachers(documents, syllabus), ([], outsiders), strict=True):
        topics = [topic for topic in expert_topics(syllabus) if topic in group[0].right]
        inputs = sparse.vstack([design(d, start) for d in group + extra], format="csr")
        groups.append(Teaching(inputs, *targets_of(group + extra, topics)))
    return fit_network(groups, vectors)


def assemble(
    bare: Model, weights: tuple, pool: Pool, syllabus: Syllabus, headings: Sequence[str]
) -> Model:
    def embed(texts: Sequence[str]) -> np.ndarray:
        return encode(texts, "en", bare).vectors

    common = [embed(syllabus.wordings(t)).sum(0) for t in COMMON if syllabus.has_topic(t)]
    rows = bare.vectors.rows(np.arange(len(bare.vocabulary)))
    sample = unit_length(pool.counts[::10].sqrt() @ rows)
    variances, axes = np.linalg.eigh(np.cov(sample.T))
    variances = (1 - _SHRINKAGE) * variances + _SHRINKAGE * variances.mean()
    topics, prevalence, homes = expert_topics(syllabus), [], []
    for group in teachers(pool.documents, syllabus):
        home = sum(embed(d.passages.texts[: len(d.passages)]).mean(0) for d in group)
        for topic in (topic for topic in topics if topic in group[0].right):
            having = sum(topic in d.present for d in group)
            prevalence.append(np.log((having + 1) / (len(group) - having + 1)))
            homes.append(home)
    wordings = [syllabus.wordings(topic) for topic in topics]
    bounds = len(bare.vocabulary) + CONTEXT_STEMS * np.arange(3)
    own, heading, context, layout = np.split(weights[0], bounds)
    experts = Experts(
        *map(Quantised.of, (own, heading, context)),
        layout,
        *weights[1:],
        embed([way for ways in wordings for way in ways]),
        np.cumsum([0, *map(len, wordings)])[:-1],
        np.array(prevalence, np.float32),
        unit_length(np.array(homes)),
        router=None,
    )
    return replace(
        bare,
        subjects=np.vstack([unit_length(np.array(common)), embed(headings)]),
        centre=sample.mean(0),
        whitening=(axes / np.sqrt(variances / variances.mean())).astype(np.float32),
        background=fit_background(pool, syllabus, rows, np.random.default_rng(0)),
        experts=experts,
    )


def usual_headings(samplers: dict[str, HeadingSampler]) -> list[str]:
    titles = []
    for kind in ("contracts", "policies"):
        by_title = samplers[kind].by_title
        uses = Counter({t: len({s.document.id for s in found}) for t, found in by_title.items()})
        titles += [title for title, _ in uses.most_common(_USUAL_HEADINGS)]
    return list(dict.fromkeys(titles))
