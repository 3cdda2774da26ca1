"""Subjects that several documents share, be they a section in one and a sentence in another.

Each sentence and each heading is a seed, and draws its nearest passage from every document.
Seeds are then chosen by maximal marginal relevance: the documents answer them well, and they are
unlike the topics and each other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicalign.alignment.findings import NO_TOPIC, Name, Outline
from topicalign.alignment.keywords import members_of
from topicalign.alignment.naming import Describer
from topicalign.alignment.rows.asking import RowReviewer
from topicalign.alignment.titles import is_catch_all
from topicalign.alignment.wording import worded
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import unit_length
from topicalign.review.cues import Reading

_CANDIDATES, _MOST_ASKED = 70, 32
_WELL_LABELLED = 0.7  # the chance of a good label, from which 19 in 20 are good
# The sample: so many documents, or fewer once it has the passages.
MOST_SAMPLED, _FEWEST_DOCUMENTS, _ENOUGH_PASSAGES = 12, 5, 3000
_MOST_SEEDS, _REFINED = 1200, 500
# These were chosen on the model-labelled folders in `training/rerank/labels`.
_CONTEXT, _NEIGHBOURS = 0.3, 0.2  # what a heading or lead-in, and a neighbour, add to a passage
_UNRELATED = 0.25  # the cosine up to which a passage is no answer to a seed
_KIN = 0.35  # a member's mean cosine with the two that are nearest to it
_FULL_SENTENCE = 6  # stems. Shorter passages match by accident
_BLOCK = 4096


@dataclass(frozen=True)
class _Sample:
    """The passages of all its documents. Document `d` has `bounds[d]` to `bounds[d + 1]`."""

    vectors: Floats
    bounds: Ints
    handicaps: Floats

    def nearest(self, seeds: Floats) -> tuple[Ints, Floats]:
        """Seeds by documents: the nearest passage, and its cosine."""
        shape = len(seeds), len(self.bounds) - 1
        best, scores = np.zeros(shape, np.int64), np.full(shape, -np.inf, np.float32)
        for document, end in enumerate(self.bounds[1:].tolist()):
            for start in range(self.bounds[document], end, _BLOCK):
                block = slice(start, min(start + _BLOCK, end))
                own = seeds @ self.vectors[block].T - self.handicaps[block]
                places = own.argmax(axis=1)
                highest = own[np.arange(len(seeds)), places]
                is_better = highest > scores[:, document]
                best[is_better, document] = start + places[is_better]
                scores[:, document] = np.maximum(scores[:, document], highest)
        return best, scores + self.handicaps[best]


def find_subtopics(
    describer: Describer, outlines: Sequence[Outline], reviewer: RowReviewer
) -> list[Name]:
    """`outlines` are those of the describer's documents."""
    readings = _read_sample(describer, reviewer)
    if len(readings) < 2:
        return []
    placed = [(describer.terms.bounds[d], outlines[d], r.passages) for d, r in readings.items()]
    sentences = np.concatenate([first + np.array(p.sentences) for first, _, p in placed])
    topics = np.concatenate([outline.by_sentence()[p.sentences] for _, outline, p in placed])
    groups = _shared_subjects(list(readings.values()), topics)
    if not groups:
        return []
    rows = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    entries = np.ones(len(rows), np.float32), (rows, sentences[np.concatenate(groups)])
    members = sparse.csr_array(entries, (len(groups), describer.terms.bounds[-1])).sign()
    described = worded(describer, members, [name.label for name in reviewer.names])
    named = zip(described.names, described.chances, strict=True)
    return [name for name, chance in named if chance > _WELL_LABELLED][:_MOST_ASKED]


def _read_sample(describer: Describer, reviewer: RowReviewer) -> dict[int, Reading]:
    readings: dict[int, Reading] = {}
    for number, document in enumerate(describer.documents[:MOST_SAMPLED]):
        passages = sum(len(reading.passages) for reading in readings.values())
        if len(readings) >= _FEWEST_DOCUMENTS and passages >= _ENOUGH_PASSAGES:
            break
        if len((reading := reviewer.read(document)).passages):
            readings[number] = reading
    # English has other vectors than the other languages have, so the larger side is kept.
    is_ours = 2 * sum(reading.is_ours for reading in readings.values()) >= len(readings)
    return {number: reading for number, reading in readings.items() if reading.is_ours == is_ours}


