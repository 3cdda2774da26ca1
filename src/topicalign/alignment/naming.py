"""Labels for topics: the best of the documents' headings and the usual ones, or else keywords."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from topicalign.alignment.findings import Name
from topicalign.alignment.keywords import rank_stems
from topicalign.alignment.titles import is_catch_all, party_words, subject_titles
from topicalign.documents.document import Document
from topicalign.documents.sections import find_sections
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.features.extract import extract
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Bools, Floats
from topicalign.numeric.regression import Linear
from topicalign.numeric.vectors import unit_length
from topicalign.text.labels import distinct_label
from topicalign.text.words import title_stems

KEYWORDS_IN_LABEL = 3
LONGEST_LABEL = 70
_MODEL = Linear({"meaning": 8.2, "subject": -2.4, "share": 3.2, "bias": -3.5})


@dataclass(frozen=True)
class Descriptions:
    """For each topic: its name, the stems of its keywords, and the chance of a good label."""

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
        """`members` is rows by sentences. Earlier rows choose first, and none a label `taken`."""
        ranked, language = (
            rank_stems(self.terms, members, self._is_party),
            self.documents[0].language,
        )
        keywords = [tuple(self.terms.forms[stem] for stem in stems) for stems in ranked]
        labels, chances = list(map(keyword_label, keywords)), np.zeros(len(ranked))
        used = {title_stems(label, language) for label in taken}
        subjects, common = unit_length(members @ self._vectors), self._common
        apart = unit_length(subjects - 0.7 * np.outer(subjects @ common, common))
        for row in range(len(ranked)):
            own = set(members[[row]].indices.tolist())
            shares = Counter[str]()
            for start, sections in zip(self.terms.bounds.tolist(), self._sections, strict=False):
                for title, first, end in sections:
                    inside = len(own.intersection(range(start + first, start + end)))
                    if 2 * inside >= end - first and title_stems(title, language) not in used:
                        shares[title] += inside / len(own)
            if shares:
                vectors = load_embedder(TRAINED).embed(list(shares))
                evidence = {"meaning": vectors @ apart[row], "subject": vectors @ subjects[row]}
                odds = _MODEL.odds((evidence | {"share": np.sqrt([*shares.values()])}).items())
                users = Counter(s for title in shares for s in title_stems(title, language))
                odds += [3 * all(users[s] > 1 for s in title_stems(t, language)) for t in shares]
                labels[row], chances[row] = list(shares)[odds.argmax()], expit(odds.max())
                used.add(title_stems(labels[row], language))
        return Descriptions(list(map(Name, labels, keywords)), ranked, chances)

    @cached_property
    def _sections(self) -> list[list[tuple[str, int, int]]]:
        """Each document's sections that have a subject and some text."""
        return [
            [
                (title, section.first, section.end)
                for title, section in zip(subject_titles(d), find_sections(d), strict=True)
                if 0 < len(title) <= LONGEST_LABEL and not is_catch_all(title)
                if section.end > section.first + 1
            ]
            for d in self.documents
        ]

    @cached_property
    def _vectors(self) -> Floats:
        """Always our own, which were trained to put a sentence near its heading."""
        if self.given is not None:
            return self.given
        return np.concatenate([extract(d, load_embedder(TRAINED)).vectors for d in self.documents])

    @cached_property
    def _common(self) -> Floats:
        return np.asarray(unit_length(self._vectors.sum(axis=0, keepdims=True))[0])

    @cached_property
    def _is_party(self) -> Bools | None:
        words = frozenset().union(*map(party_words, self.documents))
        return np.array([form in words for form in self.terms.forms]) if words else None


def keyword_label(keywords: Sequence[str]) -> str:
    label = ", ".join(keywords[:KEYWORDS_IN_LABEL])[:LONGEST_LABEL] or "untitled"
    return label[0].upper() + label[1:]


def distinct_names(names: Iterable[Name]) -> list[Name]:
    taken: set[str] = set()
    return [replace(n, label=distinct_label(n.label, n.keywords, taken)) for n in names]
