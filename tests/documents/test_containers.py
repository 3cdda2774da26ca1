"""Documents inside archives and Parquet files."""

import json
import tarfile
from pathlib import Path
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import PETS, RENT

import topicalign as ta
from topicalign.cli import main


@pytest.fixture
def archives(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ZipFile("all.zip", "w") as archive:
        archive.writestr("docs/a.txt", RENT)
        archive.writestr("docs/more/b.jsonl", json.dumps({"id": "b", "text": PETS}))
        archive.extractall()
    with tarfile.open("all.tar", "w") as archive:
        archive.add("docs")
    Path("bad.zip").write_text(RENT)


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_files_folders_and_tables_are_read_from_an_archive(archives, kind):
    (one,) = ta.read(f"{kind}://docs/a.txt::all.{kind}")
    assert (one.id, one.text) == (f"{kind}://docs/a.txt::all.{kind}", RENT)
    for folder in "docs", "docs/", "":
        found = ta.read(f"{kind}://{folder}::all.{kind}")
        assert [(d.id, d.text) for d in found] == [(one.id, RENT), ("b", PETS)]
    assert main(["segment", f"{kind}://docs::all.{kind}", "--output", "out.jsonl"]) == 0


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("zip://docs/none.txt::all.zip", "no such file"),
        ("zip://docs/a.txt::none.zip", "no such file"),
        ("zip://docs/a.txt::bad.zip", "archive cannot be opened"),
    ],
)
def test_what_is_wrong_with_an_archive_is_named(archives, url, cause):
    with pytest.raises(ta.UnreadableError, match=cause):
        ta.read(url)


@pytest.mark.parametrize("group_size", [1, 3])
def test_a_parquet_row_over_the_limit_is_refused_and_the_rest_read(
    tmp_path, monkeypatch, group_size
):
    monkeypatch.setattr("topicalign.documents.tables.frames.LARGEST_DOCUMENT", 10_000)
    table = pa.table({"text": [RENT, "rent " * 3000, PETS]})
    pq.write_table(table, tmp_path / "t.parquet", row_group_size=group_size)
    errors = []
    found = ta.iter_documents(tmp_path / "t.parquet", on_unreadable=errors.append)
    assert [document.text for document in found] == [RENT, PETS]
    (error,) = errors
    assert "row 2: is over the limit" in error.cause
