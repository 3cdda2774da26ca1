"""What import-linter cannot say about the layers in pyproject.toml."""

import ast
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import pytest

import topicalign as ta

RESULTS = sorted(Path(ta.__file__).with_name("results").glob("*.py"))


def imports_upward(node):
    above = ("topicalign.report", "topicalign.api")
    return isinstance(node, ast.ImportFrom) and node.module.startswith(above)


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: path.name)
def test_a_result_reaches_upward_only_to_hand_itself_over(path):
    module = ast.parse(path.read_text(encoding="utf-8"))
    assert not any(map(imports_upward, module.body))
    for function in ast.walk(module):
        if isinstance(function, ast.FunctionDef) and any(map(imports_upward, function.body)):
            statements = function.body[bool(ast.get_docstring(function)) :]
            assert len([s for s in statements if not imports_upward(s)]) == 1, function.name


@pytest.mark.parametrize("name", ta.__all__)
def test_no_subpackage_hides_a_public_name(name):
    with suppress(ModuleNotFoundError):
        import_module(f"topicalign.{name}")
    assert callable(getattr(ta, name))
