from pathlib import Path

import pytest

import topicalign as ta
from topicalign.cli import main

NAMES = ["0", "01", "1", "2", "10", "annex 9", "Annex 10", "lease", "lease 2", "v9/a", "v10/a"]


@pytest.fixture
def folder(tmp_path):
    for name in reversed(NAMES):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text("The rent is due monthly.")
    return tmp_path


def test_a_folder_is_read_in_natural_order(folder):
    ids = [Path(document.id) for document in ta.review(folder, ["Rent"]).documents]
    assert ids == [folder / f"{name}.txt" for name in NAMES]


def test_a_wildcard_is_read_in_natural_order(folder, capsys):
    assert main(["review", f"{folder}/**/*.txt", "--ask", "Rent", "--no-rerank", "--json"]) == 0
    printed = capsys.readouterr().out
    places = [printed.index(f'{folder.name}/{name}.txt"') for name in NAMES]
    assert places == sorted(places)
