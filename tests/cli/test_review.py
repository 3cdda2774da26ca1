import json
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

import topicalign as ta

REVIEW = "review docs --checklist topics.toml"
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
    result = ta.review(Path("docs"), Path("topics.toml"))
    assert run(f"{REVIEW} --json").json == result.to_dict()
    shown = run(f"{REVIEW} --show rent").out
    assert f"[§2] {result.cell('Rent', 'docs/b.md').evidence[0].text}" in shown


@pytest.mark.parametrize("more", ["", "--output out.jsonl"])
def test_the_gate_fails_on_gaps_and_breaches_with_the_reason(run, more):
    assert run(f"{REVIEW} --require Rent {more}").status == 0
    gated = run(f"{REVIEW} --require-all {more}")
    assert gated.status == 3
    assert "docs/c.md lacks: Smoke alarms (missing" in gated.err
    assert "docs/a.md breaks: Pets (it is forbidden" in gated.err
    assert "docs/b.md" not in gated.err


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
    assert ta.review(Path("docs"), [*files, "parking", "Who repairs?"]).to_dict() == result
    assert run("review docs --ask Rent --require-all").status == 0


@pytest.mark.parametrize("keys", ["", 'must_contain = "dog"'])
def test_a_topic_on_which_checklists_differ_is_refused(run, keys):
    Path("more.toml").write_text(f"[Pets]\n{keys}")
    run(f"{REVIEW} --checklist more.toml").assert_fails(1, "forbidden", "topics.toml", "more.toml")


def test_streams_and_jobs_give_the_same_cells(run):
    write_lines("fixes.jsonl", ALARM)
    command = f"{REVIEW} --corrections fixes.jsonl"
    whole = run(f"{command} --json --output whole.parquet").json
    assert run(f"{command} --output out.parquet --jobs 2").status == 0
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
