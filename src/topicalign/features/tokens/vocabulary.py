"""The term counts of several documents over one vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from topicalign.features.tokens.counts import Terms
from topicalign.numeric.arrays import Bools, Ints


@dataclass(frozen=True)
class JointTerms:
    """`counts` has a row a sentence; document `d` owns rows `bounds[d]` to `bounds[d + 1]`."""

    stems: Sequence[str]
    forms: Sequence[str]
    is_content: Bools
    counts: sparse.csr_array
    bounds: Ints


def join_terms(documents: Sequence[Terms]) -> JointTerms:
    """Stack the documents, of which there must be one at least. Stems are numbered as met."""
    stems = list(chain.from_iterable(terms.stems for terms in documents))
    index = {stem: i for i, stem in enumerate(dict.fromkeys(stems))}
    joint = np.fromiter(map(index.__getitem__, stems), np.int32, len(stems))
    starts = np.cumsum([0, *(len(terms.stems) for terms in documents)])
    ids = [joint[start + terms.ids] for start, terms in zip(starts, documents, strict=False)]
    lengths = np.concatenate([[0], *(np.diff(terms.offsets) for terms in documents)])
    counts = sparse.csr_array(
        (
            np.concatenate([terms.counts for terms in documents]).astype(np.float32),
            np.concatenate(ids),
            np.cumsum(lengths).astype(np.int32),
        ),
        shape=(len(lengths) - 1, len(index)),
    )
    first_use = np.unique(joint, return_index=True)[1]
    forms = list(chain.from_iterable(terms.forms for terms in documents))
    return JointTerms(
        list(index),
        [forms[i] for i in first_use.tolist()],
        np.concatenate([terms.is_content for terms in documents])[first_use],
        counts,
        np.cumsum([0, *(len(terms.offsets) - 1 for terms in documents)]),
    )
