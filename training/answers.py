"""Fits the weights that choose a topic's value among the figures in its evidence.

Usage: python -m training.answers [--cues]

The review model was fitted on cues that come from these weights. So the cues keep theirs, unless
`--cues` is given: then run `training.review` again.
"""

import re
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document, Span
from topicalign.numeric.weights import read_weights, write_weights
from topicalign.review.answers.asking import asked_by
from topicalign.review.answers.candidates import ValueCandidate, candidates
from topicalign.review.answers.choice import choose
from topicalign.text.values import Conventions, conventions_of, find_figures, parse_figure
from training.corpora import ROOT, examples, records
from training.wordings import marked_topics

FOLDER = ROOT / "src/topicalign/review/answers"
KINDS = {
    "Governing Law": "place",
    "Renewal Term": "duration",
    "Notice Period To Terminate Renewal": "duration",
    "Agreement Date": "date",
}
# A review may show a neighbouring clause. Its figures are no answer unless it is marked for both.
NEIGHBOURS = {
    "Renewal Term": ("Expiration Date", "Notice Period To Terminate Renewal"),
    "Notice Period To Terminate Renewal": ("Expiration Date", "Renewal Term"),
}
WRITTEN = "model-written passages"
FOLDS = 5
# The variance of the normal prior on each weight.
PRIOR_VARIANCE = 4.0
# Known signs, which the habits of four topics must not overturn for all the others.
SIGNS = {
    "description_nearby": (0, None),
    "role_suggested": (0, None),
    "order_in_passage": (None, 0),
}


@dataclass(frozen=True)
class Question:
    """`truth` is the right value's key, or None where the passages give no value."""

    source: str
    candidates: list[ValueCandidate]
    truth: str | None

    def is_right(self, candidate: ValueCandidate) -> bool:
        figure = candidate.figure
        return figure.size_key == self.truth if self.truth else not figure.normal


def contract_questions() -> Iterator[Question]:
    """Each contract is asked for each of its values, in a wording of the topic that varies."""
    values = {record["id"]: record["values"] for record in records("contracts-labelled")}
    wordings = marked_topics()
    for number, example in enumerate(examples("contracts-labelled")):
        document = example.document
        conventions = conventions_of(document.body)
        for name, kind in KINDS.items():
            topic = ListedTopic(wordings[name][number % len(wordings[name])], answer=kind)
            marks = example.marks[name]
            spans = _marked_sentences(document, marks)
            stated = values[document.id].get(name)
            # A value that the corpus leaves out may still be there, unless it is blanked out.
            if stated or _has_blank(document.body, marks):
                found = candidates(asked_by(topic, kind), document.body, spans, conventions)
                yield Question(name, found, parse_figure(stated, kind).size_key if stated else None)
            others = [mark for other in NEIGHBOURS.get(name, ()) for mark in example.marks[other]]
            for span in _marked_sentences(document, others) if stated else ():
                found = candidates(asked_by(topic, kind), document.body, [span], conventions)
                truth = parse_figure(stated, kind).size_key
                if found and span not in spans and all(c.figure.size_key != truth for c in found):
                    yield Question("neighbouring clauses", found, None)


def _marked_sentences(document: Document, marks: list[list[int]]) -> list[Span]:
    return [s for s in document.sentences if any(a < s[1] and s[0] < b for a, b in marks)]


def _has_blank(text: str, marks: list[list[int]]) -> bool:
    figures = [f for mark in marks for f in find_figures(text, *mark, blanks=True)]
    return bool(figures) and not any(figure.normal for figure in figures)


def written_questions() -> Iterator[Question]:
    cases = tomllib.loads(Path(__file__).with_name("answer_cases.toml").read_text("utf-8"))
    for kind, topics in cases.items():
        for wording, passages in topics.items():
            name, _, description = wording.partition(": ")
            topic = ListedTopic(name, description, answer=kind)
            for marked in passages:
                text = re.sub("[{}]", "", marked)
                spans = [passage.span() for passage in re.finditer("[^|]+", text)]
                answer = re.search("{(.*)}", marked)
                found = candidates(asked_by(topic, kind), text, spans, Conventions())
                yield Question(WRITTEN, found, answer and parse_figure(answer[1], kind).size_key)


def fit(questions: list[Question], names: list[str]) -> dict[str, float]:
    """A conditional logit, in which "no value" is a choice whose features are all zero."""
    rows, right, owners = [], [], []
    answerable = (q for q in questions if not q.truth or any(map(q.is_right, q.candidates)))
    for number, question in enumerate(answerable):
        rows += [[0] * len(names)]
        rows += [[c.features.get(name, 0) for name in names] for c in question.candidates]
        right += [question.truth is None, *map(question.is_right, question.candidates)]
        owners += [number] * (1 + len(question.candidates))
    features, is_right, owner = np.array(rows), np.array(right), np.array(owners)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(features @ weights)
        total, of_right = np.bincount(owner, odds), np.bincount(owner, odds * is_right)
        excess = odds / total[owner] - odds * is_right / of_right[owner]
        prior = weights / PRIOR_VARIANCE
        return np.log(total / of_right).sum() + weights @ prior / 2, features.T @ excess + prior

    bounds = [SIGNS.get(name, (None, None)) for name in names]
    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))


def cross_validate(questions: list[Question], names: list[str]) -> Iterator[tuple[Question, bool]]:
    for fold in range(FOLDS):
        weights = fit([q for n, q in enumerate(questions) if n % FOLDS != fold], names)
        for question in questions[fold::FOLDS]:
            choice = choose(question.candidates, weights)
            yield question, (choice and choice.candidate.figure.size_key) == question.truth


def main() -> None:
    questions = [*contract_questions(), *written_questions()]
    names = sorted({name for q in questions for c in q.candidates for name in c.features})
    results = defaultdict(list)
    for question, is_right in cross_validate(questions, names):
        results[question.source].append(is_right)
    for source, rights in results.items():
        print(f"{source}: {np.mean(rights):.0%} of {len(rights)} right, by folds")
    weights = fit(questions, names)
    kept = {} if "--cues" in sys.argv else read_weights(FOLDER)["cue"]
    write_weights({"value": weights, "cue": weights | kept}, FOLDER)


if __name__ == "__main__":
    main()
