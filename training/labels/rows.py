"""Rows to learn from: sections whose headings are hidden, and the folders' marked topics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

import topicalign as ta
from topicalign.alignment.keywords import stem_use
from topicalign.alignment.labels.candidates import Excerpts, Source, read_rows
from topicalign.alignment.labels.lexicon import GRAMMAR, UNKNOWN, Lexicon
from topicalign.alignment.labels.words import ARTICLE, CONTENT, LINK, OTHER
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.extract import extract
from topicalign.features.tokens.vocabulary import join_terms
from training.rerank.folders import Folder
from training.sections import sections


@dataclass(frozen=True)
class Case:
    """Each row has its sentences, which are numbered through all the documents, and a name."""

    documents: Sequence[ta.Document]
    rows: list[list[int]]
    names: list[str]

    def read(self, lexicon: Lexicon) -> Excerpts:
        features = [extract(document, load_embedder()) for document in self.documents]
        terms = join_terms([one.terms for one in features])
        source = Source(self.documents, terms, np.concatenate([one.vectors for one in features]))
        columns, edges = np.concatenate(self.rows), np.cumsum([0, *map(len, self.rows)])
        entries = np.ones(len(columns), np.float32), columns, edges
        members = sparse.csr_array(entries, (len(self.rows), terms.bounds[-1]))
        return read_rows(source, members, stem_use(terms, members), lexicon)


def hidden_sections(document: ta.Document) -> Case:
    found = list(sections(document))
    return Case([document], [s.sentences for s in found], [s.title for s in found])


def marked_topics(folder: Folder) -> Case:
    """For each query that is a name, its most telling passage in each document."""
    rows, names = [], []
    for query, marks in zip(folder.queries, folder.marks, strict=True):
        spans = [
            (number, *folder.passages[number].spans[next(iter(own.evidence))])
            for number, own in enumerate(marks)
            if own.evidence
        ]
        if not query.endswith("?") and (row := list(sentences_in(folder.documents, spans))):
            rows.append(row)
            names.append(query.partition(":")[0])
    return Case(folder.documents, rows, names)


def sentences_in(documents: Sequence[ta.Document], spans: Sequence[Sequence[int]]) -> Iterator[int]:
    """The sentences that overlap the spans, each of which is a document, a start and an end."""
    bounds = np.cumsum([0, *(len(document.sentences) for document in documents)]).tolist()
    for number, start, end in spans:
        for at, (first, last) in enumerate(documents[number].sentences, bounds[number]):
            if first < end and start < last:
                yield at


def as_foreign(excerpts: Excerpts) -> Excerpts:
    """As if in another language, of which we know only the stop words and a few links."""
    words, numbers = excerpts.words, excerpts.words.lexicon.numbers
    is_word = np.array([entry[-1].isalpha() for entry in numbers])[words.entries]
    is_known = np.isin(words.entries, [numbers["of"], numbers["and"]])
    like = {CONTENT: UNKNOWN, ARTICLE: "the", LINK: "for", OTHER: GRAMMAR}
    stand_ins = np.array([numbers[like[kind]] for kind in range(len(like))])[words.kinds]
    entries = np.where((is_word | words.is_content) & ~is_known, stand_ins, words.entries)
    return replace(excerpts, words=replace(words, entries=entries, word_digests=0 * entries))
