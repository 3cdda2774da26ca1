"""Stage 4, with a template: its own labels are pinned, and each document is matched with it."""

from dataclasses import dataclass

import numpy as np

from topicalign import progress
from topicalign.alignment.auto.matching.affinity import match_passages
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.auto.seeding.seeds import CERTAIN, Seeding, Seeds, one_hot
from topicalign.alignment.auto.units import Units, make_units
from topicalign.alignment.breaks import Break
from topicalign.alignment.findings import NO_TOPIC, Name
from topicalign.alignment.template_topics import TemplateTopics
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import log_odds


@dataclass(frozen=True)
class Template(Seeding):
    """The template is the first document."""

    topics: TemplateTopics

    @property
    def names(self) -> list[Name]:
        pairs = zip(self.topics.titles, self.topics.groups, strict=True)
        return [Name(title, group=group) for title, group in pairs]

    def cut(self, units: Units) -> Units:
        return units.cut_at(self.topics.starts, Break.SUBSECTION)

    def seed(self, units: Units, boundaries: Floats, parameters: Parameters) -> Seeds:
        """Takes one bounded matching for each document."""
        own, count = units.documents[0], len(self.topics.starts)
        boundaries = boundaries.copy()
        boundaries[np.searchsorted(units.starts, self.topics.starts)] = CERTAIN
        pinned = np.searchsorted(self.topics.starts, units.starts[own], side="right") - 1
        prior = np.zeros((len(units), count), np.float32)
        others = range(1, units.n_documents)
        for number in progress.track(others, "Matching the template", len(others)):
            prior[units.documents[number]] = self._odds(
                units, boundaries, number, pinned, parameters
            )
        topics = np.where(prior.max(axis=1) > 0, prior.argmax(axis=1), NO_TOPIC)
        topics[own] = pinned
        allowed = np.ones((len(units), count + 1), np.bool_)
        allowed[own] = one_hot(pinned, count + 1)
        return Seeds(one_hot(topics, count), prior, boundaries, parameters.templated, allowed)

    def _odds(
        self, units: Units, boundaries: Floats, number: int, pinned: Ints, parameters: Parameters
    ) -> Floats:
        """One document's units by topics: the log odds of the best match among a topic's units."""
        features, documents = units.sentences.features, units.documents
        pair = self.cut(make_units([features[0], features[number]], units.sentences.embedder))
        both = np.append(boundaries[documents[0]], boundaries[documents[number]])
        matches = match_passages(pair, both, parameters)
        holder = pair.within(matches.passages)
        by_unit = matches.affinity[:, holder[: len(pinned)]]
        best = np.maximum.reduceat(by_unit, np.flatnonzero(np.diff(pinned, prepend=-1)), axis=1)
        return log_odds(best)[holder[len(pinned) :]]
