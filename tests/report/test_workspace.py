"""The page with `serve` behind it."""

import json
from contextlib import chdir
from threading import Event

import pytest
from playwright.sync_api import expect
from servers.serving import CHECKLIST, CORRECTIONS, LEASES, filled, served

from report.locators import cell, press
from topicalign.cli import main
from topicalign.servers.folder import Folder

pytestmark = pytest.mark.filterwarnings("ignore::topicalign.TopicAlignWarning")

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""
SHOWN = """() => [...document.querySelectorAll("#grid td button")].map(button => button.title)"""
QUESTION = "How much is the rent?"


@pytest.fixture
def new_tab(browser):
    """The test fails if a page throws, or asks anything of another host."""
    context, faults = browser.new_context(viewport={"width": 1366, "height": 625}), []
    context.on("weberror", lambda error: faults.append(error.error.stack))
    own = "http://127.0.0.1:", "blob:", "file:"
    context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))

    def open_tab(client):
        page = context.new_page()
        page.goto(client.link)
        return page

    yield open_tab
    context.close()
    assert faults == []


def settled(page, client):
    client.settled()
    expect(page.get_by_role("button", name="Download the page")).to_be_enabled()
    expect(page.locator("#progress")).to_be_empty()


def saved(folder):
    return [json.loads(line) for line in (folder / CORRECTIONS).read_text().splitlines()]


def test_from_an_empty_folder_to_the_command_line(new_tab, tmp_path, capsys):
    (folder := tmp_path / "leases").mkdir()
    with served(folder) as client:
        page = new_tab(client)
        expect(page.locator("#beginning")).to_contain_text("Drop documents here")
        press(page, "a")
        page.keyboard.type(f"{QUESTION}\n")
        expect(page.locator("#grid .topic")).to_have_count(1)
        files = [[path.name, path.read_text()] for path in sorted(LEASES.iterdir())[:3]]
        page.evaluate(DROP, [*files, ["broken.pdf", "%PDF-1.7 and no more"]])
        expect(page.locator("#grid td button")).to_have_count(3)
        expect(page.locator("#notices")).to_contain_text("broken.pdf was not read")

        page.get_by_role("button", name=f"Change or remove {QUESTION}").click()
        page.get_by_label("At most").fill("plenty")
        press(page, "Enter")
        expect(page.locator("#form-fault")).to_contain_text("cannot be read")
        page.get_by_label("At most").fill("USD 5,000")
        press(page, "Enter")
        expect(page.locator("#grid .rule")).to_contain_text("5,000")

        cell(page, QUESTION, "alder-street").click()
        press(page, "f")
        page.keyboard.type("1,450")
        press(page, "Escape", "v")
        page.keyboard.type("USD 9,000\n")
        expect(page.locator("#reader-head")).to_contain_text("Breaks the rule")
        press(page, "t")
        page.keyboard.type("See the rider", delay=40)
        expect(page.locator("#saved")).to_have_text("All saved")
        assert [(c["value"], c["note"]) for c in saved(folder)] == [("USD 9,000", "See the rider")]
        press(page, "Escape", "Escape")
        settled(page, client)
        before = page.evaluate(SHOWN)

    with served(folder) as client:
        page = new_tab(client)
        settled(page, client)
        assert page.evaluate(SHOWN) == before
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the page").click()
        download.value.save_as(tmp_path / "served.html")

    arguments = ["--checklist", CHECKLIST, "--corrections", CORRECTIONS, "--skip-unreadable"]
    with chdir(folder):
        assert main(["review", ".", *arguments, "--html", "../command.html"]) == 4
    for name in "served.html", "command.html":
        page.goto((tmp_path / name).as_uri())
        assert page.evaluate(SHOWN) == before


def test_two_tabs_undo_and_an_edit_made_while_the_server_is_down(new_tab, tmp_path, monkeypatch):
    folder = filled(tmp_path, "[Pets]\n")
    with served(folder) as client:
        one, other = new_tab(client), new_tab(client)
        for page, name in (one, "alder-street"), (other, "dock-road"):
            cell(page, "Pets", name).click()
            press(page, "m")
        expect(cell(one, "Pets", "dock-road")).to_contain_text("✎")
        expect(cell(other, "Pets", "alder-street")).to_contain_text("✎")
        press(other, "r")
        expect(cell(one, "Pets", "dock-road")).not_to_contain_text("✎")
        press(other, "u")
        expect(cell(one, "Pets", "dock-road")).to_contain_text("✎")
        press(one, "u")
        expect(cell(other, "Pets", "alder-street")).not_to_contain_text("✎")
        assert [c["document"] for c in saved(folder)] == ["dock-road.txt"]
        other.close()

    expect(one.locator("#notices")).to_contain_text("The server has stopped")
    cell(one, "Pets", "birch-court").click()
    press(one, "m")
    one.close()
    may_read, contents = Event(), Folder.contents
    monkeypatch.setattr(Folder, "contents", lambda *given: may_read.wait(60) and contents(*given))
    with served(folder, port=client.port) as client:
        page = new_tab(client)
        expect(page.locator("#grid .topic")).to_have_count(1)
        may_read.set()
        expect(cell(page, "Pets", "birch-court")).to_contain_text("✎")
        assert [c["document"] for c in saved(folder)] == ["dock-road.txt", "birch-court.txt"]
