"""The review page's size against its documents' text, and the time to write and to open it.

`python benchmarks/report.py --picture` redraws the README's picture instead.
Set CHROMIUM to the browser's path if it is not on PATH.
"""

import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from corpora import ROOT, load, unlabelled
from measuring import cpu_seconds, print_table
from playwright.sync_api import sync_playwright

import topicalign as ta

PROJECT = Path(__file__).parents[1]
ALLOWANCE_KB = 500
PAINTED = (
    "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
)


def collections():
    yield "5 leases", PROJECT / "examples/leases"
    yield "6 licences", ROOT / "licences"
    yield "60 privacy policies", unlabelled(load("aligned/privacy"), paragraphs=True)
    yield "300 genetics pages", unlabelled(load("aligned/genetics", 300), paragraphs=True)


@contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )


def seconds_to_open(browser, path):
    """From navigation to the first frame with the grid in it; the best of three."""
    times = []
    for _ in range(3):
        with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
            page.goto(path.as_uri())
            times.append(page.evaluate(PAINTED) / 1000)
            assert page.locator("table.grid td button").count()
    return min(times)


def measure(name, documents, browser, path):
    alignment = ta.align(documents)
    writing = cpu_seconds(lambda: alignment.write_html(path), repeats=1)
    text = sum(len(document.text.encode()) for document in alignment.documents) // 1000
    size = path.stat().st_size // 1000
    return name, text, size, 2 * text + ALLOWANCE_KB, writing, seconds_to_open(browser, path)


def draw_picture(browser, path):
    """The leases' grid, with one passage open beside it."""
    from PIL import Image

    ta.align(PROJECT / "examples/leases").write_html(path)
    page = browser.new_page(viewport={"width": 1500, "height": 900})
    page.goto(path.as_uri())
    page.locator("table.grid tbody tr").nth(2).locator("td.covered button").nth(1).click()
    page.mouse.move(0, 0)
    picture = PROJECT / "docs/images/report.png"
    page.screenshot(path=picture)
    Image.open(picture).quantize(256, Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "report.html"
        if "--picture" in sys.argv:
            draw_picture(browser, path)
            return
        rows = [measure(name, documents, browser, path) for name, documents in collections()]
    print_table(["Documents", "Text, KB", "Page, KB", "Limit, KB"], [row[:4] for row in rows])
    print_table(["Documents", "Write, s", "Open, s"], [(row[0], *row[4:]) for row in rows], 2)


if __name__ == "__main__":
    main()
