from pathlib import Path

import pytest

from topicalign.checklists.builtin import NAMES
from topicalign.checklists.checklist import as_checklist


def test_the_built_in_checklists_are_listed_and_shown_with_their_caveat(run):
    listed, shown = run("checklists").out, run("checklists lease").out
    assert all(name in listed for name in NAMES)
    assert "Security deposit" in shown
    assert all("model-written" in out and "no legal advice" in out for out in (listed, shown))


@pytest.mark.parametrize("file", ["mine.toml", "mine.xlsx"])
def test_a_saved_checklist_is_the_built_in_one(run, file):
    assert run(f"checklists nda --save {file}").status == 0
    assert as_checklist(Path(file)) == as_checklist("nda")


@pytest.mark.parametrize("command", ["checklists leese", "align docs --checklist leese"])
def test_an_unknown_name_lists_the_known_ones(run, command):
    run(command).assert_fails(1, "leese", ", ".join(NAMES))


def test_a_file_comes_before_a_built_in_checklist_of_its_name(run):
    Path("lease").write_text("Fire\n")
    assert [
        t["label"] for t in run("align docs --checklist lease --no-rerank --json").json["topics"]
    ] == ["Fire"]
