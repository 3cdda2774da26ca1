import datetime
import io
import json
import pickle
import subprocess
import sys
from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace

import fsspec
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from samples import PETS, RENT

import topicalign as ta
from topicalign.documents import decoding
from topicalign.documents.given import as_document, as_documents
from topicalign.documents.sources import ReadOptions, iter_sources
from topicalign.errors import OptionError


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def ids(documents):
    return [document.id for document in documents]


def rows(documents):
    return [(document.id, document.text, document.metadata) for document in documents]


def test_nested_folders_in_order_without_clutter():
    for name in ("b.txt", "a/b.txt", "a/README", ".hidden", ".git/x", "~$b.docx", "Thumbs.db"):
        write(f"docs/{name}", RENT)
    write("docs/c.jsonl", '{"id": 7, "text": "One."}\n{"text": "Two."}\n')
    assert ids(ta.read("docs")) == ["docs/a/b.txt", "docs/a/README", "docs/b.txt", "7", "4"]


@pytest.mark.skipif(sys.platform == "win32", reason="links and such names need privileges")
def test_a_looping_link_and_control_characters_in_a_name():
    write("docs/a.txt", RENT)
    Path("docs/loop").symlink_to(Path("docs").absolute())
    assert ids(ta.read("docs")) == ["docs/a.txt"]
    assert len(ta.read("docs/../docs")) == 1
    write("docs/\x1b[31m.pdf", "")
    with pytest.raises(ta.UnreadableError, match=r"docs/\\x1b\[31m\.pdf"):
        ta.read("docs")


def test_ids():
    path = write("a.txt", RENT)
    given = [RENT, path, path, {"id": 9, "text": ""}, {"text": ""}, as_document(PETS)]
    assert ids(as_documents(given)) == ["0", "a.txt", "a.txt#2", "9", "4", "0#2"]
    table = write("t.jsonl", '{"id": "x", "text": ""}')
    assert ids(ta.read([table, table])) == ["x", "x#2"]
    with pytest.raises(ta.TopicAlignError, match=r"u\.jsonl: line 1: the id 'x' is used twice"):
        ta.read([table, write("u.jsonl", table.read_text())])
    with pytest.raises(ta.TopicAlignError, match="Document 1: the id '1' is used twice"):
        list(as_documents([{"id": 1, "text": ""}, {"id": "1", "text": ""}]))


@pytest.mark.parametrize("given", ["a.txt", {"text": RENT}, as_document(RENT), None])
def test_one_document_is_not_several(given):
    with pytest.raises(ta.TopicAlignError, match="Expected several documents"):
        as_documents(given)


def test_several_documents_are_not_one():
    with pytest.raises(ta.TopicAlignError, match="holds several documents"):
        as_document(write("a.csv", "text\na\nb\n"))


def test_documents_come_lazily():
    assert ids(islice(as_documents(f"Rent {n}." for n in count()), 2)) == ["0", "1"]


def test_given_sentences_are_left_alone():
    sentences = ["Section 3", "One. Two", "2. Late Rent", "# THREE ", ""]
    headings = [{"sentence": 2, "level": 2}, {"sentence": 0, "level": 1}]
    record = {"sentences": sentences, "paragraph_starts": [2], "headings": headings, "by": "me"}
    document = as_document(record)
    assert document.text == "Section 3 One. Two\n\n2. Late Rent # THREE  "
    assert [document.text[a:b] for a, b in document.sentences] == [s.strip() for s in sentences]
    assert [(h.sentence, h.level, h.title, h.clause) for h in document.headings] == [
        (0, 1, "", "3"),
        (2, 2, "Late Rent", "2"),
    ]
    assert (document.paragraph_starts, document.ignored) == ((0, 2), ())
    assert document.metadata == {"by": "me"}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"body": "x"}, 'no "text" or "sentences" .*\'body\''),
        ({"text": 5}, '"text" is of type int'),
        ({"sentences": "One."}, '"sentences" is of type str'),
        ({"sentences": ["a", None]}, "sentence 1 is of type NoneType"),
        ({"sentences": ["a"], "paragraph_starts": [1]}, "not the index of one of its 1 sentences"),
        ({"sentences": ["a"], "headings": [0]}, "each heading must look like"),
        ({"sentences": ["a"], "headings": [{"sentence": 0, "level": 0}]}, "the level 0"),
        ({"text": "a", "paragraph_starts": [0]}, 'need "sentences"'),
        ({"id": [1], "text": ""}, "id is of type list"),
        (b"bytes", "is of type bytes"),
    ],
)
def test_a_wrong_mapping_is_explained(record, cause):
    with pytest.raises(ta.TopicAlignError, match=cause):
        as_document(record)


