"""The Word redline: accepting every change gives the new wording, and rejecting them the old."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
from lxml import etree
from samples import tracked_wording

import topicalign as ta
from topicalign.documents.document import Page
from topicalign.documents.given import as_document

ROOT = Path(__file__).parents[2]
LEASE = (ROOT / "examples/leases/alder-street.txt").read_text("utf-8")
REVISED = (ROOT / "examples/alder-street-revised.txt").read_text("utf-8")
TABLE = "# Prices\n\n| Item | Buyer | Seller |\n|---|---|---|\n{}\n\nSee [the fees]({}) &amp; pay."
OLD_TABLE = TABLE.format("| Setup | $500 | |\n| Travel | $9 | $1 |", "https://a.example/1")
NEW_TABLE = TABLE.format("| Setup | | $500 |\n| Hosting fees | X | Y |", "https://a.example/2")


def paragraphs(text):
    return [" ".join(part.split()) for part in text.strip().split("\n\n")]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "redline.docx"


def test_both_versions_come_back_with_their_numbers_and_paragraphs(path):
    ta.compare(LEASE, REVISED).write_docx(path)
    assert tracked_wording(path, without="del") == paragraphs(REVISED)
    assert tracked_wording(path, without="ins") == paragraphs(LEASE)
    assert ta.compare(REVISED, path).changes == ()


def test_only_the_changed_words_are_tracked(path):
    ta.compare(LEASE, LEASE.replace("30 days", "45 days")).write_docx(path)
    body = docx.Document(path).element
    assert body.xpath("//w:del//w:delText/text()") == ["30"]
    assert body.xpath("//w:ins//w:t/text()") == ["45"]


def test_a_table_is_a_table_and_a_link_is_a_link(path):
    ta.compare(OLD_TABLE, NEW_TABLE).write_docx(path)
    header = ["Prices", "Item", "Buyer", "Seller", "Setup"]
    end = "See the fees & pay."
    assert tracked_wording(path, "ins") == [*header, "$500", "", "Travel", "$9", "$1", end]
    assert tracked_wording(path, "del") == [*header, "", "$500", "Hosting fees", "X", "Y", end]
    word = docx.Document(path)
    assert len(word.tables) == 1
    assert "a.example/1" in "".join(word.element.xpath("//w:del//w:delInstrText/text()"))
    assert [link.target for link in ta.read(path)[0].links] == ["https://a.example/2"]


def test_a_footer_is_tracked_in_the_footer(path):
    def printed(account):
        pages = enumerate(LEASE.split("\n\n", 4)[1:], 1)
        return "\f".join(f"{text}\n\nPay to {account}\nPage {n}\n" for n, text in pages)

    ta.compare(printed("GB11"), printed("GB99")).write_docx(path)
    footers = [tracked_wording(path, mark, "word/footer.xml") for mark in ("ins", "del")]
    assert footers == [["Pay to GB11"], ["Pay to GB99"]]
    assert "Pay to" not in " ".join(tracked_wording(path, "del"))


def test_an_unread_page_is_told_and_not_struck_out(path):
    start, end = LEASE.index("hold it in a separate"), LEASE.index("clean up after them")
    pages = Page(0, 1), Page(start, 3)
    scan = replace(as_document(LEASE[:start] + LEASE[end:]), pages=pages, unread_pages=(2,))
    ta.compare(LEASE, scan).write_docx(path)
    word = docx.Document(path)
    assert not "".join(word.element.xpath("//w:delText/text()")).strip()
    assert "Page 2 of the new version could not be read" in next(iter(word.comments)).text


def test_odd_text_stays_text(path):
    ta.compare("Pay <w:p> now.", "Pay </w:t>\x01 & [x](file:///etc) now.").write_docx(path)
    assert tracked_wording(path, "del") == ["Pay </w:t>\ufffd & x now."]
    with ZipFile(path) as archive:
        assert all(etree.fromstring(archive.read(name)) is not None for name in archive.namelist())
        assert b"file:" not in archive.read("word/document.xml")


def test_a_comparison_saved_by_an_earlier_release_is_written(path):
    saved = json.loads((ROOT / "tests/release/0.2/comparison.json").read_text("utf-8"))
    ta.Comparison.from_dict(saved).write_docx(path)
    assert tracked_wording(path, "ins") == paragraphs(saved["old"]["text"])


def test_libreoffice_opens_it_with_its_changes(path):
    if (program := shutil.which("soffice")) is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("No LibreOffice: put soffice on PATH.")
    old, new = f"{LEASE}\n\n{OLD_TABLE}", f"{REVISED}\n\n{NEW_TABLE}"
    ta.compare(old, new).write_docx(path)
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    saved = path.parent / "saved" / path.name
    command = [program, profile, "--headless", "--convert-to", "docx", "--outdir", saved.parent]
    subprocess.run([*command, path], check=True, capture_output=True, timeout=240)
    for mark, text in ("ins", old), ("del", new):
        words = re.findall(r"\w+", re.sub(r"\(https.*?\)|&amp;", "", text))
        assert re.findall(r"\w+", " ".join(tracked_wording(saved, mark))) == words
