import os
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from corrections.leases import KEYS, NOTICE, PETS, RENT, TEXTS, covered, missing, review

import topicalign as ta

NOTICE_TOPIC = "Notice to end the lease"


def fill(result, entries, name="grid.xlsx"):
    """Type into the reviewer's columns, sort the rows backwards, and hide every other one."""
    result.write_xlsx(name)
    book = openpyxl.load_workbook(name)
    sheet = book["Cells"]
    header, *rows = map(list, sheet.values)
    for row in rows:
        for column, typed in entries.get((row[0], row[1]), {}).items():
            row[header.index(f"Reviewer's {column}")] = typed
    for number, row in enumerate(reversed(rows), 2):
        sheet.row_dimensions[number].hidden = number % 2 == 0
        for column, value in enumerate(row, 1):
            sheet.cell(number, column).value = value
            if isinstance(value, str):
                sheet.cell(number, column).data_type = "s"
    book.save(name)
    return Path(name)


def saved_by_libreoffice(path):
    if (program := shutil.which("soffice")) is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("No LibreOffice: put soffice on PATH.")
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    command = [program, profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", path]
    subprocess.run(command, check=True, capture_output=True, timeout=240)
    return "saved" / path


def test_corrections_come_back_through_a_libreoffice_save():
    odd = "007 _x0041_\x01"
    texts = {"a": TEXTS["a"], odd: TEXTS["b"]}
    earlier = missing("Pets", odd, note="<r>No\r\npets</r>", rejected=[{"text": "The lawn."}])
    first = review([earlier], texts)
    entries = {
        ("a", "Rent"): {"verdict": "Covered ", "note": "=SUM(A1)\nFine.", "name": "Zoë"},
        ("a", NOTICE_TOPIC): {"value": "3 months"},
        ("a", "Pets"): {"quote": KEYS.upper()},
    }
    result = review(saved_by_libreoffice(fill(first, entries)), texts)
    rent, notice, pets = (topic.coverage["a"] for topic in result.topics)
    assert (rent.evidence[0].text, rent.note, rent.reviewer) == (RENT, "=SUM(A1)\nFine.", "Zoë")
    assert (notice.evidence[0].text, notice.value.normal, notice.meets) == (NOTICE, "P3M", True)
    assert pets.evidence[0].text == KEYS
    kept, *new = result.corrections
    assert kept == first.corrections[0]
    assert [[passage.text for passage in c.rejected] for c in new] == [[PETS], [], []]


def test_an_earlier_correction_can_be_changed_or_cleared_for_all_identical_copies():
    texts = {"a": TEXTS["a"], "copy": TEXTS["a"]}
    first = review(review([covered(PETS), missing("Rent")]).corrections, texts)
    cleared = {(id, "Rent"): {"verdict": None} for id in texts}
    result = review(fill(first, {("copy", "Pets"): {"verdict": "missing"}} | cleared), texts)
    (only,) = result.corrections
    assert (only.verdict, [p.text for p in only.rejected], result.notes) == ("missing", [PETS], ())
    assert [cell.corrected for cell in result.topic("Pets").coverage.values()] == [True, True]


def test_bad_rows_and_workbooks_from_elsewhere_are_named_at_once():
    entries = {
        ("a", "Rent"): {"verdict": "yes"},
        ("a", "Pets"): {"quote": "Two dogs"},
        ("b", "Pets"): {"note": "Ask."},
        ("b", "Rent"): {"name": "Only a name"},
    }
    path = fill(review(), entries)
    openpyxl.Workbook().save("other.xlsx")
    Path("cut.xlsx").write_bytes(path.read_bytes()[:2000])
    with pytest.raises(ta.TopicAlignError, match="5 faults") as raised:
        review([path, Path("other.xlsx"), Path("cut.xlsx")])
    for fault in (
        "grid.xlsx, sheet Cells, row 2: has no verdict",
        "grid.xlsx, sheet Cells, row 5: the quote 'Two dogs' is not in a",
        "grid.xlsx, sheet Cells, row 7: 'yes' is no verdict",
        "other.xlsx: is not a workbook that topicalign wrote",
        "cut.xlsx: cannot be read as a workbook",
    ):
        assert fault in str(raised.value)


def test_a_title_a_new_column_and_a_new_name_for_the_sheet_do_no_harm():
    book = openpyxl.load_workbook(path := fill(review(), {("a", "Pets"): {"verdict": "missing"}}))
    sheet = book["Cells"]
    sheet.insert_cols(1)
    sheet.insert_rows(1, 3)
    sheet["C2"], sheet.title = "March", "Mine"
    book.save(path)
    (only,) = review(path).corrections
    assert (only.document, only.topic, only.origin) == ("a", "Pets", "grid.xlsx, sheet Mine, row 8")


def test_a_deleted_row_leaves_none_of_its_text_behind():
    first = review([covered(KEYS, note="Private", rejected=[{"text": "The lawn is sacred."}])])
    book = openpyxl.load_workbook(path := fill(first, {("b", "Rent"): {"verdict": "covered"}}))
    assert {sheet.sheet_state for sheet in book} == {"visible"}
    assert not any(c.hidden for sheet in book for c in sheet.column_dimensions.values())
    book["Cells"].delete_rows(5, 3)  # those of "a", which the sort put last
    book.save(path)
    with ZipFile(path) as archive:
        content = b"".join(map(archive.read, archive.namelist())).decode()
    assert "monthly rent" in content
    assert not [
        words for words in ("pays rent", "all keys", "Private", "sacred") if words in content
    ]
    (only,) = review(path).corrections
    assert (only.document, only.quote) == ("b", "The monthly rent is $1,200.")


def test_a_row_parted_from_its_reference_is_refused():
    book = openpyxl.load_workbook(path := fill(review(), {("b", "Pets"): {"verdict": "missing"}}))
    book["Cells"]["A2"] = "a"
    book.save(path)
    with pytest.raises(ta.TopicAlignError, match=r"row 2.*no cell for 'a' and 'Pets'"):
        review(path)


def test_a_confirmed_passage_is_found_again_whatever_its_markup_and_format():
    sentences = {
        "marks.md": "The **rent** is\n$900 <!-- or less --> a month for R&D <b>rooms</b>.",
        "entity.md": "The rent is $900 a month for R&amp;D rooms, see https://example.com/rent.",
        "page.html": "<p>The rent is $900 a month.</p>",
        "long.md": "The rent is $900 a month" + ", for the room" * 40 + ".",
    }
    for name, sentence in sentences.items():
        Path(name).write_text(f"# Rent\n\n{sentence}\n" if name.endswith(".md") else sentence)
    files = list(map(Path, sentences))
    first = ta.align(files, checklist=["Rent"], rerank=False)
    path = fill(first, {(file.stem, "Rent"): {"verdict": "covered"} for file in files})
    second = ta.align(files, checklist=["Rent"], rerank=False, corrections=path)
    for name in sentences:
        before, after = first.cell("Rent", name), second.cell("Rent", name)
        assert after.corrected and after.evidence[0].span == before.evidence[0].span


def test_an_earlier_correction_of_any_length_comes_back_whole():
    first = review([missing(note="Why? " * 3000, rejected=[{"text": "No  pets. " * 3000}])])
    assert review(fill(first, {})).corrections == first.corrections


def test_a_row_of_a_workbook_from_release_0_2_can_still_be_confirmed():
    book = openpyxl.load_workbook(Path(__file__).parents[1] / "release/0.2/corrections.xlsx")
    header, *rows = book["Cells"].rows
    rows = [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows]
    row = next(r for r in rows if r["Verdict"].value == "covered" and not r["Status"].value)
    row["Reviewer's verdict"].value = "covered"
    book.save("old.xlsx")
    topics = list(dict.fromkeys(r["Topic"].value for r in rows))
    checklist = {
        r["Topic"].value: {"answer": "duration"} for r in rows if r["Reviewer's value"].value
    }
    result = ta.review(
        [TEXTS["a"]], dict.fromkeys(topics) | checklist, corrections="old.xlsx", rerank=False
    )
    confirmed = result.all_corrections[-1]
    assert confirmed.digest and confirmed.topic == row["Topic"].value
    assert row["Passage"].value.startswith(" ".join(confirmed.quote.split()))
