"""The trained review model, and its files. `training/review` builds it."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.weights import read_weights
from topicalign.review.ngrams import Vocabulary

RIGHT, ABSENT, ELSEWHERE = range(3)  # a judge's outcomes for a passage and a topic

NAME = "review-1"
FOLDER = Path(__file__).parent / NAME

_MIXERS = np.array(
    [0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD6E8FEB86659FD93], np.uint64
)


@dataclass(frozen=True)
class Quantised:
    """A table of numbers at eight bits, with a scale for each row."""

    levels: Any
    scales: Floats

    @classmethod
    def of(cls, rows: Floats) -> "Quantised":
        scales = (np.abs(rows).max(1) / 127 + 1e-12).astype(np.float32)
        return cls(np.rint(rows / scales[:, None]).astype(np.int8), scales)

    def rows(self, ids: Ints) -> Floats:
        """Zero for an id that the table lacks. `ids` are sorted."""
        first, end = np.searchsorted(ids, [0, len(self.scales)])
        rows = np.zeros((len(ids), self.levels.shape[1]), np.float32)
        known = ids[first:end]
        np.multiply(self.levels[known], self.scales[known, None], out=rows[first:end])
        return rows


@dataclass(frozen=True)
class Network:
    """A perceptron with one hidden layer, whose outputs are the chances of rival outcomes."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def chances(self, inputs: Floats) -> Floats:
        hidden = np.tanh(inputs @ self.hidden + self.hidden_bias)
        return softmax(hidden @ self.output + self.output_bias)


@dataclass(frozen=True)
class Experts:
    """A perceptron with an output for each topic that people marked.

    Its hidden layer reads a passage's own n-grams, the stems of its headings and of its
    surroundings, and its `layout`. `wordings` are vectors of ways to name the topics, in runs that
    begin at `starts`. `prevalence` is the log odds that a document has the topic, and `homes` the
    mean vector of the documents that taught it.
    """

    own: Quantised
    heading: Quantised
    context: Quantised
    layout: Floats
    output: Floats
    output_bias: Floats
    wordings: Floats
    starts: Ints
    prevalence: Floats
    homes: Floats
    router: Floats


@dataclass(frozen=True)
class Background:
    """What documents usually say, as clusters of passages. It holds none of their text.

    `clusters` has a row a cluster, and `documents` the mean vector of each sample document, less
    `centre`. The clusters of a document's passages are a run of `held`, which begins at `starts`.
    """

    clusters: Quantised
    centre: Floats
    documents: Floats
    held: Ints
    starts: Ints

    @cached_property
    def centroids(self) -> Floats:
        return self.clusters.rows(np.arange(len(self.clusters.scales)))


@dataclass(frozen=True)
class Model:
    """`vectors` has a row for each n-gram, and `rarity` its inverse frequency among passages.

    `subjects` are vectors of usual subjects, which rival a topic for a passage. `centre` and
    `whitening` take a passage's vector to where all directions vary alike. `judge` decides cells
    from our vectors, and `general_judge` from any other embedder's.
    """

    vocabulary: Vocabulary
    vectors: Quantised
    rarity: Floats
    subjects: Floats
    centre: Floats
    whitening: Floats
    background: Background
    experts: Experts
    judge: Network
    general_judge: Network

    def ngram_vectors(self, ids: Ints) -> Floats:
        """An unknown stem gets a random vector from its digest, so that it matches only itself."""
        rows, unknown = self.vectors.rows(ids), ids[ids < 0]
        mixed = unknown.astype(np.uint64)[:, None] * _MIXERS
        mixed = (mixed ^ mixed >> np.uint64(31)) * _MIXERS[::-1]
        bits = np.unpackbits((mixed ^ mixed >> np.uint64(29)).astype("<u8").view(np.uint8), axis=1)
        rows[: len(unknown)] = bits[:, : rows.shape[1]] - np.float32(0.5)
        return rows

    def ngram_rarity(self, ids: Ints) -> Floats:
        return np.asarray(np.where(ids < 0, self._rarest, self.rarity[ids.clip(0)]))

    @cached_property
    def _rarest(self) -> Any:
        return self.rarity.max()


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


@cache
def load_model() -> Model:
    stored = read_weights(FOLDER)
    stems = (FOLDER / "stems.txt").read_text(encoding="utf-8").splitlines()
    vocabulary = Vocabulary(stems, stored["pairs"].astype(np.int64))
    model: Model = restored(Model, stored | {"vocabulary": vocabulary})
    return model


def restored(kind: Any, stored: dict[str, Any], prefix: str = "") -> Any:
    """A field's array is stored under its path, such as "experts.own.levels"."""
    if prefix in stored:
        value = stored[prefix]
        return value.astype(np.float32) if getattr(value, "dtype", None) == np.float16 else value
    fields = kind.__dataclass_fields__.values()
    return kind(*(restored(f.type, stored, f"{prefix}.{f.name}".lstrip(".")) for f in fields))
