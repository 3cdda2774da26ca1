"""Labels for topics: the best of the documents' headings and the usual ones, or else keywords."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.alignment.findings import Name
from topicalign.alignment.keywords import rank_stems
from topicalign.alignment.titles import is_catch_all, party_words, subject_titles
from topicalign.documents.document import Document
from topicalign.documents.sections import find_sections
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.features.extract import extract
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.regression import Evidence, Linear
from topicalign.numeric.vectors import unit_length
from topicalign.text.labels import distinct_label
from topicalign.text.words import title_stems

KEYWORDS_IN_LABEL = 3
LONGEST_LABEL = 70
# How many of the usual headings are weighed for each topic.
SHORTLIST = 3


@dataclass(frozen=True)
class Naming:
    """`model` gives the odds that a heading names a topic, which must reach `least_odds`.

    `usual` counts the training documents that have each of the usual headings.
    """

    model: Linear
    least_odds: float
    usual: Mapping[str, int]

    @cached_property
    def vectors(self) -> Floats:
        return load_embedder(TRAINED).embed(list(self.usual))

    @cached_property
    def uses(self) -> dict[str, int]:
        return {title.lower(): count for title, count in self.usual.items()}


@dataclass(frozen=True)
class CandidateLabel:
    """A heading for a topic. `share` is how much of the topic's text stands under it.

    It `is_agreed` if each of its words is also in another document's heading on the topic.
    """

    topic: int
    title: str
    share: float = 0.0
    echo: float = 0.0
    is_agreed: bool = False


@dataclass(frozen=True)
class Descriptions:
    """For each topic: its name, and the stems of its keywords."""

    names: list[Name]
    stems: list[list[int]]


@dataclass(frozen=True)
class Describer:
    """Names sets of the documents' sentences. `given` are their vectors, if those are our own."""

    documents: Sequence[Document]
    terms: JointTerms
    naming: Naming
    given: Floats | None = None

    def describe(self, topics: Ints, count: int) -> Descriptions:
        """`topics` gives a topic, or `NO_TOPIC`, to each sentence. Takes linear time."""
        ranked = rank_stems(self.terms, topics, count, self._is_party)
        keywords = [tuple(self.terms.forms[stem] for stem in stems) for stems in ranked]
        labels = list(map(keyword_label, keywords))
        candidates, evidence = self.weigh(topics, ranked)
        odds = self.naming.model.odds(evidence) if candidates else np.zeros(0)
        # The documents' own word comes first: leases say "Rent", though "Payments" is more usual.
        for at in np.lexsort((odds, np.array([c.is_agreed for c in candidates]))).tolist():
            candidate = candidates[at]
            if odds[at] > self.naming.least_odds or candidate.is_agreed or candidate.share > 0.5:
                labels[candidate.topic] = candidate.title
        return Descriptions(list(map(Name, labels, keywords)), ranked)

    def weigh(
        self, topics: Ints, ranked: Sequence[Sequence[int]]
    ) -> tuple[list[CandidateLabel], Evidence]:
        """The headings that might name each topic, and the evidence that they do."""
        rows = np.flatnonzero(topics >= 0)
        entries = np.ones(len(rows), np.float32), (topics[rows], rows)
        members = sparse.csr_array(entries, (len(ranked), len(topics)))
        subjects, common = unit_length(members @ self._vectors), self._common
        apart = unit_length(subjects - 0.7 * np.outer(subjects @ common, common))
        candidates = list(self._own_headings(topics))
        if self.naming.usual and self.documents[0].language == "en":
            usual, own = list(self.naming.usual), {(c.topic, c.title.lower()) for c in candidates}
            nearest = np.argpartition(-apart @ self.naming.vectors.T, SHORTLIST)[:, :SHORTLIST]
            offered = ((k, usual[at]) for k, row in enumerate(nearest.tolist()) for at in row)
            candidates += [CandidateLabel(k, t) for k, t in offered if (k, t.lower()) not in own]
        return candidates, self._evidence(candidates, subjects, apart, ranked)

    def _evidence(
        self,
        candidates: Sequence[CandidateLabel],
        subjects: Floats,
        apart: Floats,
        ranked: Sequence[Sequence[int]],
    ) -> Evidence:
        topics, titles = [c.topic for c in candidates], [c.title for c in candidates]
        vectors = load_embedder(TRAINED).embed(titles)
        yield "meaning", np.einsum("ij,ij->i", vectors, apart[topics])
        yield "subject", np.einsum("ij,ij->i", vectors, subjects[topics])
        yield "share", np.sqrt([c.share for c in candidates])
        yield "echo", np.array([c.echo for c in candidates])
        yield "usual", np.log1p([self.naming.uses.get(title.lower(), 0) for title in titles])
        yield "is_usual", np.array([title.lower() in self.naming.uses for title in titles], "f4")
        keywords = [{self.terms.stems[stem] for stem in row} for row in ranked]
        stems = [title_stems(title, self.documents[0].language) for title in titles]
        shared = [len(own & keywords[k]) for own, k in zip(stems, topics, strict=True)]
        lengths = np.maximum([len(own) for own in stems], 1)
        yield "keywords", shared / lengths
        yield "length", np.log(lengths)
        yield "at_home", [not c.share for c in candidates] * (vectors @ self._common)

    def _own_headings(self, topics: Ints) -> Iterator[CandidateLabel]:
        found: dict[int, list[tuple[int, str, frozenset[str], float]]] = defaultdict(list)
        support: Counter[int] = Counter()
        for number, document in enumerate(self.documents):
            own = topics[self.terms.bounds[number] : self.terms.bounds[number + 1]]
            sizes = Counter(own.tolist())
            support.update(sizes.keys())
            for title, first, end in self._sections[number]:
                topic = int(own[first])
                inside = int((own[first:end] == topic).sum())
                if topic >= 0 and 2 * inside >= end - first:
                    stems = title_stems(title, document.language)
                    found[topic].append((number, title, stems, inside / sizes[topic]))
        for topic, headings in found.items():
            users = Counter(stem for _, stem in {(d, s) for d, _, own, _ in headings for s in own})
            shares: dict[frozenset[str], float] = defaultdict(float)
            for _, _, stems, share in headings:
                shares[stems] += share / support[topic]
            for stems, title in {stems: title for _, title, stems, _ in headings[::-1]}.items():
                echo = sum(users[stem] - 1 for stem in stems) / len(stems) / support[topic]
                is_agreed = all(users[stem] > 1 for stem in stems)
                yield CandidateLabel(topic, title, shares[stems], echo, is_agreed)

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
