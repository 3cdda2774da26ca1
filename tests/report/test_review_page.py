"""A review's page, and correcting in it, in a real browser."""

import json
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect

from report.built import DEPOSIT, HOSTILE, PETS, RENT
from report.locators import cell, column, press, topics
from topicalign.api.grids import Review
from topicalign.cli import main
from topicalign.corrections.record import Correction, Rejected
from topicalign.results.grid import Cell, GridDocument, Row, Value
from topicalign.results.passages import Passage

# A hard wrap and characters outside the BMP, which the page holds otherwise than Python does.
DOGS = "A dog 🐕 may be kept in the garden if the owner of the house\r\nagrees to it beforehand."
TEXTS = {"a": f"🏠🏠 {RENT}\n\n{DEPOSIT}\n\n{DOGS}", "b": f"{PETS}\n\n{DEPOSIT}", "blank": ""}


def quoted(id, text, **place):
    start = TEXTS[id].index(text)
    return Passage(span=(start, start + len(text)), sentences=(0, 1), text=text, **place)


def reviewed(**fields):
    """Least sure first, the doubtful cells are Pets in a, Deposit in b and Rent in b."""
    days = Value("duration", "thirty days", quoted("a", "thirty days").span, "P30D")
    deposit = quoted("a", DEPOSIT, clause="2"), quoted("a", RENT, clause="1")
    cells = {
        "Rent": (
            Cell("covered", 0.9, evidence=(quoted("a", RENT),)),
            Cell("missing", 0.6, True, nearest=quoted("b", DEPOSIT)),
        ),
        "Deposit": (
            Cell("covered", 0.9, False, deposit, None, days, False, "30 days is too long"),
            Cell("covered", 0.5, True, (quoted("b", PETS, heading="Cats"),)),
        ),
        "Pets": (
            Cell("missing", 0.4, True, nearest=quoted("a", RENT)),
            Cell("covered", evidence=(quoted("b", PETS),), corrected=True, note=HOSTILE),
        ),
    }
    rules = {"Deposit": {"answer": "duration", "rule": "at most 14 days", "group": "Money"}}
    listed = tuple(
        Row(n, name, {"a": a, "b": b, "blank": Cell("empty")}, **rules.get(name, {}))
        for n, (name, (a, b)) in enumerate(cells.items())
    )
    a, b, blank = (GridDocument(id, text) for id, text in TEXTS.items())
    return Review(listed, (a, replace(b, ocr_pages=(2,), unread_pages=(3,)), blank), **fields)


def select(page, first, last):
    """Select from the start of one phrase of the reader to the end of another."""
    page.evaluate(
        """phrases => {
            const walker = document.createTreeWalker(document.getElementById("reader-text"), 4);
            const nodes = [];
            while (walker.nextNode()) nodes.push(walker.currentNode);
            const [from, to] = phrases.map(words => nodes.find(node => node.data.includes(words)));
            const end = to.data.indexOf(phrases[1]) + phrases[1].length;
            getSelection().setBaseAndExtent(from, from.data.indexOf(phrases[0]), to, end);
        }""",
        [first, last],
    )


