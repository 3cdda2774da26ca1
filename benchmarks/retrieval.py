"""Which chunks let all-MiniLM-L6-v2 find the answers, for an equal budget of retrieved tokens?

The data is Chroma's chunking evaluation. All five texts share one index. A question takes its
nearest chunks until the budget is spent, and the last is cut short, so that every chunker
spends the same. Recall is the share of the answer's characters retrieved, and precision the
share of the retrieved characters that are answer.

The first run embeds every chunk, which takes minutes. Later runs read the vector cache.
"""

import argparse
import csv
import json
import tempfile
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import chonkie
import numpy as np
from corpora import ROOT
from langchain_text_splitters import RecursiveCharacterTextSplitter
from measuring import print_table

import topicalign as ta
from topicalign.chunking.budget import size_function
from topicalign.features.embedders.resolve import load_embedder

MODEL = "Xenova/all-MiniLM-L6-v2"
MAXIMA = (100, 200)
BUDGETS = (250, 500, 1000)

with_special_tokens = size_function(MODEL)
SPECIAL_TOKENS = with_special_tokens("")


class Chunk(NamedTuple):
    start: int
    end: int
    embed_text: str


def tokens(text):
    return with_special_tokens(text) - SPECIAL_TOKENS


def ours(text, maximum):
    segments = ta.segment(text, max_size=maximum, size=MODEL).segments
    return [Chunk(*segment.span, segment.embed_text) for segment in segments]


def located(pieces, text):
    """Pieces that tile the text, with their places."""
    assert "".join(pieces) == text
    ends = accumulate(map(len, pieces))
    return [Chunk(end - len(piece), end, piece) for piece, end in zip(pieces, ends, strict=True)]


def langchain_recursive(text, maximum):
    splitter = RecursiveCharacterTextSplitter(
        chunk_size=maximum - SPECIAL_TOKENS,
        chunk_overlap=0,
        length_function=tokens,
        strip_whitespace=False,
    )
    return located(splitter.split_text(text), text)


class ChonkieTokenizer(chonkie.CharacterTokenizer):
    def count_tokens(self, text):
        return tokens(text)

    def count_tokens_batch(self, texts):
        return list(map(tokens, texts))


class ChonkieVectors(chonkie.BaseEmbeddings):
    """The static vectors that we cut by."""

    dimension = 256

    def embed(self, text):
        return load_embedder().embed([text])[0]

    def get_tokenizer(self):
        return ChonkieTokenizer()


def chonkie_recursive(text, maximum):
    chunker = chonkie.RecursiveChunker(ChonkieTokenizer(), chunk_size=maximum - SPECIAL_TOKENS)
    return located([chunk.text for chunk in chunker(text)], text)


def chonkie_semantic(text, maximum):
    chunker = chonkie.SemanticChunker(ChonkieVectors(), chunk_size=maximum - SPECIAL_TOKENS)
    return located([chunk.text for chunk in chunker(text)], text)


CHUNKERS = {
    "topicalign": ours,
    "LangChain recursive": langchain_recursive,
    "chonkie recursive": chonkie_recursive,
    "chonkie semantic": chonkie_semantic,
}


def load_questions():
    with (ROOT / "retrieval/questions.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load_texts():
    paths = sorted((ROOT / "retrieval").glob("*.md"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def retrieved(ranked, budget):
    """The text's name and span of each chunk that the budget pays for."""
    for name, chunk, cost in ranked:
        share = min(1, budget / max(cost, 1))
        yield name, chunk.start, chunk.start + round(share * (chunk.end - chunk.start))
        budget -= cost
        if budget <= 0:
            return


def recall_and_precision(question, spans):
    answer = set()
    for reference in json.loads(question["references"]):
        answer.update(range(reference["start_index"], reference["end_index"]))
    own = [range(start, end) for name, start, end in spans if name == question["corpus_id"]]
    found = sum(len(answer.intersection(span)) for span in own)
    return 100 * found / len(answer), 100 * found / sum(end - start for _, start, end in spans)


def score(chunker, maximum, texts, questions, embedder):
    """The chunks' sizes, and an array of questions by budgets by (recall, precision)."""
    index = [
        (name, chunk, tokens(text[chunk.start : chunk.end]))
        for name, text in texts.items()
        for chunk in chunker(text, maximum)
    ]
    vectors = embedder.embed([chunk.embed_text for _, chunk, _ in index])
    asked = embedder.embed([question["question"] for question in questions])
    rankings = np.argsort(-asked @ vectors.T, axis=1, kind="stable")
    scores = [
        [
            recall_and_precision(question, list(retrieved(map(index.__getitem__, ranking), budget)))
            for budget in BUDGETS
        ]
        for question, ranking in zip(questions, rankings, strict=True)
    ]
    return [cost for *_, cost in index], np.array(scores)


def report(maximum, texts, questions, embedder):
    results = {
        name: score(chunker, maximum, texts, questions, embedder)
        for name, chunker in CHUNKERS.items()
    }
    print(f"At most {maximum} tokens a chunk\n")
    measures = [f"{measure} at {b}" for measure in ("Recall", "Precision") for b in BUDGETS]
    print_table(
        ["Chunker", "Mean tokens", *measures],
        [
            [name, round(np.mean(sizes)), *scores.mean(axis=0).T.ravel()]
            for name, (sizes, scores) in results.items()
        ],
    )
    print(
        "Recall on each text, as the mean over the budgets, and our lead with its standard error\n"
    )
    source = np.array([question["corpus_id"] for question in questions])
    recalls = {name: scores[:, :, 0].mean(axis=1) for name, (_, scores) in results.items()}
    print_table(
        ["Chunker", *texts, "Our lead"],
        [
            [name, *(r[source == text].mean() for text in texts), lead(recalls["topicalign"] - r)]
            for name, r in recalls.items()
        ],
    )


def lead(gains):
    return f"{gains.mean():.1f} ± {gains.std() / len(gains) ** 0.5:.1f}" if gains.any() else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", default=Path(tempfile.gettempdir()) / "topicalign-vectors")
    embedder = load_embedder(MODEL, parser.parse_args().cache)
    for maximum in MAXIMA:
        report(maximum, load_texts(), load_questions(), embedder)


if __name__ == "__main__":
    main()
