"""The pooling and length limit that a model declares, in sentence-transformers' files."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from topicalign.numeric.arrays import Floats

CONFIG_FILES = (
    "config.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "*Pooling/config.json",
)

# BERT's limit, for a model that declares none.
_USUAL_LIMIT = 512

_POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "cls": lambda tokens: tokens[0],
    "max": lambda tokens: tokens.max(axis=0),
    "mean": lambda tokens: tokens.mean(axis=0),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=0) / len(tokens) ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, 0, np.arange(1, len(tokens) + 1)),
    "lasttoken": lambda tokens: tokens[-1],
}
# Older files set a flag for each mode, under these names where they differ.
_FLAGS = {
    "cls": "cls_token",
    "max": "max_tokens",
    "mean": "mean_tokens",
    "weightedmean": "weightedmean_tokens",
}


@dataclass(frozen=True)
class ModelConfig:
    """`later_layers` names the layers after pooling that change a vector's direction."""

    poolings: tuple[str, ...]
    max_tokens: int
    later_layers: tuple[str, ...]

    def pool(self, tokens: Floats) -> Floats:
        return np.concatenate([_POOLINGS[mode](tokens) for mode in self.poolings])


def read_config(folder: Path) -> ModelConfig:
    modules = {m["type"].rpartition(".")[2]: m["path"] for m in _read(folder / "modules.json")}
    pooling = _read(folder / modules.get("Pooling", "1_Pooling") / "config.json")
    later = tuple(kind for kind in modules if kind not in ("Transformer", "Pooling", "Normalize"))
    return ModelConfig(_poolings(pooling), _max_tokens(folder), later)


def _poolings(config: dict[str, Any]) -> tuple[str, ...]:
    flagged = [mode for mode in _POOLINGS if config.get(f"pooling_mode_{_FLAGS.get(mode, mode)}")]
    declared = config.get("pooling_mode") or flagged or "mean"
    modes = (declared,) if isinstance(declared, str) else tuple(declared)
    if unknown := [mode for mode in modes if mode not in _POOLINGS]:
        raise ValueError(f"its pooling, {unknown[0]!r}, is none of {', '.join(_POOLINGS)}")
    return modes


def _max_tokens(folder: Path) -> int:
    if declared := _read(folder / "sentence_bert_config.json").get("max_seq_length"):
        return int(declared)
    limits = (
        _read(folder / "tokenizer_config.json").get("model_max_length"),
        _read(folder / "config.json").get("max_position_embeddings"),
    )
    # transformers writes 1e30 for "no limit".
    return int(min((n for n in limits if n and n < 1e9), default=_USUAL_LIMIT))


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}
