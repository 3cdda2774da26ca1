"""The cross-encoder, which reads a topic and a passage together. `training/rerank` builds it."""

import math
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from topicalign.documents.document import Span
from topicalign.numeric.arrays import Floats, Ints
from topicalign.options import thread_count
from topicalign.review.passages import Passages
from topicalign.review.pieces import FOLDER, OPENING, SEPARATOR, piece_splitter

_REMEMBERED = 1 << 14  # pairs. Documents of one kind repeat each other's sentences
# In tokens. A longer topic or passage is read in overlapping windows.
_QUERY_WINDOW, _PASSAGE_WINDOW, _OVERLAP = 64, 160, 24
_CONTEXT = 20  # of a heading and of a lead-in, which only set the scene
_POINTS_BACK = re.compile(
    r"\W*(It|They|Th(ese|ose|at)|This(?! [A-Z])|Such|Otherwise|However|But"
    r"|If (so|not)|Yes|No(?=[,.]))\b"
)


@dataclass(frozen=True)
class Pair:
    """A topic's wording, and a passage with what stands above it."""

    query: str
    passage: str
    heading: str = ""
    lead_in: str = ""


def pair_of(query: str, passages: Passages, row: int) -> Pair:
    texts = passages.texts
    headings = filter(None, (texts[passages.parent[row]], texts[passages.heading[row]]))
    lead_in = texts[passages.lead_in[row]]
    if not lead_in and _POINTS_BACK.match(texts[row]):
        lead_in = texts[passages.before[row]]
    return Pair(query, texts[row], " > ".join(headings), lead_in)


def pair_at(query: str, passages: Passages, span: Span, text: str) -> Pair:
    """For any stretch of a document, such as a reviewer's quote."""
    row = next((at for at, (_, end) in enumerate(passages.spans) if end > span[0]), None)
    return (
        Pair(query, text) if row is None else replace(pair_of(query, passages, row), passage=text)
    )


def windows(pair: Pair) -> list[tuple[Ints, Ints]]:
    """The model's inputs: token ids, and 0 or 1 for the side that each is on."""
    ids = piece_splitter()
    heading = [*ids(pair.heading)[-_CONTEXT:], *ids("|")] if pair.heading else []
    lead_in = ids(pair.lead_in)
    if len(lead_in) > 2 * _CONTEXT:
        # Its opening has the subject and the "not", and its close leads into the passage.
        lead_in = np.r_[lead_in[:_CONTEXT], lead_in[-_CONTEXT:]]
    inputs: list[tuple[Ints, Ints]] = []
    for query in _windows(ids(pair.query), _QUERY_WINDOW):
        for passage in _windows(ids(pair.passage), _PASSAGE_WINDOW):
            parts = [OPENING], query, [SEPARATOR], heading, lead_in, passage, [SEPARATOR]
            tokens = np.concatenate(parts).astype(np.int64)
            inputs.append((tokens, (np.arange(len(tokens)) >= len(query) + 2).astype(np.int64)))
    return inputs


def _windows(ids: Ints, size: int) -> list[Ints]:
    count = max(math.ceil((len(ids) - _OVERLAP) / (size - _OVERLAP)), 1)
    starts = np.linspace(0, max(len(ids) - size, 0), count).astype(int)
    return [ids[start : start + size] for start in starts]


class CrossEncoder:
    """`passes` counts the windows that the model has read."""

    def __init__(self, path: Path = FOLDER / "model.onnx") -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._read = lru_cache(_REMEMBERED)(self._best_window)
        self.passes = 0

    def score(self, pairs: Sequence[Pair]) -> Floats:
        """A row a pair: the log odds that the passage is evidence, and that its answer is yes."""
        # One pair a run: a quantised model scales each layer to its whole input, so in a batch
        # a score would depend on its neighbours.
        with ThreadPoolExecutor(thread_count()) as pool:
            return np.array(list(pool.map(self._read, pairs)), np.float32).reshape(-1, 2)

    def _best_window(self, pair: Pair) -> Floats:
        inputs = windows(pair)
        self.passes += len(inputs)
        runs = (self._session.run(None, {"ids": ids, "sides": sides}) for ids, sides in inputs)
        best: Floats = max((outputs[0] for outputs in runs), key=lambda output: output[0])
        return best


@cache
def load_cross_encoder() -> CrossEncoder:
    return CrossEncoder()
