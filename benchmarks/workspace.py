"""How soon a question's cells show in the workspace, by the clock, in Chromium.

`python benchmarks/workspace.py --picture` redraws the README's picture instead.
"""

import json
import lzma
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from corpora import ROOT
from measuring import print_table
from playwright.sync_api import expect
from report import LEASES, PROJECT, chromium

from topicalign.servers.folder import CHECKLIST, Folder
from topicalign.servers.workspace.server import Server
from topicalign.servers.workspace.session import Session

CONTRACTS = 100
QUESTIONS = "Can either party terminate early?", "Who owns the data?", "Governing law"
PICTURED = """["How much is the rent?"]
["Security deposit"]
answer = "amount"
at_most = "USD 3,000"
["Notice to end the lease"]
answer = "duration"
[Pets]
"""


@contextmanager
def workspace(browser, folder, **window):
    server = Server(Session(Folder(folder)), 0)
    thread = Thread(target=server.run)
    thread.start()
    try:
        with browser.new_page(**window) as page:
            page.goto(server.guard.link)
            yield page
    finally:
        server.stop()
        thread.join()


def ask(page, question):
    page.locator("#question").fill(question)
    page.keyboard.press("Enter")


def wait_for_cells(page, count):
    found = f"() => document.querySelectorAll('#grid td button').length >= {count}"
    page.wait_for_function(found, timeout=0)


def measure(browser, folder):
    texts = []
    for name in "contracts", "ndas":
        with lzma.open(ROOT / f"review/{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
            texts += [json.loads(line)["text"] for line in lines]
    for number, text in enumerate(texts[:CONTRACTS]):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    (folder / CHECKLIST).touch()
    rows = []
    with workspace(browser, folder) as page:
        expect(page.locator("#beginning")).to_contain_text("Type a question", timeout=600_000)
        for number, question in enumerate(QUESTIONS):
            start, times = time.perf_counter(), []
            ask(page, question)
            for count in 1, CONTRACTS:
                wait_for_cells(page, number * CONTRACTS + count)
                times.append(time.perf_counter() - start)
            rows.append((question, *times))
    print_table(["Question", "First cell, s", "Last cell, s"], rows, 2)


def draw_picture(browser, folder):
    shutil.copytree(LEASES, folder := folder / "leases")
    (folder / CHECKLIST).write_text(PICTURED)
    picture = PROJECT / "docs/images/workspace.png"
    with workspace(browser, folder, viewport={"width": 1500, "height": 710}) as page:
        wait_for_cells(page, 20)
        ask(page, "Must the tenant have insurance?")
        wait_for_cells(page, 25)
        page.locator("td.breach button").first.click()
        page.locator("#question").fill("Can the tenant sublet?")
        page.mouse.move(0, 0)
        page.screenshot(path=picture)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place, chromium() as browser:
        (draw_picture if "--picture" in sys.argv else measure)(browser, Path(place))
