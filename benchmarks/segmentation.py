"""Our segmenter beside ruptures, chonkie and `mi`: quality, and growth with size.

    python benchmarks/segmentation.py [quality] [others] [scale] [model]

With no argument it runs the first three. The last downloads a model.
"""

import sys
from bisect import bisect_left
from functools import cache, partial
from itertools import accumulate

import corpora
import numpy as np
import peers
from measuring import cpu_seconds, peak_megabytes, print_table

import topicalign as ta
from topicalign.evaluation.metrics import pk
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.tokens.runs import forget_runs

MODEL = "Xenova/all-MiniLM-L6-v2"
# The model reads about 140 sentences a second, so it gets this share of each corpus.
MODEL_SHARE = 0.1
OTHERS = {
    "single/choi-6-8": 50,
    "single/dialogues": 100,
    "aligned/genetics": 100,
    "aligned/privacy": 40,
    "aligned/manpages-en": 60,
    "aligned/manpages-de": 60,
}


def ours(record, count, paragraphs=False, **options):
    (document,) = corpora.unlabelled([record], paragraphs)
    return [s.sentences[0] for s in ta.segment(document, n_segments=count, **options).segments]


def ruptures(record, count, embed=peers.static_vectors):
    return peers.ruptures_starts(embed(record["sentences"]), count)


def chonkie(record, _, embed=peers.static_vectors):
    """It gets a sentence a line, and each of its cuts moves to the next sentence."""
    sentences = record["sentences"]
    offsets = list(accumulate((len(sentence) + 1 for sentence in sentences[:-1]), initial=0))
    chunks = peers.chonkie_segment("\n".join(sentences), embed)
    return sorted({0, *(bisect_left(offsets, start) for start, _ in chunks)} - {len(offsets)})


def score(method, records, count_given):
    """Mean Pk, and found segments for each true one."""
    rows = []
    for record in records:
        gold = [segment["end"] - segment["start"] for segment in record["segments"]]
        starts = method(record, len(gold) if count_given else None)
        found = np.diff([*starts, sum(gold)]).tolist()
        rows.append((100 * pk(gold, found), len(found) / len(gold)))
    return np.mean(rows, axis=0)


def compare(sets, methods):
    """`methods` are (name, function, whether it is given the count)."""
    loaded = [corpora.load(name, first) for name, first in sets.items()]
    rows = []
    for name, method, count_given in methods:
        errors, ratios = np.array([score(method, records, count_given) for records in loaded]).T
        count = "given" if count_given else "found"
        rows.append([name, count, *errors, errors.mean(), f"{ratios.mean():.2f}"])
    names = [name.split("/")[1] for name in sets]
    print_table(["Pk", "Count", *names, "Mean", "Found / true"], rows)


def static_methods():
    return [
        ("topicalign", ours, True),
        ("ruptures", ruptures, True),
        ("`mi`", partial(ours, method="mi"), True),
        ("topicalign", ours, False),
        ("ruptures", ruptures, False),
        ("chonkie", chonkie, False),
    ]


def quality():
    compare(corpora.SINGLE, static_methods())


def others():
    compare(OTHERS, [*static_methods(), ("with paragraphs", partial(ours, paragraphs=True), False)])


def each(work, texts):
    for text in texts:
        work(text)


def scale():
    records = [record for name in corpora.ALIGNED for record in corpora.load(name)]
    text, rows = " ".join(map(corpora.raw_text, records)), []
    for megabytes in (1, 10):
        for count in (None, 10, 300 * megabytes):

            def work(part=text[: megabytes * 10**6], count=count):
                forget_runs()
                return len(ta.segment(part, n_segments=count).segments)

            found, seconds = work(), cpu_seconds(work, 1)
            rows.append([megabytes, count or "", found, seconds, round(peak_megabytes(work))])
    print_table(["MB", "n_segments", "Segments", "Seconds", "Peak MB"], rows, digits=2)


def remembering(embedder):
    """So that the methods that are scored share the cost of each text."""
    vector = cache(lambda text: embedder.embed([text])[0])
    return lambda texts: np.array([vector(text) for text in texts])


def model():
    embedder = load_embedder(MODEL)
    remembered = remembering(embedder)
    sets = {name: round(MODEL_SHARE * first) for name, first in corpora.SINGLE.items()}
    methods = [
        (name, method, count_given)
        for count_given in (True, False)
        for name, method in [
            ("topicalign, static", ours),
            ("topicalign", partial(ours, embedder=remembered)),
            ("ruptures", partial(ruptures, embed=remembered)),
        ]
    ]
    compare(sets, [*methods, ("chonkie", partial(chonkie, embed=remembered), False)])
    texts = [corpora.raw_text(record) for record in corpora.load("aligned/elements", 3)]
    timed = {
        "topicalign": partial(ta.segment, embedder=embedder),
        "ruptures": partial(peers.ruptures_segment, embed=embedder.embed),
        "chonkie": partial(peers.chonkie_segment, embed=embedder.embed),
    }
    kilobytes = sum(map(len, texts)) / 1e3
    rates = [kilobytes / cpu_seconds(partial(each, work, texts), 1) for work in timed.values()]
    print_table(["", *timed], [["KB/s", *rates]])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (quality, others, scale, model)}
    for name in sys.argv[1:] or list(parts)[:3]:
        parts[name]()
