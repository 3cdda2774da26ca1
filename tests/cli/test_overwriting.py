"""No output flag destroys a user's file, and every one may replace its own earlier output."""

import errno
import io
import os
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

import fsspec
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import RENT
from xlsxwriter import Workbook

from topicalign.api import segmenting
from topicalign.cli import main
from topicalign.cli.guard import check_replaceable
from topicalign.corrections.fields import parse
from topicalign.corrections.file import read_entries

OUTPUTS = {
    "--html": "o.html",
    "--xlsx": "o.xlsx",
    "--csv": "o.csv",
    "--output": "o.jsonl",
    "--save-model": "m",
    "--save-checklist": "o.toml",
    "--save-corrections": "c.jsonl",
}
DOCUMENTS = {
    ".txt": RENT,
    ".html": f"<p>{RENT}</p>",
    ".csv": f'text\n"{RENT}"\n',
    ".jsonl": f'{{"text": "{RENT}"}}\n',
    ".toml": "# Ours\n[Rent]\n",
}


def assert_refused(run, command, name):
    before = Path(name).read_bytes()
    run(command).assert_fails(2, repr(name))
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("flag", OUTPUTS)
def test_no_file_of_the_users_is_replaced_whatever_its_suffix(run, flag):
    for suffix, text in DOCUMENTS.items():
        if (flag, suffix) != ("--save-corrections", ".csv"):
            Path(f"own{suffix}").write_text(text)
            assert_refused(run, f"align docs --checklist nda {flag} own{suffix}", f"own{suffix}")


def test_nor_is_a_workbook_a_table_or_an_archive_of_the_right_kind(run):
    with Workbook("budget.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Our budget")
    Path("locked.xlsx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    pq.write_table(pa.table({"id": ["a"], "text": [RENT]}), "own.parquet")
    with ZipFile("own.topics", "w") as archive:
        archive.writestr("model.json", "{}")
    for name in "budget.xlsx", "locked.xlsx":
        assert_refused(run, f"review docs --ask Rent --xlsx {name}", name)
        assert_refused(run, f"compare docs/a.md docs/b.md --xlsx {name}", name)
        assert_refused(run, f"checklists nda --save {name}", name)
    assert_refused(run, "segment docs --output own.parquet", "own.parquet")
    assert_refused(run, "align docs --save-model own.topics", "own.topics")


def test_nor_one_behind_a_link_or_a_url(run, tmp_path):
    Path("own.jsonl").write_text(DOCUMENTS[".jsonl"])
    Path("link.jsonl").symlink_to("own.jsonl")
    remote = f"memory://{tmp_path.name}/own.jsonl"
    fsspec.filesystem("memory").put("own.jsonl", remote)
    for name in "link.jsonl", f"file://{tmp_path}/own.jsonl", remote:
        run(f"segment docs --output {name}").assert_fails(2, "would replace")
    assert fsspec.filesystem("memory").cat(remote) == Path("own.jsonl").read_bytes()


@pytest.mark.parametrize("command", ["segment docs --output", "segment docs --html"])
def test_nor_one_that_was_saved_during_the_run(run, monkeypatch, command):
    work = segmenting.segment_document

    def meanwhile(document, options):
        Path("own.jsonl").write_text("Mine")
        return work(document, options)

    monkeypatch.setattr(segmenting, "segment_document", meanwhile)
    assert (run(f"{command} own.jsonl").status, Path("own.jsonl").read_text()) == (2, "Mine")


def test_nor_is_it_where_the_other_matches_are_of_other_kinds(run):
    Path("docs/0.html").write_text(DOCUMENTS[".html"])
    run("align --html docs/0.html docs/a.md docs/b.md").assert_fails(2, "would replace")


@pytest.mark.parametrize("flag", ["--save-model", "--save-checklist"])
def test_nor_where_it_is_the_only_match(run, flag):
    Path("lease.txt").write_text("Rent is due.")
    run(f"align docs {flag} lease.txt").assert_fails(2, "would replace 'lease.txt'")


def test_empty_files_and_earlier_outputs_are_replaced_but_not_once_edited(run):
    command = "align docs --no-rerank --checklist list.txt " + " ".join(
        map(" ".join, OUTPUTS.items())
    )
    for name in OUTPUTS.values():
        Path(name).touch()
    for topics in "Rent", "Pets":
        Path("list.txt").write_text(topics)
        assert run(command).status == 0
    assert "[Pets]" in Path("o.toml").read_text()
    Path("o.toml").write_text(Path("o.toml").read_text().replace("[Pets]", "[Animals]"))
    Path("o.csv").write_bytes(Path("o.csv").read_bytes().replace(b"\r\n", b",my notes\r\n"))
    book = openpyxl.load_workbook("o.xlsx")
    book["Grid"]["H3"] = "Ask the agent"
    book.save("o.xlsx")
    for flag in "--save-checklist", "--csv", "--xlsx":
        assert_refused(run, f"align docs {flag} {OUTPUTS[flag]}", OUTPUTS[flag])


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: data.replace(b",missing,", b",covered,", 1),
        lambda data: data.replace(b",,,", b",,ask the agent,", 1),
        lambda data: data[: data.rindex(b"\r\ndocs/") + 2],
        lambda data: data.replace(b"False", b"FALSE"),
    ],
    ids=["a verdict", "a note", "the last row deleted", "saved by a spreadsheet"],
)
def test_a_table_is_not_replaced_after_an_edit_within_its_own_columns(run, edit):
    command = "review docs --ask Pets --no-rerank --csv o.csv"
    assert [run(command).status for _ in range(2)] == [0, 0]
    Path("o.csv").write_bytes(edit(Path("o.csv").read_bytes()))
    assert_refused(run, command, "o.csv")


