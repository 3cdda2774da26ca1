"""The review page and the segment page, in a real browser."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect
from rapidfuzz.distance import LCSseq
from report.built import HOSTILE, PARKING, PETS, RENT, build, collection, hostile, leases

import topicalign as ta
from topicalign.results.topics import Coverage

EXAMPLES = Path(__file__).parents[2] / "examples/leases"


def cell(page, topic, document):
    return page.locator(f'table.grid button[aria-label^="{topic} in {document}:"]')


def column(page, document):
    return page.locator(".column", has=page.get_by_role("heading", name=document, exact=True))


def topics(page):
    return page.locator("table.grid button.topic")


def test_a_cell_leads_to_its_passages_in_context(show):
    page = show(leases())
    expect(topics(page)).to_have_text(["Rent", "Deposit", "Pets", "Parking"])
    cell(page, "Rent", "other").click()
    expect(page.locator("#reader header")).to_contain_text("other · §3, p. 3")
    expect(page.locator("#reader .here .prose")).to_have_text("Monthly rental is $1,200.")
    expect(page.locator("#reader-text")).to_contain_text(PARKING)
    page.get_by_role("button", name="Next", exact=True).click()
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
    expect(page.locator("#reader header")).to_contain_text("could not be read: 3, 4")
    page.get_by_role("link", name="Details").click()
    expect(page.locator("#about-view")).to_contain_text("it has no text layer")


def test_a_mention_is_a_gap_of_its_own_kind(show):
    alignment = leases()
    *others, pets = alignment.topics
    mention = Coverage("mentioned", 0.4, pets.coverage["in/other.txt"].nearest)
    pets = replace(pets, coverage={**pets.coverage, "in/other.txt": mention})
    page = show(replace(alignment, topics=(*others, pets)))
    expect(cell(page, "Pets", "other")).to_have_attribute(
        "title", re.compile("Mentioned, doubtful")
    )


def test_close_wording_gets_a_diff_and_other_wording_gets_coupled_terms(show):
    page = show(leases(template="in/standard.txt"))
    expect(cell(page, "Rent", "close")).to_contain_text("Wording differs")
    expect(cell(page, "Deposit", "close")).to_contain_text("Same wording")
    topics(page).first.click()
    expect(column(page, "close").locator("ins")).to_have_text(["promptly", "$950"])
    expect(column(page, "close").locator("del")).to_have_text(["$900"])
    expect(column(page, "close").locator(".figure")).to_have_text(["$950"])

    page.get_by_role("button", name="Next topic").click()
    expect(column(page, "close")).to_contain_text("Identical")
    expect(column(page, "other").locator(".figure")).to_have_text(["$75"])
    column(page, "other").locator(".couples li", has_text="refund").focus()
    assert "returns" in column(page, "standard").locator(".prose .lit").all_text_contents()
    assert "refund" in column(page, "other").locator(".prose .lit").all_text_contents()


def test_documents_and_the_baseline_can_be_chosen(show):
    page = show(leases(template="in/standard.txt"), "#compare/1")
    page.get_by_label("Against").select_option(label="close")
    expect(column(page, "standard").locator("del")).to_have_text(["promptly", "$950"])
    page.locator("#picker summary").click()
    page.get_by_role("checkbox", name="other").uncheck()
    expect(page.locator(".column h3")).to_have_text(["close", "standard"])


def test_the_diff_is_the_shortest_and_loses_no_word(show):
    dice = random.Random(0)
    before = dice.choices("abcde", k=40)
    versions = [before, before[3:], before[:-3], ["x", *before, "y"]]
    for _ in range(8):
        edits = (
            [word] if dice.random() < 0.8 else dice.choices("ax", k=dice.randrange(3))
            for word in before
        )
        versions.append([word for edit in edits for word in edit])
    contents = {str(n): [("T", " ".join(words))] for n, words in enumerate(versions)}
    page = show(build(["T"], contents, template="0"), "#compare/1")
    without = """(columns, tag) => columns.map(column => {
        const copy = column.cloneNode(true);
        copy.querySelectorAll("del").forEach(mark => mark.replaceChildren(` ${mark.textContent} `));
        copy.querySelectorAll(tag).forEach(mark => mark.replaceWith(" "));
        return copy.textContent.trim().split(/\\s+/);
    })"""
    texts = page.locator(".column .prose")
    assert texts.evaluate_all(without, "del") == versions
    assert texts.evaluate_all(without, "ins") == [before] * len(versions)
    kept = [len(words) for words in texts.evaluate_all(without, "ins, del")]
    assert kept == [LCSseq.similarity(before, words) for words in versions]


def test_an_inserted_sentence_is_one_insertion_though_it_shares_words(show):
    added = "The landlord tells the tenant in writing."
    contents = {"a": [("T", RENT)], "b": [("T", f"{added} {RENT}")]}
    expect(show(build(["T"], contents), "#compare").locator(".prose ins")).to_have_text([added])


def test_figures_differ_by_meaning_not_by_spelling(show):
    pairs = {
        "thirty (30) days": ("30 days", False),
        "March 1, 2026": ("1st of March 2026", False),
        "$1,000.00": ("$1000", False),
        "five percent": ("5%", False),
        "two hundred": ("200", False),
        "12 months": ("12 weeks", True),
        "€40": ("£40", True),
        "June 3, 2026": ("July 3, 2026", True),
        "sixty days": ("sixty (90) days", True),
        "٣٠": ("٤٥", True),
    }
    left = "4.1 One may pay a third party; " + "; ".join(pairs)
    right = "7.2 No one may pay; " + "; ".join(figure for figure, _ in pairs.values())
    page = show(build(["T"], {"a": [("T", left)], "b": [("T", right)]}, template="a"), "#compare")
    differing = [figure for figure, differs in pairs.values() if differs]
    expect(column(page, "b").locator(".figure")).to_have_text(differing)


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


def test_the_keyboard_reaches_a_passage_and_a_comparison_and_comes_back(show):
    page = show(leases())

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("/", "Tab", "Tab")
    expect(topics(page).first).to_be_focused()
    press("ArrowRight", "ArrowDown", "End", "Enter")
    expect(page.locator("#reader .here")).to_contain_text("Lessor shall refund")
    expect(page.locator("#reader-text")).to_be_focused()
    press("Escape")
    expect(page.locator("#reader")).to_be_hidden()
    expect(cell(page, "Deposit", "other")).to_be_focused()
    press("Home", "Enter")
    expect(page.locator("#topic-title h2")).to_have_text("Deposit")
    page.go_back()
    expect(topics(page).nth(1)).to_be_focused()
    press("Tab", "ArrowRight", "ArrowRight", "Enter")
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
    expect(page.locator("table.grid thead bdi").first).to_have_text(HOSTILE)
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
        (build([], {"a": [], "b": []}), "No shared topic"),
    ],
)
def test_results_with_little_in_them_still_open(show, alignment, words):
    page = show(alignment)
    expect(page.get_by_text(words).first).to_be_visible()
    for button in page.locator("table.grid td button").all():
        button.click()
    page.get_by_role("link", name="Side by side").click()
    page.get_by_role("radio", name="Gaps").check()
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
