import csv

import pandas as pd

from report.built import HOSTILE, RENT, build, hostile, leases
from topicalign.report.grid.rows import is_unedited_csv


def read_csv(alignment, folder):
    alignment.write_csv(folder / "grid.csv")
    with (folder / "grid.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_passage_rows_tile_each_document_and_name_unmatched_passages():
    alignment = leases()
    frame = pd.DataFrame(alignment.passage_rows())
    for row in frame.itertuples():
        assert alignment.document(row.document).text[row.start : row.end] == row.text
    other = frame[frame.document == "in/other.txt"]
    assert list(other.label) == ["Parking", "Deposit", "Rent", "Rent"]
    assert list(other.topic.isna()) == [True, False, False, False]
    assert list(other.first_page) == [1, 2, 3, 4]


def test_coverage_rows_hold_every_verdict_with_the_metadata():
    frame = pd.DataFrame(leases().coverage_rows()).set_index(["label", "document"])
    assert len(frame) == 3 * 4
    rent = frame.loc["Rent", "in/other.txt"]
    assert (rent.verdict, rent.passages, rent.words) == ("covered", 2, 8)
    assert rent.citation == "§3, p. 3; §4, p. 4"
    pets = frame.loc["Pets", "in/close.pdf"]
    assert (pets.verdict, pets.doubtful, pets.nearest_citation) == ("missing", True, "§2")
    assert (pets["metadata.year"], pets["metadata.verdict"]) == (2026, "signed")
    assert list(frame.loc["Parking"].verdict) == ["missing", "missing", "covered"]
    assert set(frame.loc["Parking"].only_in) == {"in/other.txt"}


def test_unspaced_scripts_count_a_word_a_character():
    (row,) = build(["T"], {"a": [("T", "租客支付 rent")]}).coverage_rows()
    assert row["words"] == 5


def test_csv_holds_the_coverage_rows_in_an_encoding_that_excel_recognises(tmp_path):
    rows = read_csv(leases(), tmp_path)
    assert [list(row) for row in rows] == [[*row, "checksum"] for row in leases().coverage_rows()]
    assert (rows[0]["citation"], rows[0]["text"]) == ("§1, p. 1", RENT)
    assert (tmp_path / "grid.csv").read_bytes().startswith(b"\xef\xbb\xbfdocument,")


def test_no_csv_field_opens_a_formula(tmp_path):
    rows = read_csv(hostile(), tmp_path)
    assert rows[0]["document"] == rows[0]["label"] == rows[0]["text"] == "'" + HOSTILE
    assert not [field for row in rows for field in row.values() if field[:1] in set("=+-@")]


def test_csv_with_no_rows_keeps_its_header(tmp_path):
    assert read_csv(build([], {"a": []}), tmp_path) == []
    assert "verdict" in pd.read_csv(tmp_path / "grid.csv").columns


def test_a_csv_with_any_text_is_known_to_be_unedited(tmp_path):
    long = build(["Rent"], {"a": [("Rent", "Rent\r is\n due. " * 20_000)]})
    for alignment in hostile(), long, build([], {"a": []}):
        alignment.write_csv(tmp_path / "grid.csv")
        assert is_unedited_csv((tmp_path / "grid.csv").read_bytes())


def test_a_document_with_only_unread_parts_gets_a_caution():
    alignment = build([], {"a": []}, facts={"a": {"unread_parts": ("an attachment",)}})
    assert "Some parts of 1 document could not be read." in alignment._repr_html_()
