"""A label for each row: one of the documents' headings, or a phrase from the row's own text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.alignment.findings import Name
from topicalign.alignment.keywords import StemUse, stem_use
from topicalign.alignment.labels.candidates import Source, read_rows, shortlist
from topicalign.alignment.labels.evidence import label_evidence
from topicalign.alignment.labels.headings import LONGEST_LABEL
from topicalign.alignment.labels.lexicon import shipped_model
from topicalign.alignment.labels.repeats import UsedLabels
from topicalign.documents.document import Document
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.features.extract import extract
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Floats
from topicalign.numeric.vectors import logistic
from topicalign.text.labels import distinct_label

UNTITLED = "Untitled"


@dataclass(frozen=True)
class Descriptions:
    """For each row: its name, the stems of its keywords, and the chance that its label is good."""

    names: list[Name]
    stems: list[list[int]]
    chances: Floats


@dataclass(frozen=True)
class Describer:
    """Names sets of the documents' sentences. `given` are their vectors, if those are our own."""

    documents: Sequence[Document]
    terms: JointTerms
    given: Floats | None = None

    def describe(self, members: sparse.csr_array, taken: Iterable[str] = ()) -> Descriptions:
        """`members` is rows by sentences, and rows may overlap. Takes linear time.

        Earlier rows choose first, and avoid each other's labels and those `taken`. The chance is 0
        where a row has to make do with a keyword, or with a label that repeats or is like another.
        """
        use = stem_use(self.terms, members)
        ranked = use.ranked(self._source.is_party)
        used, names, chances = UsedLabels(self._source.language, taken), [], []
        for stems, candidates in zip(ranked, self._candidates(members, use), strict=True):
            keywords = tuple(self.terms.forms[stem] for stem in stems)
            label, chance = _first_free(candidates, keywords, used)
            used.add(label)
            names.append(Name(label, keywords))
            chances.append(chance)
        return Descriptions(names, ranked, np.array(chances))

    def _candidates(
        self, members: sparse.csr_array, use: StemUse
    ) -> list[Iterator[tuple[str, float]]]:
        """Each row's, with their chances, the best first."""
        model, count = shipped_model(), members.shape[0]
        excerpts = read_rows(self._source, members, use, model.lexicon)
        if not len(excerpts.spans[0]):
            return [iter(())] * count
        listed = shortlist(excerpts, model.chunker)
        chances = logistic(model.ranker.odds(label_evidence(listed)))
        order = np.lexsort((-chances, listed.rows))
        by_row = np.split(order, np.searchsorted(listed.rows[order], np.arange(1, count)))
        return [((listed.label(at), float(chances[at])) for at in own) for own in by_row]

    @cached_property
    def _source(self) -> Source:
        """Always with our own vectors, which were trained to put a sentence near its heading."""
        if (vectors := self.given) is None:
            embedder = load_embedder(TRAINED)
            vectors = np.concatenate([extract(d, embedder).vectors for d in self.documents])
        return Source(self.documents, self.terms, vectors)


def _first_free(
    candidates: Iterable[tuple[str, float]], keywords: Sequence[str], used: UsedLabels
) -> tuple[str, float]:
    """A label that is only like another gives way if the next is probably good."""
    alike, same = list[str](), list[str]()
    for label, chance in candidates:
        if used.has(label):
            same.append(label)
        elif used.has_like(label):
            alike.append(label)
        elif chance > 0.5 or not alike:
            return label, chance
    words = [word[:LONGEST_LABEL].capitalize() for word in keywords]
    free = [word for word in words if not used.has(word)]
    return [*alike, *free, *same, *words, UNTITLED][0], 0.0


def distinct_names(names: Iterable[Name]) -> list[Name]:
    taken: set[str] = set()
    return [replace(n, label=distinct_label(n.label, n.keywords, taken)) for n in names]
