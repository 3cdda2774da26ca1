"""Our alignment beside BERTopic on the same paragraphs, the paper's wmi, and ruptures with Ward.

Run: python benchmarks/alignment_peers.py, after `pip install bertopic`, which brings torch.
"""

from functools import cache
from itertools import accumulate, pairwise

import alignment_data as data
import corpora
import numpy as np
import peers
from alignment import count_for, ours
from bertopic import BERTopic
from measuring import print_table
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits
from umap import UMAP

# The sample of a corpus is its first documents: so many words, and so many documents at least.
WORDS, FEWEST = 10_000, 4


def sample(corpus):
    records = corpora.load(corpus, corpora.ALIGNED[corpus])
    totals = accumulate(len(corpora.raw_text(record).split()) for record in records)
    return records[: max(sum(total <= WORDS for total in totals), FEWEST)]


@cache
def minilm():
    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")


@cache
def embedded(texts):
    return minilm().encode(list(texts), batch_size=8)


def bertopic(records, n_topics=None):
    """With its defaults and its outliers given topics, or else with k-means and the count."""
    edges = [[*sorted({0, *r["paragraph_starts"]}), len(r["sentences"])] for r in records]
    texts = [
        " ".join(record["sentences"][first:end])
        for record, own in zip(records, edges, strict=True)
        for first, end in pairwise(own)
    ]
    vectors = embedded(tuple(texts))
    model = BERTopic(
        umap_model=UMAP(n_components=5, min_dist=0, metric="cosine", random_state=0),  # its own
        hdbscan_model=n_topics and KMeans(n_topics, random_state=0),
    )
    topics, _ = model.fit_transform(texts, vectors)
    if min(topics) < 0 <= max(topics):
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    parts = np.split(topics, np.cumsum([len(own) - 1 for own in edges])[:-1])
    return [np.repeat(part, np.diff(own)).tolist() for part, own in zip(parts, edges, strict=True)]


METHODS = {
    ("`auto`", "found"): ours,
    ("BERTopic", "found"): bertopic,
    ("`auto`", "given"): lambda r: ours(r, n_topics=count_for(r)),
    ("BERTopic, with k-means", "given"): lambda r: bertopic(r, count_for(r)),
    ("`wmi`", "given"): lambda r: ours(r, method="wmi", order="same", n_topics=count_for(r)),
    ("ruptures, Ward", "given"): lambda r: peers.ruptures_ward(
        [record["sentences"] for record in r], count_for(r)
    ),
}


def main():
    samples = list(map(sample, corpora.ALIGNED))
    print("Documents:", *map(len, samples))
    rows = [
        [*name, *np.mean([data.scores(own, method(own)) for own in samples], axis=0).tolist()]
        for name, method in METHODS.items()
    ]
    print_table(["Method", "Count", "NMI", "Pk", "Link F1"], rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
