import json
import re
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

import topicalign as ta

REVIEW = "review docs --no-rerank --checklist topics.toml"
ALARM = {"document": "docs/c.md", "topic": "Smoke alarms", "verdict": "covered", "quote": "Dogs"}


@pytest.fixture(autouse=True)
def checklist(workplace):
    Path("topics.toml").write_text(
        '[[topic]]\nname = "Rent"\n[[topic]]\nname = "Smoke alarms"\n'
        '[[topic]]\nname = "Pets"\nforbidden = true\n'
    )


def write_lines(name, *records):
    Path(name).write_text("".join(f"{json.dumps(record)}\n" for record in records))


def test_json_is_the_librarys_result_and_show_quotes_it(run):
    result = ta.review(Path("docs"), Path("topics.toml"), rerank=False)
    assert run(f"{REVIEW} --json").json == result.to_dict()
    shown = run(f"{REVIEW} --show rent").out
    assert f"[§2] {result.cell('Rent', 'docs/b.md').evidence[0].text}" in shown


def test_a_misspelt_topic_fails_before_any_document_is_read(run):
    run("review gone --checklist topics.toml --require Rnet").assert_fails(1, "nearest is 'Rent'")
    run("review docs").assert_fails(2, "--checklist")


def test_checklists_and_questions_join(run):
    Path("more.toml").write_text('[RENT]\nanswer = "amount"\n[Parking]\n')
    result = run(f"{REVIEW} --checklist more.toml --ask parking --json --ask", "Who repairs?").json
    labels = [topic["label"] for topic in result["topics"]]
    assert labels == ["Rent", "Smoke alarms", "Pets", "Parking", "Who repairs?"]
    assert result["topics"][0]["answer"] == "amount"
    files = [Path("topics.toml"), Path("more.toml")]
    assert (
        ta.review(Path("docs"), [*files, "parking", "Who repairs?"], rerank=False).to_dict()
        == result
    )
    assert run("review docs --ask Rent --require-all --allow-doubt").status == 0


@pytest.mark.parametrize("keys", ["", 'must_contain = "dog"'])
def test_a_topic_on_which_checklists_differ_is_refused(run, keys):
    Path("more.toml").write_text(f"[Pets]\n{keys}")
    run(f"{REVIEW} --checklist more.toml").assert_fails(1, "forbidden", "topics.toml", "more.toml")


def test_a_stream_gives_the_cells_of_a_whole_run(run):
    write_lines("fixes.jsonl", ALARM)
    command = f"{REVIEW} --corrections fixes.jsonl"
    whole = run(f"{command} --json --output whole.parquet").json
    assert run(f"{command} --output out.parquet").status == 0
    records = pq.read_table("out.parquet").to_pylist()
    assert records == pq.read_table("whole.parquet").to_pylist()
    for record in records:
        cells = [topic["coverage"][record["id"]] for topic in whole["topics"]]
        assert [{key: t[key] for key in cells[0]} for t in record["topics"]] == cells
    assert records[2]["topics"][1]["corrected"]


@pytest.mark.parametrize("output", ["--output out.jsonl", "--csv out.csv"])
def test_quotes_that_are_not_in_their_texts_get_a_line_each_and_no_output(run, output):
    write_lines(
        "fixes.jsonl", *(ALARM | {"document": f"docs/{n}.md", "quote": "Owls"} for n in "ab")
    )
    failed = run(f"{REVIEW} --corrections fixes.jsonl {output}")
    errors = [line for line in failed.err.splitlines() if line.startswith("error")]
    assert [line.split(": ")[1] for line in errors] == [f"fixes.jsonl, line {n}" for n in (1, 2)]
    assert (failed.status, list(Path().glob("out.*"))) == (1, [])