def save(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save corrections").click()
    download.value.save_as(path)
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_the_grid_gives_values_breaches_and_evidence(show):
    page = show(reviewed())
    expect(page.locator("thead .flags")).to_have_text(["partly read · OCR"])
    page.get_by_role("radio", name="Breaches").check()
    expect(topics(page)).to_have_text(["Depositat most 14 days"])
    expect(page.locator("td.breach .value")).to_have_text(["30 days"])
    cell(page, "Deposit", "a").click()
    expect(page.locator("#reader-head")).to_contain_text("Breaks the rule: 30 days is too long")
    expect(page.locator("mark.shown")).to_have_text(DEPOSIT)
    expect(page.locator("mark.shown .figure")).to_have_text("thirty days")
    page.get_by_role("button", name="Next passage").click()
    expect(page.locator("mark.shown")).to_have_text(RENT)
    page.get_by_role("radio", name="Corrected").check()
    cell(page, "Pets", "b").click()
    expect(page.locator("#reader-head q")).to_have_text(HOSTILE)
    expect(page.locator("#reader-head")).to_contain_text("OCR")
    page.locator("#reader").get_by_role("button", name="Side by side").click()
    expect(column(page, "a")).to_contain_text("nearest passage")


def test_keys_step_through_doubts_least_sure_first_and_undo(show):
    page = show(reviewed())
    for topic, id, left in ("Pets", "a", "2 doubtful"), ("Deposit", "b", "1 doubtful"):
        press(page, "n")
        expect(cell(page, topic, id)).to_have_attribute("aria-current", "true")
        press(page, "m" if id == "b" else "c")
        expect(page.locator("#queue")).to_contain_text(left)
    expect(cell(page, "Deposit", "b")).to_contain_text("Missing✎")
    page.reload()
    expect(page.locator("#saved")).to_have_text("2 unsaved changes")
    press(page, "u")
    expect(cell(page, "Deposit", "b")).to_contain_text("Covered?")
    press(page, "Control+z")
    expect(page.locator("#queue")).to_contain_text("3 doubtful")
    expect(page.get_by_role("button", name="Save corrections")).to_be_disabled()


def test_the_file_has_exact_quotes_what_was_turned_down_and_the_given_corrections(show, tmp_path):
    elsewhere = Correction("old.pdf", "Rent", "missing", "0" * 16, note="Last month's")
    digest = GridDocument("b", TEXTS["b"]).digest
    given = Correction("b", "Pets", "covered", digest, PETS, rejected=(Rejected("No cats."),))
    page = show(reviewed(corrections=(elsewhere, given)))
    cell(page, "Pets", "a").click()
    select(page, "og 🐕", "beforeh")
    page.get_by_role("button", name="Confirm selection").click()
    page.get_by_role("textbox", name="Note").fill(HOSTILE)
    cell(page, "Deposit", "b").click()
    press(page, "f", *"returns", "Escape", "s", "v", *"9 days", "Enter")
    cell(page, "Pets", "b").click()
    press(page, "m")
    page.get_by_label("Reviewer's name").fill("Ana")
    kept, *made = save(page, tmp_path / "saved.jsonl")
    expect(page.locator("#saved")).to_have_text("All saved")

    assert kept == elsewhere.to_dict()
    dogs, deposit, cats = map(Correction.from_dict, made)
    assert dogs.quote == DOGS[2:-1] == TEXTS["a"][dogs.start :][: len(dogs.quote)]
    assert (dogs.rejected, dogs.note, dogs.reviewer) == ((), HOSTILE, "Ana")
    assert (deposit.quote, deposit.value) == (DEPOSIT, "9 days")
    assert deposit.rejected == (Rejected(PETS, "Cats"),)
    assert (cats.verdict, cats.rejected) == ("missing", (Rejected("No cats."), Rejected(PETS)))


def test_a_confirmed_value_is_kept_though_it_lies_outside_the_quote(show, tmp_path):
    review = reviewed()
    cells = review.topic("Deposit").coverage
    cells["a"] = replace(cells["a"], evidence=cells["a"].evidence[::-1])
    page = show(review)
    cell(page, "Deposit", "a").click()
    press(page, "c")
    (line,) = save(page, tmp_path / "saved.jsonl")
    assert (line["quote"], line["value"]) == (RENT, "30 days")


def test_a_note_alone_corrects_nothing_and_says_so(show):
    page = show(reviewed())
    press(page, "n", "t", *"Ask", "Enter")
    expect(page.locator("#saved")).to_have_text("1 note without a verdict, not saved")
    expect(page.locator("#queue")).to_contain_text("3 doubtful")
    press(page, "c")
    expect(page.locator("#reader-head")).to_contain_text("Confirmed: Ask")


def test_unsaved_work_carries_over_to_the_next_runs_page(show):
    review = reviewed()
    press(show(review), "n", "c")
    page = show(replace(review, documents=review.documents[::-1]))
    expect(cell(page, "Pets", "a")).to_contain_text("✎")
    expect(page.locator("#saved")).to_have_text("1 unsaved change")


def test_corrections_made_in_the_page_hold_in_the_next_run(tab, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    # The copy is spaced otherwise, so it shares corrections but not positions.
    texts = {"a.txt": TEXTS["a"], "b.txt": TEXTS["b"], "copy.txt": TEXTS["a"].replace(" ", "  ")}
    for name, text in texts.items():
        Path(name).write_bytes(text.encode())
    Path("list.toml").write_text(
        '[Rent]\n[Pets]\n["Deposit returned"]\nanswer = "duration"\nat_most = "14 days"\n'
    )
    command = ["review", *texts, "--checklist", "list.toml"]
    assert main([*command, "--html", "page.html"]) == 0
    tab.set_viewport_size({"width": 1280, "height": 700})
    tab.goto((tmp_path / "page.html").as_uri())
    tab.get_by_label("Reviewer's name").fill("Ana")
    cell(tab, "Pets", "a").click()
    select(tab, "dog 🐕", "garden")
    press(tab, "s", "t", *"Outside", "Enter")
    expect(cell(tab, "Pets", "copy").locator(".snippet")).to_have_text(
        "dog 🐕 may be kept in the garden"
    )
    cell(tab, "Deposit returned", "b").click()
    press(tab, "f", *"returns", "Escape", "s", "v", *"9 days", "Enter")
    cell(tab, "Pets", "b").click()
    press(tab, "m")
    tab.reload()
    save(tab, Path("saved.jsonl"))

    capsys.readouterr()
    assert main([*command, "--corrections", "saved.jsonl", "--json", "--html", "page.html"]) == 0
    review = Review.from_dict(json.loads(capsys.readouterr().out))
    pets, deposit = review.cell("Pets", "a.txt"), review.cell("Deposit returned", "b.txt")
    assert (pets.corrected, pets.note, pets.reviewer) == (True, "Outside", "Ana")
    assert pets.evidence[0].text == "dog 🐕 may be kept in the garden"
    assert (deposit.value.normal, deposit.meets) == ("P9D", True)
    assert review.cell("Pets", "b.txt").verdict == "missing"
    tab.reload()
    expect(tab.locator("#tally")).to_contain_text("4 corrected")
    assert len(save(tab, Path("again.jsonl"))) == 3
