"""The peers, as a careful user would call them, with wordllama's vectors, which ours start from.

Nothing here imports topicalign. An `embed` is any function from a list of texts to unit vectors.
"""

from functools import cache
from importlib.metadata import distribution
from itertools import pairwise

import numpy as np
import nupunkt
import ruptures
from safetensors.numpy import load_file
from scipy.cluster import hierarchy
from tokenizers import Tokenizer

# Tuned for Pk with the static vectors on the sets of corpora.SINGLE.
RUPTURES_PENALTY = 1.75
SHORTEST = 2


@cache
def static_model():
    locate = distribution("wordllama").locate_file
    path = locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json")
    (table,) = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    tokenizer = Tokenizer.from_file(str(path))  # from 1.0, it is compiled before it encodes
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer, table.astype(
        np.float32
    )


def static_vectors(texts):
    tokenizer, table = static_model()
    vectors = np.zeros((len(texts), table.shape[1]), np.float32)
    for row, encoded in enumerate(tokenizer.encode_batch(texts, add_special_tokens=False)):
        vectors[row] = table[encoded.ids].sum(axis=0)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def split_sentences(text):
    return [text[start:end] for start, end in nupunkt.sent_spans(text)]


def ruptures_starts(vectors, n_segments=None, penalty=RUPTURES_PENALTY):
    """The first sentence of each segment, by kernel change-point detection."""
    if len(vectors) < 2 * SHORTEST or n_segments == 1:
        return [0]
    shortest = SHORTEST if SHORTEST * (n_segments or 0) < len(vectors) else 1
    search = ruptures.KernelCPD(kernel="cosine", min_size=shortest).fit(vectors + 1e-9)
    ends = search.predict(n_bkps=n_segments - 1) if n_segments else search.predict(pen=penalty)
    return [0, *map(int, ends[:-1])]


def ruptures_segment(text, n_segments=None, embed=static_vectors):
    """Raw text to the texts of its segments: nupunkt, vectors, ruptures."""
    sentences = split_sentences(text)
    starts = ruptures_starts(embed(sentences), n_segments)
    return ["".join(sentences[a:b]) for a, b in pairwise([*starts, len(sentences)])]


def ruptures_ward(documents, n_topics, embed=static_vectors):
    """One topic a sentence, for each document: split each, then join segments by Ward's method.

    A document is raw text, or a list of sentences.
    """
    means, lengths = [], []
    for document in documents:
        vectors = embed(split_sentences(document) if isinstance(document, str) else document)
        starts = ruptures_starts(vectors)
        means.append(np.add.reduceat(vectors, starts))
        lengths.append(np.diff([*starts, len(vectors)]))
    points = np.concatenate(means)
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    topics = hierarchy.fcluster(hierarchy.ward(points), n_topics, "maxclust") - 1
    parts = np.split(topics, np.cumsum([len(sizes) for sizes in lengths])[:-1])
    return [np.repeat(part, sizes).tolist() for part, sizes in zip(parts, lengths, strict=True)]


@cache
def chonkie_chunker(embed=static_vectors, chunk_size=2048):
    """chonkie's SemanticChunker with its default settings."""
    from chonkie import SemanticChunker
    from chonkie.embeddings import BaseEmbeddings

    class Embeddings(BaseEmbeddings):
        def embed(self, text):
            return embed([text])[0]

        def embed_batch(self, texts):
            return list(embed(texts))

        @property
        def dimension(self):
            return len(self.embed("word"))

        def get_tokenizer(self):
            return static_model()[0]

    return SemanticChunker(Embeddings(), chunk_size=chunk_size)


def chonkie_segment(text, embed=static_vectors):
    """Raw text to the (start, end) of each chunk."""
    return [(chunk.start_index, chunk.end_index) for chunk in chonkie_chunker(embed).chunk(text)]
