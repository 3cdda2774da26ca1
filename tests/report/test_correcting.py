"""Correcting a checklist's cells in the page, in a real browser."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import topicalign as ta
from report.built import DEPOSIT, DOGS, HOSTILE, PETS, RENT, TEXTS, reviewed
from report.locators import cell, column, press, topics
from topicalign.cli import main
from topicalign.corrections.record import Correction, Rejected
from topicalign.results.grid import GridDocument


def select(page, first, last):
    """Select from the start of one phrase of the reader to the end of another."""
    page.evaluate(
        """phrases => {
            const walker = document.createTreeWalker(document.getElementById("reader-text"), 4);
            const nodes = [];
            while (walker.nextNode())
                if (walker.currentNode.parentElement.closest("p")) nodes.push(walker.currentNode);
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
    lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line["verdict"] != "withdrawn"]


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
    expect(cell(page, "Pets", "a")).to_contain_text("?¶")
    page.get_by_role("radio", name="Noted").check()
    expect(page.locator("#reader-head")).to_contain_text("Note: Ask")
    press(page, "c")
    expect(page.locator("#reader-head")).to_contain_text("Confirmed: Ask")


def test_unsaved_work_carries_over_to_the_next_runs_page(show):
    review = reviewed()
    press(show(review), "n", "c")
    page = show(replace(review, documents=review.documents[::-1]))
    expect(cell(page, "Pets", "a")).to_contain_text("✎")
    expect(page.locator("#saved")).to_have_text("1 unsaved change")


