"""Refit the constants of alignment/auto/weights.json, and score each corpus left out of the fit.

python benchmarks/fit_alignment.py            the regressions, with each corpus left out
python benchmarks/fit_alignment.py --search   the constants of the rounds too (about 20 minutes)
python benchmarks/fit_alignment.py --write    fit on every corpus, and save
"""

import argparse
import copy
import json
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from itertools import product

import alignment_data as data
import corpora
import numpy as np
from alignment_samples import REGRESSIONS, Case, named_cases
from measuring import print_table
from threadpoolctl import threadpool_limits

from topicalign.alignment.auto.weights import WEIGHTS

# Shape, documents a group, groups a corpus, and weight in the fit.
SMALL = {
    "four": (data.as_found, 4, 10, 1.0),
    "two": (data.as_found, 2, 12, 0.6),
    "headed": (data.headed, 4, 5, 0.5),
    "clauses": (data.clauses, 4, 6, 0.4),
    "two, clauses": (data.clauses, 2, 8, 0.2),
    "shuffled": (data.shuffled, 4, 3, 0.3),
    "bare": (data.bare, 4, 3, 0.4),
}
LARGE = {"all, bare, count given": (data.bare, True), "all": (data.as_found, False)}
SEARCHED = ("seeds", "fit", "change", "chain")
FACTORS = (0.75, 1.3)
MOST_CHANGES = 4
CLEAR_GAIN = 4.0  # half a point for each corpus


def load_cases():
    cases = []
    for corpus, first in corpora.ALIGNED.items():
        for name, (shape, size, count, weight) in SMALL.items():
            groups = data.groups(corpus, shape, size, count)
            cases += [Case(corpus, name, group, weight / len(groups)) for group in groups]
        for name, (shape, counted) in LARGE.items():
            (group,) = data.groups(corpus, shape, first, 1)
            count = max(2, len(data.common_labels(group))) if counted else None
            cases.append(Case(corpus, name, group, 1.0, count))
    digests = list(data.news_digests(24))
    return cases + [Case("news", "digests", digests[at : at + 4], 0.1) for at in range(0, 24, 4)]


def regress(cases, listed):
    """Each model is fitted on what the ones before it give."""
    for model, (fit, sample, on_checklists) in REGRESSIONS.items():
        rows = [sample(case) for case in (listed if on_checklists else cases)]
        WEIGHTS[model] = fit([row for row in rows if row is not None])
        if model == "within":
            for case in cases:
                case.rematch()


def objective(case):
    """NMI less Pk for whole corpora, and link F1 less half of Pk for small groups."""
    nmi, pk, link_f1 = case.scores()
    return case.weight * (nmi - pk if case.name in LARGE else (link_f1 - pk / 2) / 2)


@dataclass
class Search:
    """Tries each searched constant higher and lower, and keeps the changes that clearly help."""

    cases: list
    start: dict

    @cached_property
    def gains(self):
        """For each change, what each case gains."""
        base, gains = np.array([objective(case) for case in self.cases]), {}
        for model in SEARCHED:
            for name, factor in product(self.start[model], FACTORS):
                WEIGHTS[model][name] = self.start[model][name] * factor
                gains[model, name, factor] = [objective(case) for case in self.cases] - base
                WEIGHTS[model][name] = self.start[model][name]
        return gains

    def settle(self, left_out):
        used = [case for case in self.cases if case.corpus != left_out]
        kept = [case.corpus != left_out for case in self.cases]
        promising = sorted(self.gains, key=lambda change: -self.gains[change][kept].sum())
        WEIGHTS.update({model: dict(self.start[model]) for model in SEARCHED})
        best = sum(map(objective, used))
        for model, name, factor in promising[:MOST_CHANGES]:
            before = WEIGHTS[model][name]
            WEIGHTS[model][name] = round(self.start[model][name] * factor, 3)
            if (total := sum(map(objective, used))) > best + CLEAR_GAIN:
                best = total
            else:
                WEIGHTS[model][name] = before


def figures(cases, listed):
    def mean_of(name, column):
        return float(np.mean([case.scores()[column] for case in cases if case.name == name]))

    for case in cases:
        case.rematch()
    small = [mean_of(name, 2) for name in ("two", "four", "headed", "clauses")]
    large = [mean_of(name, column) for name in LARGE for column in (0, 1)]
    return [*small, *large, float(np.mean([case.accuracy() for case in listed if case.plain]))]


HEADER = [
    "Corpus",
    *(f"Link F1, {name}" for name in ("two", "four", "four with headings", "four, brief")),
    *(f"{score}, {count}" for count in ("count given", "count found") for score in ("NMI", "Pk")),
    "Named",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search", action="store_true")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    cases, listed = load_cases(), named_cases()
    search = Search(cases, copy.deepcopy(WEIGHTS))
    if options.search:
        search.settle(None)  # the trials run once, on the matches of the saved constants
    rows = []
    for left_out in [None] if options.write else corpora.ALIGNED:
        if options.search:
            search.settle(left_out)
        regress(*([c for c in part if c.corpus != left_out] for part in (cases, listed)))
        for corpus in corpora.ALIGNED if options.write else [left_out]:
            own = ([c for c in part if c.corpus == corpus] for part in (cases, listed))
            rows.append([corpus.split("/")[1], *figures(*own)])
    print_table(HEADER, [*rows, ["mean", *np.mean([row[1:] for row in rows], axis=0).tolist()]])
    if options.write:
        saved = files("topicalign.alignment.auto").joinpath("weights.json")
        saved.write_text(json.dumps(WEIGHTS, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
