"""The experts: one network, with an output for each topic that people marked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

from topicalign.numeric.vectors import unit_length
from topicalign.review.encoding import encode
from topicalign.review.experts import in_context, layout
from topicalign.review.model import Model
from training.contrastive import Table
from training.review.labelled import Labelled

CONTEXT_STEMS = 4000  # headings and surroundings are read by the commonest stems alone
HIDDEN, STEPS, BATCH, RATE, DENSE_RATE = 64, 2600, 256, 0.1, 0.01
INPUT_DROPOUT, HIDDEN_DROPOUT = 0.45, 0.35
SHARED_SCALE, CONTEXT_SCALE = 0.4, 0.4
TURNS = (0, 0, 0, 1)  # contracts, and NDAs
_UNMARKED_SHARE = 0.15  # how often a passage with no mark is drawn, beside one with a mark


class Teaching(NamedTuple):
    """A row a passage. `marked` and `weights` have a column for each of one group's topics."""

    inputs: sparse.csr_array
    marked: np.ndarray
    weights: np.ndarray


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


def fit_network(
    groups: Sequence[Teaching], vectors: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hidden weights of each input, then the output weights and biases.

    An n-gram's weights are its own, plus a part that it shares with those of like `vectors`. So a
    wording that no mark has still counts.
    """
    torch.manual_seed(0)
    rng, n_own = np.random.default_rng(0), len(vectors)
    basis, scales = (
        SHARED_SCALE * unit_length(vectors),
        np.ones(groups[0].inputs.shape[1], np.float32),
    )
    scales[n_own + CONTEXT_STEMS : n_own + 2 * CONTEXT_STEMS] = CONTEXT_SCALE
    table = Table(np.zeros((len(scales), HIDDEN)))
    shared = (torch.randn(basis.shape[1], HIDDEN) / 2).requires_grad_()
    heads = torch.nn.ModuleList(torch.nn.Linear(HIDDEN, g.marked.shape[1]) for g in groups)
    for head, group in zip(heads, groups, strict=True):
        head.bias.data[:] = torch.from_numpy(np.log((group.marked.sum(0) + 1) / len(group.marked)))
    optimiser = torch.optim.Adam([shared, *heads.parameters()], DENSE_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
    meanings = [torch.from_numpy(group.inputs[:, :n_own] @ basis) for group in groups]
    chances = [np.where(group.marked.any(1), 1, _UNMARKED_SHARE) for group in groups]
    batches = [rng.choice(len(c), (STEPS, BATCH), p=c / c.sum()) for c in chances]
    for step in range(STEPS):
        turn = TURNS[step % len(TURNS)]
        group, rows = groups[turn], batches[turn][step]
        inputs = group.inputs[rows]
        kept = rng.random(inputs.nnz) > INPUT_DROPOUT
        inputs.data *= kept * scales[inputs.indices] / (1 - INPUT_DROPOUT)
        inputs.eliminate_zeros()
        meaning = functional.dropout(meanings[turn][rows], INPUT_DROPOUT / 2) @ shared
        hidden = functional.dropout((table.times(inputs) + meaning).relu(), HIDDEN_DROPOUT)
        marked, weights = (torch.from_numpy(part[rows]).float() for part in group[1:])
        losses = functional.binary_cross_entropy_with_logits(
            heads[turn](hidden), marked, weights, reduction="sum"
        )
        optimiser.zero_grad()
        table.descend(losses / BATCH, RATE * (1 - step / STEPS))
        optimiser.step()
        schedule.step()
    first = table.rows.numpy() * scales[:, None]
    first[:n_own] += basis @ shared.detach().numpy()
    output = torch.cat([head.weight for head in heads]).detach().numpy().T
    return first, output, torch.cat([head.bias for head in heads]).detach().numpy()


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
