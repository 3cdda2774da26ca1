"""The evidence that a candidate is a good label for its row."""

import numpy as np

from topicalign.alignment.labels.candidates import Shortlist, highest_in
from topicalign.alignment.labels.lexicon import (
    AFTER_MODAL,
    CAPITALISED,
    ENDS_HEADINGS,
    OPENS_HEADINGS,
    UNKNOWN,
    USES,
)
from topicalign.alignment.labels.phrases import CLOSES, OPENS
from topicalign.alignment.labels.words import digests_of, sums
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.regression import Evidence

# Rows of more documents count as rows of so many, since training saw few that were larger.
_MANY_DOCUMENTS = 4


def label_evidence(listed: Shortlist) -> Evidence:
    excerpts, rows = listed.excerpts, listed.rows
    vectors = load_embedder(TRAINED).embed(excerpts.words.wordings(*listed.edges))
    meaning = np.einsum("ij,ij->i", vectors, excerpts.directions[rows])
    yield "meaning", meaning
    yield "meaning_behind", _behind(rows, meaning)
    yield "row_sentences", np.log(np.minimum(excerpts.sizes[rows], 100))
    yield "row_documents", np.log(np.minimum(excerpts.use.documents[rows], _MANY_DOCUMENTS))
    yield "row_agreement", excerpts.agreement[rows]
    yield from _wording(listed)
    yield from _as_phrase(listed)
    yield from _as_heading(listed, vectors)


def _wording(listed: Shortlist) -> Evidence:
    words, (firsts, ends) = listed.excerpts.words, listed.edges
    sizes, lasts = sums(words.is_content, firsts, ends), ends - 1
    yield "links", np.minimum(ends - firsts - sizes, 3)
    yield "stutters", 1.0 * (sizes > 1) * (words.stem_digests[firsts] == words.stem_digests[lasts])
    yield "unknown", words.entries[lasts] == words.lexicon.numbers[UNKNOWN]
    yield from listed.excerpts.told(firsts, ends)
    for name, column in ("names", CAPITALISED), ("usual_words", USES):
        yield name, sums(words.profiles[:, column] * words.is_content, firsts, ends) / sizes
    yield "opens_headings", words.profiles[firsts, OPENS_HEADINGS]
    yield "ends_headings", words.profiles[lasts, ENDS_HEADINGS]
    # "Visitors park" is a clause: a noun that modifies another is seldom plural.
    yield "after_plural", 1.0 * words.plurals[lasts - 1] * words.is_content[lasts - 1] * (sizes > 1)
    yield "last_is_verb", words.profiles[lasts, AFTER_MODAL]
    yield "first_is_verb", words.profiles[firsts, AFTER_MODAL] * (sizes > 1)
    digests = digests_of(words.word_digests, firsts, ends)
    yield "usual_heading", np.log1p(words.lexicon.uses_as_heading(digests))
    yield "form", listed.forms[listed.best]
    yield "opening", listed.scores[OPENS][firsts]
    yield "closing", listed.scores[CLOSES][lasts]


def _as_phrase(listed: Shortlist) -> Evidence:
    excerpts, count, closes = listed.excerpts, len(listed.best), listed.scores[CLOSES]
    words, is_phrase = excerpts.words, listed.texts < len(excerpts.ranks)
    own, texts = listed.candidates[is_phrase], listed.texts[is_phrase]
    firsts, ends = (edge[listed.spans[is_phrase]] for edge in excerpts.spans)
    uses = np.bincount(own, minlength=count)
    yield "is_phrase", 1.0 * (uses > 0)
    yield "phrase_uses", np.log1p(uses)
    yield "is_shared", 1.0 * (_distinct(own, excerpts.owners[texts], count) > 1)
    yield "salience", listed.salience * (uses > 0)
    yield "salience_behind", _behind(listed.rows, listed.salience) * (uses > 0)
    by_use = {
        "noun_after": words.is_content[ends]
        * np.exp(np.minimum(closes[ends] - closes[ends - 1], 1)),
        "capitals": words.capitals[ends - 1],
        "place": np.log(firsts - words.edges[texts]),
    }
    for name, values in by_use.items():
        yield name, np.bincount(own, values, count) / np.maximum(uses, 1)


def _as_heading(listed: Shortlist, vectors: Floats) -> Evidence:
    """A heading names a row if the row is most of its section, and its section most of the row."""
    excerpts, rows, count = listed.excerpts, listed.rows, len(listed.best)
    known, is_heading = excerpts.source.headings, listed.texts >= len(excerpts.ranks)
    own, at = listed.candidates[is_heading], listed.texts[is_heading] - len(excerpts.ranks)
    headings, inside = excerpts.headings[at], excerpts.inside[at]
    users, sizes = _distinct(own, known.documents[headings], count), known.sizes[headings]
    share, cover = inside / excerpts.sizes[rows[own]], inside / sizes
    yield "is_heading", 1.0 * (users > 0)
    yield "heading_users", users / excerpts.use.documents[rows]
    yield "share", np.sqrt(np.minimum(np.bincount(own, share, count), 1))
    yield "cover", highest_in(own, cover, count)
    yield "outside", highest_in(own, np.log1p(sizes - inside), count)
    yield "is_minor", highest_in(own, 1.0 * known.is_minor[headings], count)
    # How far the candidate agrees with the row's other headings.
    weights, named = np.sqrt(np.bincount(own, share * cover, count)), np.flatnonzero(users)
    titles = np.zeros_like(excerpts.directions)
    np.add.at(titles, rows[named], vectors[named] * weights[named, None].astype(np.float32))
    others = np.maximum(np.bincount(rows, weights)[rows] - weights, 0)
    yield "echo", (np.einsum("ij,ij->i", vectors, titles[rows]) - weights) / (others + 0.2)
    yield "other_headings", np.sqrt(others)


def _behind(rows: Ints, values: Floats) -> Floats:
    """How far each value falls short of its row's highest."""
    return np.asarray(highest_in(rows, values, rows.max() + 1)[rows] - values)


def _distinct(groups: Ints, values: Ints, count: int) -> Ints:
    return np.bincount(np.unique(groups << 32 | values) >> 32, minlength=count)
