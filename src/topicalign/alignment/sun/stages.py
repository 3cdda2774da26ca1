"""Figure 2 of the paper: the greedy rounds that lead from a start to a local maximum."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise

import numpy as np
from scipy import sparse

from topicalign.alignment.sun.counts import Counts
from topicalign.alignment.sun.information import add_document, mutual_information, tally_of
from topicalign.alignment.sun.search import best_labels
from topicalign.alignment.sun.settings import PaperSettings
from topicalign.alignment.sun.starts import own_best_segments, random_groups, regrouped
from topicalign.alignment.sun.weights import Entropies, entropies, term_weights
from topicalign.numeric.arrays import Floats, Ints
from topicalign.progress import track


@dataclass(frozen=True)
class Problem:
    """The input of Figure 2."""

    counts: Counts
    n_topics: int
    weighted: bool
    order: str
    settings: PaperSettings

    @property
    def n_clusters(self) -> int | None:
        """None where every term has a cluster to itself: the paper's k = l."""
        asked = self.settings.term_clusters
        return asked if asked is not None and asked < self.counts.n_terms else None

    def weights(self, spread: Entropies) -> Floats:
        if not self.weighted:
            return np.ones(len(spread.segments))
        return term_weights(spread, self.settings, n_documents=self.counts.n_documents)


class Ascent:
    """One run. `counts` has a column for each term, or for each cluster where there are any."""

    def __init__(self, problem: Problem, labels: Ints) -> None:
        self.problem = problem
        self.labels = labels
        self.counts = problem.counts
        self.clusters: Ints | None = None
        self.rounds: list[tuple[int, float, int]] = []
        self.stopped = "optimum"

    def run(self) -> None:
        problem = self.problem
        if problem.n_clusters:
            random = np.random.default_rng(problem.settings.seed)
            self.clusters = random_groups(self.counts.n_terms, problem.n_clusters, random)
            self.counts = problem.counts.clustered(self.clusters, problem.n_clusters)
        elif self.counts.n_documents == 1 and not problem.weighted:
            self._stage_1()
            return
        has_stage_2 = problem.n_clusters or not problem.weighted
        weights = np.ones(self.counts.n_terms) if has_stage_2 else self._weights()
        self.rounds.append((0, mutual_information(self._by_topic(), weights), 0))
        if has_stage_2:
            self._repeat(self._stage_2, "Segmenting and aligning")
        if problem.weighted:
            self._repeat(self._stage_3, "Weighting terms and aligning")

    def entropies(self) -> Entropies:
        return entropies(self.counts, self._by_topic())

    def _repeat(self, one_round: Callable[[], None], task: str) -> None:
        """WMI need not rise as its weights change, so a stage may come back to an earlier state."""
        states = [self._state()]
        self.stopped = "max_rounds"
        for _ in track(range(self.problem.settings.max_rounds), task):
            one_round()
            if (state := self._state()) in states:
                self.stopped = "converged" if state == states[-1] else "cycle"
                break
            states.append(state)

    def _stage_1(self) -> None:
        self._resegment(1, np.ones(self.counts.n_terms))

    def _stage_2(self) -> None:
        problem = self.problem
        if self.clusters is not None and problem.n_clusters:
            rows = sparse.csr_array(problem.counts.by_label(self.labels, problem.n_topics).T)
            even = np.ones(problem.n_topics)
            self.clusters = regrouped(rows, self.clusters, problem.n_clusters, even, passes=1)
            self.counts = problem.counts.clustered(self.clusters, problem.n_clusters)
        self._resegment(2, np.ones(self.counts.n_terms))

    def _stage_3(self) -> None:
        self._resegment(3, self._weights())

    def _weights(self) -> Floats:
        return usable(self.problem.weights(self.entropies()))

    def _resegment(self, stage: int, weights: Floats) -> None:
        before = self.labels
        if self.counts.n_documents == 1:
            self.labels = own_best_segments(self.counts, self.problem.n_topics, weights)
        else:
            self.labels = self._each_against_the_others(weights)
        moved = int(np.count_nonzero(self.labels != before)) if stage > 1 else 0
        self.rounds.append((stage, mutual_information(self._by_topic(), weights), moved))

    def _each_against_the_others(self, weights: Floats) -> Ints:
        tally = tally_of(self._by_topic().toarray(), weights, self.counts.commonest)
        labels = self.labels.copy()
        owned = pairwise(self.counts.bounds.tolist())
        for entries, (first, end) in zip(self.counts.entries, owned, strict=True):
            add_document(tally, entries, labels[first:end], -1)
            labels[first:end] = best_labels(tally, entries, labels[first:end], self.problem.order)
            add_document(tally, entries, labels[first:end], 1)
        return labels

    def _by_topic(self) -> sparse.csr_array:
        return self.counts.by_label(self.labels, self.problem.n_topics)

    def _state(self) -> bytes:
        clusters = b"" if self.clusters is None else self.clusters.tobytes()
        return sha256(self.labels.tobytes() + clusters).digest()


def usable(weights: Floats) -> Floats:
    """Where every weight is 0, WMI is undefined, and plain MI stands in."""
    return weights if weights.any() else np.ones_like(weights)
