import csv
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

import openpyxl
import pytest
from rich.console import Console

from report.built import HOSTILE
from topicalign.api.grids import Review
from topicalign.report.grid.cells import shown_rows
from topicalign.report.grid.terminal import overview, row_cells
from topicalign.results.grid import Cell, GridDocument, Row, Value
from topicalign.results.passages import Passage
from topicalign.text.values import parse_figure

PASSAGE = Passage(span=(0, 9), sentences=(0, 1), text="It is so.", clause="4")


def found(kind=None, text="", normal="", **fields):
    value = kind and Value(kind, text, (0, 2), normal)
    return Cell("covered", 0.9, evidence=(PASSAGE,), value=value, **fields)


def built(copies=1):
    short = found("duration", "ten business days", "P10D", meets=False, reason="it is too short")
    rows = {
        "Rent": (found("amount", "$1,450", "USD 1450.00"), found("amount", "€9.50", "EUR 9.50")),
        "Notice": (short, found("duration", "one year", "P1Y", meets=True, corrected=True)),
        "Start": (
            found("date", "1 March 2026", "2026-03-01"),
            found("date", "May 2026", "2026-05"),
        ),
        "Rise": (
            found("percent", "2.5%", "2.5%", doubtful=True),
            found(moved=True, before=Cell("missing")),
        ),
        "Pets": (Cell("missing", 0.6, True, nearest=PASSAGE), found("place", "N.Y.", "New York")),
    }
    ids = [f"in/{name}{n or ''}.pdf" for n in range(copies) for name in ("alder", "birch")]
    topics = tuple(
        Row(
            id,
            label,
            dict(zip(ids, cells * copies, strict=True)),
            group="Money" if label == "Rent" else "Other",
            answer="duration",
            rule="at least 30 days" if label == "Notice" else None,
        )
        for id, (label, cells) in enumerate(rows.items())
    )
    return Review(topics, tuple(GridDocument(id, id, metadata={"year": 1}) for id in ids))


def printed(display, width=80):
    console = Console(width=width, color_system=None)
    with console.capture() as capture:
        for part in display:
            console.print(part)
    return [" ".join(line.split()) for line in capture.get().splitlines() if line.strip()]


def test_the_terminal_grid_has_values_marks_groups_and_reasons():
    lines = printed(overview(built(), 80))
    assert lines[1:10] == [
        "9 covered · 1 missing · 1 in breach · 2 doubtful · 1 corrected · 1 moved",
        "Money",
        "# Topic alder birch",
        "0 Rent USD 1,450 EUR 9.50",
        "Other",
        "1 Notice 10 business days! 1 year*",
        "2 Start 2026-03-01 2026-05",
        "3 Rise 2.5%? §4^",
        "4 Pets -? New York",
    ]
    assert lines[-4:] == [
        "Rules",
        "Notice, alder. Breach: it is too short",
        "Moved by the corrections",
        "Rise, birch. Was missing, now covered at §4",
    ]


def test_a_grid_too_wide_is_drawn_in_parts_and_many_documents_are_counted():
    rows = [line for line in printed(overview(built(6), 80)) if line.startswith("1 Notice")]
    assert len(rows) > 1
    assert " ".join(rows).count("10 business days!") == 6
    assert "1 Notice 14 0 0 7 7 10 business days (7)" in printed(overview(built(7), 120), 120)


def test_the_workbook_has_typed_values_breaches_and_a_drop_down(tmp_path):
    built().write_xlsx(tmp_path / "grid.xlsx")
    book = openpyxl.load_workbook(tmp_path / "grid.xlsx")
    *_, alder, birch = book["Grid"].rows
    assert [c.value for c in alder] == [
        "alder",
        1450,
        14,
        datetime(2026, 3, 1),
        0.025,
        "✕ Missing ?",
    ]
    assert [c.value for c in birch] == ["birch", 9.5, 365, "2026-05", "✓ §4 ^", "New York"]
    assert alder[2].number_format == '"10 business days !"'
    assert alder[2].fill.fgColor.rgb != birch[2].fill.fgColor.rgb
    header, _, notice, *_ = book["Cells"].values
    row = dict(zip(header, notice, strict=True))
    assert (row["Value"], row["Unit"], row["Rule"]) == (
        14,
        "days",
        "Breach: it is too short",
    )
    (choice,) = book["Cells"].data_validations.dataValidation
    assert choice.formula1 == '"covered,missing"'
    assert header[next(iter(choice.sqref.ranges)).min_col - 1] == "Reviewer's verdict"


