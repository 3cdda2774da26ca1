"""From each unit's topic to each document's runs, strays and verdicts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicalign.alignment.auto.refinement import Labelling
from topicalign.alignment.auto.second_look import Targets, absences, search
from topicalign.alignment.auto.structure import Break
from topicalign.alignment.auto.units import Units
from topicalign.alignment.auto.vectors import add_up, unit_length
from topicalign.alignment.auto.weights import Evidence, probability, weigh
from topicalign.alignment.findings import Absence, Outline, Stray, runs_of
from topicalign.alignment.labels import rank_stems, stray_label
from topicalign.arrays import Floats, Ints
from topicalign.segmentation.auto import find_starts

# With more documents than this, the others are not searched for each passage with no topic.
MOST_CROSS_CHECKED = 20


@dataclass(frozen=True)
class Assignment:
    """For each unit: its topic, or below 0 the number of its stray; and the confidence in that."""

    units: Units
    topics: Ints
    confidence: Floats

    @property
    def by_sentence(self) -> Ints:
        return np.repeat(self.topics, np.diff(self.units.starts))


def confidence_evidence(units: Units, labelling: Labelling, topics: Ints) -> Evidence:
    rows = np.arange(len(units))
    rivals = labelling.scores.copy()
    rivals[rows, topics] = -1e6
    margin = (labelling.scores[rows, topics] - rivals.max(axis=1)) / np.sqrt(units.sizes)
    yield "margin", np.arcsinh(margin)
    yield "belief", labelling.beliefs[rows, topics]
    closeness = np.column_stack([labelling.closeness, np.zeros(len(units), np.float32)])
    yield "closeness", closeness[rows, topics]
    yield "no_topic", (topics == labelling.closeness.shape[1]).astype(np.float32)


def confidence(units: Units, labelling: Labelling, topics: Ints) -> Floats:
    return probability(weigh("confidence", confidence_evidence(units, labelling, topics)))


def with_strays(units: Units, topics: Ints, groups: Ints | None = None) -> Ints:
    """Number the units of topic -1 from -1 down, with one number for each passage.

    They are parted where their `groups` of matching passages change or, lacking those, where a
    section or a segment starts.
    """
    loose = topics < 0
    groups = np.full(len(units), -1) if groups is None else groups
    goes_on = loose & np.roll(loose, 1) & ~units.is_first
    parted = np.where(groups >= 0, groups != np.roll(groups, 1), units.breaks >= Break.SUBSECTION)
    in_doubt = goes_on & ~parted & (groups < 0) & (units.breaks != Break.PARAGRAPH_IN_SECTION)
    for document in np.unique(units.owners[in_doubt]).tolist():
        rows = slice(*units.bounds[document : document + 2])
        cuts = find_starts(units.sentences.features[document]) + units.starts[rows.start]
        parted[rows] |= in_doubt[rows] & np.isin(units.starts[rows], cuts)
    return np.where(loose, -np.cumsum(loose & (parted | ~goes_on)), topics)


def keyword_weights(ranked: list[list[int]], n_stems: int) -> sparse.csr_array:
    """A row for each list of stems, falling with rank. A stem of -1 only holds its place."""
    ranks = np.array([rank for stems in ranked for rank in range(len(stems))], np.float32)
    columns = np.array([stem for stems in ranked for stem in stems], np.int32)
    offsets = np.cumsum([0, *map(len, ranked)], dtype=np.int32)
    weights = 0.6 / (ranks + 2) * (columns >= 0)
    return sparse.csr_array((weights, np.maximum(columns, 0), offsets), (len(ranked), n_stems))


def outline_documents(found: Assignment, topics: Targets, cross_check: bool) -> list[Outline]:
    """`cross_check` searches every document for the other documents' strays too."""
    units, n_topics = found.units, len(topics.support)
    sentences, labels = units.sentences, found.by_sentence
    stray_stems = rank_stems(sentences.terms, -1 - labels, max(0, -int(labels.min())))
    targets = _with_stray_targets(topics, found, stray_stems)
    homes = np.where(labels < 0, n_topics - 1 - labels, labels)
    sureness = np.repeat(found.confidence, np.diff(units.starts))
    parts = [slice(*sentences.terms.bounds[d : d + 2]) for d in range(units.n_documents)]
    verdicts = [
        _verdicts(found, document, targets, homes[part], None if cross_check else n_topics)
        for document, part in enumerate(parts)
    ]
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
        outlines.append(Outline(runs, dict(enumerate(verdicts[document][:n_topics])), strays))
    return outlines


def _verdicts(
    found: Assignment, document: int, targets: Targets, homes: Ints, n_wanted: int | None
) -> list[Absence]:
    if n_wanted is not None:
        # The document's own strays still take part, as the homes of their sentences.
        kept = np.union1d(np.arange(n_wanted), homes)
        targets = Targets(*(field[kept] for field in vars(targets).values()))
        homes = np.searchsorted(kept, homes)
    return list(absences(search(found.units.sentences, document, targets, homes), targets))


def _with_stray_targets(topics: Targets, found: Assignment, stems: list[list[int]]) -> Targets:
    if not stems:
        return topics
    units, loose = found.units, np.flatnonzero(found.topics < 0)
    bounds = np.searchsorted(-found.topics[loose], np.arange(1, len(stems) + 2))
    keywords = keyword_weights(stems, topics.keywords.shape[1])
    return Targets(
        np.vstack([topics.directions, unit_length(add_up(units.centred[loose], bounds))]),
        np.vstack([topics.subjects, unit_length(add_up(units.sums[loose], bounds))]),
        sparse.vstack([topics.keywords, keywords], format="csr"),
        np.append(topics.support, np.full(len(stems), 1 / max(units.n_documents, 2))),
        np.append(topics.extent, add_up(units.shares[loose], bounds)),
    )
