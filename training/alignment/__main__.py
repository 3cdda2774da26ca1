"""Fit every parameter of alignment on the training corpora, and write its weights."""

import argparse
import time
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from importlib.resources import files
from itertools import cycle
from statistics import mean

from threadpoolctl import threadpool_limits

from topicalign.alignment.auto.parameters import Parameters, Regrouping, shipped_parameters
from topicalign.features.embedders.resolve import load_embedder
from topicalign.numeric.regression import Linear
from topicalign.numeric.weights import write_weights
from training.alignment import calibration, chains, checklists
from training.alignment.cases import Case
from training.alignment.fitting import fit_linear
from training.alignment.groups import Group, draw_groups
from training.alignment.labelled import families
from training.alignment.pair_models import fit_matching
from training.alignment.regrouping import fit_regrouping
from training.alignment.saved_topics import saved_cases
from training.alignment.templates import fit_clauses
from training.wordllama_start import UntunedEmbedder

SMALL_GROUPS, LARGE_GROUPS = 480, 110
FRESH_GROUPS = 300, 100
DISCOVERY_TRIALS, GIVEN_TRIALS = 3000, 1500
_DISCOVERY = ("boundary", "continuation", "match", "consensus", "linking", "seeded", "regrouping")


def as_cases(groups: Sequence[Group]) -> list[Case]:
    """A third get untuned vectors, which stand for a foreign subject or a user's own embedder."""
    return list(map(Case, groups, cycle((load_embedder(), load_embedder(), UntunedEmbedder()))))


def untrained() -> Parameters:
    values = {key: first for key, (first, _) in chains.starts(*chains.DISCOVERY).items()}
    blank = Parameters(*[Linear({})] * len(fields(Parameters)))
    blank = replace(blank, regrouping=Regrouping(Linear({}), Linear({}), 0, 0, 0))
    return chains.with_discovery(blank, values)


def discovering(cases: Sequence[Case], parameters: Parameters) -> list[chains.Discovering]:
    """Every third large group is told its count."""
    return [
        chains.Discovering(
            case, parameters, case.true_count if case.is_large and at % 3 == 1 else None
        )
        for at, case in enumerate(cases)
    ]


def fit_discovery(cases: Sequence[Case], more: Sequence[Group]) -> Parameters:
    parameters = fit_matching([*cases, *as_cases(more)], untrained())
    runs = discovering(cases, parameters)
    return chains.tune_discovery(runs, fit_regrouping(runs, parameters), DISCOVERY_TRIALS)


def better_discovery(fitted: Parameters, fresh: Sequence[Group]) -> Parameters:
    """Fits differ by chance, so a new one must beat the shipped one on groups that neither saw."""
    shipped = replace(fitted, **{part: getattr(shipped_parameters(), part) for part in _DISCOVERY})
    cases = [Case(group, load_embedder()) for group in fresh]
    old, new = (mean(run.score(p) for run in discovering(cases, p)) for p in (shipped, fitted))
    print(f"Discovery scores {old:.2f} as shipped, and {new:.2f} refitted.")
    return fitted if new > old else shipped


def fit_given(runs: Sequence[chains.Discovering], parameters: Parameters) -> Parameters:
    """The chains for a template, a checklist and saved topics; then confidence, for them all."""
    cases = [run.case for run in runs]
    parameters, pairs = fit_clauses(cases, parameters)
    templated = [one.given() for one in pairs]
    named = [run for run in runs if run.case.group.genre in (*checklists.LEGAL, "article", "paper")]
    parameters = replace(parameters, legal=checklists.fit_legal([run.case for run in named]))
    listed = [chains.listed(c, parameters) for c in cases if c.group.genre in checklists.LEGAL]
    general = [run for run in named if run.case.group.genre != "contract"]
    parameters, claimed = checklists.fit_claims(general, parameters)
    saved = saved_cases([case.group for case in cases], load_embedder(), parameters)
    given = {"templated": templated, "listed": listed, "claimed": claimed}
    given["applied"] = [one.given() for one in saved]
    weights = {name: chains.tune_given(own, name, GIVEN_TRIALS) for name, own in given.items()}
    finished = [(case, weights[name]) for name, own in given.items() for case in own]
    return replace(
        parameters,
        **weights,
        confidence=calibration.fit_confidence(runs, finished, parameters),
        query=fit_linear([rows for one in saved for rows in one.query_rows()]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--afresh",
        action="store_true",
        help="replace discovery's parameters whatever they score, as new evidence requires",
    )
    options = parser.parse_args()
    labelled = families()
    groups, more = (draw_groups(labelled, SMALL_GROUPS, LARGE_GROUPS, seed) for seed in (0, 1))
    cases = as_cases(groups)
    parameters = fit_discovery(cases, more)
    if not options.afresh:
        parameters = better_discovery(parameters, draw_groups(labelled, *FRESH_GROUPS, seed=7))
    runs = discovering(cases, parameters)
    parameters = fit_given(runs, parameters)
    write_weights(asdict(parameters), files("topicalign.alignment.auto"))
    print(f"Fitted on {len(groups)} groups in {time.process_time():.0f} seconds.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