def test_a_reviewers_work_is_never_written_over_until_it_is_saved(run):
    assert [run(f"{REVIEW} --xlsx grid.xlsx").status for _ in range(2)] == [0, 0]
    book = openpyxl.load_workbook("grid.xlsx")
    sheet = book["Cells"]
    sheet.cell(2, next(sheet.values).index("Reviewer's verdict") + 1, "missing")
    book.save("grid.xlsx")
    write_lines("all.jsonl", ALARM)
    run(f"{REVIEW} --xlsx grid.xlsx").assert_fails(2, "holds corrections")
    save = f"{REVIEW} --corrections grid.xlsx --save-corrections all.jsonl"
    run(save).assert_fails(2, "holds corrections")
    assert "2 corrected" in run(f"{save} --corrections all.jsonl").out
    again = run(f"{REVIEW} --corrections all.jsonl --xlsx grid.xlsx")
    assert (again.status, "2 corrected" in again.out) == (0, True)
    for command in REVIEW, "align docs", "compare docs/a.md docs/b.md":  # it now carries them
        run(f"{command} --xlsx grid.xlsx").assert_fails(2, "holds corrections")
    run(f"{REVIEW} --output all.jsonl").assert_fails(2, "holds corrections")
    book = openpyxl.load_workbook("grid.xlsx")
    book.create_sheet("Mine")["A1"] = "Ask the agent"
    book.save("grid.xlsx")
    run(f"{REVIEW} --corrections all.jsonl --xlsx grid.xlsx").assert_fails(2, "edited")


def test_a_faulty_file_that_is_to_be_saved_over_has_its_fault_named_and_stays(run):
    write_lines("all.jsonl", ALARM | {"verdict": "maybe"})
    failed = run(f"{REVIEW} --corrections all.jsonl --save-corrections all.jsonl")
    failed.assert_fails(1, "line 1", "'Smoke alarms' in docs/c.md")
    assert "maybe" in Path("all.jsonl").read_text()


def test_align_and_apply_take_corrections_and_save_them(run):
    write_lines("fixes.jsonl", ALARM)
    fixes = "--corrections fixes.jsonl --save-corrections"
    aligned = run(
        f"align docs --no-rerank --checklist topics.toml {fixes} a.jsonl --save-model m --json"
    )
    applied = run(f"apply m --no-rerank docs {fixes} b.jsonl --json")
    for result in aligned, applied:
        assert result.json["topics"][1]["coverage"]["docs/c.md"]["corrected"]
    assert "digest" in Path("a.jsonl").read_text() == Path("b.jsonl").read_text()
    assert run("apply m --no-rerank docs/c.md --corrections b.jsonl --output out.jsonl").status == 0
    assert json.loads(Path("out.jsonl").read_text())["topics"][1]["corrected"]
    run("align docs --corrections a.jsonl").assert_fails(2, "--corrections cannot")
    run("align docs --save-corrections c.jsonl").assert_fails(2, "--save-corrections cannot")


@pytest.mark.parametrize("command", [REVIEW, "align docs --no-rerank --checklist topics.toml"])
def test_what_is_passed_on_holds_nothing_of_other_documents(run, command):
    secret = {"document": "merger.txt", "topic": "Rent", "note": "Settle for half"}
    earlier = {"document": "docs/a.md", "digest": "0" * 32, "topic": "Rent"}
    write_lines(
        "all.jsonl",
        secret | {"verdict": "missing"},
        *(each | {"verdict": "covered", "quote": "Pay $777,123."} for each in (secret, earlier)),
    )
    files = "--html o.html --xlsx o.xlsx --csv o.csv --output o.jsonl --save-corrections all.jsonl"
    result = run(f"{command} --corrections all.jsonl --json {files}")
    texts = [result.out, *(Path(f"o.{s}").read_text("utf-8") for s in ("html", "csv", "jsonl"))]
    texts += [str([*sheet.values]) for sheet in openpyxl.load_workbook("o.xlsx")]
    assert not re.search("merger.txt|777,123|for half", "".join(texts))
    assert "merger.txt" in result.err
    assert len(Path("all.jsonl").read_text().splitlines()) == 3