def test_corrections_made_in_the_page_hold_in_the_next_run(
    tab, show, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    # The copy is spaced otherwise, so it shares corrections but not positions.
    texts = {"a.txt": TEXTS["a"], "b.txt": TEXTS["b"], "copy.txt": TEXTS["a"].replace(" ", "  ")}
    for name, text in texts.items():
        Path(name).write_bytes(text.encode())
    Path("list.toml").write_text(
        '[Rent]\n[Pets]\n["Deposit returned"]\nanswer = "duration"\nat_most = "14 days"\n'
    )
    command = ["align", *texts, "--checklist", "list.toml", "--no-rerank"]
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
    review = ta.Alignment.from_dict(json.loads(capsys.readouterr().out))
    pets, deposit = review.cell("Pets", "a.txt"), review.cell("Deposit returned", "b.txt")
    assert (pets.corrected, pets.note, pets.reviewer) == (True, "Outside", "Ana")
    assert pets.evidence[0].text == "dog 🐕 may be kept in the garden"
    assert (deposit.value.normal, deposit.meets) == ("P9D", True)
    assert review.cell("Pets", "b.txt").verdict == "missing"
    tab.reload()
    expect(tab.locator("#tally")).to_contain_text("4 corrected")
    assert len(save(tab, Path("again.jsonl"))) == 3


def run(*corrections, checklist=None):
    """A real review, so that corrections come back as a run gives them."""
    checklist = checklist or {"Pets": None, "Deposit returned": {"answer": "duration"}}
    documents = [{"id": id, "text": TEXTS[id]} for id in "ab"]
    return ta.review(documents, checklist, corrections=list(corrections), rerank=False)


def has_no_edit(page):
    return page.locator("#desk [data-action=undo]").is_disabled()


def test_words_typed_where_there_is_no_box_are_not_commands(show):
    page = show(reviewed())
    for place, keys, message in (
        (None, "v", "Open a cell first"),
        (("Rent", "a"), "v", "takes no value"),
        (("Deposit", "blank"), "t", "has no text"),
        (("Rent", "b"), "a", "is no command"),
    ):
        if place:
            cell(page, *place).click()
        press(page, keys, *"2 scm", "/")
        expect(page.get_by_role("alert")).to_contain_text(message)
        assert has_no_edit(page)
    press(page, "Escape", "c")
    expect(page.locator("#reader-head")).to_contain_text("Confirmed")


def test_what_is_recorded_is_what_is_shown(show, tmp_path):
    page = show(reviewed())

    def recorded(*keys):
        press(page, *keys)
        (line,) = save(page, tmp_path / "saved.jsonl")
        press(page, "u")
        return line.get("quote"), line.get("value")

    cell(page, "Deposit", "a").click()
    page.get_by_role("button", name="Next passage").click()
    assert recorded("c") == (RENT, None)
    page.get_by_role("button", name="Next passage").click()
    assert recorded("v", *"5 days", "Enter") == (RENT, "5 days")
    select(page, "landlord", "deposit")
    assert recorded("v", *"6 days", "Enter") == ("landlord returns the deposit", "6 days")
    assert recorded("f", *"dog", "Escape", "c") == (DOGS, None)
    cell(page, "Rent", "b").click()
    assert recorded("c") == (None, None)
    select(page, "cat", "live")
    assert recorded("c") == ("cat may live", None)


def test_a_value_that_the_next_run_cannot_read_is_refused_at_the_box(show, tmp_path):
    trials = {
        "amount": ["1450/month", "TBD", "$1,450"],
        "date": ["31 June 2026", "2026-02-30", "03/04/2026", "30 June 2026"],
        "place": ["Narnia", "new york"],
        "yes/no": ["maybe", "No"],
    }
    review = reviewed()
    rows = (replace(review.topics[0], id=n, label=k, answer=k) for n, k in enumerate(trials))
    page = show(replace(review, topics=tuple(rows)))
    box = page.locator("#value")
    for kind, (*refused, taken) in trials.items():
        cell(page, kind, "a").click()
        for typed in refused:
            box.fill(typed)
            press(page, "Enter")
            expect(page.locator("#correcting:has(#value:focus)")).to_contain_text("Not recorded")
        press(page, "Escape")
        expect(page.locator("#message")).to_contain_text(f"“{typed}” was not recorded")
        expect(cell(page, kind, "a")).not_to_contain_text("✎")
        box.fill(taken)  # and a click elsewhere records it
    values = [line["value"] for line in save(page, tmp_path / "saved.jsonl")]
    assert values == ["$1,450", "30 June 2026", "New York", "no"]


def test_a_breach_stays_listed_until_its_new_value_has_been_judged(show):
    page = show(reviewed())
    cell(page, "Deposit", "a").click()
    press(page, "v", *"20 days", "Enter")
    expect(page.locator("#reader-head")).to_contain_text("Undecided: the next run checks")
    expect(page.locator("#reader-head")).to_contain_text("Was covered (30 days) at §2")
    for name in "Breaches", "Undecided":
        page.get_by_role("radio", name=name).check()
        expect(page.locator("td:not(.faded) .value")).to_have_text(["20 days"])


def test_a_run_with_an_older_file_says_what_it_lacks(show, tmp_path):
    page = show(run())
    cell(page, "Pets", "b").click()
    press(page, "m")
    older = save(page, tmp_path / "older.jsonl")
    cell(show(run(*older)), "Pets", "a").click()
    expect(page.locator("#lacking")).to_be_empty()
    press(page, "m", "t", *"Later")
    newer = save(page, tmp_path / "newer.jsonl")
    expect(show(run(*newer)).locator("#lacking")).to_be_empty()

    notice = show(run(*older)).locator("#lacking")
    expect(notice).to_contain_text("lacks earlier work on 1 cell (Pets in a)")
    expect(show(run()).locator("#lacking")).to_contain_text("earlier work on 2 cells")
    page.get_by_role("button", name="Restore it").click()
    expect(notice).to_be_empty()
    restored = save(page, tmp_path / "restored.jsonl")
    assert {(c["document"], c.get("note")) for c in restored} == {("a", "Later"), ("b", None)}


def test_corrections_from_elsewhere_are_missed_too_until_they_are_forgotten(show):
    show(run({"document": "b", "topic": "Pets", "verdict": "missing"}))
    page = show(run())
    expect(page.locator("#lacking")).to_contain_text("Pets in b")
    page.get_by_role("button", name="Forget it").click()
    page.reload()
    expect(page.locator("#lacking")).to_be_empty()


def test_each_checklist_keeps_its_own_work_and_an_edited_one_is_offered_it(show):
    review = reviewed()
    other = replace(review, topics=review.topics[1:])
    press(page := show(review, name="first"), "n", "c")
    show(other, name="second")
    expect(page.locator("#saved, #lacking")).to_have_text(["", ""])
    show(other, name="first")
    expect(page.locator("#saved")).to_be_empty()
    expect(page.locator("#lacking")).to_contain_text("Pets in a")
    expect(show(review, name="third").locator("#saved")).to_have_text("1 unsaved change")


def test_an_earlier_runs_correction_keeps_its_names_and_can_be_taken_back(show, tmp_path):
    fields = {"document": "b", "verdict": "covered", "reviewer": "Ana"}
    deposit = {"topic": "Deposit returned", "quote": DEPOSIT, "value": "9 days"}
    page = show(run(fields | {"topic": "Pets", "quote": PETS}, fields | deposit))
    page.get_by_label("Reviewer's name").fill("Bo")
    cell(page, "Deposit returned", "b").click()
    press(page, "t", *"Seen", "Enter")
    cell(page, "Pets", "b").click()
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("#reader-head")).to_contain_text("taken back")
    (line,) = save(page, tmp_path / "saved.jsonl")
    assert (line["reviewer"], line["note"], line["value"]) == ("Ana; Bo", "Seen", "9 days")
    page.get_by_role("button", name="Put back").click()
    assert len(save(page, tmp_path / "saved.jsonl")) == 2


