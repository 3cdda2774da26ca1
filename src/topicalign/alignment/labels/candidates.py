"""Each row's shortlist of headings and phrases. The work on a row is bounded, whatever its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from topicalign.alignment.keywords import StemUse, entries_of
from topicalign.alignment.labels.headings import Headings, find_headings
from topicalign.alignment.labels.lexicon import Chunker, Lexicon
from topicalign.alignment.labels.phrases import MOST_WORDS, find_phrases, form_scores, word_scores
from topicalign.alignment.labels.spelling import Spelling
from topicalign.alignment.labels.words import Words, digests_of, read_words, sums
from topicalign.alignment.titles import party_words
from topicalign.documents.document import Document
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Bools, Floats, Ints
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import unit_length
from topicalign.text.words import language_code

# Of a row, so many sentences are read, and so many characters of each.
MOST_SENTENCES, LONGEST_SENTENCE = 8, 400
MOST_HEADINGS, MOST_SINGLE_WORDS, MOST_PHRASES = 5, 3, 6
# So much of what all the documents are about is taken out of a row's direction.
_COMMON = 0.7


@dataclass(frozen=True)
class Source:
    """The documents, with our own vector for each sentence."""

    documents: Sequence[Document]
    terms: JointTerms
    vectors: Floats

    @cached_property
    def language(self) -> str:
        languages = [document.language for document in self.documents]
        return max(dict.fromkeys(languages), key=languages.count)

    @cached_property
    def headings(self) -> Headings:
        return find_headings(self.documents, self.terms.bounds)

    @cached_property
    def spellings(self) -> list[Spelling]:
        return list(map(Spelling, self.documents))

    @cached_property
    def common(self) -> Floats:
        return np.asarray(unit_length(self.vectors.sum(axis=0, keepdims=True))[0])

    @cached_property
    def stem_numbers(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.terms.stems)}

    @cached_property
    def is_party(self) -> Bools:
        words = frozenset().union(*map(party_words, self.documents))
        return np.fromiter(map(words.__contains__, self.terms.forms), bool)

    def owners(self, sentences: Ints) -> Ints:
        return np.searchsorted(self.terms.bounds, sentences, side="right") - 1

    def openings(self, sentences: Ints) -> list[str]:
        """The sentences' texts. A long one is cut at a comma, where it has one."""
        owners, texts = self.owners(sentences), []
        places = zip(owners.tolist(), (sentences - self.terms.bounds[owners]).tolist(), strict=True)
        for owner, at in places:
            start, end = self.documents[owner].sentences[at]
            text = self.documents[owner].body[start : min(end, start + LONGEST_SENTENCE)]
            is_cut = end - start > LONGEST_SENTENCE
            texts.append(text.rpartition(", " if ", " in text else " ")[0] if is_cut else text)
        return texts


