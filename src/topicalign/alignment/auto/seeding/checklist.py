"""Stage 4, with a checklist: `review` has made the cells, and alignment finds their extents.

The cells are evidence, beside the names. Those that are not doubtful also bind: a topic is
forbidden in a document that lacks it, and in contracts and policies a cell's evidence pins a unit.
In other prose a topic is a section with no deciding sentence, so only a corrected cell pins one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.name_matching import NameMatching, NameVectors, found_rows
from topicalign.alignment.auto.seeding.seeds import Seeding, Seeds, one_hot
from topicalign.alignment.auto.units import Units
from topicalign.alignment.breaks import Break
from topicalign.alignment.findings import NO_TOPIC, Name
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import logistic
from topicalign.results.grid import Cell
from topicalign.review.encoding import encode
from topicalign.review.model import load_model

_SAMPLED = 200
# A unit that is less likely than this to be on a topic gives nothing to its first profile.
_FAINT = 0.1
_BINDING = re.compile(r"\b(?:shall|must|may|will|agrees?|we)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Checklist(Seeding):
    """`cells` are documents by topics. `is_legal` says that their evidence pins units."""

    topics: Sequence[ListedTopic]
    cells: Sequence[Sequence[Cell]]
    is_legal: bool

    @property
    def names(self) -> list[Name]:
        return [Name(topic.name, group=topic.group) for topic in self.topics]

    def cut(self, units: Units) -> Units:
        """A paragraph that answers several topics is parted between their sentences."""
        binding = [at[0] for _, cell, at in self._evidence(units) if self._binds(cell)]
        pins = np.unique(binding).astype(int)
        is_further = np.diff(units.holding(pins), prepend=-1) == 0
        return units.cut_at(pins[is_further], Break.SENTENCE)

    def seed(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        rows = found_rows(units, boundaries, parameters)
        return self.matched(self.name_matching(units, boundaries, rows), parameters)

    def name_matching(self, units: Units, boundaries: Floats, rows: Ints) -> NameMatching:
        answers = np.zeros((len(units), len(self.topics)), np.float32)
        for topic, cell, sentences in self._evidence(units):
            answers[units.holding(sentences), topic] = cell.confidence or 0
        presence = np.array([list(map(_presence, own)) for own in self.cells], np.float32)
        names = NameVectors.of(self.topics, units.sentences)
        return NameMatching(units, boundaries, rows, names, answers, presence)

    def evidence(self, matching: NameMatching, parameters: Parameters) -> Evidence:
        yield from matching.unit_evidence(parameters.claim, parameters.settlement)
        yield "legal", np.array([self.is_legal], np.float32)

    def matched(self, matching: NameMatching, parameters: Parameters) -> Seeds:
        chances = logistic(parameters.extent.odds(self.evidence(matching, parameters)))
        chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1)
        prior = np.log((chances + 0.01) / (1.01 - chances.sum(axis=1, keepdims=True)))
        members = chances * (chances > _FAINT)
        seeds = Seeds(members, prior, matching.boundaries, parameters.named)
        return self.bound(matching.units, seeds)

    def bound(self, units: Units, seeds: Seeds) -> Seeds:
        """The seeds, held to the cells that bind."""
        count, pinned = len(self.topics), self._pinned(units, seeds.prior)
        allowed = self._is_possible()[units.owners]
        allowed[pinned >= 0] = one_hot(pinned[pinned >= 0], count + 1)
        members = np.maximum(seeds.members * allowed[:, :-1], one_hot(pinned, count))
        ceiling = [[c.confidence if self._binds(c) else 1 for c in own] for own in self.cells]
        return replace(seeds, members=members, allowed=allowed, ceiling=np.array(ceiling))

    def _binds(self, cell: Cell) -> bool:
        return cell.corrected or (not cell.doubtful and (self.is_legal or not cell.evidence))

    def _evidence(self, units: Units) -> Iterator[tuple[int, Cell, Ints]]:
        """Each cell that has evidence: its topic, and its sentences among all."""
        for first, cells in zip(units.sentences.terms.bounds, self.cells, strict=False):
            for topic, cell in enumerate(cells):
                if cell.evidence:
                    yield topic, cell, first + np.array([p.sentences[0] for p in cell.evidence])

    def _is_possible(self) -> Bools:
        """Documents by topics, and a last column for no topic."""
        cells = self.cells
        return np.array(
            [[*(bool(c.evidence) or not self._binds(c) for c in r), True] for r in cells]
        )

    def _pinned(self, units: Units, prior: Floats) -> Ints:
        """A sentence that answers several topics goes to the one that it is most about.

        The others take their next evidence, if that is free.
        """
        pinned = np.full(len(units), NO_TOPIC)
        bids = [
            (rank, not cell.corrected, -prior[unit, topic], unit, topic)
            for topic, cell, sentences in self._evidence(units)
            if self._binds(cell)
            for rank, unit in enumerate(units.holding(sentences).tolist())
        ]
        served = set()
        for *_, unit, topic in sorted(bids):
            if pinned[unit] == NO_TOPIC and (units.owners[unit], topic) not in served:
                pinned[unit] = topic
                served.add((units.owners[unit], topic))
        return pinned


def _presence(cell: Cell) -> float:
    confidence = cell.confidence or 0
    return (1 + confidence) / 2 if cell.evidence else 1 - confidence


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
