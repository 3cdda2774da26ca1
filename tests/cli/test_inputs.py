import json
from pathlib import Path

import pytest
from samples import PETS, RENT

BINARY = bytes(range(256)) * 8


@pytest.fixture
def bad_files():
    Path("docs/b2.txt").write_bytes(BINARY)
    Path("docs/rows.jsonl").write_text(json.dumps({"id": "row", "text": RENT}) + "\n{broken\n")


def test_standard_input_is_a_text_or_json_lines(run):
    assert run("segment - --json", stdin=RENT.encode()).json["segments"][0]["text"] == RENT
    rows = "\n".join(json.dumps({"id": id, "text": PETS}) for id in "xy")
    assert [line["id"] for line in run("segment - --json", stdin=rows.encode()).lines] == ["x", "y"]


def test_a_tables_columns_are_named_by_flags(run):
    Path("t.csv").write_text(f"key,body,city\nk1,{RENT},Leeds\n")
    record = run("segment t.csv --json --text-column body --id-column key").json
    assert (record["id"], record["metadata"]) == ("k1", {"city": "Leeds"})


def test_wildcards_expand_as_a_windows_shell_does_not(run):
    Path("docs/[x] d.md").write_text(RENT)
    Path("docs/~$a.md").write_bytes(BINARY)
    assert len(run("segment docs/*.md --json").lines) == 4
    assert run("segment --json", "docs/[x]*").json["id"] == "docs/[x] d.md"
    run("segment docs/*.pdf").assert_fails(1, "docs/*.pdf")


@pytest.mark.parametrize("command", ["align", "segment", "shared"])
def test_a_missing_file_or_an_empty_folder_is_one_line(run, command):
    Path("empty").mkdir()
    run(f"{command} absent.txt").assert_fails(1, "absent.txt", "no such file")
    run(f"{command} empty").assert_fails(1, "empty", "no documents")


@pytest.mark.parametrize("command", ["align", "segment", "shared"])
def test_all_unreadable_files_are_named_at_once(run, bad_files, command):
    result = run(f"{command} docs")
    assert result.status == 1
    assert "docs/b2.txt" in result.err
    assert "docs/rows.jsonl: line 2" in result.err
    assert "--skip-unreadable" in result.err


@pytest.mark.parametrize("command", ["align", "shared"])
def test_skipped_files_are_listed_in_the_result(run, bad_files, command):
    result = run(f"{command} docs --skip-unreadable --json")
    assert result.status == 4
    assert len(result.json["documents"]) == 4
    skipped = {file["path"]: file["cause"] for file in result.json["skipped"]}
    assert set(skipped) == {"docs/b2.txt", "docs/rows.jsonl"}
    assert all(cause in result.err for cause in skipped.values())


def test_a_skipped_file_keeps_its_place_in_a_stream(run, bad_files):
    result = run("segment docs --skip-unreadable --json")
    assert result.status == 4
    assert ["skipped" in line for line in result.lines] == [0, 0, 1, 0, 0, 1]


def test_a_missing_topic_outranks_a_skipped_file(run, bad_files):
    assert run("align docs --skip-unreadable --require Pets").status == 3


def test_control_characters_never_reach_the_terminal(run):
    text = f"# Rent \x1b[2J \x9b \u202e :smile: [red]x[/red]\n\n{RENT} \x07 \x1b]0;title\x07"
    rows = [{"id": f"{id}\x1b[31m\n[/b]\x9b", "text": text} for id in "xy"]
    rows.append({"id": "\x1b[1m", "text": "It is so."})
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    commands = (
        "align",
        "align --show 0",
        "align --require-all",
        "segment",
        "segment --json",
        "shared",
    )
    results = [run(f"{command} rows.jsonl") for command in commands]
    results += [run("align", "\x1b[2Jabsent"), run("align docs", "--\x1b[2J")]
    assert [result.status for result in results] == [0, 0, 3, 0, 0, 0, 1, 2]
    for result in results:
        assert not set(result.out + result.err) & set("\x1b\x9b\x07\u202e\ud800")
    assert ":smile: [red]x[/red]" in " ".join(results[1].out.split())
    assert results[4].lines[0]["id"] == rows[0]["id"]