def _shared_subjects(readings: Sequence[Reading], topics: Ints) -> list[Ints]:
    """Each subject's passages, the best subject first. Takes O(passages), with seeds bounded."""
    texts = [_text_vectors(reading) for reading in readings]
    sample = _sample_of(readings, texts)
    seeds, owners, sections = _seeds(readings, texts, sample)
    nearest, cosines = sample.nearest(seeds)
    cosines[np.arange(len(seeds)), owners] = 0
    worth = np.maximum(cosines, 0).mean(axis=1)
    kept = np.argsort(-worth, kind="stable")[:_REFINED]
    # What the other documents say tells the subject from the seed's own turns of phrase.
    pull = np.maximum(cosines[kept] - _UNRELATED, 0)
    drawn = np.einsum("sd,sdk->sk", pull, sample.vectors[nearest[kept]])
    subjects = unit_length(seeds[kept] / 2 + drawn)
    centroids = unit_length(members_of(topics, topics.max(initial=NO_TOPIC) + 1) @ sample.vectors)
    chosen = list(_most_marginal(subjects, worth[kept] * pull.any(axis=1), centroids))
    answers = sample.nearest(subjects[chosen])[0]
    vectors = sample.vectors[answers]
    kinship = np.sort(vectors @ vectors.swapaxes(1, 2))[..., -3:-1].mean(axis=2)
    are_members = kinship >= np.minimum(_KIN, np.sort(kinship)[:, -2:-1])
    found = zip(answers, are_members, kept[chosen], strict=True)
    return [np.append(passages[is_member], sections[seed]) for passages, is_member, seed in found]


def _text_vectors(reading: Reading) -> Floats:
    """Of passages and titles. In English two tables of vectors make up for each other's gaps."""
    if not reading.is_ours:
        return reading.encoded.vectors
    return unit_length(np.hstack([reading.encoded.vectors, reading.piece_vectors]))


def _sample_of(readings: Sequence[Reading], texts: Sequence[Floats]) -> _Sample:
    parts, sizes = [], []
    for reading, own in zip(readings, texts, strict=True):
        passages = reading.passages
        context = _CONTEXT * (own[passages.heading] + own[passages.lead_in])
        context += _NEIGHBOURS * (own[passages.before] + own[passages.after])
        parts.append(unit_length(own[: len(passages)] + context))
        sizes.append(np.diff(reading.encoded.stems_present.indptr)[: len(passages)])
    # What a document's passages all share is its style, and what the sample's share is its kind.
    vectors = np.vstack([part - part.mean(axis=0) / 2 for part in parts])
    shortfall = np.maximum(1 - np.concatenate(sizes) / _FULL_SENTENCE, 0)
    return _Sample(
        unit_length(vectors - 0.8 * vectors.mean(axis=0)),
        np.cumsum([0, *map(len, parts)]),
        (shortfall / 10).astype(np.float32),
    )


def _seeds(
    readings: Sequence[Reading], texts: Sequence[Floats], sample: _Sample
) -> tuple[Floats, Ints, list[Ints]]:
    """Each seed's vector, document and passages. Headings come first, and fill half at most."""
    headed = []
    for number, reading in enumerate(readings):
        passages, first = reading.passages, sample.bounds[number]
        by_title = members_of(passages.heading, len(passages.texts))
        for title in np.unique(passages.heading).tolist():
            section = by_title.indices[by_title.indptr[title] : by_title.indptr[title + 1]]
            text = passages.texts[title]
            if text and not is_catch_all(text) and 2 * len(section) < len(passages):
                headed.append((texts[number][title], number, first + section))
    headed = [headed[at] for at in _spread(len(headed), _MOST_SEEDS // 2)]
    lone = _spread(len(sample.vectors), _MOST_SEEDS - len(headed))
    titles = [
        title + unit_length(sample.vectors[section].sum(axis=0, keepdims=True))[0]
        for title, _, section in headed
    ]
    owners = np.searchsorted(sample.bounds, lone, side="right") - 1
    return (
        unit_length(np.vstack([*titles, sample.vectors[lone]])),
        np.array([*(number for _, number, _ in headed), *owners], np.int64),
        [*(section for _, _, section in headed), *lone[:, None]],
    )


def _spread(count: int, most: int) -> Ints:
    """The numbers below `count`, or `most` of them at even steps."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.int64)


def _most_marginal(subjects: Floats, worth: Floats, topics: Floats) -> Iterator[int]:
    """A subtopic lies within its topic, so it may be much liker that than another subtopic."""

    def novelty(cosines: Floats, alike: float, same: float) -> Floats:
        return np.asarray(((same - cosines) / (same - alike)).clip(0, 1))

    free = novelty((subjects @ topics.T).max(axis=1, initial=0), 0.7, 0.85)
    for _ in range(_CANDIDATES):
        best = int((worth * free).argmax())
        if worth[best] * free[best] <= 0:
            return
        yield best
        free = np.minimum(free, novelty(subjects @ subjects[best], 0.35, 0.7))
