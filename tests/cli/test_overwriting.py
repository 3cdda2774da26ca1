"""No output flag destroys a document, and every one may replace its own earlier output."""

import errno
from pathlib import Path

import pytest
from samples import PETS, RENT

from topicalign.api import segmenting
from topicalign.cli import main

OUTPUTS = [
    ("--html", "o.html"),
    ("--html", "page"),
    ("--xlsx", "o.xlsx"),
    ("--csv", "o.csv"),
    ("--output", "o.jsonl"),
    ("--output", "o.parquet"),
    ("--save-model", "m"),
    ("--save-checklist", "o.txt"),
    ("--save-checklist", "o.toml"),
    ("--save-checklist", "o.csv"),
]
DOCUMENTS = {
    ".txt": RENT,
    ".html": f"<p>{RENT}</p>",
    ".csv": f'text\n"{RENT}"\n',
    ".jsonl": f'{{"text": "{RENT}"}}\n',
}


@pytest.mark.parametrize("suffix", DOCUMENTS)
@pytest.mark.parametrize("flag", dict(OUTPUTS))
def test_the_first_match_of_a_wildcard_is_not_replaced(run, flag, suffix):
    paths = [Path(folder, f"lease{suffix}") for folder in "abc"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(DOCUMENTS[suffix])
    run(f"align {flag}", *map(str, paths)).assert_fails(2, "would replace", "lease")
    assert paths[0].read_text() == DOCUMENTS[suffix]


def test_nor_is_it_where_the_other_matches_are_of_other_kinds(run):
    Path("docs/0.html").write_text(DOCUMENTS[".html"])
    run("align --html docs/0.html docs/a.md docs/b.md").assert_fails(2, "would replace")


@pytest.mark.parametrize("flag", ["--save-model", "--save-checklist"])
def test_nor_where_it_is_the_only_match(run, flag):
    Path("lease.txt").write_text("Rent is due.")
    run(f"align docs {flag} lease.txt").assert_fails(2, "would replace 'lease.txt'")


@pytest.mark.parametrize(("flag", "name"), OUTPUTS)
def test_an_empty_file_and_an_earlier_output_are_replaced(run, flag, name):
    Path(name).touch()
    for text in RENT, PETS:
        Path("z.txt").write_text(text)
        assert run(f"align {flag} {name} z.txt docs").status == 0
        assert Path(name).stat().st_size


def test_standard_input_is_not_replaced_even_if_it_is_an_earlier_output(run, monkeypatch, capsys):
    run("segment docs --output s.jsonl")
    before = Path("s.jsonl").read_bytes()
    with Path("s.jsonl").open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert main(["segment", "-", "--output", "s.jsonl"]) == 2
    assert "is standard input" in capsys.readouterr().err
    assert Path("s.jsonl").read_bytes() == before


def test_a_table_that_may_be_coming_through_a_pipe_is_not_replaced(run):
    Path("s.jsonl").write_text(DOCUMENTS[".jsonl"])
    result = run("segment - --output s.jsonl", stdin=Path("s.jsonl").read_bytes())
    result.assert_fails(2, "would replace 's.jsonl'")


def full(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_is_named_and_no_work_is_said_to_be_saved(run, monkeypatch):
    monkeypatch.setattr("fsspec.implementations.local.LocalFileSystem.mv", full)
    run("segment docs --output s.jsonl").assert_fails(1, "No space left", "Free some space")
    assert [path.name for path in Path().iterdir()] == ["docs"]
    monkeypatch.setattr(Path, "replace", full)
    run("align docs --csv a.csv").assert_fails(1, "No space left", "Free some space")


def test_of_two_runs_with_one_output_the_later_says_what_happened(run, monkeypatch, capsys):
    monkeypatch.setattr("topicalign.execution.resuming.PART_RECORDS", 1)
    work = segmenting.segment_document

    def overtaken(document, options):
        if document.id == "docs/c.md":
            assert main(["segment", "docs/b.md", "--output", "s.jsonl"]) == 0
            capsys.readouterr()
        return work(document, options)

    monkeypatch.setattr(segmenting, "segment_document", overtaken)
    run("segment docs --output s.jsonl").assert_fails(1, "Another run with the same output")
    assert len(Path("s.jsonl").read_text(encoding="utf-8").splitlines()) == 1
    assert {path.name for path in Path().iterdir()} == {"docs", "s.jsonl"}
