"""Subtopics nest under their parents, folded, in every report."""

import json

import openpyxl
import pytest
from playwright.sync_api import expect
from servers.serving import CHECKLIST, filled, served

import topicalign as ta
from report.built import collection, leases, with_subtopics
from report.locators import cell, press, topics
from topicalign.cli import main

FOLDED = ["Rent", "Deposit", "Pets", "Cats", "Parking"]
UNFOLDED = ["Rent", "Due date", "Late fees", *FOLDED[1:]]


@pytest.fixture
def run(monkeypatch, tmp_path, capsys):
    """The command line, as if `align` had found this grid."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    (tmp_path / "a.txt").write_text("Rent is due.")

    def run(*flags, grid=None):
        grid = grid or with_subtopics(leases(), skipped=[])
        monkeypatch.setattr(ta, "align", lambda *_, **__: grid)
        status = main(["align", "a.txt", *flags])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(("change", "cause"), [({"id": 0}, "one id"), ({"parent": 4}, "no topic")])
def test_a_subtopic_has_an_id_of_its_own_and_a_topic_for_a_parent(change, cause):
    saved = with_subtopics(leases()).to_dict()
    saved["subtopics"][0] |= change
    with pytest.raises(ta.TopicAlignError, match=cause):
        ta.Alignment.from_dict(saved)


def test_the_terminal_counts_them_until_they_are_unfolded(run):
    lines = [" ".join(line.split()) for line in run()[1].splitlines()]
    assert lines[0] == "3 documents, 3 topics, 3 subtopics"
    assert lines[lines.index("└ 2 subtopics 1/2 1/2 1/2") - 1].startswith("0 Rent")
    assert "3 Cats Paying -? -?" in lines
    assert not any("Due date" in line for line in lines)
    lines = [" ".join(line.split()) for line in run("--unfold")[1].splitlines()]
    assert lines[lines.index("4 └ Due date Paying Paying -?") - 1].startswith("0 Rent")
    many = with_subtopics(collection(13))
    assert "└ 2 subtopics" in run(grid=many)[1]
    assert "└ Due date" in run("--unfold", grid=many)[1]


def test_one_with_no_parent_is_set_apart(run, show, tmp_path):
    heading = "Other shared subjects"
    for grid in with_subtopics(leases()), with_subtopics(collection(13)):
        before, after = run(grid=grid)[1].split(heading)
        assert grid.topics[-1].label in before
        assert "Cats" in after
        expect(show(grid).locator("#grid").get_by_text(heading)).to_be_visible()
    with_subtopics(leases()).write_xlsx(tmp_path / "a.xlsx")
    labels = [box.value for box in openpyxl.load_workbook(tmp_path / "a.xlsx")["Review"]["A"]]
    assert labels[labels.index(heading) + 1] == "Cats"


def test_show_takes_a_subtopic_and_cites_its_heading(run):
    assert "Subtopics: Due date; Late fees" in run("--show", "Rent")[1]
    for flags in ["--show", "late fees"], ["--show", "Rent", "--unfold"]:
        assert "[“Paying”] Late rental" in run(*flags)[1]


def test_the_gate_requires_a_subtopic_only_by_name(run):
    status, _, err = run("--require", "Due date")
    assert (status, err) == (3, "in/other.txt lacks: Due date (missing, doubtful)\n")
    assert "Due date" not in run("--require-all")[2]


def test_rows_and_records_name_the_parent(run, tmp_path):
    rows = with_subtopics(leases()).coverage_rows()[::3]
    assert [row["label"] for row in rows] == UNFOLDED
    assert [row["parent"] for row in rows] == [None, 0, 0, None, None, None, None]
    assert (rows[1]["text"], rows[1]["citation"]) == ("within 5 days", "“Paying”")
    compact = json.loads(run("--compact")[1])
    assert [topic.get("parent") for topic in compact["topics"][:4]] == [None, "Rent", "Rent", None]
    run("--output", "out.jsonl")
    first = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert [(s["parent"], s["verdict"]) for s in first["subtopics"]][1:] == [
        (0, "covered"),
        (0, "missing"),
    ]


def test_the_workbook_groups_them(tmp_path):
    with_subtopics(leases()).write_xlsx(tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    rows = book["Review"].row_dimensions
    folded = [book["Review"].cell(n, 1).value for n in rows if rows[n].outlineLevel]
    assert folded == ["↳ Due date", "↳ Late fees"]
    assert book["Review"]["A2"].value == "Rent\n(2 subtopics under +)"
    assert (rows[2].collapsed, rows[3].hidden, rows[5].hidden) == (True, True, False)
    columns = book["Grid"].column_dimensions
    assert (columns["C"].outlineLevel, columns["C"].max, columns["E"].outlineLevel) == (1, 4, 0)


def test_a_saved_checklist_nests_them_again(tmp_path):
    with_subtopics(leases()).write_checklist(tmp_path / "a.toml")
    rows = ta.review([""], tmp_path / "a.toml").coverage_rows()
    assert [(row["label"], row["parent"]) for row in rows[:4]] == [
        ("Rent", None),
        ("Due date", 0),
        ("Late fees", 0),
        ("Deposit", None),
    ]


@pytest.mark.parametrize("grid", [leases(), collection(13)], ids=["across", "down"])
def test_the_page_unfolds_them_by_keys(show, grid):
    page = show(with_subtopics(grid))
    expect(topics(page).nth(1)).not_to_have_text("Due date")
    topics(page).first.focus()
    press(page, "ArrowRight", "Enter")
    expect(page.get_by_role("button", name="2 subtopics of Rent", expanded=True)).to_be_focused()
    expect(topics(page).nth(1)).to_have_text("Due date")
    page.reload()
    expect(topics(page).nth(2)).to_have_text("Late fees")
    page.get_by_role("button", name="Fold subtopics").click()
    expect(topics(page).nth(1)).not_to_have_text("Due date")


def test_a_search_shows_the_subtopics_that_it_finds(show):
    page = show(with_subtopics(leases()))
    page.get_by_role("searchbox").fill("late fees")
    expect(topics(page)).to_have_text(["Rent", "Late fees"])
    cell(page, "Late fees", "other").click()
    expect(page.locator("mark.evidence")).to_have_text("Late rental")
    page.get_by_role("searchbox").fill("")
    expect(topics(page)).to_have_text(FOLDED)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#sheets .fold")).to_have_text("2 subtopics")
    cell(page, "Deposit", "close").click()
    expect(page.locator("#reader .here")).to_contain_text("returns the deposit")


def test_the_queue_of_doubts_unfolds_a_subtopic_to_correct_it(show):
    page = show(with_subtopics(leases(), settings={"checklist": ["Rent"]}))
    press(page, "n", "c")
    expect(topics(page)).to_have_text(UNFOLDED)
    expect(cell(page, "Due date", "other")).to_contain_text("✎")
    with page.expect_download() as download:
        press(page, "Control+s")
    assert json.loads(download.value.path().read_text())["topic"] == "Due date"


def test_the_workspace_folds_them(browser, tmp_path):
    folder = filled(tmp_path)
    (folder / CHECKLIST).write_text('[Rent]\n["Late fees"]\ngroup = "Rent"\n[Pets]\n')
    with served(folder) as client, browser.new_page() as page:
        page.goto(client.link)
        client.settled()
        expect(topics(page)).to_have_text(["Rent", "Pets"])
        page.get_by_role("button", name="1 subtopic of Rent").click()
        expect(topics(page)).to_have_text(["Rent", "Late fees", "Pets"])
        expect(page.locator("td.unasked")).to_have_count(0)
        client.post("remove", names=["Rent"])
        expect(page.locator(".fold, .subtopic")).to_have_count(0)
        expect(topics(page)).to_have_text(["Late fees", "Pets"])
