"""What import-linter cannot say about the layers in pyproject.toml."""

from contextlib import suppress
from importlib import import_module

import pytest

import topicalign as ta


@pytest.mark.parametrize("name", ta.__all__)
def test_no_subpackage_hides_a_public_name(name):
    with suppress(ModuleNotFoundError):
        import_module(f"topicalign.{name}")
    assert callable(getattr(ta, name))
