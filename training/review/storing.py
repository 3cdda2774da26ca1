"""Writes a model as `topicalign.review.model.load_model` reads it."""

from collections.abc import Iterator
from dataclasses import is_dataclass

import numpy as np

from topicalign.numeric.weights import write_weights
from topicalign.review.model import FOLDER, Model

_HALVED = ("subjects", "whitening", "experts.wordings", "experts.homes", "background.documents")


def store(model: Model) -> None:
    arrays = dict(arrays_of(model)) | {"pairs": model.vocabulary.pairs.astype(np.int32)}
    FOLDER.mkdir(exist_ok=True)
    write_weights(arrays, FOLDER)
    (FOLDER / "stems.txt").write_text("\n".join(model.vocabulary.stems) + "\n", encoding="utf-8")


def arrays_of(part: object, path: str = "") -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(part, np.ndarray):
        precision = np.float16 if path in _HALVED else np.float32
        yield path, np.ascontiguousarray(part, precision if part.dtype.kind == "f" else None)
    elif is_dataclass(part):
        for name, value in vars(part).items():
            yield from arrays_of(value, f"{path}.{name}".lstrip("."))
