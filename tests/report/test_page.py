"""An alignment's grid and the segment page, in a real browser."""

import re
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect

import topicalign as ta
from report.built import HOSTILE, PARKING, PETS, RENT, build, collection, hostile, leases, twelve
from report.locators import BROKEN_WORDS, cell, column, press, topics
from topicalign.results.grid import Cell

EXAMPLES = Path(__file__).parents[2] / "examples/leases"


def test_a_cell_leads_to_its_passages_in_context(show):
    page = show(leases())
    expect(topics(page)).to_have_text(["Rent", "Deposit", "Pets", "Parking"])
    cell(page, "Rent", "other").click()
    expect(page.locator("#reader header")).to_contain_text("other · §3, p. 3")
    expect(page.locator("#reader .here .prose")).to_have_text("Monthly rental is $1,200.")
    expect(page.locator("#reader-text")).to_contain_text(PARKING)
    page.get_by_role("button", name="Next passage").click()
    expect(page.locator("#reader .here .prose")).to_have_text("Late rental bears interest.")


def test_a_gap_shows_its_nearest_passage_and_any_doubt_in_words(show):
    page = show(leases())
    expect(cell(page, "Pets", "other")).to_contain_text("✕MissingNearest: Late rental")
    cell(page, "Pets", "other").click()
    # Emoji come before it, and take two units each in a script's strings.
    assert page.locator("mark.nearest").all_text_contents() == ["Late rental bears interest."]
    expect(cell(page, "Pets", "close")).to_contain_text("?")
    cell(page, "Pets", "close").click()
    expect(page.locator("#reader header")).to_contain_text("Doubtful: part of the file")
    expect(page.locator("#reader header")).to_contain_text("Could not be read: pages 3-4")
    page.get_by_role("link", name="Details").click()
    expect(page.locator("#about-view")).to_contain_text("it has no text layer")


def test_a_mention_is_a_gap_of_its_own_kind(show):
    alignment = leases()
    *others, pets = alignment.topics
    mention = Cell("mentioned", 0.4, True, nearest=pets.coverage["in/other.txt"].nearest)
    pets = replace(pets, coverage={**pets.coverage, "in/other.txt": mention})
    page = show(replace(alignment, topics=(*others, pets)))
    expect(cell(page, "Pets", "other")).to_have_attribute(
        "title", re.compile("Mentioned, doubtful")
    )


def test_search_and_filters_narrow_the_grid(show):
    page = show(leases())
    page.get_by_role("radio", name="Gaps").check()
    expect(topics(page)).to_have_text(["Pets", "Parking"])
    page.get_by_role("radio", name="All").check()
    page.get_by_role("searchbox").fill("IS  $1,200")
    expect(topics(page)).to_have_text(["Rent"])
    expect(page.locator("table.grid mark")).to_have_text(["is $1,200"])
    expect(page.get_by_role("status")).to_have_text("All with “IS $1,200”: 1 topic in 1 document.")
    page.get_by_role("searchbox").fill("(zebra")
    expect(page.get_by_role("status")).to_have_text("All with “(zebra”: nothing.")


def test_the_filter_and_the_search_outlive_a_reload_in_any_view(show):
    page = show(leases())
    page.get_by_role("radio", name="Missing").check()
    page.get_by_role("searchbox").fill("close")
    expect(page.get_by_role("status")).to_contain_text("1 topic in 1 document")
    page.get_by_role("link", name="Side by side").click()
    page.reload()
    page.go_back()
    page.reload()
    expect(page.get_by_role("status")).to_have_text("Missing with “close”: 1 topic in 1 document.")
    expect(topics(page)).to_have_text(["Pets"])


@pytest.mark.parametrize("typed", ["pets", "household"])
def test_a_search_finds_a_gap_by_its_topics_keywords_and_headings(show, typed):
    alignment = build(["Rent", "Animals"], {"a": [("Animals", PETS)], "b": [("Rent", RENT)]})
    (rent, animals), (a, b) = alignment.topics, alignment.documents
    a = replace(a, segments=(replace(a.segments[0], heading="Household"),))
    animals = replace(animals, keywords=("pet",))
    page = show(replace(alignment, topics=(rent, animals), documents=(a, b)))
    page.get_by_role("radio", name="Gaps").check()
    page.get_by_role("searchbox").fill(typed)
    expect(topics(page)).to_have_text(["Animals"])


def test_an_addition_to_a_template_stands_in_its_place_and_is_no_gap(show):
    page = show(leases(template="in/standard.txt"))
    expect(topics(page)).to_have_text(["Parking", "Rent", "Deposit", "Pets"])
    expect(cell(page, "Parking", "other")).to_contain_text("+Added")
    expect(cell(page, "Parking", "close")).not_to_contain_text("Missing")
    for name, shown in {"Added": "Parking", "Missing": "Pets", "Gaps": "Pets"}.items():
        page.get_by_role("radio", name=name).check()
        expect(topics(page)).to_have_text([shown])


