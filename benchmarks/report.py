"""A page's size against its documents' text, and the time to open it.

`python benchmarks/report.py --picture` redraws the README's picture instead.
Set CHROMIUM to the browser's path if it is not on PATH.
"""

import json
import lzma
import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from corpora import ROOT, load, unlabelled
from measuring import print_table
from playwright.sync_api import sync_playwright

import topicalign as ta
from topicalign.checklists.builtin import builtin_checklist
from topicalign.checklists.topic import KEYS

PROJECT = Path(__file__).parents[1]
LEASES = PROJECT / "examples/leases"
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def runs():
    yield "align, 5 leases", partial(ta.align, LEASES)
    for count in 13, 52:
        policies = unlabelled(load("aligned/privacy", count), paragraphs=True)
        yield f"align, {count} policies", partial(ta.align, policies)
    for count in 30, 300:
        pages = unlabelled(load("aligned/genetics", count), paragraphs=True)
        yield f"align, {count} genetics pages", partial(ta.align, pages)
    with lzma.open(ROOT / "review/contracts.jsonl.xz", "rt", encoding="utf-8") as lines:
        contracts = [json.loads(line)["text"] for line in islice(lines, 50)]
    for count in 5, 50:
        yield (
            f"review, {count} contracts",
            partial(ta.review, contracts[:count], "commercial", rerank=False),
        )


@contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path,
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )


def seconds_to_open(browser, path):
    """The page's own processor time, up to the first frame with the grid in it."""
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.goto(path.as_uri(), timeout=0)
        page.evaluate(PAINTED)
        metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
        assert page.locator("table.grid td button").count()
    return metrics["TaskDuration"]


def measure(name, make, browser, path):
    result = make()
    result.write_html(path)
    text = sum(len(document.text.encode()) for document in result.documents) // 1000
    size = path.stat().st_size // 1000
    return name, text, size, seconds_to_open(browser, path)


def _keys(topic):
    return {key: value for key in KEYS if (value := getattr(topic, key))}


def draw_picture(browser, path):
    """The leases under the built-in checklist and two rules, with a breach open beside it."""
    from PIL import Image

    checklist = {topic.name: _keys(topic) for topic in builtin_checklist("lease").topics}
    checklist["Length of the lease"]["at_least"] = "1 year"
    checklist["Security deposit"]["at_most"] = "USD 3,000"
    ta.review(LEASES, checklist).write_html(path)
    page = browser.new_page(viewport={"width": 1500, "height": 900})
    page.goto(path.as_uri())
    page.locator("td.breach button").last.click()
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
        rows = [measure(name, make, browser, path) for name, make in runs()]
    columns = ["Run", "Text, KB", "Page, KB", "Open, s"]
    print_table(columns, rows, 2)


if __name__ == "__main__":
    main()
