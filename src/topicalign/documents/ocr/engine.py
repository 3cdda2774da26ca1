"""RapidOCR's three networks: one finds lines, one tells which way up they are, one reads them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rapidocr
from numpy.typing import NDArray

Pixels = NDArray[Any]  # grey, from 0 for black to 255
Quads = NDArray[Any]  # a line a row: its corners as (x, y), clockwise from the upper left

LINE_HEIGHT = 48  # pixels, as the networks take a line

# Given by path, so that the library never looks for them on the network.
_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}
_SETTINGS = {
    "Global.log_level": "critical",
    "Global.use_cls": False,
    "Global.use_rec": False,
    "Global.use_preprocess_img": False,
    "Det.limit_side_len": 32,  # the caller chooses the scale
    "Det.max_candidates": 5000,
    "Rec.rec_batch_num": 1,  # a batch pads all its lines to the longest
    # A line is too little work to share out, so each thread takes whole lines.
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}
_SAMPLED_LINES = 24
_SAMPLE_WIDTH = 4 * LINE_HEIGHT


@cache
def _networks() -> Any:
    folder = Path(rapidocr.__file__).with_name("models")
    paths = {f"{task}.model_path": str(folder / name) for task, name in _MODELS.items()}
    return rapidocr.RapidOCR(params=_SETTINGS | paths)


def find_lines(page: Pixels, pixels: float) -> Quads:
    """The lines of a page, sought in a copy of about so many pixels."""
    scale = min(2.0, (pixels / page.size) ** 0.5)
    width, height = (max(32, round(side * scale / 32) * 32) for side in page.shape[::-1])
    small = cv2.resize(page, (width, height), interpolation=cv2.INTER_AREA)
    quads = getattr(_networks()(_in_colour(small)), "boxes", None)
    if quads is None:
        return np.zeros((0, 4, 2))
    return np.asarray(quads * (page.shape[1] / width, page.shape[0] / height))


def is_upside_down(lines: Sequence[Pixels]) -> bool:
    """By a vote of the longest lines, each of which alone is often misjudged."""
    longest = sorted(lines, key=lambda line: -line.shape[1])[:_SAMPLED_LINES]
    samples = [
        _in_colour(line[:, start : start + _SAMPLE_WIDTH])
        for line in longest
        for start in range(0, max(1, line.shape[1] - _SAMPLE_WIDTH), _SAMPLE_WIDTH)[:3]
    ]
    votes = _networks().cls_and_rotate(samples)[1].cls_res
    return bool(sum(sure - 0.5 if angle == "180" else 0.5 - sure for angle, sure in votes) > 0)


def read_lines(lines: Sequence[Pixels], threads: int) -> list[tuple[str, float]]:
    """Each line's text, and the network's confidence in it."""
    networks = _networks()

    def read(line: Pixels) -> tuple[str, float]:
        result = networks.recognize_txt([_in_colour(line)])
        return result.txts[0], float(result.scores[0])

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(read, lines))


def _in_colour(grey: Pixels) -> Pixels:
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
