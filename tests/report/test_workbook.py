from dataclasses import replace

import openpyxl
import pytest

import topicalign as ta
from report.built import HOSTILE, PETS, RENT, build, collection, hostile, leases


@pytest.fixture
def written(tmp_path):
    def write(alignment):
        alignment.write_xlsx(tmp_path / "review.xlsx")
        return openpyxl.load_workbook(tmp_path / "review.xlsx")

    return write


def grid(book):
    header, *rows = book["Review"].values
    return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}


def test_a_cell_gives_the_verdict_and_every_passage_or_the_nearest(written):
    cells = grid(written(leases()))
    assert cells["Rent"]["other"] == (
        "✓ Covered\n[§3, p. 3] Monthly rental is $1,200.\n\n[§4, p. 4] Late rental bears interest."
    )
    assert cells["Pets"]["other"] == "✕ Missing\nNearest passage: [§4] Late rental bears interest."
    assert cells["Pets"]["close"].startswith("✕ Missing – doubtful: part of the file")
    assert "doubtful" not in cells["Rent"]["close"]


def test_against_a_template_cells_say_what_changed_and_added_clauses_get_rows(written):
    alignment = leases(template="in/standard.txt")
    topics = tuple(replace(topic, group="Money") for topic in alignment.topics[:2])
    cells = grid(written(replace(alignment, topics=topics + alignment.topics[2:])))
    assert list(cells) == ["Money", "Rent", "Deposit", "Pets", "Not in the template", "Parking"]
    assert "differs from the template: adds “promptly”; “$900” → “$950”" in cells["Rent"]["close"]
    assert "Same wording" in cells["Deposit"]["close"]
    assert "Wording differs from the template\n" in cells["Deposit"]["other"]
    assert "ording" not in cells["Rent"]["standard (template)"]


def test_a_new_number_new_wrapping_and_curly_quotes_are_not_new_wording(written):
    contents = {
        "a": [("Rent", "1. The tenant's rent is due.")],
        "b": [("Pets", PETS), ("Rent", "2. The tenant’s\nrent is due.")],
    }
    assert "Same wording" in grid(written(build(["Rent"], contents, template="a")))["Rent"]["b"]


def test_the_other_sheets_list_passages_and_the_facts_of_the_run(written):
    book = written(leases())
    passages = list(book["Passages"].values)
    assert len(passages) == 1 + 9
    assert passages[1] == ("standard", 1, "Rent", 0.9, "§1, p. 1", None, 15, RENT)
    assert passages[6][2] == "No counterpart: Parking"
    facts = set(book["About"].values)
    assert {("method", "auto"), ("in/scan.pdf", "it has no text layer")} <= facts
    assert ("in/close.pdf", "pages 3-4") in facts
    assert [sheet.freeze_panes for sheet in book] == ["B2", "B3", "B2", "A2"]
    assert book["Review"]["B2"].alignment.wrap_text


@pytest.mark.parametrize("text", [" ".join(f"w{n}" for n in range(15_000)), "🙂" * 40_000], ids=len)
def test_text_past_the_cell_limit_goes_on_in_further_rows(written, text):
    book = written(build(["Rent"], {"a": [("Rent", text)], "b": [("Rent", RENT)]}))
    review = [row[1] for row in book["Review"].values][1:]
    assert "".join(review).endswith(f"open the cell to read all)\n[§1, p. 1] {text}")
    assert "".join(row[-1] for row in list(book["Passages"].values)[1:-1]) == text
    assert max(len(part.encode("utf-16-le")) // 2 for part in review) <= 32_767


def test_nothing_becomes_a_formula(written):
    book = written(hostile())
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert book["Review"]["A2"].value == book["Review"]["B1"].value == HOSTILE
    assert book["Review"]["A2"].quotePrefix


def test_a_passage_not_sought_elsewhere_is_not_called_missing_there(written):
    parking = grid(written(collection(3, confidence=None)))["Parking"]
    assert [text and text[:9] for text in parking.values()] == ["✓ Covered", None, None]


def test_more_documents_than_excel_has_columns_are_refused(tmp_path):
    with pytest.raises(ta.TopicAlignError, match=r"at most 16,000 documents.*CSV"):
        build([], {str(n): [("T", PETS)] * (n == 0) for n in range(16_001)}).write_xlsx(
            tmp_path / "review.xlsx"
        )
