"""A group of labelled documents, as the pipeline's stages take it, and the score of a result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.stats import entropy

from topicalign.alignment.auto.units import Units, make_units
from topicalign.alignment.findings import NO_TOPIC
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.extract import Features, extract
from training.alignment.groups import Group
from training.alignment.labelled import is_listed
from training.alignment.shapes import as_document

UNKNOWN, ABSENT = -1, -2
CLAUSE_SENTENCES = 4


class Case:
    """`gold` numbers each sentence's label, or is `UNKNOWN`. `listed` marks the trusted ones."""

    def __init__(self, group: Group, embedder: Embedder, features: Sequence[Features] = ()) -> None:
        self.group, self.embedder = group, embedder
        documents = (as_document(text, f"d{at}") for at, text in enumerate(group.texts))
        self.features = features or [extract(document, embedder) for document in documents]
        self.units = make_units(self.features, embedder)
        labels = [line.label for text in group.texts for line in text]
        self.labels = [label for label in dict.fromkeys(labels) if label]
        numbers = {label: number for number, label in enumerate(self.labels)}
        self.gold = np.array([numbers.get(label, UNKNOWN) for label in labels])
        self.listed = np.array([is_listed(label) for label in labels])

    def part(self, chosen: slice) -> "Case":
        group = replace(self.group, texts=self.group.texts[chosen])
        return Case(group, self.embedder, self.features[chosen])

    @property
    def is_large(self) -> bool:
        return len(self.features) >= 10

    @property
    def true_count(self) -> int:
        """The labels of two documents, and of a tenth of them."""
        return max(2, int((self.present.sum(axis=0)[:-1] >= max(2, len(self.features) / 10)).sum()))

    def gold_of(self, units: Units) -> tuple[np.ndarray, np.ndarray]:
        """Each unit's label, and whether it is listed."""
        middles = (units.starts[:-1] + units.starts[1:]) // 2
        return self.gold[middles], self.listed[middles]

    @cached_property
    def owners(self) -> np.ndarray:
        return self.units.by_sentence(self.units.owners)

    @cached_property
    def present(self) -> np.ndarray:
        """Documents by labels, with a last column for `UNKNOWN`."""
        table = np.zeros((len(self.features), len(self.labels) + 1), bool)
        table[self.owners, self.gold] = True
        return table

    @cached_property
    def unit_weights(self) -> np.ndarray:
        """By which a short clause counts nearly as much as a long one."""
        cells = self.units.owners * (len(self.labels) + 1) + self.gold_of(self.units)[0] + 1
        sizes = np.sqrt(self.units.sizes)
        return sizes / np.bincount(cells, sizes)[cells] ** 0.75

    def meanings(self, members: np.ndarray) -> np.ndarray:
        """The label that most of each topic's sentences have. `members` is units by topics."""
        held = np.zeros((len(self.labels) + 1, members.shape[1]))
        np.add.at(held, self.gold_of(self.units)[0], members * self.units.sizes[:, None])
        return np.where(held[:-1].max(axis=0) > 0.5, held[:-1].argmax(axis=0), UNKNOWN)

    def numbers_of(self, labels: Sequence[str | None]) -> np.ndarray:
        """`ABSENT` for a label that no sentence here has."""
        known = {label: number for number, label in enumerate(self.labels)}
        return np.array([known.get(label, ABSENT) for label in labels], int)

    def rightness(self, topics: np.ndarray, meanings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Whether each unit's topic means its label, or none does; and whether that can be told."""
        gold, listed = self.gold_of(self.units)
        meant = np.append(meanings, ABSENT)[topics]
        right = np.where(topics == NO_TOPIC, ~np.isin(gold, meanings), meant == gold)
        return right, (listed | (gold != UNKNOWN) & np.isin(meant, gold[listed])) & (
            meant != UNKNOWN
        )

    def scores(self, found: np.ndarray) -> tuple[float, float, float]:
        """NMI, link F1 and Pk in percent, on the listed sentences. `found` has a label a sentence.

        Each of a contract's clauses counts about the same, however long.
        """
        gold, found, owners = (values[self._scored] for values in (self.gold, found, self.owners))
        found = np.unique(found, return_inverse=True)[1]
        table = np.zeros((len(self.features), len(self.labels), found.max() + 1))
        np.add.at(table, (owners, gold, found), 1)
        both, true, linked = (_links(t) for t in (table, table.sum(axis=2), table.sum(axis=1)))
        joint = table.sum(axis=0)
        whole, left, right = (entropy(t.ravel()) for t in (joint, joint.sum(1), joint.sum(0)))
        nmi = 2 - 2 * whole / (left + right) if left + right else 1
        link_f1 = 2 * both / (true + linked) if true + linked else 1
        return 100 * nmi, 100 * link_f1, 100 * _pk(gold, found, owners)

    @cached_property
    def _scored(self) -> np.ndarray:
        at, opens = np.arange(len(self.gold)), np.diff(self.gold, prepend=-2) != 0
        is_early = at - np.maximum.accumulate(at * opens) < CLAUSE_SENTENCES
        return self.listed & (is_early | (self.group.genre != "contract"))


def _links(by_document: np.ndarray) -> float:
    """The pairs of sentences that share a cell, and not a document."""
    return np.square(by_document.sum(axis=0)).sum() - np.square(by_document).sum()


def _pk(gold: np.ndarray, found: np.ndarray, owners: np.ndarray) -> float:
    """Over all the documents as one text."""
    true, guessed = (np.cumsum(np.diff(x + owners * 10**6, prepend=-1) != 0) for x in (gold, found))
    k = max(1, round(len(true) / true[-1] / 2))
    wrong = (true[k:] == true[:-k]) != (guessed[k:] == guessed[:-k])
    return wrong.sum() / max(len(wrong), 1)
