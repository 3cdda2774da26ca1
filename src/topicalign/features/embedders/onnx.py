"""A transformer from the Hugging Face hub or a folder, run on onnxruntime."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from topicalign.errors import TopicAlignError
from topicalign.features.embedders.batching import as_embeddings, embed_distinct
from topicalign.features.embedders.hub import first_line, load_tokenizer, model_folder
from topicalign.features.embedders.model_config import CONFIG_FILES, read_config
from topicalign.numeric.arrays import Floats
from topicalign.options import thread_count

# In order of preference. The quantised file is a quarter of the size and twice as fast.
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_POOLED_OUTPUT = "sentence_embedding"


class OnnxEmbedder:
    """Holds only a name, so that it pickles small. Each process loads the model once."""

    def __init__(self, name: str) -> None:
        self.name = name
        _load(name)

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_distinct(texts, self._embed_batch)

    def _embed_batch(self, texts: list[str]) -> Floats:
        # One text a run: a quantised model scales each layer to its whole input, so in a
        # batch a text's vector would depend on its neighbours. On a CPU, batches gain little.
        with ThreadPoolExecutor(thread_count()) as pool:
            vectors = np.array(list(pool.map(_load(self.name).vector, texts)))
        if not np.isfinite(vectors).all():
            raise TopicAlignError(f"The embedder {self.name} returned NaN. Choose another model.")
        return as_embeddings(vectors)


class _Model:
    def __init__(self, name: str, runtime: Any) -> None:
        self._tokenizer = load_tokenizer(name)
        self._config = read_config(model_folder(name, CONFIG_FILES))
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # failures are raised, and need not be printed too
        self._session = runtime.InferenceSession(_weights(name), options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = self._choose_output([output.name for output in self._session.get_outputs()])
        self._opening, self._closing = self._special_tokens()
        self._room = self._config.max_tokens - len(self._opening) - len(self._closing)
        self.vector("A first run shows whether the files belong together.")

    def vector(self, text: str) -> Floats:
        """A text past the length limit is the mean of equal windows, so none of it is lost."""
        ids = self._tokenizer.ids(text)
        windows = np.array_split(ids, math.ceil(len(ids) / self._room) or 1)
        return np.asarray(np.mean([self._run(window.tolist()) for window in windows], axis=0))

    def _run(self, window: list[int]) -> Floats:
        ids = np.array([self._opening + window + self._closing], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        feed = {name: known[name] for name in self._inputs if name in known}
        output: Floats = self._session.run([self._output], feed)[0][0]
        return output if self._output == _POOLED_OUTPUT else self._config.pool(output)

    def _choose_output(self, names: list[str]) -> str:
        if _POOLED_OUTPUT in names:
            return _POOLED_OUTPUT
        if self._config.later_layers:
            raise ValueError(f"its ONNX file lacks its {self._config.later_layers[0]} layer")
        if names[0] == "logits":
            raise ValueError("it gives class scores, not vectors")
        return names[0]

    def _special_tokens(self) -> tuple[list[int], list[int]]:
        """What the tokenizer puts before and after a text."""
        whole = self._tokenizer.ids("a", special_tokens=True).tolist()
        bare = self._tokenizer.ids("a").tolist()
        start = whole.index(bare[0])
        return whole[:start], whole[start + len(bare) :]


def _weights(name: str) -> Path:
    for file in _WEIGHTS:
        # The pattern also takes in model.onnx_data, where a large model keeps its weights.
        if (path := model_folder(name, [f"{file}*", "tokenizer.json"]) / file).is_file():
            return path
    raise TopicAlignError(
        f"The embedder {name} has no onnx/model.onnx. Choose a model with an ONNX file, "
        "such as Xenova/all-MiniLM-L6-v2, or pass a function that runs this one."
    )


@cache
def _load(name: str) -> _Model:
    import onnxruntime

    try:
        return _Model(name, onnxruntime)
    except TopicAlignError:
        raise
    except Exception as error:  # onnxruntime's errors share no other base
        raise TopicAlignError(
            f"The embedder {name} cannot be loaded: {first_line(error)}. "
            "Fetch or export it again, or choose another model."
        ) from error