def test_the_csv_has_the_rows(tmp_path):
    (review := built()).write_csv(tmp_path / "cells.csv")
    with (tmp_path / "cells.csv").open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.DictReader(file))
    rows = review.coverage_rows()
    assert len({row.pop("checksum") for row in written}) == 1
    assert written == [{k: "" if v is None else str(v) for k, v in row.items()} for row in rows]
    shown = "document", "label", "value", "meets", "citation", "metadata.year"
    assert [rows[2][key] for key in shown] == ["in/alder.pdf", "Notice", "P10D", False, "§4", 1]


@pytest.mark.parametrize("copies", [1, 7])
def test_the_notebook_shows_cells_or_their_counts(copies):
    html = built(copies)._repr_html_()
    assert ("10 business days (breach)" in html) == (copies == 1) != ("<td>14</td>" in html)


def test_users_text_stays_text(tmp_path):
    text = f"{HOSTILE}\x1b[2J[bold]"
    passage = replace(PASSAGE, text=text)
    cell = Cell("covered", evidence=(passage,), meets=False, reason=text, note=text, reviewer=text)
    topic = Row(0, text, {text: cell}, text, text, rule=text)
    review = Review((topic,), (GridDocument(text, text),), notes=(text,))
    lines = "".join(printed([*overview(review, 400), *row_cells(review, *shown_rows(review))], 400))
    assert "\x1b" not in lines and "Note: =1+1" in lines and "[bold]" in lines
    assert "<img" not in review._repr_html_()
    review.write_xlsx(tmp_path / "grid.xlsx")
    book = openpyxl.load_workbook(tmp_path / "grid.xlsx")
    assert {c.data_type for sheet in book for row in sheet.rows for c in row} == {"s", "n"}


def one_row(*values):
    cells = {str(n): Cell("covered", evidence=(PASSAGE,), value=v) for n, v in enumerate(values)}
    row = Row(0, "Topic", cells, answer=values[0].kind)
    return Review((row,), tuple(GridDocument(id, PASSAGE.text) for id in cells))


def test_durations_sort_by_their_length_and_read_as_they_were_written(tmp_path):
    ordered = [
        "48 hours",
        "2 weeks",
        "15 business days",
        "30 days",
        "1 month",
        "1 year",
        "18 months",
    ]
    texts = [*ordered, *(f"{n} days" for n in range(600, 900))]
    values = [Value("duration", t, None, parse_figure(t, "duration").normal) for t in texts]
    one_row(*values).write_xlsx(tmp_path / "grid.xlsx")
    book = openpyxl.load_workbook(tmp_path / "grid.xlsx")
    for column in book["Grid"]["B"][2:], book["Cells"]["F"][1:]:
        assert all(a.value < b.value for a, b in pairwise(column))
        assert [cell.number_format.strip('"') for cell in column[:7]] == ordered
        assert len({cell.number_format for cell in column}) < 50  # Excel keeps about 200


@pytest.mark.parametrize(
    ("value", "label"),
    [
        (Value("yes/no", "no", (0, 9), "no"), "No"),
        (Value("amount", "$1,450", (0, 6), "USD 1450.00", "month"), "USD 1,450 a month"),
    ],
)
def test_every_output_gives_an_answer_in_the_same_plain_words(tmp_path, value, label):
    review = one_row(value)
    assert f"0 Topic {label}" in printed(overview(review, 80))
    assert f"<summary>{label} " in review._repr_html_()
    review.write_html(tmp_path / "page.html")
    assert f'"value":"{label}"' in (tmp_path / "page.html").read_text(encoding="utf-8")
    review.write_xlsx(tmp_path / "grid.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "grid.xlsx")["Grid"]["B3"]
    assert label == cell.value or cell.number_format == '"USD "#,##0.00" a month"'


def test_the_reason_for_a_doubt_is_given_where_there_is_no_rule(tmp_path):
    cell = found(doubtful=True, reason="it is a range")
    review = Review((Row(0, "Rent", {"a": cell}),), (GridDocument("a", PASSAGE.text),))
    assert "Doubtful: it is a range" in printed(row_cells(review, *shown_rows(review)))
    assert "it is a range" in review._repr_html_()
    review.write_xlsx(tmp_path / "grid.xlsx")
    assert openpyxl.load_workbook(tmp_path / "grid.xlsx")["Cells"]["D2"].value.endswith("range")
