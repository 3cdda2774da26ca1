"""What import-linter cannot say about the layers in pyproject.toml."""

import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import pytest

import topicalign as ta


@pytest.mark.parametrize("name", ta.__all__)
def test_no_subpackage_hides_a_public_name(name):
    with suppress(ModuleNotFoundError):
        import_module(f"topicalign.{name}")
    assert callable(getattr(ta, name))


def test_training_imports_nothing_of_the_benchmarks():
    scripts = list((Path(__file__).parents[1] / "training").rglob("*.py"))
    importing = re.compile(r"^\s*(from|import) benchmarks", re.MULTILINE)
    assert scripts and not [p.name for p in scripts if importing.search(p.read_text("utf-8"))]
