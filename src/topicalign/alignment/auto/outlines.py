"""From each unit's topic to each document's runs, strays and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.refinement import Labelling
from topicalign.alignment.auto.second_look import Targets, search
from topicalign.alignment.auto.strays import stray_units
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.verdicts import absences, usual_passage_sizes
from topicalign.alignment.auto.weights import Evidence, probability, weigh
from topicalign.alignment.findings import Outline, Stray, runs_of
from topicalign.alignment.keywords import KEYWORDS, rank_stems
from topicalign.alignment.naming import stray_label
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import add_up, unit_length

# With more documents, or more passages with no topic, the others are not searched for each.
MOST_CROSS_CHECKED, MOST_STRAYS_CHECKED = 20, 2000


@dataclass(frozen=True)
class Assignment:
    """For each unit: its topic, or below 0 the number of its stray; and the confidence in that."""

    units: Units
    topics: Ints
    confidence: Floats
    strictness: float = 0.0
    # Documents by topics: the chance that a passage under another topic also serves this one.
    near_misses: Floats | None = None

    @property
    def by_sentence(self) -> Ints:
        return np.repeat(self.topics, np.diff(self.units.starts))


def confidence_evidence(units: Units, labelling: Labelling, topics: Ints) -> Evidence:
    rows = np.arange(len(units))
    yield "belief", labelling.beliefs[rows, topics]
    closeness = np.column_stack([labelling.closeness, np.zeros(len(units), np.float32)])
    yield "closeness", closeness[rows, topics]


def confidence(units: Units, labelling: Labelling, topics: Ints) -> Floats:
    return probability(weigh("confidence", confidence_evidence(units, labelling, topics)))


def keyword_rows(ranked: Sequence[Sequence[int]]) -> Ints:
    rows = np.full((len(ranked), KEYWORDS), -1)
    for row, stems in zip(rows, ranked, strict=True):
        row[: len(stems)] = stems[:KEYWORDS]
    return rows


def outline_documents(found: Assignment, topics: Targets, cross_check: bool) -> list[Outline]:
    """`cross_check` searches every document for the other documents' strays too."""
    units, n_topics = found.units, len(topics.sizes)
    sentences, labels = units.sentences, found.by_sentence
    targets, homes, stray_stems = all_targets(found, topics)
    sureness = np.repeat(found.confidence, np.diff(units.starts))
    parts = [slice(*sentences.terms.bounds[d : d + 2]) for d in range(units.n_documents)]
    n_wanted = len(targets.sizes) if cross_check else n_topics
    searched = search(sentences, targets, homes, n_wanted, n_topics)
    verdicts = absences(
        searched, targets, usual_passage_sizes(units, found.topics), found.near_misses
    )
    outlines = []
    for document, part in enumerate(parts):
        runs = runs_of(labels[part], sureness[part])
        strays = {}
        for number, run in enumerate(runs):
            if run.topic < 0:
                home = int(homes[part][run.first])
                words = [sentences.terms.forms[stem] for stem in stray_stems[home - n_topics]]
                others = (d for d in range(len(parts)) if d != document)
                strays[number] = Stray(
                    stray_label(sentences.features[document].document, run, words),
                    {d: verdicts[d][home] for d in others} if cross_check else None,
                )
        outlines.append(Outline(runs, verdicts[document], strays))
    return outlines


def all_targets(found: Assignment, topics: Targets) -> tuple[Targets, Ints, list[list[int]]]:
    """The topics and then the strays; each sentence's row among them; the strays' keywords."""
    labels = found.by_sentence
    stems = rank_stems(found.units.sentences.terms, -1 - labels, max(0, -int(labels.min())))
    homes = np.where(labels < 0, len(topics.sizes) - 1 - labels, labels)
    return _with_stray_targets(topics, found, stems), homes, stems


def _with_stray_targets(topics: Targets, found: Assignment, stems: list[list[int]]) -> Targets:
    if not stems:
        return topics
    units, (loose, bounds) = found.units, stray_units(found.topics)
    return Targets(
        np.vstack([topics.directions, unit_length(add_up(units.centred[loose], bounds))]),
        np.vstack([topics.subjects, unit_length(add_up(units.sums[loose], bounds))]),
        np.vstack([topics.keywords, keyword_rows(stems)]),
        np.append(topics.sizes, add_up(units.sizes[loose], bounds)),
    )
