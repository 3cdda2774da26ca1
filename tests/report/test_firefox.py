"""Each kind of page in the stock Firefox, from file://."""

from pathlib import Path

import pytest

import topicalign as ta
from report.browsers import firefox
from report.built import DEPOSIT, RENT, TEXTS, leases, reviewed, twelve
from report.locators import BROKEN_WORDS


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def show(fox, tmp_path):
    def open_page(result, width=1366):
        result.write_html(tmp_path / "page.html")
        fox.open(tmp_path / "page.html", width)
        return fox

    yield open_page
    assert fox.faults == []


def test_corrections_outlive_a_reload_are_saved_and_are_missed_by_a_later_run(show):
    page = show(reviewed())
    page.click('[aria-label^="Deposit in a:"]')
    page.click("#next-passage")
    page.press("v", *"TBD", "Enter")
    assert "Not recorded" in page.text("#advice")
    page.press("Escape", "v", *"9 days", "Enter", "n", "v", *"2 scm", "Escape")
    page.click('[aria-label^="Pets in a:"]')
    page.press("f", *"returns", "Escape", "c")
    assert show(reviewed()).text("#saved") == "2 unsaved changes"
    page.click("[data-action=save]")
    checklist = {"Pets": None, "Deposit": {"answer": "duration"}}
    document = {"id": "a", "text": TEXTS["a"]}
    review = ta.review([document], checklist, corrections=Path(page.downloaded()), rerank=False)
    pets, deposit = (topic.coverage["a"] for topic in review.topics)
    assert (pets.evidence[0].text, deposit.evidence[0].text) == (DEPOSIT, RENT)
    assert deposit.value.normal == "P9D"
    assert "lacks earlier work on 2 cells" in show(reviewed()).text("#lacking")


@pytest.mark.parametrize("width", [1366, 390])
def test_twelve_documents_are_legible(show, width):
    page = show(twelve(), width)
    assert page.evaluate(f"({BROKEN_WORDS})()") == []
    page.click('[aria-label^="Indemnification in subcontract_10:"]')
    assert page.evaluate("document.getElementById('reader-text').offsetHeight") > 250


def test_side_by_side_outlines_terms_and_redlines_are_drawn(show):
    page = show(leases(template="in/standard.txt"))
    page.click('[aria-label^="Rent in close:"]')
    page.click("#reader-head .between + .between button")
    page.evaluate("dispatchEvent(new Event('hashchange'))")  # it comes a moment after the click
    assert page.text("#columns ins") == "promptly"
    assert RENT in show(ta.segment(TEXTS["a"])).text(".outline li")
    assert "deposit" in show(ta.couple_terms(DEPOSIT, TEXTS["b"])).text("main")
    assert show(ta.compare(RENT, RENT.replace("5", "7"))).text(".together ins") == "7"
