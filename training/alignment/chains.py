"""Tuning the hidden Markov model, for each way of seeding it, on what the pipeline then finds."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from topicalign.alignment.auto import pipeline
from topicalign.alignment.auto.assignment import Assignment
from topicalign.alignment.auto.boundaries import boundary_odds
from topicalign.alignment.auto.hmm.labelling import Labelling, Scoring, decode, label
from topicalign.alignment.auto.hmm.refinement import Collection, refine
from topicalign.alignment.auto.matching.affinity import match_passages
from topicalign.alignment.auto.parameters import ChainWeights, Parameters
from topicalign.alignment.auto.seeding.discovery import Discovery
from topicalign.alignment.auto.seeding.seeds import Seeds, one_hot
from topicalign.numeric.regression import Linear
from training.alignment.cases import Case
from training.alignment.evolution import evolve

STARTS = tomllib.loads(Path(__file__).with_name("starts.toml").read_text(encoding="utf-8"))
_CHAIN = ("emission", "background", "entry", "moves")
DISCOVERY = ("linking", "regrouping", *_CHAIN)
Values = dict[str, float]


def starts(*tables: str) -> dict[str, tuple[float, float]]:
    return {f"{table}.{name}": pair for table in tables for name, pair in STARTS[table].items()}


def _table(values: Values, table: str) -> Values:
    return {key.partition(".")[2]: v for key, v in values.items() if key.startswith(f"{table}.")}


def chain_weights(values: Values) -> ChainWeights:
    return ChainWeights(*(Linear(_table(values, t)) for t in _CHAIN[:3]), values["moves.order"])


def with_discovery(parameters: Parameters, values: Values) -> Parameters:
    return replace(
        parameters,
        linking=Linear(_table(values, "linking")),
        regrouping=replace(parameters.regrouping, **_table(values, "regrouping")),
        seeded=chain_weights(values),
    )


def with_shift(parameters: Parameters, shift: float) -> Parameters:
    """Groups of passages join at log odds that are higher by so much."""
    weights = parameters.linking.weights
    return replace(parameters, linking=Linear(weights | {"bias": weights["bias"] + shift}))


class Discovering:
    """A case whose matches, which tuning does not change, are worked out once."""

    def __init__(self, case: Case, parameters: Parameters, n_topics: int | None = None) -> None:
        self.case, self.seeding = case, Discovery(n_topics)
        self.boundaries = boundary_odds(case.units, parameters.boundary)
        self.matches = match_passages(case.units, self.boundaries, parameters)
        self.collection = Collection.of(case.units, self.seeds(parameters))

    def seeds(self, parameters: Parameters) -> Seeds:
        return self.seeding.grouped(self.case.units, self.matches, self.boundaries, parameters)

    def run(self, parameters: Parameters) -> tuple[Seeds, Labelling, Assignment]:
        seeds, units = self.seeds(parameters), self.case.units
        labelling = refine(self.collection, seeds)
        found = pipeline.assign(units, labelling, seeds, self.seeding, pipeline.Goal(), parameters)
        return seeds, labelling, found

    def score(self, parameters: Parameters) -> float:
        """Link F1 tells most of a few documents, and NMI of many."""
        found = self.run(parameters)[2]
        nmi, link_f1, pk = self.case.scores(found.units.by_sentence(found.rows))
        return (1.5 * nmi + 0.5 * link_f1 if self.case.is_large else link_f1) - pk / 2


def tune_discovery(runs: Sequence[Discovering], parameters: Parameters, trials: int) -> Parameters:
    values = evolve(
        lambda run, values: run.score(with_discovery(parameters, values)),
        runs,
        starts(*DISCOVERY),
        trials,
    )
    return with_discovery(parameters, values)


@dataclass(frozen=True)
class Given:
    """A case whose topics are given, with the label that each means, and what each unit counts."""

    case: Case
    seeds: Seeds
    meanings: np.ndarray
    labeller: Callable[[ChainWeights], Labelling]
    importance: np.ndarray
    miss: float = 2  # how much worse it is to miss a topic's text than to give it too much

    def accuracy(self, weights: ChainWeights) -> float:
        units = self.case.units
        right, told = self.case.rightness(decode(units, self.labeller(weights)), self.meanings)
        is_asked = np.isin(self.case.gold_of(units)[0], self.meanings)
        weight = told * self.importance * np.where(is_asked, self.miss, 1)
        return 100 * right @ weight / max(weight.sum(), 1e-6)


def tune_given(cases: Sequence[Given], name: str, trials: int) -> ChainWeights:
    first = starts(*_CHAIN) | STARTS[name]
    return chain_weights(evolve(lambda c, v: c.accuracy(chain_weights(v)), cases, first, trials))


def from_seeds(case: Case, seeds: Seeds, meanings: np.ndarray) -> Given:
    collection = Collection.of(case.units, seeds)
    sizes = case.units.sizes
    return Given(
        case, seeds, meanings, lambda w: refine(collection, replace(seeds, weights=w)), sizes
    )


def solved(case: Case, parameters: Parameters) -> tuple[pipeline.Solution, list[str | None]]:
    """The whole pipeline's result, and the label that each topic means."""
    goal = pipeline.Goal()
    solution = pipeline.align_documents(case.features, case.embedder, Discovery(), goal, parameters)
    runs = (run for outline in solution.outlines for run in outline.extents)
    topics = np.array([run.topic for run in runs for _ in range(run.first, run.end)])
    members = one_hot(topics[case.units.starts[:-1]], len(solution.topics.names))
    return solution, [[*case.labels, None][meaning] for meaning in case.meanings(members)]


def applied(
    scoring: Scoring, case: Case, meanings: list[str | None], weights: ChainWeights
) -> Given:
    nothing = np.zeros_like(scoring.closeness)
    seeds = Seeds(
        nothing,
        nothing if scoring.prior is None else scoring.prior,
        scoring.seen.boundaries,
        weights,
    )
    return Given(
        case, seeds, case.numbers_of(meanings), lambda w: label(scoring, w), case.unit_weights
    )
