"""Fit every parameter of alignment, from the training corpora alone, and write its weights.

Usage: python -m training.alignment. Each stage draws groups of its own, and is kept in the training
cache. The last lines score the fit on documents that it was kept from.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from functools import cache
from importlib.resources import files
from itertools import cycle
from random import Random
from statistics import mean

from threadpoolctl import threadpool_limits

from topicalign.alignment.auto.parameters import ChainWeights, Parameters, Regrouping
from topicalign.features.embedders.resolve import load_embedder
from topicalign.numeric.regression import Linear
from topicalign.numeric.weights import write_weights
from training.alignment import chains, checklists
from training.alignment.calibration import confidence_rows
from training.alignment.cases import Case
from training.alignment.checklists import with_a_broad_subject
from training.alignment.fitting import Rows, fit_linear
from training.alignment.groups import Group, draw_groups
from training.alignment.labelled import Family, families, split
from training.alignment.pair_models import fit_matching
from training.alignment.regrouping import fit_regrouping
from training.alignment.saved_topics import saved_cases
from training.alignment.templates import MOST_MATCHED, fit_clauses
from training.corpora import kept
from training.wordllama_start import UntunedEmbedder

# For each stage: how many groups of a few documents, and of many.
GROUPS = {
    "matching": (860, 150),
    "regrouping": (0, 80),
    "seeded": (440, 40),
    "templated": (500, 0),
    "named": (280, 44),
    "applied": (150, 20),
    "judging": (200, 20),
}
# Discovery starts near its best, and a longer search did no better on the documents left out.
TRIALS = {"seeded": 240, "templated": 3000, "named": 700, "applied": 1000}

Stage = tuple[dict, list[Rows]]  # parameters by name, and rows for the fit of confidence


@cache
def labelled() -> tuple[list[Family], list[Family]]:
    return split(kept("alignment-families", families))


def groups_for(stage: str) -> list[Group]:
    return draw_groups(labelled()[stage == "judging"], *GROUPS[stage], list(GROUPS).index(stage))


def as_cases(groups: Sequence[Group]) -> list[Case]:
    """A third get untuned vectors, which stand for a foreign subject or a user's own embedder."""
    return list(map(Case, groups, cycle((load_embedder(), load_embedder(), UntunedEmbedder()))))


def discovering(cases: Sequence[Case], parameters: Parameters) -> list[chains.Discovering]:
    """Every third large group is told its count."""
    return [
        chains.Discovering(
            case, parameters, case.true_count if case.is_large and at % 3 == 1 else None
        )
        for at, case in enumerate(cases)
    ]


def matching() -> Parameters:
    """With the models of boundaries and matches, and the chains' weights as they start."""
    values = {key: first for key, (first, _) in chains.starts(*chains.DISCOVERY).items()}
    blank = Parameters(*[Linear({})] * len(fields(Parameters)))
    blank = replace(blank, regrouping=Regrouping(Linear({}), Linear({}), 0, 0, 0))
    fitted = kept(
        "alignment-matching", lambda: fit_matching(as_cases(groups_for("matching")), blank)
    )
    start = chains.with_discovery(fitted, values)
    return replace(start, templated=start.seeded, applied=start.seeded)


def regrouping() -> Parameters:
    """And with the models of splits and merges."""
    start = matching()
    fitted = kept(
        "alignment-regrouping", lambda: fit_regrouping(as_cases(groups_for("regrouping")), start)
    )
    return replace(start, regrouping=fitted.regrouping)


def seeded() -> Stage:
    """The folders' subjects are as fine as subtopics, so they do not set how fine topics are."""
    groups = [group for group in groups_for("seeded") if group.genre != "folder"]
    runs = discovering(as_cases(groups), regrouping())
    tuned, rows = chains.tune_discovery(runs, regrouping(), TRIALS["seeded"]), []
    for run in runs:
        seeds, labelling, _ = run.run(tuned)
        rows += confidence_rows(run.case, seeds, labelling, run.case.meanings(labelling.members))
    return {name: getattr(tuned, name) for name in ("linking", "regrouping", "seeded")}, rows


def templated() -> Stage:
    groups = [replace(g, texts=g.texts[: 1 + MOST_MATCHED]) for g in groups_for("templated")]
    parameters, pairs = fit_clauses(as_cases(groups), matching())
    weights, rows = _tuned([one.given() for one in pairs], "templated")
    return {"clause": parameters.clause, "templated": weights}, rows[::2]


def named() -> Stage:
    """One case in six is a lone document, as a saved model meets it."""
    groups = [g for g in groups_for("named") if g.genre not in ("versions", "digests")]
    groups = [
        replace(g, texts=g.texts[: 16 if at % 6 or len(g.texts) >= 10 else 1])
        for at, g in enumerate(groups)
    ]
    chance = Random(0)
    broad = (g if at % 5 < 3 else with_a_broad_subject(g, chance) for at, g in enumerate(groups))
    cases = as_cases(list(broad))
    parameters = replace(regrouping(), legal=checklists.fit_legal(cases))
    listed = [checklists.listed(case, cases, parameters, chance) for case in cases]
    parameters = checklists.fit_names(listed, parameters)
    weights, rows = _tuned([one.given(parameters) for one in listed], "named")
    fitted = {
        name: getattr(parameters, name) for name in ("legal", "claim", "settlement", "extent")
    }
    return fitted | {"named": weights}, rows


def applied() -> Stage:
    saved = saved_cases(groups_for("applied"), load_embedder(), regrouping())
    weights, rows = _tuned([one.given() for one in saved], "applied")
    query = fit_linear([rows for one in saved for rows in one.query_rows()])
    return {"applied": weights, "query": query}, rows


def _tuned(cases: Sequence[chains.Given], name: str) -> tuple[ChainWeights, list[Rows]]:
    weights = chains.tune_given(cases, name, TRIALS[name])
    finished = (confidence_rows(c.case, c.seeds, c.labeller(weights), c.meanings) for c in cases)
    return weights, [rows for own in finished for rows in own]


def fit() -> Parameters:
    stages = [kept(f"alignment-{s.__name__}", s) for s in (seeded, templated, named, applied)]
    fitted = {name: value for own, _ in stages for name, value in own.items()}
    confidence = fit_linear([rows for _, own in stages for rows in own])
    return replace(matching(), **fitted, confidence=confidence)


def judge(parameters: Parameters) -> None:
    scores = defaultdict(list)
    for run in discovering([Case(g, load_embedder()) for g in groups_for("judging")], parameters):
        scores["large" if run.case.is_large else run.case.group.genre].append(run.score(parameters))
    for kind, own in scores.items():
        print(f"{kind}: {mean(own):.1f} on {len(own)} groups that were left out")


def main() -> None:
    parameters = fit()
    write_weights(asdict(parameters), files("topicalign.alignment.auto"))
    judge(parameters)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