@dataclass(frozen=True)
class Excerpts:
    """What is read of the rows: the texts of some sentences, and then those of some headings.

    `rows` and `owners` give each text's row and document. A sentence has a rank in its row, and
    `opens` a passage or not. Of a heading's sentences, so many are `inside` the row. A row's
    `agreement` is the mean cosine between its sentences.
    """

    source: Source
    use: StemUse
    sizes: Ints
    directions: Floats
    agreement: Floats
    words: Words
    rows: Ints
    owners: Ints
    ranks: Ints
    opens: Bools
    headings: Ints
    inside: Floats

    @cached_property
    def telling(self) -> dict[str, Floats]:
        """Running sums of how much each word tells of its text's row. Only content tells."""
        words, use = self.words, self.use
        at = np.flatnonzero(words.is_content)
        found = np.full(len(words.ids), -1)
        found[at] = use.find(self.rows[words.texts[at]], words.stems[at])
        by_entry = {
            "lift": np.log(use.lift),
            "uses": np.log1p(use.uses),
            "users": use.users / use.documents[use.rows],
            "keyword": use.scores / use.best_scores[use.rows],
            "spread": use.uses / use.everywhere[use.stems],
        }
        by_word = np.zeros((len(by_entry), len(use.stems) + 1))
        by_word[:, :-1] = list(by_entry.values())
        running = by_word.take(np.append(-1, found), axis=1).cumsum(axis=1)
        return dict(zip(by_entry, running, strict=True))

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """The first word and the end of each phrase, and then of each heading."""
        words, count = self.words, len(self.ranks)
        is_named = np.append(self.source.is_party, False)[words.stems]
        firsts, ends = find_phrases(words, ~is_named & (words.texts < count))
        if language_code(self.source.language) == "de":  # its nouns have capitals
            firsts, ends = (edge[words.capitals[ends - 1] > 0] for edge in (firsts, ends))
        starts, stops = words.edges[count:-1] + 1, words.edges[count + 1 :]
        fit = (sums(is_named, starts, stops) == 0) & (sums(words.is_content, starts, stops) > 0)
        return np.append(firsts, starts[fit]), np.append(ends, stops[fit])

    def told(self, firsts: Ints, ends: Ints) -> Evidence:
        """How much the words of each span tell of its row, on average and in all."""
        sizes = sums(self.words.is_content, firsts, ends)
        for name, running in self.telling.items():
            total = running[ends] - running[firsts]
            yield name, total / sizes
            yield f"all_{name}", total

    def salience(self) -> Evidence:
        """For each span, the evidence beside its form that it names its row."""
        (firsts, ends), words = self.spans, self.words
        texts = words.texts[firsts]
        yield from self.told(firsts, ends)
        yield "place", np.log(firsts - words.edges[texts])
        yield "rank", np.log1p(np.append(self.ranks, 0 * self.headings))[texts]
        yield "opens", np.append(self.opens, 0.0 * self.headings)[texts]
        for length in range(2, MOST_WORDS + 1):
            yield f"{length}_words", ends - firsts == length


def read_rows(
    source: Source, members: sparse.csr_array, use: StemUse, lexicon: Lexicon
) -> Excerpts:
    totals, sizes, known = members @ source.vectors, np.diff(members.indptr), source.headings
    directions = unit_length(totals - _COMMON * np.outer(totals @ source.common, source.common))
    agreement = (np.einsum("ij,ij->i", totals, totals) - sizes) / np.maximum(
        sizes * (sizes - 1.0), 1
    )
    rows, sentences, ranks, opens = _sample(source, members, directions)
    overlap = members @ known.over
    headed = np.repeat(np.arange(len(sizes)), np.diff(overlap.indptr))
    best = places_within(headed, overlap.data**2 / known.sizes[overlap.indices]) < MOST_HEADINGS
    headings = overlap.indices[best]
    texts = source.openings(sentences) + [known.as_read(at) for at in headings.tolist()]
    return Excerpts(
        source,
        use,
        sizes,
        directions,
        agreement,
        read_words(texts, source.language, lexicon, source.stem_numbers),
        np.append(rows, headed[best]),
        np.append(source.owners(sentences), known.documents[headings]),
        ranks,
        opens,
        headings,
        overlap.data[best],
    )


def _sample(
    source: Source, members: sparse.csr_array, directions: Floats
) -> tuple[Ints, Ints, Ints, Bools]:
    """The most typical of the sentences that come early in a passage. Documents take turns."""
    rows, sentences = entries_of(members)
    is_text = ~source.headings.is_title[sentences]
    rows, sentences = rows[is_text], sentences[is_text]
    cells: Ints = rows * len(source.documents) + source.owners(sentences)
    places = np.arange(len(rows))
    opens = (np.diff(sentences, prepend=-2) != 1) | (np.diff(cells, prepend=-1) != 0)
    early = places - np.maximum.accumulate(places * opens) < MOST_SENTENCES
    rows, sentences, cells, opens = rows[early], sentences[early], cells[early], opens[early]
    fits = np.einsum("ij,ij->i", source.vectors[sentences], directions[rows])
    ranks = places_within(rows, fits / 4 - places_within(cells, fits + 0.1 * opens))
    kept = ranks < MOST_SENTENCES
    return rows[kept], sentences[kept], ranks[kept], opens[kept]