def test_metadata_becomes_json():
    record = {
        "text": "",
        "day": datetime.date(2024, 2, 1),
        "at": np.datetime64("2024-02-01T10:00:00.000000000"),
        "scores": np.array([1.5, np.nan, np.inf], dtype=np.float32),
        "nested": {1: (np.int64(2), pd.NaT, {"b", "a"})},
    }
    assert json.loads(json.dumps(as_document(record).metadata, allow_nan=False)) == {
        "day": "2024-02-01",
        "at": "2024-02-01T10:00:00",
        "scores": [1.5, None, None],
        "nested": {"1": [2, None, ["a", "b"]]},
    }


FRAME = pd.DataFrame({"Key": [1, 2], "Body": ["Rent; due, now.", None], "city": ["Leeds", "York"]})
EXPECTED = [("1", "Rent; due, now.", {"city": "Leeds"}), ("2", "", {"city": "York"})]


@pytest.mark.parametrize(
    "make",
    [
        lambda: FRAME,
        lambda: pa.Table.from_pandas(FRAME),
        lambda: write("a.parquet", FRAME.to_parquet()),
        lambda: write("a.csv", FRAME.to_csv(index=False)),
        lambda: write("a.CSV", "sep=;\nAll leases\n\n" + FRAME.to_csv(index=False, sep=";") + ";;"),
        lambda: write("a.tsv", FRAME.to_csv(sep="\t")),
        lambda: write("a.jsonl", FRAME.to_json(orient="records", lines=True)),
        lambda: write("a.json", FRAME.to_json(orient="records", indent=2)),
    ],
)
def test_every_kind_of_table(make):
    assert rows(ta.read(make(), text_column="body", id_column="Key")) == EXPECTED
    with pytest.raises(ta.TopicAlignError, match=r"no column 'text' .*text_column"):
        ta.read(make())


def test_a_displaced_column_is_kept():
    table = write("a.csv", "id,text,name,body\n1,short,a,Long.\n")
    assert rows(ta.read(table, text_column="body", id_column="name")) == [
        ("a", "Long.", {"original_id": "1", "original_text": "short"})
    ]


def test_a_column_needs_a_table():
    with pytest.raises(OptionError, match="text_column cannot be used"):
        ta.read(write("a.txt", RENT), text_column="body")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"text": ""}\n\n{"text": \n', "line 3: is not valid JSON"),
        ("a.jsonl", '["Rent"]', "line 1: is not a JSON object"),
        ("a.jsonl", "[" * 100_000, "line 1: .*nests too deep"),
        ("a.jsonl", "", "holds no documents"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,Rent, due\n', "line 4: has 3 cells"),
        ("a.csv", 'id,text\n1,"Rent\n2,Pets\n', "line 2: .*unclosed quote"),
        ("a.csv", "text,text\na,b\n", "has two columns called 'text'"),
        ("a.csv", "id,text\n1,Rent\nTotal\n", "line 3: has one cell"),
        ("a.csv", "", "is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_table(name, content, cause):
    with pytest.raises(ta.UnreadableError, match=f"{name}: {cause}"):
        ta.read(write(name, content))


def test_all_unreadable_files_at_once_or_one_by_one():
    write("docs/a.pdf", "")
    write("docs/b.txt", RENT)
    write("docs/c.jsonl", 'oops\n{"id": "c", "text": ""}')
    Path("empty").mkdir()
    inputs = ["docs", "empty", "missing.txt"]
    with pytest.raises(ta.UnreadableError) as raised:
        ta.read(inputs)
    errors = []
    assert ids(ta.read(inputs, on_unreadable=errors.append)) == ["docs/b.txt", "c"]
    assert [error.path for error in errors] == ["docs/a.pdf", "docs/c.jsonl", *inputs[1:]]
    assert all(str(error) in str(raised.value) for error in errors)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_an_error_raised_by_on_unreadable_ends_the_reading():
    seen = []

    def stop(error):
        seen.append(error)
        raise error

    write("docs/" + "a/" * 70 + "b.txt", RENT)
    with pytest.raises(ta.UnreadableError, match="over 64 folders deep"):
        ta.read("docs", on_unreadable=stop)
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"Rent is due.\r\nPay.", [("-", "Rent is due.\nPay.", {})]),
        (b"<!doctype html><p>Rent.", [("-", "Rent.", {})]),
        (
            b'\n{"id": "a", "text": "One."}\n{"text": "Two."}',
            [("a", "One.", {}), ("1", "Two.", {})],
        ),
        ('{"text": "Café."}\r\n'.encode("utf-16"), [("0", "Café.", {})]),
    ],
)
def test_standard_input(monkeypatch, data, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
    assert rows(ta.read("-")) == expected


def test_urls(tmp_path):
    folder = f"memory://{tmp_path.name}"
    for name, content in (("a/b.txt", RENT), ("c.csv", "id,text\nc,Pets.\n"), (".d", "")):
        with fsspec.open(f"{folder}/{name}", "w") as file:
            file.write(content)
    assert rows(ta.read(folder)) == [(f"{folder}/a/b.txt", RENT, {}), ("c", "Pets.", {})]
    with pytest.raises(ta.UnreadableError, match="no such file"):
        ta.read(f"{folder}/e.txt")


def test_sources_list_without_parsing_and_load_anywhere(monkeypatch):
    write("docs/a.pdf", "")
    write("docs/b.txt", RENT)
    broken, fine = pickle.loads(pickle.dumps(list(iter_sources("docs", ReadOptions()))))
    monkeypatch.chdir("docs")
    assert rows(as_documents([fine])) == [("docs/b.txt", RENT, {})]
    with pytest.raises(ta.UnreadableError, match=r"docs/a\.pdf"):
        broken.load()


def test_plain_text_loads_no_other_format_library():
    script = "import sys, topicalign; topicalign.read('a.txt'); print(*sys.modules)"
    write("a.txt", RENT)
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"lxml", "markdown_it", "numba", "pandas", "pikepdf", "pyarrow", "pypdfium2"}
    assert "chardet" in loaded
    assert heavy.isdisjoint(loaded)


