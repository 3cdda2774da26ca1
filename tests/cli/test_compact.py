from pathlib import Path

import pytest

from topicalign.report.compact import REF


@pytest.mark.parametrize("command", ["review docs --ask Pets --no-rerank", "align docs"])
def test_compact_has_the_verdicts_and_spans_of_the_whole_json(run, command):
    whole, compact = run(f"{command} --json"), run(f"{command} --json --compact")
    assert len(compact.out) < len(whole.out) / 2
    cells = {(cell["topic"], cell["document"]): cell for cell in compact.json["cells"]}
    for topic in whole.json["topics"]:
        for id, cell in topic["coverage"].items():
            own = cells[topic["label"], id]
            assert own["verdict"] == cell["verdict"]
            if cell["evidence"]:
                ref = REF.fullmatch(own["passage"]["ref"])
                assert ref["id"] == id
                assert [int(ref["start"]), int(ref["end"])] == cell["evidence"][0]["span"]


def test_a_long_passages_quote_shows_its_value(run):
    filler = "without any deduction, set-off or counterclaim of rent, " * 9
    Path("a.md").write_text(f"# Rent\n\nThe tenant shall pay, {filler}rent of $900 a month.")
    Path("rent.toml").write_text('[Rent]\nanswer = "amount"')
    (cell,) = run("review a.md --checklist rent.toml --no-rerank --compact").json["cells"]
    assert cell["value"] == "USD 900 a month"
    quote = cell["passage"]["text"]
    assert quote.startswith("… ") and "$900" in quote and len(quote) < 310


def test_a_redline_marks_only_real_edits_and_says_when_it_is_cut(run):
    clause = "1. Rent\n\nThe tenant shall [-not-] pay {} a month.\n"
    Path("old.txt").write_text(clause.format("$900"))
    added = "\n2. Pets\n\n" + "Dogs stay on a leash. " * 99
    Path("new.txt").write_text(clause.format("$950") + added)
    rent, pets = run("compare old.txt new.txt --compact").json["changes"]
    assert rent["redline"].count("[-") == 1 and "950+}" in rent["redline"] and "cut" not in rent
    assert pets["cut"] and pets["redline"].endswith("…+}") and len(pets["redline"]) < 820


def test_compact_does_not_go_with_show(run):
    run("align docs --compact --show Rent").assert_fails(2, "--show", "--compact")
