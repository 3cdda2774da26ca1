"""The page of a term map, in a real browser."""

import pytest
from playwright.sync_api import expect

from topicalign import couple_terms

MARKUP = '🙂 </script><img src="x.png"> & '
SCORES = {("tenant", "lessee"): 0.9, ("fee", "charge"): 0.7, ("fee", "lessee"): 0.4}


def small(**options):
    left = {"id": "<b>one</b>", "text": f"{MARKUP}The tenant pays a fee. Tenants, rent."}
    return couple_terms(
        left,
        "A charge is due from the lessee, with rent.",
        similarity=lambda a, b: SCORES.get((a, b), a == b),
        **options,
    )


def test_hover_and_keys_mark_a_couple_in_both_texts(show):
    page = show(small())
    marked = page.locator(".prose .lit")
    page.locator("#couples button").first.focus()
    expect(marked).to_have_text(["tenant", "Tenants", "lessee"])
    page.keyboard.press("ArrowDown")
    expect(marked).to_have_text(["fee", "charge"])
    page.locator(".prose span", has_text="lessee").hover()
    expect(page.locator("#matrix text.lit")).to_have_text(["tenant", "lessee"])
    expect(page.locator(".prose").first).to_contain_text(MARKUP)
    expect(page.locator("img, b")).to_have_count(0)


@pytest.mark.parametrize("method", ["cost", "single-link", "superparamagnetic", "typical-cut"])
def test_each_level_has_a_contour(show, method):
    page = show(small(method=method))
    expect(page.locator("#matrix .cell")).to_have_count(3)
    assert page.locator(".contour").count() == page.locator("#levels input").count() > 1


def test_a_coarser_level_joins_couples(show):
    page = show(small())
    expect(page.locator("#couples li")).to_have_count(2)
    page.locator("#levels input").last.check()
    expect(page.locator("#couples bdi")).to_have_text(["tenant, fee", "lessee, charge"])


def test_many_terms_are_shown_a_part_at_a_time(show):
    left, right = (", ".join(f"{letter}{i}" for i in range(300)) for letter in "xy")
    page = show(couple_terms(left, right, similarity=lambda a, b: a[1:] == b[1:], language="en"))
    expect(page.locator("#couples li")).to_have_count(200)
    expect(page.locator("#part")).to_have_text("1 of 12")
    page.locator("#search").fill("Y299")
    expect(page.locator("#matrix text")).to_have_text(["x299", "y299"])


def test_a_search_finds_a_term_in_another_form(show):
    page = show(couple_terms("The tenant pays for a repair.", "A repair falls to the lessee."))
    page.locator("#search").fill("repairs")
    expect(page.locator("#couples bdi")).to_have_text(["repair", "repair"])


def test_printed_parts_do_not_overprint(show):
    page = show(couple_terms("The tenant pays.\n" * 80, "The lessee pays.\n" * 80), width=700)
    page.emulate_media(media="print")
    overflows = "all => all.map(part => part.scrollHeight - part.clientHeight)"
    assert page.locator("main > section").evaluate_all(overflows) == [0] * 4


def test_empty_texts_give_a_plain_page(show):
    expect(show(couple_terms("", "")).locator(".note")).to_contain_text("no terms")