def test_long_names_keep_what_tells_them_apart(show):
    stem = "Master Services Agreement between Acme Holdings and"
    names = [
        f"{stem} Vendor {n // 2} of 2026, {['draft', 'signed'][n % 2]} copy" for n in range(14)
    ]
    page = show(build(["Rent"], {f"{name}.pdf": [("Rent", RENT)] for name in names}))
    shown = page.locator("table.down tbody th bdi")
    expect(shown.nth(13)).to_have_text(re.compile("Master Services.*6.*signed"))
    assert len(set(shown.all_text_contents())) == 14
    assert shown.evaluate_all("all => all.every(e => e.offsetWidth < e.parentNode.clientWidth)")


@pytest.mark.parametrize("n_topics", [5, 24])
def test_every_printed_page_names_its_topics(show, n_topics):
    labels = [f"Subject{n} of the agreement between the parties" for n in range(n_topics)]
    page = show(build(labels, {f"lease-{n}": [(labels[0], RENT)] for n in range(52)}))
    page.emulate_media(media="print")
    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    sheets = ["".join(sheet.get_textpage().get_text_range().split()) for sheet in printed]
    assert len(sheets) > 1
    assert all("Subject" in sheet for sheet in sheets)
    assert all(f"Subject{n}" in "".join(sheets) for n in range(n_topics))


