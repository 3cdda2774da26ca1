"""Tunes the default vectors: a row for each piece of a word. Usage: python -m training.vectors"""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np
import torch

from topicalign.features.embedders.static import FOLDER, pieces
from topicalign.numeric.weights import write_weights
from training import corpora
from training.contrastive import Table, matching_loss
from training.marks import marked_sentences
from training.sections import HeadingSampler, sentence_text
from training.wordings import marked_topics
from training.wordllama_start import lower_case_model

STEPS, RATE, BATCH = 6000, 0.3, 128
# Each step takes one kind of document, so that a heading's rivals are of its own kind.
TURNS = ("contracts", "articles", "contracts", "policies", "articles", "contracts", "papers")
KINDS = {
    "contracts": (*corpora.LABELLED, "agreements"),
    "policies": ("policies",),
    "articles": ("articles",),
    "papers": ("papers",),
}
_SECTIONS_A_DOCUMENT = 8
_NO_CLAUSE = re.compile("Document Name|Parties|(Agreement|Effective) Date")

Pairs = list[tuple[str, str]]


def heading_samplers(rng: np.random.Generator) -> dict[str, HeadingSampler]:
    return {
        kind: HeadingSampler(corpora.documents_to_tune_on(*names), rng)
        for kind, names in KINDS.items()
    }


def heading_triples(sampler: HeadingSampler) -> list[tuple[str, str, str]]:
    """A heading, and two sentences from under it, of different documents if several have it."""

    def under(title: str) -> str:
        section = sampler.draw_section(title)
        return sentence_text(section.document, sampler.draw_sentence(section))

    return [(title, under(title), under(title)) for title in sampler.draw_titles(BATCH)]


def neighbour_pairs(sampler: HeadingSampler) -> Pairs:
    """Two sentences of one section, beside other sections of the same few documents."""
    pairs: Pairs = []
    while len(pairs) < BATCH // 2:
        found = [s for s in sampler.pick(sampler.by_document) if len(s.sentences) > 1]
        for at in sampler.rng.permutation(len(found))[:_SECTIONS_A_DOCUMENT]:
            one, other = sampler.rng.choice(found[at].sentences, 2, replace=False)
            document = found[at].document
            pairs.append((sentence_text(document, one), sentence_text(document, other)))
    return pairs


def marked_texts() -> dict[str, list[str]]:
    texts = defaultdict(list)
    for example in corpora.examples("contracts-labelled"):
        if not corpora.held_out(example):
            for topic, overlaps in marked_sentences(example).items():
                if not _NO_CLAUSE.match(topic):
                    marked = np.flatnonzero(overlaps > 40)
                    texts[topic] += [sentence_text(example.document, at) for at in marked]
    return texts


def tune(
    rows: np.ndarray, split: Callable[[str], np.ndarray], rng: np.random.Generator
) -> np.ndarray:
    samplers = heading_samplers(rng)
    marked, wordings, table = marked_texts(), marked_topics(), Table(rows)
    pieces = cache(split)

    @cache
    def bag(text: str) -> np.ndarray:
        return np.concatenate([pieces(run) for run in text.split()])

    for step in range(STEPS):
        kind = TURNS[step % len(TURNS)]
        sampler = samplers[kind]
        triples, pick = heading_triples(sampler), sampler.pick
        if kind == "contracts" and step % 2:
            triples[: len(marked)] = [
                (pick(wordings[topic]), pick(texts), pick(texts)) for topic, texts in marked.items()
            ]
        columns = (*zip(*triples, strict=True), *zip(*neighbour_pairs(sampler), strict=True))
        title, one, other, left, right = table.pool(*([bag(t) for t in texts] for texts in columns))
        loss = matching_loss(title, one) + matching_loss(title, other)
        loss = loss / 2 + matching_loss(one, other) + matching_loss(left, right)
        table.descend(loss, RATE * (1 - step / STEPS))
    return table.rows.numpy()


def main() -> None:
    torch.manual_seed(0)
    config, start = lower_case_model()
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "tokenizer.json").write_text(json.dumps(config, ensure_ascii=False), encoding="utf-8")
    # Half-way back to the start (Wortsman et al. 2022), or words of one subject blur together.
    rows = (start + tune(start, pieces, np.random.default_rng(0))) / 2
    scales = np.abs(rows).max(1) / 127
    levels = np.rint(rows / scales[:, None]).astype(np.int8)
    write_weights({"levels": levels, "scales": scales}, FOLDER)


if __name__ == "__main__":
    main()