def highest_in(groups: Ints, values: Floats, count: int) -> Floats:
    """Each group's highest value, or 0 if it has none."""
    highest = np.zeros(count)
    highest[groups] = values
    np.maximum.at(highest, groups, values.astype(float))
    return highest


def places_within(groups: Ints, scores: Floats) -> Ints:
    """Each score's place in its group, from 0 for the highest."""
    order = np.lexsort((-scores, groups))
    places, ordered = np.empty_like(order), groups[order]
    places[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return places


@dataclass(frozen=True)
class Shortlist:
    """A candidate is all the spans of one row that have the same stems.

    `spans` numbers these among the excerpts', and `candidates` gives the candidate of each.
    A candidate is worded as its `best` span, which is a heading if it has one.
    """

    excerpts: Excerpts
    spans: Ints
    candidates: Ints
    best: Ints
    scores: Floats
    forms: Floats
    salience: Floats

    @cached_property
    def edges(self) -> tuple[Ints, Ints]:
        firsts, ends = self.excerpts.spans
        return firsts[self.best], ends[self.best]

    @cached_property
    def texts(self) -> Ints:
        return np.asarray(self.excerpts.words.texts[self.excerpts.spans[0][self.spans]])

    @cached_property
    def rows(self) -> Ints:
        return np.asarray(self.excerpts.rows[self.excerpts.words.texts[self.edges[0]]])

    def label(self, candidate: int) -> str:
        excerpts, first = self.excerpts, self.edges[0][candidate]
        text, source = excerpts.words.texts[first], excerpts.source
        if (heading := text - len(excerpts.ranks)) >= 0:
            written = source.headings.titles[excerpts.headings[heading]]
        else:
            written = excerpts.words.as_written(first, self.edges[1][candidate])
        return str(source.spellings[excerpts.owners[text]].label(written))


def shortlist(excerpts: Excerpts, chunker: Chunker) -> Shortlist:
    """Of excerpts that have spans."""
    words, (firsts, ends) = excerpts.words, excerpts.spans
    scores, texts = word_scores(words, chunker), words.texts[firsts]
    forms, is_heading = form_scores(scores, firsts, ends), texts >= len(excerpts.ranks)
    odds = forms + chunker.salience.odds(excerpts.salience())
    stems = digests_of(words.stem_digests * words.is_content, firsts, ends)
    groups = np.unique(excerpts.rows[texts] << 32 | stems, return_inverse=True)[1]
    salience = np.log(np.bincount(groups, np.exp(odds) * ~is_heading) + 1e-9)
    # Of headings with the same stems, the shortest words it.
    preference = np.where(is_heading, 1000 + firsts - ends, odds)
    tops = np.flatnonzero(preference == highest_in(groups, preference, len(salience))[groups])
    best = tops[np.unique(groups[tops], return_index=True)[1]]
    is_single = ends[best] - firsts[best] == 1
    places = places_within(2 * excerpts.rows[texts[best]] + is_single, salience)
    kept = is_heading[best] | (places < np.where(is_single, MOST_SINGLE_WORDS, MOST_PHRASES))
    # The row's first keyword is weighed even if it never stands alone, as in "parking space".
    keyword = excerpts.telling["keyword"]
    kept |= is_single & np.isclose(keyword[ends[best]] - keyword[firsts[best]], 1)
    spans, numbers = np.flatnonzero(kept[groups]), np.cumsum(kept) - 1
    return Shortlist(
        excerpts, spans, numbers[groups[spans]], best[kept], scores, forms, salience[kept]
    )
