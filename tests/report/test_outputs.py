"""What holds for every output, and the views that need no browser."""

import re
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from samples import PETS, RENT

import topicalign as ta
from report.built import PARKING, collection, hostile, leases
from topicalign import progress
from topicalign.report.grid.page import value_box
from topicalign.report.grid.wording import likeness
from topicalign.report.names import short_ids
from topicalign.report.phrases import unwrapped
from topicalign.results.passages import Passage
from topicalign.text.values import parse_figure


@pytest.mark.parametrize("writer", ["write_html", "write_xlsx", "write_csv"])
def test_a_path_that_cannot_be_written_gets_a_plain_error_and_leaves_nothing(tmp_path, writer):
    (tmp_path / "taken").mkdir()
    with pytest.raises(ta.TopicAlignError, match="taken: cannot be written"):
        getattr(collection(2), writer)(tmp_path / "taken")
    assert [path.name for path in tmp_path.rglob("*")] == ["taken"]


def test_the_page_holds_each_text_once(tmp_path):
    alignment = collection(300)
    alignment.write_html(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.count("Unit 297.") == 1
    assert len(page.encode()) <= 2 * sum(len(d.text) for d in alignment.documents) + 500_000


def test_a_notebook_shows_a_grid_of_few_documents_and_counts_for_many():
    few = leases()._repr_html_()
    assert few.count("✕ Missing") == 4
    assert PARKING in few
    assert "Skipped 1 file" in few
    many = collection(300)._repr_html_()
    assert "<td>200</td><td>100</td>" in many
    assert len(many) < 3000


def test_notebook_views_escape_markup():
    documents = [{"id": f"<img {n}>", "text": f"{RENT} <img src=x> {PETS}"} for n in range(2)]
    for result in hostile(), ta.segment(documents[0]), ta.find_shared(documents):
        html = result._repr_html_()
        assert "&lt;img" in html
        assert "<img" not in html


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        (["in/a.txt", "in/b.pdf"], ["a", "b"]),
        (["in/a.txt", "in/a.pdf", "in/b.pdf"], ["a.txt", "a.pdf", "b"]),
        (["x/old/a.txt", "x/new/a.txt"], ["old/a.txt", "new/a.txt"]),
        (["in/a.txt", "in/a.txt#2"], ["a", "a#2"]),
        (["GPL-2.0", "12/2024", "0"], ["GPL-2.0", "12/2024", "0"]),
    ],
)
def test_ids_are_shortened(ids, names):
    assert list(short_ids(ids).values()) == names


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sets(st.lists(st.sampled_from(["a", "b", "/", ".md", "#2"]), max_size=5).map("".join)))
def test_short_ids_stay_distinct(ids):
    assert len(set(short_ids(ids).values())) == len(ids)


def test_hard_wraps_are_undone_in_place_and_lists_are_kept():
    line = "The deposit is held by the landlord in a separate"
    text = f"{line}\r\naccount.\n\n{line}\n(a) account\n- or box\n"
    assert unwrapped(text) == text.replace("\r\n", "  ")


def test_writing_the_page_reports_progress_pair_by_pair(tmp_path):
    totals = []

    def track(items, task, total):
        totals.append(total)
        return items

    alignment = leases()
    with progress.reported_to(SimpleNamespace(track=track, notice=print)):
        alignment.write_html(tmp_path / "page.html")
    assert totals == [2]  # the cells that are worded unlike their row's reference


@pytest.mark.parametrize(
    ("form", "is_same"),
    [
        ("## {n}. Rent\n\nIt is due in 3 days.", True),
        ("**{n}. Rent** It is due in 3 days.", True),
        ("Article {n}: Rent\n\n{n}.1 It is due in 3 days.", True),
        ("{n}. Rent\n\nIt is due in {n} days.", False),
    ],
)
def test_renumbering_a_clause_does_not_change_its_wording(form, is_same):
    def cell(form, number):
        passage = Passage(span=(0, 1), sentences=(0, 1), text=form.format(n=number), clause=number)
        return [passage]

    plain = cell("{n}. Rent\nIt is due in 3 days.", "3")
    assert (likeness(plain, cell(form, "4")) == 1) == is_same


@pytest.mark.parametrize("kind", ["duration", "date", "amount", "percent", "number"])
@settings(max_examples=60, derandomize=True, deadline=None)
@given(data=st.data())
def test_whatever_the_value_box_takes_the_next_run_can_read(kind, data):
    box = value_box(kind)
    assert re.fullmatch(box["pattern"], box["example"])
    typed = data.draw(st.from_regex(box["pattern"], fullmatch=True))
    assume(kind != "date" or not re.search(r"\b(29|30|31)\b", typed))  # the page checks the day
    for case in typed, typed.lower(), typed.upper():
        assert parse_figure(case, kind).kind == kind


def test_every_place_that_the_value_box_offers_can_be_read():
    assert all(parse_figure(name, "place") for name in value_box("place")["choices"])


def test_markdowns_comments_reach_no_page_or_workbook(tmp_path):
    for name in "ab":
        text = f"# Rent\n\nThe rent is $900 <!-- floor --> a month.\n\n<!-- floor -->\n\n{PETS}"
        (tmp_path / f"{name}.md").write_text(text)
    a, b = sorted(tmp_path.iterdir())
    alignment = ta.align([a, b], checklist=["Rent"], rerank=False)
    for result in alignment, ta.segment(a), ta.couple_terms(a, b):
        result.write_html(tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text(encoding="utf-8")
        assert "$900" in page and not re.search(r"floor(?!\()", page + result._repr_html_())
    alignment.write_xlsx(tmp_path / "grid.xlsx")
    texts = ZipFile(tmp_path / "grid.xlsx").read("xl/sharedStrings.xml")
    assert b"$900" in texts and b"floor" not in texts
