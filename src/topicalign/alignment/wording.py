"""A row as a topic that `review` can be asked: its label, and the typical words of its passages.

The words stand in for examples. They find as much, and a saved model then holds no sentence.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from topicalign.alignment.findings import Name
from topicalign.alignment.naming import Describer, Descriptions
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.vectors import add_up_sparse
from topicalign.review.lessons import Lesson, Origin

_WORDS = 16


def worded(
    describer: Describer, members: sparse.csr_array, taken: Iterable[str] = ()
) -> Descriptions:
    """`members` is rows by sentences."""
    described, terms = describer.describe(members, taken), describer.terms
    having = add_up_sparse(members.T.tocsr(), terms.bounds).sign().sum(axis=0).astype(int).tolist()
    names = [
        replace(name, words=words, support=(count, len(terms.bounds) - 1 - count))
        for name, words, count in zip(
            described.names, typical_words(terms, members), having, strict=True
        )
    ]
    return replace(described, names=names)


def typical_words(terms: JointTerms, members: sparse.csr_array) -> list[str]:
    """By tf-idf over sentences, and only words that two documents use, where there are two."""
    present = terms.counts.sign()
    users = add_up_sparse(present, terms.bounds).sign().sum(axis=0)
    is_kept = terms.is_content & (users >= min(2, len(terms.bounds) - 1))
    rarity = np.log((present.shape[0] + 1) / np.maximum(present.sum(axis=0), 1)) * is_kept
    uses = sparse.csr_array(members.sign() @ present).sorted_indices()
    scores, found = uses.data * rarity[uses.indices], []
    for first, end in pairwise(uses.indptr.tolist()):
        best = first + np.argsort(-scores[first:end], kind="stable")[:_WORDS]
        found.append(" ".join(terms.forms[at] for at in uses.indices[best[scores[best] > 0]]))
    return found


def lesson_from(name: Name, has_extents: bool) -> Lesson:
    """`has_extents` for a row that parts the text. Older saved models have keywords alone."""
    words, (having, lacking) = name.words or " ".join(name.keywords), name.support
    origin = Origin.PARTING if has_extents else Origin.SUBTOPIC
    return Lesson((words,) if words else (), covered=having, missing=lacking, origin=origin)
