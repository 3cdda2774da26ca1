"""Topics learnt from some of a group's documents, and used on the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicalign.alignment.auto.boundaries import boundary_odds
from topicalign.alignment.auto.hmm.labelling import Scoring
from topicalign.alignment.auto.learned import LearnedTopics, query_evidence
from topicalign.alignment.auto.parameters import Parameters
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import extract
from training.alignment import chains
from training.alignment.cases import Case
from training.alignment.fitting import Rows
from training.alignment.groups import Group
from training.alignment.labelled import Line, is_listed
from training.alignment.shapes import as_document

QUERIES, QUERY_WORDS = 6, 12


@dataclass(frozen=True)
class Saved:
    """`meanings` are the labels that the topics stand for. They never saw the `new` documents."""

    topics: LearnedTopics
    meanings: list[str | None]
    new: Case

    def scoring(self) -> Scoring:
        units = self.new.units
        return self.topics.scoring(units, boundary_odds(units, self.topics.parameters.boundary))

    def given(self) -> chains.Given:
        weights = self.topics.parameters.applied
        return chains.applied(self.scoring(), self.new, self.meanings, weights)

    def query_rows(self) -> Iterator[Rows]:
        """The opening words of a section stand for a query."""
        text = self.new.group.texts[0]
        firsts = {
            line.label: line for line in text[::-1] if is_listed(line.label) and not line.heading
        }
        for label, line in list(firsts.items())[:QUERIES]:
            query = Line(" ".join(line.text.split()[:QUERY_WORDS]), label)
            features = extract(as_document([query], "query"), self.new.embedder)
            answers = np.array([meaning == label for meaning in self.meanings])
            yield Rows.picked(query_evidence(self.topics, features), slice(None), answers, 1.0)


def saved_cases(groups: Sequence[Group], embedder: Embedder, parameters: Parameters) -> list[Saved]:
    """Every eighth model is used on a document of another genre."""
    found = []
    for number, group in enumerate(group for group in groups if len(group.texts) > 2):
        cut = len(group.texts) - min(len(group.texts) // 3, 4)
        fitted = Case(replace(group, texts=group.texts[:cut]), embedder)
        solution, meanings = chains.solved(fitted, parameters)
        new = group.texts[cut:]
        if number % 8 == 7:
            foreign = [g for g in groups if (g.genre == "article") != (group.genre == "article")]
            new = foreign[number % len(foreign)].texts[:1]
            meanings = [None] * len(meanings)
        if meanings:
            found.append(
                Saved(solution.topics, meanings, Case(replace(group, texts=new), embedder))
            )
    return found
