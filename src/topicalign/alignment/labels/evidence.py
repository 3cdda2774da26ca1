"""The evidence that a candidate is a good label for its row."""

import numpy as np

from topicalign.alignment.labels.candidates import Shortlist
from topicalign.alignment.labels.lexicon import (
    CAPITALISED,
    ENDS_HEADINGS,
    IN_HEADINGS,
    OPENS_HEADINGS,
    UNKNOWN,
    USES,
)
from topicalign.alignment.labels.phrases import CLOSES, JOINS, OPENS
from topicalign.alignment.labels.words import sums
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.regression import Evidence


def label_evidence(listed: Shortlist) -> Evidence:
    vectors = load_embedder(TRAINED).embed(listed.reading.words.wordings(*listed.edges))
    yield from _meaning(listed, vectors)
    yield from _wording(listed)
    yield from _as_phrase(listed)
    yield from _as_heading(listed, vectors)


def _meaning(listed: Shortlist, vectors: Floats) -> Evidence:
    reading, rows = listed.reading, listed.rows
    meaning = np.einsum("ij,ij->i", vectors, reading.apart[rows])
    yield "meaning", meaning
    yield "meaning_behind", _highest(rows, meaning)[rows] - meaning
    # What the rest of the row says of it, without the sentence that it was taken from.
    texts, own = (
        reading.words.texts[listed.edges[0]],
        np.append(reading.sentences, 0 * reading.headings),
    )
    at_home = np.einsum("ij,ij->i", vectors, reading.source.vectors[own[texts]]) * (
        texts < len(reading.ranks)
    )
    totals, sizes = reading.members @ reading.source.vectors, np.diff(reading.members.indptr)[rows]
    total = np.einsum("ij,ij->i", vectors, totals[rows])
    yield "at_home", at_home
    yield "elsewhere", (total - at_home) / np.maximum(sizes - (texts < len(reading.ranks)), 1)
    yield "coherence", np.linalg.norm(totals, axis=1)[rows] / sizes
    yield "common", vectors @ reading.source.common
    yield "row_common", (reading.subjects @ reading.source.common)[rows]
    yield "row_sentences", np.log(np.diff(reading.members.indptr)[rows])
    yield "row_documents", np.log(np.minimum(reading.use.documents[rows], 4))


def _wording(listed: Shortlist) -> Evidence:
    words, (firsts, ends) = listed.reading.words, listed.edges
    sizes, lasts = sums(words.is_content, firsts, ends), ends - 1
    yield "single", 1.0 * (sizes == 1)
    yield "length", np.log(sizes)
    yield "grammar", np.minimum(ends - firsts - sizes, 3)
    yield "unknown", 1.0 * (words.entries[lasts] == words.lexicon.numbers[UNKNOWN])
    for name, values in listed.reading.telling.items():
        total = sums(values, firsts, ends)
        yield name, total / sizes
        yield f"all_{name}", total
    yield "last_keyword", listed.reading.telling["keyword"][lasts]
    yield "first_keyword", listed.reading.telling["keyword"][firsts]
    for name, column in ("names", CAPITALISED), ("usual", USES), ("titular", IN_HEADINGS):
        yield name, sums(words.profiles[:, column] * words.is_content, firsts, ends) / sizes
    yield "opens_headings", words.profiles[firsts, OPENS_HEADINGS]
    yield "ends_headings", words.profiles[lasts, ENDS_HEADINGS]
    digests = sums(words.word_digests, firsts, ends) & 0xFFFFFFFF
    yield "usual_heading", np.log1p(words.lexicon.uses_as_heading(digests))


def _as_phrase(listed: Shortlist) -> Evidence:
    reading, rows, count = listed.reading, listed.rows, len(listed.best)
    words = reading.words
    is_phrase = words.texts[reading.spans[0][listed.spans]] < len(reading.ranks)
    spans, own = listed.spans[is_phrase], listed.candidates[is_phrase]
    firsts, ends = reading.spans[0][spans], reading.spans[1][spans]
    uses = np.bincount(own, minlength=count)
    yield "is_phrase", 1.0 * (uses > 0)
    yield "phrase_uses", np.log1p(uses)
    owners = reading.owners[words.texts[firsts]]
    users = _distinct(own, owners, count)
    yield "phrase_users", users / reading.use.documents[rows]
    yield "is_shared", 1.0 * (users > 1)
    yield "salience", listed.salience * (uses > 0)
    yield "salience_behind", (_highest(rows, listed.salience)[rows] - listed.salience) * (uses > 0)
    yield "form", listed.forms[listed.best]
    yield "opening", listed.scores[OPENS][listed.edges[0]]
    yield "closing", listed.scores[CLOSES][listed.edges[1] - 1]
    by_use = {
        "mean_form": listed.forms[spans],
        "after_content": words.is_content[firsts - 1],
        "before_content": words.is_content[ends],
        "noun_after": words.is_content[ends]
        * np.exp(np.minimum(listed.scores[CLOSES][ends] - listed.scores[CLOSES][ends - 1], 1)),
        "joins_after": words.is_content[ends] * listed.scores[JOINS][ends - 1],
        "joins_before": words.is_content[firsts - 1] * listed.scores[JOINS][firsts - 1],
        "capitals": words.capitals[ends - 1],
        "place": np.log(firsts - words.edges[words.texts[firsts]]),
    }
    for name, values in by_use.items():
        yield name, np.bincount(own, values, count) / np.maximum(uses, 1)


def _as_heading(listed: Shortlist, vectors: Floats) -> Evidence:
    reading, rows, count = listed.reading, listed.rows, len(listed.best)
    source, texts = reading.source, reading.words.texts[reading.spans[0][listed.spans]]
    is_heading = texts >= len(reading.ranks)
    own, at = listed.candidates[is_heading], texts[is_heading] - len(reading.ranks)
    headings, inside = reading.headings[at], reading.inside[at]
    users = _distinct(own, source.headings.documents[headings], count)
    sizes = np.diff(source.headings.under.indptr)[headings]
    yield "is_heading", 1.0 * (users > 0)
    yield "heading_users", users / reading.use.documents[rows]
    share = inside / np.diff(reading.members.indptr)[rows[own]]
    yield "share", np.sqrt(np.minimum(np.bincount(own, share, count), 1))
    yield "cover", _highest(own, inside / sizes, count)
    yield "outside", _highest(own, np.log1p(sizes - inside), count)
    yield "is_minor", _highest(own, 1.0 * source.headings.is_minor[headings], count)
    # How far the candidate agrees with the row's headings other than itself.
    titles = np.zeros_like(reading.subjects)
    weights = np.sqrt(np.bincount(own, share * inside / sizes, count))
    named = np.flatnonzero(users)
    np.add.at(titles, rows[named], vectors[named] * weights[named, None].astype("f4"))
    others = np.bincount(rows, weights)[rows] - weights
    yield "echo", (np.einsum("ij,ij->i", vectors, titles[rows]) - weights) / (others + 0.2)
    yield "other_headings", np.sqrt(np.maximum(others, 0))


def _highest(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """0 for a group with no values."""
    highest = np.zeros(max(count, groups.max(initial=-1) + 1))
    highest[groups] = values
    np.maximum.at(highest, groups, values)
    return highest


def _distinct(groups: Ints, values: Ints, count: int) -> Ints:
    return np.bincount(np.unique(groups << 32 | values) >> 32, minlength=count)
