"""One topic side by side, in a real browser."""

import random

from playwright.sync_api import expect
from rapidfuzz.distance import LCSseq

from report.built import PETS, RENT, build, collection, leases
from report.locators import cell, column, topics


def test_close_wording_gets_a_diff_and_other_wording_gets_coupled_terms(show):
    page = show(leases(template="in/standard.txt"))
    expect(cell(page, "Rent", "close")).to_contain_text("Wording differs")
    expect(cell(page, "Deposit", "close")).to_contain_text("Same wording")
    topics(page).nth(1).click()
    expect(column(page, "close").locator("ins")).to_have_text(["promptly", "$950"])
    expect(column(page, "close").locator("del")).to_have_text(["$900"])
    expect(column(page, "close").locator(".figure")).to_have_text(["$950"])

    page.get_by_role("button", name="Next topic").click()
    expect(column(page, "standard").locator(".folded")).to_have_text("Identical in 1 moreclose")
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
    page.locator("#picker summary").click()
    page.locator("#pick-all").click()
    order = [versions[int(name)] for name in page.locator(".column h3").all_text_contents()]
    texts = page.locator(".column .prose")
    assert texts.evaluate_all(without, "del") == order
    assert texts.evaluate_all(without, "ins") == [before] * len(versions)
    kept = [len(words) for words in texts.evaluate_all(without, "ins, del")]
    assert kept == [LCSseq.similarity(before, words) for words in order]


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
        "$1,450": ("USD 1,450", False),
        "1,450 dollars": ("One Thousand Four Hundred and Fifty Dollars", False),
        "60 (sixty) days": ("60 days", False),
        "one year": ("twelve months", False),
        "the 2nd day of March, 2026": ("March 2, 2026", False),
        "under Section 4.2": ("under Section 9.1", False),
        "12 months": ("12 weeks", True),
        "€40": ("£40", True),
        "June 3, 2026": ("July 3, 2026", True),
        "seventy days": ("seventy (90) days", True),
        "٣٠": ("٤٥", True),
    }
    left = "4.1 One may pay a third party; " + "; ".join(pairs)
    right = "7.2 No one may pay; " + "; ".join(figure for figure, _ in pairs.values())
    page = show(build(["T"], {"a": [("T", left)], "b": [("T", right)]}, template="a"), "#compare")
    differing = [figure for figure, differs in pairs.values() if differs]
    expect(column(page, "b").locator(".figure")).to_have_text(differing)


def test_swapped_periods_are_marked_but_moved_clauses_are_not(show):
    notice = "The {} must give {} days' notice, and the {} must give {} days' notice."
    contents = {
        "a": notice.format("Tenant", 30, "Landlord", 60),
        "swapped": notice.format("Tenant", 60, "Landlord", 30),
        "moved": notice.format("Landlord", 60, "Tenant", 30),
    }
    parts = {id: [("T", f"🏠 {text}")] for id, text in contents.items()}
    page = show(build(["T"], parts, template="a"), "#compare")
    marked = column(page, "swapped").locator(".figure")
    assert "".join(marked.all_text_contents()) == "60 days30 days"
    expect(column(page, "moved").locator(".figure")).to_have_count(0)


def test_copies_are_folded_and_hide_no_altered_one(show):
    altered = {9: RENT.replace("$900", "$950"), 14: RENT.replace("5 days", "7 days")}
    contents = {f"copy-{n}": [("Rent", altered.get(n, RENT))] for n in range(15)}
    page = show(build(["Rent"], contents), "#compare")
    expect(page.locator(".column h3")).to_have_text(["copy-0", "copy-9", "copy-14"])
    expect(column(page, "copy-0").locator("summary")).to_have_text("Identical in 12 more")


def test_wordings_past_the_first_columns_are_counted_and_can_be_shown(show):
    page = show(collection(30), "#compare")
    expect(page.locator("#folded summary")).to_have_text("Other wording in 18 more documents")
    page.get_by_role("button", name="Show them too").click()
    expect(page.locator(".column")).to_have_count(30)


def test_a_column_has_one_verdict_against_the_baseline_shown(show):
    contents = {
        "form": [("Rent", f"1. {RENT}")],
        "renumbered": [("Pets", PETS), ("Rent", f"## 2. {RENT}")],
        "dearer": [("Rent", f"1. {RENT}".replace("$900", "$950"))],
    }
    page = show(build(["Rent", "Pets"], contents, template="form"))
    cell(page, "Rent", "renumbered").click()
    page.locator("#reader").get_by_role("button", name="Side by side").click()
    expect(column(page, "renumbered")).to_contain_text("Same wording")
    expect(column(page, "renumbered").locator("ins, del, .figure")).to_have_count(0)
    page.get_by_label("Against").select_option(label="dearer")
    expect(column(page, "renumbered")).to_contain_text("Wording differs")
    expect(column(page, "renumbered").locator("del")).to_have_text(["$950"])


def test_a_large_collection_gets_coupled_words_too(show):
    own = "🚗 Cars must not block doors."
    contents = {str(n): [("T", "You may park an automobile outside.")] for n in range(13)}
    page = show(build(["T"], contents | {"own": [("T", own)]}), "#compare")
    expect(column(page, "own").locator(".couples")).to_contain_text("automobile → cars")
