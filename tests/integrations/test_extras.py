import importlib
import sys

import pytest


@pytest.mark.parametrize(
    ("extra", "module"),
    [
        ("langchain", "langchain_core.documents"),
        ("llamaindex", "llama_index.core.node_parser"),
        ("haystack", "haystack"),
    ],
)
def test_a_missing_framework_gives_the_install_command(extra, module, monkeypatch):
    monkeypatch.delitem(sys.modules, f"topicalign.integrations.{extra}", raising=False)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"pip install .*\[{extra}\]"):
        importlib.import_module(f"topicalign.integrations.{extra}")
