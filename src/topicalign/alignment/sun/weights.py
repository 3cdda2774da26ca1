"""Term weights from two entropies: equations 3 and 6."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import entr

from topicalign.alignment.sun.counts import Counts
from topicalign.alignment.sun.settings import PaperSettings
from topicalign.numeric.arrays import Floats

# Entropies this close to the greatest differ from it by rounding alone.
_ROUNDING = 1e-12


class Entropies(NamedTuple):
    """Each term's spread over documents and over segments, from 0 (one of them) to 1 (even)."""

    documents: Floats
    segments: Floats


def entropies(counts: Counts, by_topic: sparse.csr_array) -> Entropies:
    """The entropies of equation 3, given the counts of each topic."""
    return Entropies(_spread(counts.by_document), _spread(by_topic))


def starting_entropies(counts: Counts) -> Entropies:
    """Equation 6: a term's spread over sentences, averaged over the documents that use it.

    The printed formula has a second "1 -", which would favour stop words, and is left out.
    """
    total = np.zeros(counts.n_terms)
    for entries in counts.entries:
        terms, local = np.unique(entries.terms, return_inverse=True)
        rows = sparse.csr_array(
            (entries.counts, local, entries.offsets), shape=(len(entries.offsets) - 1, len(terms))
        )
        total[terms] += _spread(rows)
    users = np.bincount(counts.by_document.indices, minlength=counts.n_terms)
    return Entropies(_spread(counts.by_document), total / np.maximum(users, 1))


def term_weights(spread: Entropies, settings: PaperSettings, *, n_documents: int) -> Floats:
    """Equation 3. One document has no entropy over documents, so that factor is then left out."""
    concentration = 1 - _relative(spread.segments)
    concentration[concentration < _ROUNDING] = 0
    a = float(settings.a) if n_documents > 1 else 0.0
    return np.asarray(_relative(spread.documents) ** a * concentration ** float(settings.b))


def _spread(table: sparse.csr_array) -> Floats:
    """Each column's entropy, with the number of rows as the logarithm's base."""
    n_rows, n_columns = table.shape
    if n_rows == 1:
        return np.zeros(n_columns)
    totals = np.bincount(table.indices, table.data, n_columns)
    parts = entr(table.data / totals[table.indices])
    return np.asarray(np.minimum(np.bincount(table.indices, parts, n_columns) / np.log(n_rows), 1))


def _relative(values: Floats) -> Floats:
    return np.asarray(values / (values.max(initial=0) or 1))
