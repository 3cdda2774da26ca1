"""Fit the segmenter's weights, and score each corpus with weights fitted without it.

    python -m training.segmenter               # fit on all, and replace the weights
    python -m training.segmenter --left-out    # the table of corpora left out

The model is a semi-Markov conditional random field, fitted by maximum likelihood.
"""

import random
import sys
from importlib.resources import files

import numpy as np
from scipy.optimize import minimize

from topicalign.documents.given import as_document
from topicalign.evaluation.metrics import pk
from topicalign.features.embedders.static import StaticEmbedder
from topicalign.features.extract import extract
from topicalign.numeric.weights import write_weights
from topicalign.segmentation.choice import Aim, Evidence, choose, longest_length
from topicalign.segmentation.cohesion import COHESION, cohesion_cues
from topicalign.segmentation.cues import Cues, paragraph_share, trust_in_cues
from topicalign.segmentation.discourse_markers import WORDING, wording_cues
from topicalign.segmentation.layout_cues import PARAGRAPHS, paragraph_cues
from topicalign.segmentation.posterior import posterior
from topicalign.segmentation.scores import SEGMENT, segment_table, usual_length
from topicalign.segmentation.similarity import centre, vector_band, word_sharing
from training import gold

LENGTHS = ("segment", "log_usual_length", "log_usual_count", "log_length")
GROUPS = {
    "segment": SEGMENT,
    "segment_if_count_given": (*LENGTHS, "log_length_squared"),
    "segment_if_paragraphs": (*LENGTHS, "vectors_agree_if_short", "words_agree"),
    "cut": COHESION + WORDING + PARAGRAPHS,
}
NAMES = [(group, name) for group, names in GROUPS.items() for name in names]
CUTS = len(GROUPS["cut"])
FITTED = gold.SINGLE | {
    "single/choi-3-11": 60,
    "single/choi-3-5": 30,
    "single/dialogues": 60,
    "aligned/cancer": 10,
    "aligned/infections": 40,
    "aligned/genetics": 40,
    "aligned/neurology": 60,
    "aligned/privacy": 20,
    "aligned/manpages-en": 30,
    "aligned/manpages-de": 30,
}
RIDGE = 1e-3
# In these corpora every section opens a paragraph. In real files some breaks are lost.
LOST_BREAKS = 0.03
# Short texts of one or two sections teach that a note may need no cut.
NOTE_SENTENCES = 24
NOTE_SHARE = 0.15


class Example:
    """One document, as a table or a column of cues for each weight."""

    def __init__(self, record, count_given, paragraphs):
        document = as_document(gold.unlabelled([record], paragraphs)[0])
        features, self.n = extract(document, StaticEmbedder()), len(document.sentences)
        starts = np.array([segment["start"] for segment in record["segments"]])
        self.sizes = np.diff([*starts, self.n])
        self.count = len(starts) if count_given else None
        alike, sharing = vector_band(features.contrasts), word_sharing(features.terms)
        breaks = paragraph_cues(document)
        self.paragraphing = paragraph_share(breaks)
        cues = np.hstack([cohesion_cues(alike, sharing), wording_cues(features)])
        self.cues = np.hstack([cues * trust_in_cues(self.paragraphing), breaks])
        applies = dict(zip(GROUPS, (1, count_given, self.paragraphing, 0), strict=True))
        # From all the weights to those of this document's segments.
        self.mix = np.array([[applies[g] * (n == name) for g, n in NAMES] for name in SEGMENT])
        self.cues[0] = 0
        centre(sharing.band)
        self.bands = alike, sharing.band
        usual = usual_length(self.n, self.count)
        self.longest = min(self.n, max(self.sizes.max(), longest_length(self.n, usual)))
        tables = [segment_table(*self.bands, usual, self.longest, w) for w in np.eye(len(SEGMENT))]
        self.tables = np.nan_to_num(tables, neginf=0).reshape(len(SEGMENT), -1)
        true = self.tables[:, starts * self.longest + self.sizes - 1]
        self.truth = self.by_weight(true.sum(axis=1), self.cues[starts].sum(axis=0))

    def by_weight(self, segment_totals, cut_totals):
        totals = segment_totals @ self.mix
        totals[-CUTS:] = cut_totals
        return totals

    def loss(self, weights):
        """The negative log likelihood of the true partition, and its gradient."""
        table = (self.mix @ weights).astype(np.float32) @ self.tables
        likely = posterior(table.reshape(self.n, -1), self.cues @ weights[-CUTS:])
        expected = self.by_weight(self.tables @ likely.segments.ravel(), likely.starts @ self.cues)
        return likely.log_total - weights @ self.truth, expected - self.truth

    def score(self, weights):
        """Pk, and found segments for each true one."""
        evidence = Evidence(*self.bands, Cues(self.cues @ weights[-CUTS:], self.paragraphing))
        starts = choose(evidence, self.mix @ weights, Aim(self.count))
        sizes = np.diff([*starts, self.n])
        return 100 * pk(self.sizes.tolist(), sizes.tolist()), len(sizes) / len(self.sizes)


