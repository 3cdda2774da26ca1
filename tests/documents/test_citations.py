"""A citation is never invented."""

from pathlib import Path

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.documents.given import as_document

CASES = Path(__file__).with_name("cases")


def numbers(document):
    return [clause.number for clause in document.clauses]


@pytest.mark.parametrize(
    "lines",
    [
        ["The plan of the rooms is attached as", "Appendix 1 Part A"],
        ["The fees are those that are set out in", "Schedule 2"],
        ["This is subject to the terms of clause", "7.3"],
        ["The tenant has read and understood", "Exhibit B", "and has no questions about it."],
        ["These papers are attached:", "Schedule 1 Plan", "Schedule 2 Prices"],
        ["Billing", "71.5", "Delivery", "73.1", "Returns", "75.8"],
        ["Turnover", "2.5 Million", "Staff", "7.25 Hours"],
    ],
)
def test_references_lists_and_figures_are_no_clauses(lines):
    text = "\n\n".join([f"1.1 {RENT}", *lines, f"1.2 {PETS}", f"2.1 {FIRE}"])
    assert numbers(as_document(text)) == ["1.1", "1.2", "2.1"]


def test_a_number_on_its_own_line_may_still_open_a_clause():
    text = f"1.1\n\n{RENT}\n\n1.2\n\nPets\n\n{PETS}\n\nSchedule 1\n\n1.1 {FIRE}"
    assert numbers(as_document(text)) == ["1.1", "1.2", "Schedule 1", "Schedule 1, 1.1"]


def test_markdown_may_escape_a_number():
    text = f"1\\. Rent\n\n1\\.1 {RENT}\n\n2\\. Pets\n\n{PETS}"
    assert numbers(as_document(text)) == ["1", "1.1", "2"]


def test_a_table_of_html_in_markdown_has_a_sentence_a_row():
    (document,) = ta.read(CASES / "html-table.md")
    rows = [" ".join(document.body[slice(*span)].split()) for span in document.sentences]
    assert "Billing 71.2% 71.5" in rows and not document.clauses
    assert [block.kind for block in document.blocks] == ["table"]
