from pathlib import Path

import pytest
from playwright.sync_api import expect

import topicalign as ta

LEASE = (Path(__file__).parents[2] / "examples/leases/alder-street.txt").read_text("utf-8")
MARKUP = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def comparison():
    return ta.compare(LEASE, LEASE.replace("30 days", "45 days").replace("yard", f"yard {MARKUP}"))


def test_the_redline_marks_words_and_folds_the_rest(show, comparison):
    page = show(comparison)
    expect(page.locator(".together del")).to_have_text(["30"])
    expect(page.locator(".together ins")).to_have_text(["45", MARKUP])
    unchanged = page.get_by_text("return the keys")
    expect(unchanged).to_be_hidden()
    page.get_by_label("Show unchanged text").check()
    expect(unchanged).to_be_visible()
    page.locator(".summary").get_by_text("§3 Security Deposit").click()
    page.get_by_label("Side by side").check()
    expect(page.locator(":target .sides del")).to_be_visible()
    expect(page.locator(":target .together")).to_be_hidden()


def test_the_notebook_view_shows_edits_as_text(comparison):
    html = comparison._repr_html_()
    assert "<del>30</del><ins>45</ins>" in html
    assert "<script" not in html