def with_lost_breaks(record, draw):
    lost = {s["start"] for s in record["segments"] if draw.random() < LOST_BREAKS}
    return record | {"paragraph_starts": [s for s in record["paragraph_starts"] if s not in lost]}


def notes(records, draw):
    for record in records:
        first = draw.randrange(len(record["segments"]))
        chosen = record["segments"][first : first + draw.choice([1, 2])]
        start, end = chosen[0]["start"], chosen[-1]["end"]
        if 3 <= end - start <= NOTE_SENTENCES:
            segments = [{"start": segment["start"] - start} for segment in chosen]
            yield {"sentences": record["sentences"][start:end], "segments": segments}


def examples_of(name, first):
    records, draw = gold.load(name, first), random.Random(0)
    broken = [with_lost_breaks(r, draw) for r in records if "paragraph_starts" in r]
    return {
        "given": [Example(record, True, False) for record in records],
        "found": [Example(record, False, False) for record in records],
        "paragraphs": [Example(record, False, True) for record in broken],
        "notes": [Example(record, False, False) for record in notes(records, draw)],
    }


def fit(sets, weights, rounds):
    """Each corpus counts the same. Each round starts by whitening the gradients."""
    examples, shares = [], []
    for kinds in sets.values():
        for kind, group in kinds.items():
            segments = sum(len(example.sizes) for example in group)
            examples += group
            shares += [(NOTE_SHARE if kind == "notes" else 1) / segments for _ in group]
    shares = np.array(shares) / sum(s * len(e.sizes) for s, e in zip(shares, examples, strict=True))

    def losses(point):
        return map(np.array, zip(*(example.loss(point) for example in examples), strict=True))

    def objective(step, origin, basis):
        point = origin + basis @ step
        values, gradients = losses(point)
        value = shares @ values + RIDGE * point @ point / 2
        return value, (shares @ gradients + RIDGE * point) @ basis

    for steps in rounds:
        _, gradients = losses(weights)
        curvature = (gradients.T * shares) @ gradients + RIDGE * np.eye(len(NAMES))
        basis = np.linalg.inv(np.linalg.cholesky(curvature)).T
        options = {"maxiter": steps, "ftol": 1e-5}
        best = minimize(objective, 0 * weights, (weights, basis), "L-BFGS-B", True, options=options)
        weights = weights + basis @ best.x
    return weights


def scores(kinds, weights):
    given, found, paragraphs = (
        np.mean([example.score(weights) for example in kinds[kind]] or [[np.nan] * 2], axis=0)
        for kind in ("given", "found", "paragraphs")
    )
    return [given[0], *found, *paragraphs]


def family(name):
    """Sets that share sentences, or are translations, are left out together."""
    return name.split("-")[0]


def main():
    sets = {name: examples_of(name, first) for name, first in FITTED.items()}
    weights = fit(
        sets, np.array([-2.0 * (n == ("segment", "segment")) for n in NAMES]), rounds=(6, 10, 25)
    )
    if "--left-out" not in sys.argv:
        fitted = {group: {} for group in GROUPS}
        for (group, name), weight in zip(NAMES, weights.tolist(), strict=True):
            fitted[group][name] = round(weight, 2)
        write_weights(fitted, files("topicalign.segmentation"))
        return
    rows = []
    for name, kinds in sets.items():
        others = {other: sets[other] for other in sets if family(other) != family(name)}
        rows.append([name, *scores(kinds, fit(others, weights, rounds=(12,)))])
    for label, names in (("mean of the first six", gold.SINGLE), ("mean of all", FITTED)):
        rows.append([label, *np.nanmean([row[1:] for row in rows if row[0] in names], axis=0)])
    header = ["Left out", "Pk, count given", "Pk", "Found / true", "Pk, paragraphs", "Found / true"]
    print(*header, sep=" | ")
    for name, *figures in rows:
        print(name, *(f"{figure:.1f}" for figure in figures), sep=" | ")


if __name__ == "__main__":
    main()
