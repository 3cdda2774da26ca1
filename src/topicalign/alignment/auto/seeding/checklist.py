"""Stage 4, with a checklist: `review`'s scorer says which documents have each topic, and where.

The deciding sentence pins its unit, and a topic is forbidden in a document that lacks it. The
hidden Markov model then only finds how far each topic runs. The scorer knows legal English, so
other documents are left to `claims`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicalign import progress
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.claims import Claims, found_rows
from topicalign.alignment.auto.seeding.seeds import Seeds, one_hot
from topicalign.alignment.auto.units import Units
from topicalign.alignment.findings import NO_TOPIC, Absence, Name
from topicalign.checklists.topic import ListedTopic
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.embedders.static import StaticEmbedder
from topicalign.numeric.arrays import Floats
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import unit_length
from topicalign.review.encoding import encode
from topicalign.review.model import load_model
from topicalign.review.scoring import Judgement, Scorer

_SAMPLED = 200
_BINDING = re.compile(r"\b(?:shall|must|may|will|agrees?|we)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Checklist:
    topics: Sequence[ListedTopic]
    embedder: Embedder
    first_starts: None = None

    @property
    def names(self) -> list[Name]:
        return [Name(topic.name, group=topic.group) for topic in self.topics]

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(
            self.topics, None if isinstance(self.embedder, StaticEmbedder) else self.embedder
        )

    @cached_property
    def _vectors(self) -> Floats:
        """Each topic's name, description and examples together."""
        texts = [(t.name.lower(), *filter(None, (t.description, *t.examples))) for t in self.topics]
        vectors = self.embedder.embed([text for own in texts for text in own])
        return unit_length(np.add.reduceat(vectors, np.cumsum([0, *map(len, texts)])[:-1]))

    def seed(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        if parameters.legal.odds(legal_evidence(units))[0] > 0:
            return self.searched(units, boundaries, parameters)
        return self.claims(units, boundaries, parameters).seeds(boundaries, parameters)

    def claims(self, units: Units, boundaries: Floats, parameters: Parameters) -> Claims:
        return Claims(units, found_rows(units, boundaries, parameters), self.topics, self._vectors)

    def searched(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        """Takes O(sentences x topics)."""
        features, count = units.sentences.features, len(self.topics)
        tracked = progress.track(features, "Searching", len(features))
        judged = [self._scorer.judge(one.document) for one in tracked]
        verdicts = [list(map(_verdict, judgements)) for judgements in judged]
        chances = np.zeros((len(units), count), np.float32)
        deciding = np.zeros_like(chances)
        for first, judgements in zip(units.sentences.terms.bounds, judged, strict=False):
            for topic, judgement in enumerate(judgements):
                sentences = [first + candidate.sentence for candidate in judgement.candidates]
                at = np.searchsorted(units.starts, sentences, side="right") - 1
                np.maximum.at(chances[:, topic], at, [c.chance for c in judgement.candidates])
                if judgement.is_covered:
                    deciding[at[0], topic] = judgement.candidates[0].chance
        meaning = (unit_length(units.centred) + units.titles) @ self._vectors.T
        # A unit that answers several topics goes to the one that it is most about.
        claims = np.where(deciding > 0, deciding + meaning, -np.inf)
        pinned = np.where(deciding.any(axis=1), claims.argmax(axis=1), NO_TOPIC)
        present = np.array([[*(v.mentioned for v in own), True] for own in verdicts])
        allowed = present[units.owners]
        allowed[pinned >= 0] = one_hot(pinned[pinned >= 0], count + 1)
        members = one_hot(pinned, count)
        return Seeds(
            members, chances + meaning, boundaries, parameters.listed, allowed, None, verdicts
        )


def legal_evidence(units: Units) -> Evidence:
    """That the documents are contracts or policies in English, by a sample of their sentences."""
    documents = [one.document for one in units.sentences.features]
    spans = [(document, span) for document in documents for span in document.sentences]
    sample = [d.body[slice(*span)] for d, span in spans[:: len(spans) // _SAMPLED + 1]]
    model = load_model()
    vectors, background = encode(sample, "en", model).vectors, model.background
    yield "clusters", (vectors @ background.centroids.T).max(axis=1).mean(keepdims=True)
    yield "subjects", (vectors @ model.subjects.T).max(axis=1).mean(keepdims=True)
    yield "binding", np.mean([bool(_BINDING.search(text)) for text in sample], keepdims=True)
    yield "centre", (vectors @ background.centre).mean(keepdims=True)


def _verdict(judgement: Judgement) -> Absence:
    """What to say if no unit ends up under the topic."""
    if not judgement.candidates:
        return Absence(False, judgement.absent)
    best, is_present = judgement.candidates[0], judgement.is_covered
    confidence = best.chance if is_present else judgement.absent
    return Absence(is_present, round(confidence, 3), (best.sentence, best.sentence + 1))