@pytest.mark.filterwarnings("ignore:.*takes back")
def test_what_is_taken_back_or_changed_stays_so_on_merging_until_it_is_made_again(show, tmp_path):
    old, new, again = (tmp_path / f"{name}.jsonl" for name in ("old", "new", "again"))
    page = show(run())
    for topic in "Pets", "Deposit returned":
        cell(page, topic, "b").click()
        press(page, "m")
    save(page, old)
    page = show(run(old))
    cell(page, "Pets", "b").click()
    press(page, "r")
    cell(page, "Deposit returned", "b").click()
    select(page, DEPOSIT[:10], DEPOSIT[-10:])
    press(page, "s")
    save(page, new)
    for files in (old, new), (new, old):
        with pytest.warns(UserWarning, match="takes back"):
            merged = run(*files)
        assert [(c.topic, c.verdict) for c in merged.corrections] == [
            ("Deposit returned", "covered")
        ]
    before = old.read_text(encoding="utf-8")
    merged.write_corrections(old)
    with pytest.raises(ta.TopicAlignError, match="would be lost"):
        run(*merged.corrections).write_corrections(old)
    stale = [json.loads(line) for line in before.splitlines()]
    assert not run(old, *stale).cell("Pets", "b").corrected
    assert run(old, stale[0] | {"reviewer": "Bo"}).cell("Pets", "b").corrected
    page = show(run(old))
    cell(page, "Pets", "b").click()
    press(page, "m")
    save(page, again)
    assert run(again, old, *stale).cell("Pets", "b").corrected


@pytest.mark.filterwarnings("ignore:Corrections conflict")
def test_a_note_does_not_settle_a_dispute(show, tmp_path):
    fields = {"document": "b", "topic": "Pets"}
    review = run(fields | {"verdict": "missing"}, fields | {"verdict": "covered", "quote": PETS})
    page = show(review)
    cell(page, "Pets", "b").click()
    press(page, "t", *"Ask", "Enter")
    assert save(page, tmp_path / "saved.jsonl") == [c.to_dict() for c in review.corrections]
    press(page, "m")
    assert [line["verdict"] for line in save(page, tmp_path / "saved.jsonl")] == ["missing"]


def test_a_moved_cell_is_marked_and_says_what_it_was(show):
    review = reviewed()
    cells = review.topic("Pets").coverage
    cells["a"] = replace(cells["a"], moved=True, before=review.cell("Deposit", "a"))
    page = show(review)
    page.get_by_role("radio", name="Moved").check()
    expect(cell(page, "Pets", "a")).to_contain_text("↻")
    expect(page.locator("#keys")).to_contain_text("↻ Moved")
    cell(page, "Pets", "a").click()
    expect(page.locator("#reader-head")).to_contain_text(f"Was covered at §2, {DEPOSIT[:40]}")
