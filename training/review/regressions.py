"""The experts: a logistic regression for each topic that people marked."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse

from topicalign.review.encoding import encode, unit
from topicalign.review.experts import in_context, layout
from topicalign.review.model import Model
from training.review.labelled import Labelled

CONTEXT_STEMS = 4000  # headings and surroundings are read by the commonest stems alone
STEPS = 45
PENALTY = 0.05  # on the squared weights, against a sum of log losses
SHARED_SCALE, CONTEXT_SCALE = 0.4, 0.4


def design(labelled: Labelled, model: Model) -> sparse.csr_array:
    """A row a passage: its own n-grams, its headings', its surroundings', and its layout."""
    passages, encoded = labelled.passages, encode(labelled.passages.texts, "en", model)
    ids = encoded.bags.ids
    known = encoded.weighted[:, np.count_nonzero(ids < 0) :]
    entries = known.data, ids[ids >= 0][known.indices].astype(np.int32), known.indptr
    texts = sparse.csr_array(entries, (len(passages.texts), len(model.vocabulary)))
    common = texts[:, :CONTEXT_STEMS]
    nothing = sparse.csr_array(common.shape, dtype=np.float32)
    blocks = (
        texts[: len(passages)],
        in_context(passages, common, nothing),
        in_context(passages, nothing, common),
        sparse.csr_array(layout(passages)),
    )
    return sparse.hstack(blocks, format="csr", dtype=np.float32)


def fit_regressions(
    inputs: sparse.csr_array, marked: np.ndarray, weights: np.ndarray, vectors: np.ndarray
) -> np.ndarray:
    """A column of weights for each column of `marked`, in which `weights` weigh each loss.

    A weight is an n-gram's own, plus a part that it shares with those of like `vectors`. So a
    wording that no mark has still counts.
    """
    n_own, transposed = len(vectors), sparse.csr_array(inputs.T)
    basis = torch.from_numpy(SHARED_SCALE * unit(vectors))
    scales = torch.ones(inputs.shape[1], 1)
    scales[n_own + CONTEXT_STEMS : n_own + 2 * CONTEXT_STEMS] = CONTEXT_SCALE
    own = torch.zeros(inputs.shape[1], marked.shape[1])
    shared = torch.zeros(basis.shape[1], marked.shape[1])
    intercept = np.zeros(own.shape, np.float32)
    intercept[n_own + 2 * CONTEXT_STEMS] = np.log((marked.sum(0) + 1) / len(marked))
    targets, weighing = torch.from_numpy(marked).float(), torch.from_numpy(weights).float()

    def combined() -> np.ndarray:
        whole = own * scales
        whole[:n_own] += basis @ shared
        return whole.numpy() + intercept

    def objective() -> torch.Tensor:
        logits = torch.from_numpy(inputs @ combined())
        slope = torch.from_numpy(transposed @ ((logits.sigmoid() - targets) * weighing).numpy())
        own.grad = slope * scales + PENALTY * own
        shared.grad = basis.T @ slope[:n_own] + PENALTY * shared
        losses = torch.nn.functional.softplus(logits) - targets * logits
        return (losses * weighing).sum() + PENALTY / 2 * (
            own.square().sum() + shared.square().sum()
        )

    search = torch.optim.LBFGS(
        [own, shared], max_iter=STEPS, history_size=8, line_search_fn="strong_wolfe"
    )
    search.step(objective)
    return combined()


def targets_of(
    documents: Sequence[Labelled], topics: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Passages by topics: the typical marks, and weights that leave the other marks out."""
    starts = np.cumsum([0, *(len(d.passages) for d in documents)])
    marked = np.zeros((starts[-1], len(topics)), bool)
    weights = np.ones(marked.shape, np.float32)
    for start, document in zip(starts, documents, strict=False):
        for column, topic in enumerate(topics):
            if len(document.typical.get(topic, ())):
                weights[start + document.right[topic], column] = 0
                weights[start + document.typical[topic], column] = 1
                marked[start + document.typical[topic], column] = True
    return marked, weights