@pytest.mark.parametrize("command", ["align", "review --ask Rent", "shared"])
def test_it_is_said_that_no_document_could_be_read(run, command):
    Path("bad.txt").write_bytes(bytes(range(256)))
    outcome = run(f"{command} bad.txt --skip-unreadable --json")
    assert (outcome.status, outcome.out) == (1, "")
    assert "error: No document could be read" in outcome.err


@pytest.mark.parametrize(("name", "status"), [("c.toml", 0), ("c.xlsx", 0), ("c.csv", 2)])
def test_a_checklist_that_may_have_been_edited_is_replaced_only_by_itself(run, name, status):
    assert [run(f"checklists nda --save {name}").status for _ in range(2)] == [0, 0]
    assert run(f"checklists lease --save {name}").status == status


def test_the_outputs_of_the_last_release_are_known(run):
    book = Path(__file__).parents[1] / "release/0.2/corrections.xlsx"
    for name in "read.xlsx", "old.xlsx":
        shutil.copy(book, name)
    check_replaceable("--xlsx", "old.xlsx", [parse(e) for e in read_entries(Path("read.xlsx"))])
    assert_refused(run, "align docs --xlsx old.xlsx", "old.xlsx")


@pytest.mark.parametrize(
    "command",
    ["segment {} --output o.jsonl", "segment {} --html o.html", "review {} --ask Rent --csv o.csv"],
)
def test_good_output_is_not_replaced_by_none(run, command):
    Path("bad.txt").write_bytes(bytes(range(256)))
    assert run(command.format("docs/b.md")).status == 0
    before = {path: path.read_bytes() for path in Path().glob("*o.*")}
    assert run(command.format("bad.txt --skip-unreadable")).status == 1
    assert {path: path.read_bytes() for path in Path().glob("*o.*")} == before


def test_files_are_written_though_the_readers_of_both_streams_have_gone(monkeypatch):
    for name in "stdout", "stderr":
        reader, writer = os.pipe()
        os.close(reader)
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.FileIO(writer, "w")))
    assert main(["align", "docs", "--csv", "o.csv", "--html", "o.html"]) == 141
    sys.stdout.close()
    reader, writer = os.pipe()
    os.close(reader)
    sys.stdout = io.TextIOWrapper(io.FileIO(writer, "w"))
    assert main(["segment", "docs", "--html", "s.html"]) == 141
    sys.stdout.close()
    sys.stderr.close()
    assert all(Path(name).stat().st_size for name in ("o.csv", "o.html", "s.html"))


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
