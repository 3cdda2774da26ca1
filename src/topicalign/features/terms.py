"""How often each stem occurs in each sentence of one document."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from topicalign.arrays import Bools, Ints
from topicalign.documents.document import Document
from topicalign.text.words import find_words, stem_words, stop_words


@dataclass(frozen=True)
class Terms:
    """A sparse matrix of sentences by stems, stop words included.

    Sentence `s` has the distinct stems `ids[offsets[s]:offsets[s + 1]]`, `counts` times each.
    `forms` gives each stem as the document writes it, in lower case.
    """

    stems: list[str]
    forms: list[str]
    is_content: Bools
    offsets: Ints
    ids: Ints
    counts: Ints


def count_terms(document: Document) -> Terms:
    rows = [[w for *_, w in find_words(document.body[a:b])] for a, b in document.sentences]
    words = [word for word, _ in Counter(w for row in rows for w in row).most_common()]
    stem_of = dict(zip(words, stem_words(words, document.language), strict=True))
    form_of: dict[str, str] = {}
    for word in words:
        form_of.setdefault(stem_of[word], word)
    index = {stem: i for i, stem in enumerate(form_of)}
    counted = [Counter(index[stem_of[word]] for word in row) for row in rows]
    stops = stop_words(document.language)
    return Terms(
        list(form_of),
        list(form_of.values()),
        np.array([len(w) > 1 and w not in stops for w in form_of.values()], dtype=np.bool_),
        np.cumsum([0, *map(len, counted)], dtype=np.int64),
        np.array([i for row in counted for i in row], dtype=np.int32),
        np.array([n for row in counted for n in row.values()], dtype=np.int32),
    )
