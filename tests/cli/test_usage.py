import os
from pathlib import Path

import pytest

import topicalign as ta
from topicalign.cli.messages import in_flags
from topicalign.errors import OptionError


def test_version_and_help(run):
    assert run("--version").out == f"topicalign {ta.__version__}\n"
    commands = "align", "segment", "shared", "terms", "apply", "evaluate"
    assert all(command in run("").out for command in commands)
    for command in commands:
        result = run(f"{command} --help")
        assert (result.status, "--json" in result.out) == (0, True)


@pytest.mark.parametrize(
    ("command", "phrase"),
    [
        ("aling docs", "align"),
        ("align", "INPUT"),
        ("align docs --n-topic 3", "--n-topics"),
        ("align docs --n-topics many", "--n-topics"),
        ("align docs --n-topics 0", "--n-topics must"),
        ("align docs --method wmi", "--n-topics"),
        ("align docs --method lda", "--method must"),
        ("align docs --detail nan", "--detail must"),
        ("align docs --level 2", "--level"),
        ("align docs --weight-a 2", "--weight-a cannot"),
        ("align docs --method wmi --n-topics 2 --weight-b -1", "--weight-b must"),
        ("align docs --method mi --n-topics 2 --save-model m", "--save-model cannot"),
        ("align docs --method mi --n-topics 2 --weight-a 2", "--weight-a cannot"),
        ("align docs --template docs/a.md --detail 2", "Use --level"),
        ("align docs --template docs/a.md --template=docs/b.md", "--template takes one"),
        ("align docs --csv a.csv --csv b.csv", "--csv takes one"),
        ("align docs --save-examples", "--save-examples cannot"),
        ("align docs --json --show Rent", "--show cannot"),
        ("segment docs --jobs 0", "--jobs must"),
        ("segment docs --jobs 2 --scheduler 127.0.0.1:1", "--jobs cannot"),
        ("segment docs --max-size 0", "--max-size must"),
        ("segment docs --n-segments 2 --detail 2", "--detail cannot be used with --n-segments"),
        ("segment docs --output out.txt", "--output must end in .jsonl or .parquet"),
        ("segment docs --output out.jsonl --json", "--json cannot"),
        ("segment docs --language klingon", "--language"),
        ("segment docs --size words", "--min-size, --max-size or --overlap"),
        ("segment docs --max-size 9 --size tokens", "--size must be characters, words, or"),
        ("align absent.txt --save-checklist list.json", ".toml"),
        ("align - --template -", "only once"),
        ("terms - -", "only once"),
        ("terms docs/a.md docs/b.md --alpha 7", "--alpha must"),
    ],
)
def test_wrong_usage_is_one_line_that_names_the_flag(run, command, phrase):
    run(command).assert_fails(2, phrase)


def test_an_impossible_count_is_bad_input(run):
    run("segment docs/b.md --n-segments 99").assert_fails(1, "docs/b.md", "--n-segments")


@pytest.mark.parametrize("command", ["terms docs/a.md docs", "align docs/a.md --template docs"])
def test_a_folder_is_no_single_document(run, command):
    run(command).assert_fails(1, "docs: ", "one document. Give a file")


def test_values_and_file_names_are_not_taken_for_flags():
    message = "size must be set, not 'with size n_topics'. See max_size.txt or a/min_size."
    assert in_flags(OptionError(message)) == f"--{message}"


def test_warnings_are_plain_lines(run):
    result = run("segment -", stdin=b"It is so. So it is.")
    assert result.status == 0
    (line,) = result.err.splitlines()
    assert line.startswith("warning: ")


@pytest.mark.parametrize(
    ("flags", "status", "phrase"),
    [
        ("--html docs/a.md", 2, "is an input"),
        ("--save-model docs/../docs/a.md", 2, "is an input"),
        ("--checklist list.csv --csv list.csv", 2, "is an input"),
        ("--csv out --html ./out", 2, "both name"),
        ("--html list.csv", 2, "no earlier page"),
        ("--html -", 2, "needs a file"),
        ("--xlsx memory://r.xlsx", 2, "on this machine"),
        ("--html absent/r.html", 1, "folder does not exist"),
        ("--html docs", 1, "is a folder"),
        ("--output nonesuch://bucket/r.jsonl", 1, "cannot be opened"),
    ],
)
def test_outputs_are_checked_before_any_reading(run, flags, status, phrase):
    Path("list.csv").write_text("Rent\n")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    run(f"align docs absent.txt {flags}").assert_fails(status, phrase)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_an_input_is_known_under_another_name(run):
    os.link("docs/a.md", "r.html")
    run("segment docs/a.md --html r.html").assert_fails(2, "is an input")


def test_a_workbook_that_is_open_elsewhere_is_refused(run, monkeypatch):
    Path("r.xlsx").write_bytes(b"old")
    open_file = Path.open

    def locked(path, *arguments, **options):
        if path.name == "r.xlsx":
            raise PermissionError(13, "Permission denied")
        return open_file(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", locked)
    run("align absent.txt --xlsx r.xlsx").assert_fails(1, "r.xlsx", "Close it")


def test_an_output_in_an_input_folder_gets_a_warning(run):
    result = run("align docs --csv docs/r.csv")
    assert (result.status, "a later run will read it" in result.err) == (0, True)
