import json
import os
import socket
from pathlib import Path

import fsspec
import pyarrow.parquet as pq
import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.api import segmenting


@pytest.fixture(autouse=True)
def rows(workplace, monkeypatch):
    monkeypatch.setattr("topicalign.execution.resuming.PART_RECORDS", 3)
    Path("many").mkdir()
    for n in range(10):
        Path(f"many/{n}.txt").write_text(f"{RENT} {(PETS, FIRE)[n % 2]}")


@pytest.fixture
def worked(monkeypatch):
    """The names that get segmented. The first arrival at 7.txt is a Ctrl-C."""
    names, work, stops = [], segmenting.segment_document, ["7"]

    def watched(document, options):
        name = Path(document.id).stem
        if name in stops:
            stops.clear()
            names.clear()
            raise KeyboardInterrupt
        names.append(name)
        return work(document, options)

    monkeypatch.setattr(segmenting, "segment_document", watched)
    return names


def records(path):
    with fsspec.open(path) as stream:
        return [json.loads(line) for line in stream.read().splitlines()]


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def test_json_lines_hold_what_json_prints_and_nothing_is_left_over(run):
    result = run("segment many --output out.jsonl")
    assert (result.status, result.out) == (0, "")
    assert records("out.jsonl") == run("segment many --json").lines
    assert {path.name for path in Path().iterdir()} == {"docs", "many", "out.jsonl"}


@pytest.mark.parametrize("command", ["segment", "segment --method mi --n-segments 2", "apply m"])
def test_parquet_holds_all_that_json_lines_do(run, command):
    ta.align(Path("docs")).model.save("m")
    Path("many/bad.txt").write_bytes(bytes(range(256)))
    Path("many/talk.srt").write_text(f"1\n00:00:01,000 --> 00:00:09,500\n{RENT}\n")
    Path("many/t.jsonl").write_text(json.dumps({"id": "row", "text": RENT, "tags": ["x", 1]}))
    for suffix in "jsonl", "parquet":
        assert run(f"{command} docs many --skip-unreadable --output out.{suffix}").status == 4
    stored = without_nulls(pq.read_table("out.parquet").to_pylist())
    for row in stored:
        row.update({key: json.loads(row[key]) for key in ("metadata", "paper") if key in row})
    assert without_nulls(stored) == without_nulls(records("out.jsonl"))


def test_half_a_surrogate_pair_keeps_its_place_in_parquet(run):
    Path("t.jsonl").write_text(json.dumps({"sentences": [f"\ud83d {RENT}"]}))
    assert run("segment t.jsonl --output out.parquet").status == 0
    (row,) = pq.read_table("out.parquet").to_pylist()
    assert row["segments"][0]["text"] == f"\ufffd {RENT}"


def test_apply_streams_the_records_of_a_whole_run_and_still_gates(run):
    ta.align(Path("docs")).model.save("m")
    result = run("apply m many --output streamed.jsonl --require Pets")
    assert (result.status, result.err.count("lacks: Pets")) == (3, 5)
    assert run("apply m many --output whole.jsonl --csv r.csv").status == 0
    assert records("streamed.jsonl") == records("whole.jsonl")


@pytest.mark.parametrize("remote", [False, True])
def test_an_interrupted_run_leaves_no_output_and_goes_on(run, worked, tmp_path, remote):
    inputs, output = "many", "out.jsonl"
    if remote:
        inputs, output = (f"memory://{tmp_path.name}/{name}" for name in (inputs, output))
        fsspec.filesystem("memory").put("many", inputs, recursive=True)
    assert run(f"segment {inputs} --output {output}").status == 130
    system, path = fsspec.url_to_fs(output)
    assert not system.exists(path)
    result = run(f"segment {inputs} --output {output}")
    assert (result.status, worked) == (0, ["7", "8", "9"])
    assert "finished 7" in result.err
    assert records(output) == run(f"segment {inputs} --json").lines


@pytest.mark.parametrize(
    ("change", "flags", "first_redone"),
    [
        (lambda: None, "--max-size 300", 0),
        (lambda: None, "--language de", 0),
        (lambda: Path("many/4.txt").write_text(FIRE), "", 3),
        (lambda: Path("many/1.txt").unlink(), "", 0),
        (lambda: Path("many/99.txt").write_text(FIRE), "", 7),
    ],
)
def test_saved_parts_are_kept_only_while_they_hold(run, worked, change, flags, first_redone):
    run("segment many --output out.jsonl")
    change()
    assert run(f"segment many --output out.jsonl {flags}").status == 0
    assert worked[0] == str(first_redone)
    assert records("out.jsonl") == run(f"segment many --json {flags}").lines


def test_a_changed_style_sheet_is_a_changed_page(run):
    Path("a.html").write_text(f"<link rel=stylesheet href=a.css><p>{FIRE}<p id=b>Pets are welcome.")
    Path("a.css").write_text("")
    command = "segment a.html absent.txt --output out.jsonl"
    assert run(command).status == 1
    Path("a.css").write_text("#b {display: none}")
    assert "Resuming" not in run(f"{command} --skip-unreadable").err
    assert "welcome" not in Path("out.jsonl").read_text()


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_saved_parts_are_private(run, worked):
    run("segment many --output out.jsonl")
    folder = Path(".out.jsonl.parts")
    assert {path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())} == {0o700, 0o600}


@pytest.mark.parametrize(
    ("flags", "resumes"),
    [
        ("--require Rent --allow-doubt", True),
        ("--no-rerank", False),
        ("--ask Pets", False),
        ("--corrections c.jsonl", False),
    ],
)
def test_a_review_resumes_only_with_the_same_questions(run, flags, resumes):
    Path("c.jsonl").write_text('{"document": "docs/a.md", "topic": "Rent", "verdict": "missing"}')
    command = "review docs absent.txt --ask Rent --output out.jsonl"
    assert run(command).status == 1
    assert ("Resuming" in run(f"{command} --skip-unreadable {flags}").err) == resumes


def test_a_model_saved_anew_is_a_change_of_options(run, worked):
    ta.align(Path("docs")).model.save("m")
    run("segment many --model m --output out.jsonl")
    ta.align(Path("docs"), checklist=["Money", "Animals"]).model.save("m")
    run("segment many --model m --output out.jsonl")
    assert len(worked) == 10


def test_a_bad_file_keeps_the_old_output_and_skipping_then_loses_no_work(run):
    Path("out.jsonl").write_text(old := '{"format": 1, "id": "old"}')
    Path("many/5.txt").write_bytes(bytes(range(256)))
    result = run("segment many --output out.jsonl")
    assert (result.status, "many/5.txt" in result.err) == (1, True)
    assert Path("out.jsonl").read_text() == old
    result = run("segment many --output out.jsonl --skip-unreadable")
    assert (result.status, "finished 10" in result.err) == (4, True)
    assert records("out.jsonl")[5]["skipped"] in result.err


def test_a_mistyped_input_leaves_nothing_behind_and_destroys_no_saved_work(run, worked):
    run("segment absent --output out.jsonl").assert_fails(1, "absent")
    assert not list(Path().glob("*out*"))
    run("segment many --output out.jsonl")
    assert run("segment absent --output out.jsonl").status == 1
    assert worked == []
    run("segment many --output out.jsonl")
    assert worked == ["7", "8", "9"]


def test_an_unreachable_scheduler_is_a_clear_error(run, monkeypatch):
    monkeypatch.setattr("topicalign.execution.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        run(f"segment many --scheduler {address}").assert_fails(1, "No Dask scheduler", address)
    run("segment many --scheduler nonesuch://127.0.0.1").assert_fails(2, "--scheduler must")
