"""The review model, stage by stage. Each stage's result is kept in the training cache.

The judge must learn how far to trust the vectors and the experts on text that they never saw. So
those are fitted once for each fold, the judge on the folds' reviews, and then all once more.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from topicalign.review.model import Model
from topicalign.review.ngrams import Vocabulary
from training import corpora
from training.corpora import kept
from training.review.assembly import assemble, bare_model, expert_weights, usual_headings
from training.review.drills import drill
from training.review.episodes import Episodes, play
from training.review.judge import fit_experts_judge
from training.review.labelled import FOLDS, Labelled, labelled_documents, recall_of_functions
from training.review.pool import Pool
from training.review.routing import fit_router
from training.review.storing import store
from training.review.syllabus import Syllabus
from training.review.tuning import bagger, tune_on_headings, tune_on_marks, tune_on_paraphrases
from training.review.vocabulary import choose_pairs, choose_stems
from training.vectors import heading_samplers
from training.wordllama_start import UntunedEmbedder

_LABELLED_WEIGHT = 3  # times again that the marked documents count in the choice of pairs


def _seeded(seed: int = 0) -> np.random.Generator:
    return np.random.default_rng(seed)


def _vocabulary() -> tuple[list[str], np.ndarray, np.ndarray]:
    legal, general, labelled = (
        [example.document for corpus in names for example in corpora.examples(corpus)]
        for names in (corpora.LEGAL, corpora.GENERAL, corpora.LABELLED)
    )
    stems, rows = choose_stems(legal + general, len(legal))
    return stems, choose_pairs(stems, legal + labelled * _LABELLED_WEIGHT).pairs, rows


def fitted_models(documents: list[Labelled]) -> dict[Syllabus, Model]:
    """A model for each fold and one for all, each with the router but no judge."""
    stems, pairs, rows = kept("review-vocabulary", _vocabulary)
    vocabulary = Vocabulary(stems, pairs)
    bag, pool = bagger(vocabulary), Pool(documents, vocabulary)
    samplers, rarity = heading_samplers(_seeded()), pool.rarity()
    start = np.pad(rows, ((0, len(pairs)), (0, 0)))
    start = kept("review-headings", partial(tune_on_headings, start, samplers, bag))
    tune = partial(tune_on_paraphrases, start, samplers, bag, _seeded())
    start = kept("review-paraphrases", tune)
    unmarked, headings = bare_model(vocabulary, start, rarity), usual_headings(samplers)
    models = {}
    for syllabus in map(Syllabus, (*range(FOLDS), None)):
        tune = partial(tune_on_marks, start, pool, syllabus, samplers, bag, _seeded())
        regress = partial(expert_weights, documents, syllabus, unmarked)
        bare = bare_model(vocabulary, kept(f"review-vectors-{syllabus.fold}", tune), rarity)
        weights = kept(f"review-experts-{syllabus.fold}", regress)
        models[syllabus] = assemble(bare, weights, pool, syllabus, headings)
        print(f"Fitted {syllabus}", flush=True)
    router = fit_router({s: m for s, m in models.items() if s.fold is not None}, _seeded())
    return {s: replace(m, experts=replace(m.experts, router=router)) for s, m in models.items()}


def played(
    reviews: Callable[..., Episodes],
    documents: list[Labelled],
    models: dict[Syllabus, Model],
    general: bool,
) -> Episodes:
    """wordllama's untuned vectors stand for a user's embedder."""
    options = {"embedder": UntunedEmbedder(), "share": 1 / 3} if general else {}
    folds = map(Syllabus, range(FOLDS))
    return Episodes.joined(
        [reviews(documents, s, models[s], _seeded(s.fold), **options) for s in folds]
    )


def main() -> None:
    documents = kept("review-labelled", labelled_documents)
    models = kept("review-models", partial(fitted_models, documents))
    judges, recall = [], kept("review-recall", partial(recall_of_functions, documents))
    for prefix, general in (("review", False), ("review-general", True)):
        real = kept(f"{prefix}-episodes", partial(played, play, documents, models, general))
        made_up = kept(f"{prefix}-drills", partial(played, drill, documents, models, general))
        episodes = Episodes.joined([real, made_up])
        judges.append(fit_experts_judge(episodes, np.arange(len(episodes.cues)), recall))
    store(replace(models[Syllabus()], judge=judges[0], general_judge=judges[1]))


if __name__ == "__main__":
    main()
