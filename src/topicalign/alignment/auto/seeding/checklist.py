"""Stage 4, with a checklist: `review` has made the cells, and alignment finds their extents.

In contracts and policies a cell binds: its evidence pins a unit, and a topic is forbidden in a
document that lacks it. In other prose a topic is a whole section with no deciding sentence, so
names claim the topics that are found there, and only a corrected cell binds.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.name_matching import NameMatching, found_rows
from topicalign.alignment.auto.seeding.seeds import Seeding, Seeds, one_hot
from topicalign.alignment.auto.units import Units
from topicalign.alignment.breaks import Break
from topicalign.alignment.findings import NO_TOPIC, Name
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import Embedder
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import unit_length
from topicalign.results.grid import Cell
from topicalign.review.encoding import encode
from topicalign.review.model import load_model

_SAMPLED = 200
_BINDING = re.compile(r"\b(?:shall|must|may|will|agrees?|we)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Checklist(Seeding):
    """`cells` are documents by topics. `is_legal` says that all of them bind."""

    topics: Sequence[ListedTopic]
    embedder: Embedder
    cells: Sequence[Sequence[Cell]]
    is_legal: bool

    @property
    def names(self) -> list[Name]:
        return [Name(topic.name, group=topic.group) for topic in self.topics]

    def cut(self, units: Units) -> Units:
        """A paragraph that answers several topics is parted between their sentences."""
        pins = np.unique([sentences[0] for _, _, sentences in self._evidence(units)]).astype(int)
        is_further = np.diff(units.holding(pins), prepend=-1) == 0
        return units.cut_at(pins[is_further], Break.SENTENCE)

    def seed(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        if self.is_legal:
            return self.from_evidence(units, boundaries, parameters)
        seeds = self.name_matching(units, boundaries, parameters).seeds(boundaries, parameters)
        return self.bound(units, seeds)

    def name_matching(
        self, units: Units, boundaries: Floats, parameters: Parameters
    ) -> NameMatching:
        rows = found_rows(units, boundaries, parameters)
        return NameMatching(units, rows, self.topics, self._vectors)

    def from_evidence(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        """Takes O(units x topics)."""
        prior = self._meaning(units)
        for topic, cell, sentences in self._evidence(units):
            prior[units.holding(sentences), topic] += cell.confidence or 0
        return self.bound(units, Seeds(np.zeros_like(prior), prior, boundaries, parameters.listed))

    def bound(self, units: Units, seeds: Seeds) -> Seeds:
        """The seeds, held to the cells that bind."""
        count, pinned = len(self.topics), self._pinned(units)
        allowed = self._is_possible()[units.owners]
        allowed[pinned >= 0] = one_hot(pinned[pinned >= 0], count + 1)
        members = np.maximum(seeds.members * allowed[:, :-1], one_hot(pinned, count))
        ceiling = [[c.confidence if self._binds(c) else 1 for c in own] for own in self.cells]
        return replace(seeds, members=members, allowed=allowed, ceiling=np.array(ceiling))

    def _binds(self, cell: Cell) -> bool:
        return self.is_legal or cell.corrected

    def _evidence(self, units: Units) -> Iterator[tuple[int, Cell, Ints]]:
        """Each binding cell that has evidence: its topic, and its sentences among all."""
        for first, cells in zip(units.sentences.terms.bounds, self.cells, strict=False):
            for topic, cell in enumerate(cells):
                if cell.evidence and self._binds(cell):
                    yield topic, cell, first + np.array([p.sentences[0] for p in cell.evidence])

    def _is_possible(self) -> Bools:
        """Documents by topics, and a last column for no topic."""
        cells = self.cells
        return np.array(
            [[*(bool(c.evidence) or not self._binds(c) for c in r), True] for r in cells]
        )

    def _pinned(self, units: Units) -> Ints:
        """A sentence that answers several topics goes to the one that it is most about.

        The others take their next evidence, if that is free.
        """
        meaning, pinned = self._meaning(units), np.full(len(units), NO_TOPIC)
        bids = [
            (rank, -(cell.confidence or 0) - meaning[unit, topic], unit, topic)
            for topic, cell, sentences in self._evidence(units)
            for rank, unit in enumerate(units.holding(sentences).tolist())
        ]
        served = set()
        for _, _, unit, topic in sorted(bids):
            if pinned[unit] == NO_TOPIC and (units.owners[unit], topic) not in served:
                pinned[unit] = topic
                served.add((units.owners[unit], topic))
        return pinned

    def _meaning(self, units: Units) -> Floats:
        return np.asarray((unit_length(units.centred) + units.titles) @ self._vectors.T)

    @cached_property
    def _vectors(self) -> Floats:
        """Each topic's name, description and examples together."""
        texts = [(t.name.lower(), *filter(None, (t.description, *t.examples))) for t in self.topics]
        vectors = self.embedder.embed([text for own in texts for text in own])
        return unit_length(np.add.reduceat(vectors, np.cumsum([0, *map(len, texts)])[:-1]))


def are_legal(documents: Sequence[Document], parameters: Parameters) -> bool:
    return not documents or bool(parameters.legal.odds(legal_evidence(documents))[0] > 0)


def legal_evidence(documents: Sequence[Document]) -> Evidence:
    """That the documents are contracts or policies in English, by a sample of their sentences."""
    spans = [(document, span) for document in documents for span in document.sentences]
    sample = [d.body[slice(*span)] for d, span in spans[:: len(spans) // _SAMPLED + 1]]
    model = load_model()
    vectors, background = encode(sample, "en", model).vectors, model.background
    yield "clusters", (vectors @ background.centroids.T).max(axis=1).mean(keepdims=True)
    yield "subjects", (vectors @ model.subjects.T).max(axis=1).mean(keepdims=True)
    yield "binding", np.mean([bool(_BINDING.search(text)) for text in sample], keepdims=True)
    yield "centre", (vectors @ background.centre).mean(keepdims=True)
