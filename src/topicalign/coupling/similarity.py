"""Our own similarity of terms."""

import numpy as np

from topicalign.coupling.graph import Graph
from topicalign.coupling.terms import TextTerms
from topicalign.features.embedders import Embedder


def own_similarity(left: TextTerms, right: TextTerms, embedder: Embedder) -> Graph:
    cosines = embedder.embed(left.names) @ embedder.embed(right.names).T
    rows, columns = np.nonzero(cosines > 0.3)
    return Graph.of(cosines.shape, rows, columns, cosines[rows, columns])
