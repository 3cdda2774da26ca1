"""The paper's three tasks: segment one document, align several, and find shared topics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicalign.alignment.sun import limits, starts
from topicalign.alignment.sun.counts import Counts
from topicalign.alignment.sun.search import MOST_EXACT_TOPICS, is_exact
from topicalign.alignment.sun.settings import PaperSettings
from topicalign.alignment.sun.stages import Ascent, Problem, usable
from topicalign.alignment.sun.weights import starting_entropies
from topicalign.features.tokens.counts import Terms
from topicalign.features.tokens.vocabulary import JointTerms, join_terms
from topicalign.numeric.arrays import Floats, Ints
from topicalign.options import refuse
from topicalign.results.paper import PaperTrace, Round, WeightedTerm

_DEFAULTS = PaperSettings()


@dataclass(frozen=True)
class PaperFit:
    """`labels` has an array a document, of each sentence's topic. `notes` are for the reader."""

    labels: list[Ints]
    trace: PaperTrace
    notes: tuple[str, ...]


def fit_segments(
    terms: Terms, n_segments: int, *, weighted: bool, settings: PaperSettings
) -> PaperFit:
    """Split one document into exactly `n_segments` segments."""
    limits.check_split(_longest([terms]), n_segments)
    return _fit_in_segments([terms], n_segments, weighted, "same", settings)


def fit_topics(
    terms: Sequence[Terms], n_topics: int, *, weighted: bool, order: str, settings: PaperSettings
) -> PaperFit:
    """Split and align documents, each of which has a sentence at least."""
    order = order if len(terms) > 1 else "same"
    limits.check_topics(_longest(terms), n_topics, order)
    return _fit_in_segments(terms, n_topics, weighted, order, settings)


def fit_shared(
    terms: Sequence[Terms], n_topics: int, *, weighted: bool, settings: PaperSettings
) -> PaperFit:
    """Align in free order, starting from one topic a document."""
    _refuse_exponents(settings, weighted, len(terms))
    refuse("for shared topics, which start from whole documents", **_changed(settings, "start"))
    limits.check_topics(_longest(terms), n_topics, "free")
    joint = join_terms(terms)
    problem = Problem(_counts(joint), n_topics, weighted, "free", settings)
    labels = starts.whole_documents(problem.counts, n_topics, _starting_weights(problem), settings)
    return _fit(problem, labels, joint)


def _fit_in_segments(
    terms: Sequence[Terms], n_topics: int, weighted: bool, order: str, settings: PaperSettings
) -> PaperFit:
    _refuse_exponents(settings, weighted, len(terms))
    if settings.term_clusters is None:
        refuse("without term_clusters, since nothing else is random", **_changed(settings, "seed"))
        if len(terms) == 1 and not weighted:
            reason = "with mi on one document, which takes one exact step"
            refuse(reason, **_changed(settings, "start", "max_rounds"))
    joint = join_terms(terms)
    problem = Problem(_counts(joint), n_topics, weighted, order, settings)
    if settings.start == "best":
        labels = starts.own_best_segments(problem.counts, n_topics, _starting_weights(problem))
    else:
        labels = starts.equal_segments(problem.counts, n_topics)
    return _fit(problem, labels, joint)


def _refuse_exponents(settings: PaperSettings, weighted: bool, n_documents: int) -> None:
    if not weighted:
        refuse("with mi, which weights no terms", **_changed(settings, "a", "b"))
    if n_documents == 1:
        refuse("with one document", **_changed(settings, "a"))


def _changed(settings: PaperSettings, *names: str) -> dict[str, bool]:
    return {
        f"The paper's setting {name}": getattr(settings, name) != getattr(_DEFAULTS, name)
        for name in names
    }


def _longest(terms: Sequence[Terms]) -> int:
    return max(len(document.offsets) - 1 for document in terms)


def _counts(joint: JointTerms) -> Counts:
    return Counts(joint.counts.astype(np.int64), joint.bounds)


def _starting_weights(problem: Problem) -> Floats:
    if not problem.weighted:
        return np.ones(problem.counts.n_terms)
    return usable(problem.weights(starting_entropies(problem.counts)))


def _fit(problem: Problem, start: Ints, joint: JointTerms) -> PaperFit:
    ascent = Ascent(problem, start)
    ascent.run()
    spread = ascent.entropies()
    weights = problem.weights(spread)
    columns = np.arange(len(joint.stems)) if ascent.clusters is None else ascent.clusters
    clusters = [None] * len(columns) if problem.settings.term_clusters is None else columns.tolist()
    figures = (values[columns].tolist() for values in (weights, *spread))
    terms = map(WeightedTerm, joint.stems, joint.forms, *figures, clusters)
    trace = PaperTrace(
        tuple(Round(*round_) for round_ in ascent.rounds),
        is_exact(problem.n_topics, problem.order),
        ascent.stopped,
        tuple(sorted(terms, key=lambda term: (-term.weight, term.stem))),
    )
    notes = _notes(trace, weightless=problem.weighted and not weights.any())
    return PaperFit(np.split(ascent.labels, joint.bounds[1:-1]), trace, notes)


def _notes(trace: PaperTrace, *, weightless: bool) -> tuple[str, ...]:
    applies = {
        f"Free order with over {MOST_EXACT_TOPICS} topics uses a bounded search, "
        "which is not exact.": not trace.exact,
        "Every term weighs 0, as each keeps to one document or spreads over all topics. "
        "Terms were counted alike, as in mi.": weightless,
        "The segments were still changing when max_rounds ran out.": trace.stopped == "max_rounds",
    }
    return tuple(note for note, is_true in applies.items() if is_true)
