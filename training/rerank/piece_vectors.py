"""The vectors of the pieces of words: distilled from MiniLM, and tuned on the labelled queries."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from topicalign.features.embedders.static import StaticEmbedder
from topicalign.numeric.vectors import unit_length
from topicalign.review.model import Quantised
from topicalign.review.pieces import PieceVectors, pieces_present
from training.rerank.folders import Folder

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
_WIDTH, _EPOCHS, _RATE, _SHARPNESS = 224, 2, 0.02, 12
_FIRST_WORD = 2000  # earlier pieces are marks, single letters and unused places


@dataclass(frozen=True)
class Retrieval:
    """`right` is queries by texts."""

    queries: Sequence[str]
    texts: Sequence[str]
    right: np.ndarray

    @classmethod
    def of(cls, folder: Folder) -> "Retrieval":
        texts = [text for each in folder.passages for text in each.texts[: len(each)]]
        starts = np.cumsum([0, *map(len, folder.passages)])
        right = np.zeros((len(folder.queries), len(texts)), bool)
        for query, row in enumerate(folder.marks):
            right[
                query, [s + at for s, m in zip(starts, row, strict=False) for at in m.evidence]
            ] = 1
        return cls(folder.queries, texts, right)


def distilled() -> np.ndarray:
    """Three views of each piece side by side: MiniLM's output and input, and our own vectors."""
    model, tokenizer = AutoModel.from_pretrained(TEACHER), AutoTokenizer.from_pretrained(TEACHER)
    ids = torch.arange(len(tokenizer))
    alone = torch.stack(
        [0 * ids + tokenizer.cls_token_id, ids, 0 * ids + tokenizer.sep_token_id], 1
    )
    with torch.no_grad():
        outputs = torch.cat([model(batch).last_hidden_state.mean(1) for batch in alone.split(512)])
    inputs = model.embeddings.word_embeddings.weight.detach()
    pieces = tokenizer.convert_ids_to_tokens(ids)
    # Our vectors would take the end of a word for a whole one.
    trust = np.array([[0.4 if piece.startswith("##") else 1] for piece in pieces])
    ours = trust * StaticEmbedder().embed([piece.removeprefix("##") for piece in pieces])
    views = _principal(outputs.numpy(), 256), 0.7 * _principal(inputs.numpy(), 380), ours
    return _principal(np.hstack(views), _WIDTH)


def _principal(rows: np.ndarray, width: int) -> np.ndarray:
    """The leading components, half whitened."""
    rows = unit_length(rows) - unit_length(rows)[_FIRST_WORD:].mean(0)
    variances, axes = np.linalg.eigh(np.cov(rows[_FIRST_WORD:].T))
    return unit_length(rows @ axes[:, -width:] / variances[-width:] ** 0.25).astype(np.float32)


def tune_pieces(start: np.ndarray, tasks: Sequence[Retrieval], rng: random.Random) -> PieceVectors:
    """Each query is to pick its evidence from among its folder's passages."""
    bags, uses = [], np.zeros(len(start))
    for task in tasks:
        ids, present = pieces_present([*task.queries, *task.texts])
        uses[ids] += present.sum(0)
        entries = (torch.from_numpy(a.astype(int)) for a in (ids[present.indices], present.indptr))
        bags.append((*entries, torch.from_numpy(task.right)))
    rarity = np.log(sum(sum(task.right.shape) for task in tasks) / (uses + 3)) / 8
    weighted = torch.from_numpy(start * rarity[:, None] ** 1.5).float()
    table = torch.nn.EmbeddingBag.from_pretrained(
        weighted, freeze=False, mode="sum", sparse=True, include_last_offset=True
    )
    optimiser = torch.optim.Adagrad(table.parameters(), _RATE, initial_accumulator_value=1e-5)
    for ids, offsets, right in (bag for _ in range(_EPOCHS) for bag in rng.sample(bags, len(bags))):
        queries, texts = functional.normalize(table(ids, offsets)).split(list(right.shape))
        logs = (_SHARPNESS * queries @ texts.T).log_softmax(1)[right.any(1)]
        right = right[right.any(1)]
        any_of, each_of = logs.masked_fill(~right, -99).logsumexp(1), (logs * right).sum(1)
        optimiser.zero_grad()
        (-(any_of + each_of / right.sum(1)).mean() / 2).backward()
        optimiser.step()
    return PieceVectors(Quantised.of(table.weight.detach().numpy()))
