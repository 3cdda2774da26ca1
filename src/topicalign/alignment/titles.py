"""The words of headings, and how alike two headings are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import Embedder
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.vectors import ramp
from topicalign.text.words import content_flags, find_words, stem_words

# The cosines between which titles go from unrelated to synonymous.
UNRELATED, SYNONYMOUS = 0.25, 0.85


@dataclass(frozen=True)
class Titles:
    """Distinct titles, the empty one first. `over` gives the one in force at each sentence."""

    texts: list[str]
    stems: list[frozenset[str]]
    vectors: Floats
    over: Ints


@lru_cache(maxsize=4096)
def title_stems(title: str, language: str) -> frozenset[str]:
    words = [word for *_, word in find_words(title)]
    kept = [word for word, keep in zip(words, content_flags(words, language), strict=True) if keep]
    return frozenset(stem_words(kept, language))


def embed_titles(titles: Sequence[str], embedder: Embedder) -> Floats:
    """Letter case changes a vector, and says nothing of a heading's subject."""
    return embedder.embed([title.lower() for title in titles])


def find_titles(documents: Sequence[Document], embedder: Embedder, width: int) -> Titles:
    numbers: dict[str, int] = {"": 0}
    stems: list[frozenset[str]] = [frozenset()]
    over = []
    for document in documents:
        starts = [0, *(heading.sentence for heading in document.headings)]
        own = [0]
        for heading in document.headings:
            own.append(numbers.setdefault(heading.title.lower(), len(numbers)))
            if len(numbers) > len(stems):
                stems.append(title_stems(heading.title, document.language))
        over.append(np.repeat(own, np.diff(starts, append=len(document.sentences))))
    texts = list(numbers)
    vectors = embed_titles(texts[1:], embedder) if texts[1:] else np.zeros((0, width), np.float32)
    return Titles(texts, stems, np.pad(vectors, ((1, 0), (0, 0))), np.concatenate(over))


def likeness(
    stems: Sequence[frozenset[str]],
    vectors: Floats,
    other_stems: Sequence[frozenset[str]],
    other_vectors: Floats,
) -> Floats:
    """From 0 to 1 for each pair of titles, by shared stems or by meaning."""
    index = {stem: i for i, stem in enumerate(sorted(frozenset().union(*stems, *other_stems)))}
    left, right = (_stem_matrix(side, index) for side in (stems, other_stems))
    by_meaning = ramp(vectors @ other_vectors.T, UNRELATED, SYNONYMOUS)
    return np.asarray(np.maximum((left @ right.T).toarray(), by_meaning))


def _stem_matrix(titles: Sequence[frozenset[str]], index: dict[str, int]) -> sparse.csr_array:
    lengths = np.array([len(stems) for stems in titles], np.int64)
    columns = [index[stem] for stems in titles for stem in sorted(stems)]
    weights = np.repeat(np.maximum(lengths, 1) ** -0.5, lengths).astype(np.float32)
    offsets = np.append(0, np.cumsum(lengths))
    return sparse.csr_array((weights, columns, offsets), shape=(len(titles), len(index)))
