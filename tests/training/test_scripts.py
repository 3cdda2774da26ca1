"""Each training script runs on toy corpora, in a copy of the project that takes its weights."""

import os
import runpy
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from topicalign.numeric.weights import read_weights

ROOT = Path(__file__).parents[2]
WITHOUT_TORCH = ("segmenter", "coupling", "comparison", "answers")

# For each script: the package's folder that it writes to, and the settings that keep it short.
SCRIPTS = {
    "segmenter": ("segmentation", {}),
    "coupling": ("coupling", {}),
    "comparison": ("comparison", {}),
    "answers": ("review/answers", {}),
    "vectors": ("features/embedders/topicalign-1", {"vectors.STEPS": "7"}),
    "review": (
        "review/review-1",
        {
            "review.experts.CONTEXT_STEMS": "50",
            "review.tuning.HEADING_STEPS": "2",
            "review.tuning.PARAPHRASE_STEPS": "4",
            "review.tuning.MARK_STEPS": "4",
            "review.experts.STEPS": "4",
            "review.background.CLUSTERS": "40",
            "review.routing._DRAWS": "1",
            "review.drills.COLLAGES": "6",
            "review.drills.OUTLINES": "6",
            "review.drills._HEADED": "('policies',)",
            "review.episodes.ROUNDS": "dict.fromkeys(old, 1)",
            "review.judge.Schedule": "partial(old, steps=20)",
        },
    ),
    "rerank": (
        "review/cross-encoder-1",
        {
            "rerank.tuning._batches": "lambda groups, old=old: old(groups[:2])",
            "rerank.piece_vectors.AutoModel.from_pretrained": "partial(old, num_hidden_layers=0)",
            "rerank.network.AutoModelForSequenceClassification.from_pretrained": (
                "partial(old, num_hidden_layers=1)"
            ),
            "rerank.episodes._CONTRACTS": "8",
            "rerank.episodes._REVIEWED": "(1, 2)",
            "rerank.episodes._TOPICS": "3",
            "rerank.judges._HOME_SAMPLE": "3",
            "review.judge.MEMBERS": "1",
            "rerank.__main__.public_groups": "lambda rng, old=old: old(rng)[:4]",
        },
    ),
    "labels": ("alignment/labels", {}),
    "repeats": ("alignment/rows", {}),
    "alignment": (
        "alignment/auto",
        {
            "alignment.fitting.STEPS": "200",
            "alignment.__main__.GROUPS": "dict.fromkeys(old, (12, 2))",
            "alignment.__main__.TRIALS": "dict.fromkeys(old, 12)",
        },
    ),
}
RUN = """
from functools import partial
from importlib import import_module
from pkgutil import resolve_name

for path, new in {settings}.items():
    owner, _, name = f"training.{{path}}".rpartition(".")
    old = getattr(resolve_name(owner), name)
    setattr(resolve_name(owner), name, eval(new))
import_module("training.{module}").main()
"""


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    """A folder with the toy corpora, and the scripts with toy labels."""
    folder, toy = tmp_path_factory.mktemp("toys"), runpy.run_path(ROOT / "tests/training/toys.py")
    shutil.copytree(ROOT / "training", folder / "training", ignore=shutil.ignore_patterns("cache"))
    toy["write_corpora"](folder / "corpora")
    toy["write_labels"](folder / "training")
    return folder


def test_every_script_that_writes_weights_is_listed():
    scripts = [*ROOT.glob("training/*.py"), *ROOT.glob("training/*/__main__.py")]
    runnable = [path for path in scripts if "def main(" in path.read_text(encoding="utf-8")]
    assert {p.parent.name if p.stem == "__main__" else p.stem for p in runnable} == set(SCRIPTS)


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_writes_the_weights_that_the_package_reads(script, toys, tmp_path):
    if script not in WITHOUT_TORCH and not all(map(find_spec, ("torch", "wordllama"))):
        pytest.skip("needs the training extra")
    folder, settings = SCRIPTS[script]
    shutil.copytree(ROOT / "src/topicalign", tmp_path / "src/topicalign")
    shutil.copytree(toys / "training", tmp_path / "training")
    module = f"{script}.__main__" if (ROOT / "training" / script).is_dir() else script
    environment = {
        "PYTHONPATH": str(tmp_path / "src"),
        "TOPICALIGN_CORPORA": str(toys / "corpora"),
        "TOPICALIGN_TRAINING_CACHE": str(tmp_path / "cache"),
    }
    command = [sys.executable, "-c", RUN.format(settings=settings, module=module)]
    subprocess.run(command, cwd=tmp_path, env=os.environ | environment, check=True)

    shipped, fitted = (root / "src/topicalign" / folder for root in (ROOT, tmp_path))
    assert read_weights(fitted).keys() == read_weights(shipped).keys()
    files = (own / "weights.safetensors" for own in (shipped, fitted))
    assert len(set(map(Path.read_bytes, files))) == 2
