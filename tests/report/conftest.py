import pytest
from playwright.sync_api import expect, sync_playwright

from report.browsers import program

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
# Processes and pages of the browser's own, which take a third of the tests' time.
LEAN = [
    *("--disable-software-rasterizer", "--disable-gpu-compositing", "--in-process-gpu"),
    "--process-per-site",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,"
    "BackForwardCache,RenderDocument,SpareRendererForSitePerProcess",
]
PATIENCE_MS = 30_000


@pytest.fixture(scope="package")
def browser():
    path = program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET + LEAN)


@pytest.fixture(scope="package")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def show(tab, tmp_path):
    """Open a result's page. The test fails if the page logs anything or requests anything."""
    faults = []
    listeners = {
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(error.stack),
        "request": lambda sent: sent.is_navigation_request() or faults.append(sent.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(result, address="", width=1366, name=None):
        path = tmp_path / f"{name or len(list(tmp_path.iterdir()))}.html"
        result.write_html(path)
        tab.set_viewport_size({"width": width, "height": 625})
        tab.emulate_media(media="screen", color_scheme="light")
        tab.goto(path.as_uri() + address)
        return tab

    yield open_page
    tab.evaluate("location.protocol === 'file:' && localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