def test_twelve_documents_are_legible_on_a_laptop_a_phone_and_paper(show):
    page = show(twelve())
    for width in 1366, 390:
        page.set_viewport_size({"width": width, "height": 625})
        assert page.evaluate(BROKEN_WORDS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        cell(page, "Indemnification", "subcontract_10").click()
        assert page.locator("#reader-text").bounding_box()["height"] > 250
        expect(page.locator("mark.shown")).to_be_in_viewport(ratio=1)
        press(page, "Escape")
    page.emulate_media(media="print")
    for paper in {"prefer_css_page_size": True}, {"format": "A4"}:
        sheets = [
            s.get_textpage().get_text_range() for s in pypdfium2.PdfDocument(page.pdf(**paper))
        ]
        assert all("Confidentiality" in sheet for sheet in sheets)
        assert ["".join(sheets).count(word) for word in ("Missing", "2026-03-01")] == [12, 12]


def test_long_words_stay_whole_over_the_columns_of_a_collection(show):
    labels = ["Indemnification", "Responsibilities of subcontractors"]
    page = show(build(labels, {str(n): [(labels[0], RENT)] for n in range(13)}), width=390)
    assert page.evaluate(BROKEN_WORDS) == []


def test_a_phone_keeps_the_focus_in_sight_and_in_the_reader(show):
    labels = [f"T{n}" for n in range(14)]
    page = show(build(labels, {str(n): [("T0", RENT)] for n in range(50)}), width=390)
    is_in_sight = """element => {
        const box = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(box.left + 3, box.top + 3));
    }"""
    cell(page, "T0", "48").focus()
    press(page, "End", *["ArrowLeft"] * 12)
    assert cell(page, "T2", "48").evaluate(is_in_sight)
    assert topics(page).nth(2).evaluate(is_in_sight)
    press(page, "Enter")
    for key in "Tab", "Tab", "Shift+Tab", "Shift+Tab":
        press(page, key)
        expect(page.locator("#reader :focus")).to_have_count(1)
    page.go_back()
    expect(page.locator("#reader")).to_be_hidden()
    expect(cell(page, "T2", "48")).to_be_focused()
    press(page, "Enter")
    page.locator("#reader").get_by_role("button", name="Side by side").click()
    expect(page.locator("#topic-title h2")).to_have_text("T2")
    page.go_back()
    expect(cell(page, "T2", "48")).to_be_visible()


def test_the_keyboard_reaches_a_passage_and_a_comparison_and_comes_back(show):
    page = show(leases())
    press(page, "/", "Tab", "Tab")
    expect(topics(page).first).to_be_focused()
    press(page, "ArrowRight", "ArrowDown", "End", "Enter")
    expect(page.locator("#reader .here")).to_contain_text("Lessor shall refund")
    expect(page.locator("#reader-text")).to_be_focused()
    press(page, "Escape")
    expect(page.locator("#reader")).to_be_hidden()
    expect(cell(page, "Deposit", "other")).to_be_focused()
    press(page, "Home", "Enter")
    expect(page.locator("#topic-title h2")).to_have_text("Deposit")
    page.go_back()
    expect(topics(page).nth(1)).to_be_focused()
    press(page, "Tab", "ArrowRight", "ArrowRight", "Enter")
    expect(page.locator("#reader .here .prose")).to_have_text(PETS)


def test_many_documents_are_rows_and_can_be_narrowed_to_one_gap(show):
    page = show(collection(30))
    names = page.locator("table.down tbody th bdi")
    expect(names).to_have_count(30)
    expect(page.locator(".share")).to_have_text(["100%", "67%"])
    expect(page.locator("table.unmatched")).to_contain_text(PARKING)
    page.get_by_role("radio", name="Gaps").check()
    page.get_by_role("searchbox").fill("pets")
    expect(names).to_have_text([f"lease-{n}" for n in range(0, 30, 3)])
    cell(page, "Pets", "lease-27").click()
    page.get_by_role("button", name="Side by side").click()
    expect(column(page, "lease-27")).to_contain_text("nearest passage")


def test_a_long_list_of_unmatched_passages_opens_in_full(show):
    contents = {str(n): [(f"Own {n} {k}", PETS) for k in range(4)] for n in range(13)}
    page = show(build([], contents, seek_unmatched=False))
    page.get_by_role("button", name="Show all 52").click()
    expect(topics(page)).to_have_count(52)


def test_markup_stays_text(show):
    page = show(hostile())
    expect(topics(page).first).to_have_text(HOSTILE)
    expect(page.locator("table.grid thead bdi").first).to_contain_text(HOSTILE[:25])
    page.locator("td.covered button").first.click()
    expect(page.locator("#reader .here .prose")).to_have_text(HOSTILE)
    page.get_by_role("button", name="Side by side").click()
    expect(page.locator(".column")).to_have_count(2)
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 2


def test_dark_narrow_printed_and_right_to_left(show):
    hebrew = "השוכר ישלם את דמי השכירות בכל חודש."
    page = show(build(["שכירות"], {"א": [("שכירות", hebrew)], "b": [("שכירות", RENT)]}), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("td.covered button").first.click()
    expect(page.locator("#reader .prose")).to_have_css("direction", "rtl")
    expect(page.locator("#reader")).to_have_css("width", "360px")

    def is_dark():
        return page.evaluate("getComputedStyle(document.body).color.match(/\\d+/)[0] > 128")

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.emulate_media(media="print")
    assert not is_dark()
    expect(page.get_by_role("searchbox")).to_be_hidden()
    expect(page.locator("table.grid")).to_be_visible()


@pytest.mark.parametrize(
    ("alignment", "words"),
    [
        (build(["Rent", "Pets"], {"a": [("Rent", RENT)], "b": []}, confidence=None), "Empty"),
        (build([], {"a": [], "b": []}), "no shared topic"),
    ],
)
def test_results_with_little_in_them_still_open(show, alignment, words):
    page = show(alignment)
    expect(page.get_by_text(words).first).to_be_visible()
    for button in page.locator("table.grid td button").all():
        button.click()
    page.get_by_role("link", name="Side by side").click()
    page.get_by_role("radio", name="Missing").check()
    expect(page.locator("#compare-view")).to_be_visible()


def test_a_viewer_that_runs_no_script_still_shows_the_grid(browser, tmp_path):
    leases().write_html(tmp_path / "page.html")
    with browser.new_page(java_script_enabled=False) as page:
        page.goto((tmp_path / "page.html").as_uri())
        assert "✕ Missing (doubtful)" in page.locator("main").inner_text()


def test_the_example_leases_show_every_word_of_every_document(show):
    alignment = ta.Alignment.from_dict(ta.align(EXAMPLES).to_dict())
    page = show(alignment)
    for document, strip in zip(alignment.documents, page.locator(".strip").all(), strict=True):
        strip.locator("button").last.click()
        shown = page.locator("#reader .prose").all_text_contents()
        assert " ".join(shown).split() == document.text.split()


def test_the_segment_page_outlines_and_searches(show):
    segmentation = ta.segment(EXAMPLES / "dock-road.txt", n_segments=5)
    page = show(segmentation)
    expect(page.locator(".outline li")).to_have_count(5)
    expect(page.locator(".strip button")).to_have_count(5)
    page.get_by_role("searchbox").fill("roadworthy")
    expect(page.locator(".outline li")).to_have_count(1)
    page.locator(".outline li button").click()
    expect(page.locator("#reader .here mark")).to_have_text("roadworthy")


def test_a_cell_that_a_language_model_settled_says_so(show):
    result = leases()
    rent, *others = result.topics
    judged = {id: replace(c, llm="tiny", llm_reason=HOSTILE) for id, c in rent.coverage.items()}
    rent = replace(rent, coverage=judged)
    page = show(replace(result, topics=(rent, *others)))
    expect(cell(page, "Rent", "other")).to_contain_text("@")
    cell(page, "Rent", "other").click()
    expect(page.locator("body")).to_contain_text(f"Judged by tiny: {HOSTILE}")