def test_a_stray_quote_costs_only_its_own_row():
    rows = [f'{n},"Row, {n}."' if n != 11 else '11,"Row 11' for n in range(1, 101)]
    write("t.csv", "\n".join(["id,text", *rows]))
    errors = []
    assert len(ta.read("t.csv", on_unreadable=errors.append)) == 99
    assert ["line 12: has a stray" in str(error) for error in errors] == [True]


@pytest.mark.parametrize("closed_at", [12, 50])
@pytest.mark.parametrize("form", ["{n},{text}", "{text};{n}", "k{n}, {text}, Ann", "{n}\t{text}"])
def test_so_does_one_that_a_later_row_closes(form, closed_at):
    texts = {11: '"Row 11', closed_at: 'A nail of 5"'}
    rows = [form.format(n=n, text=texts.get(n, f"Row {n}")) for n in range(1, 101)]
    write("t.csv", "\n".join([form.format(n="ey", text="text"), *rows]))
    errors = []
    found = [document.text for document in ta.read("t.csv", on_unreadable=errors.append)]
    assert len(found) + len(errors) == 100 and 'A nail of 5"' in found
    assert ["line 12: has a stray" in str(e) for e in errors] == [True] * ("\t" not in form)


def test_in_one_column_it_is_told_with_its_lines():
    write("t.csv", 'text\nOne\n"Two\nThree\nA nail of 5"\nFive')
    with pytest.warns(ta.TopicAlignWarning, match="t.csv: lines 3 to 5: are read as one cell"):
        ta.read("t.csv")


@pytest.mark.parametrize("form", ['{n},"{text}"', '"{text}",{n}', 'Ann,"{text}"', '{n},"{text}",4'])
def test_a_cell_of_several_lines_is_still_one_cell(form):
    texts = [
        "Dear Ann,\nthanks, bye",
        "It is\n1,000 a month",
        "good,fast\nok,cheap",
        "Flat\n12, High St",
    ]
    rows = [form.format(n=n, text=text) for n, text in enumerate(texts)]
    write("t.csv", "\n".join([form.format(n="n", text="text"), *rows]))
    assert [document.text for document in ta.read("t.csv")] == texts


def test_endless_input_and_long_texts_are_refused_by_name(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size):
            return b"y\n" * (size // 2)

    monkeypatch.setattr(decoding, "LARGEST_DOCUMENT", 10_000)
    monkeypatch.setattr(decoding, "LONGEST_TEXT", 1000)
    monkeypatch.setattr(decoding, "MOST_LINES", 100)
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=Endless()))
    for name, text in ("a.txt", "y " * 600), ("b.html", "y " * 600), ("c.md", "y\n" * 200):
        write(name, text)
    errors = []
    assert ta.read(["-", "a.txt", "b.html", "c.md"], on_unreadable=errors.append) == []
    assert [e.path for e in errors if "over the limit" in e.cause] == [
        "-",
        "a.txt",
        "b.html",
        "c.md",
    ]


def test_a_fence_or_a_line_of_spaces_is_no_row():
    write("t.csv", '```csv\ntext\nOne.\n  \n""\nTwo.\n```\n')
    assert [document.text for document in ta.read("t.csv")] == ["One.", "", "Two."]
