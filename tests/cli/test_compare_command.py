from pathlib import Path

import docx
import openpyxl
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

LEASE = (Path(__file__).parents[2] / "examples/leases/alder-street.txt").read_text("utf-8")


@pytest.fixture(autouse=True)
def versions(workplace):
    Path("old.txt").write_text(LEASE, "utf-8")
    new = LEASE.replace("30 days", "45 days").replace("Landlord", "Owner")
    Path("new.txt").write_text(f"{new}\n\n=HYPERLINK(1) \x1b[2J [red]stays text for all.", "utf-8")


def test_the_summary_comes_first_and_edits_read_without_colour(run):
    outcome = run("compare old.txt new.txt")
    assert outcome.status == 0
    assert outcome.out.splitlines()[:2] == [
        "old → new",
        "3 changes: 1 reworded, 1 added, 1 term renamed.",
    ]
    summary, details = outcome.out.split("Reworded  Security Deposit  (old §3 → new §3)")
    assert "30 days → 45 days" in summary
    assert outcome.out.count("Landlord") == summary.count("Landlord → Owner") == 1
    assert "[-30-]{+45+}" in details
    assert "\\x1b[2J [red]stays" in details
    assert "Pets" not in outcome.out


def test_edits_are_coloured_in_a_terminal(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[31m[-30-]\x1b[0m\x1b[32m{+45+}" in run("compare old.txt new.txt").out


def test_a_change_fails_the_gate(run):
    assert run("compare old.txt new.txt --fail-on-change").status == 3
    same = run("compare old.txt - --fail-on-change --json", stdin=LEASE.encode())
    assert (same.status, same.json["changes"]) == (0, [])


def test_the_workbook_has_a_row_for_each_change(run):
    assert run("compare old.txt new.txt --xlsx changes.xlsx").status == 0
    book = openpyxl.load_workbook("changes.xlsx")
    _, renamed, deposit, added = book["Changes"].iter_rows()
    assert [cell.value for cell in renamed[6:]] == ["Landlord", "Owner"]
    expected = ["Reworded", "Security Deposit", "§3", "§3", "Period: 30 days → 45 days"]
    assert [cell.value for cell in deposit[1:6]] == expected
    assert (added[7].value[:10], added[7].data_type) == ("=HYPERLINK", "s")
    assert [cell.value for cell in book["What matters"][2]][:3] == ["Period", "30 days", "45 days"]


def test_a_redline_replaces_only_an_unedited_redline(run):
    assert [run("compare old.txt new.txt --docx redline.docx").status for _ in range(2)] == [0, 0]
    word = docx.Document("redline.docx")
    assert "45" in word.element.xpath("//w:ins//w:t/text()")
    word.add_paragraph("A lawyer's own words.")
    word.save("redline.docx")
    edited = Path("redline.docx").read_bytes()
    run("compare old.txt new.txt --docx redline.docx").assert_fails(2, "no earlier redline")
    assert Path("redline.docx").read_bytes() == edited


def test_bad_input(run):
    run("compare old.txt gone.txt").assert_fails(1, "gone.txt", "no such file")
    run("compare old.txt docs").assert_fails(1, "must be one document")
    run("compare old.txt new.txt --html new.txt").assert_fails(2, "would be lost")


def test_a_docx_does_not_differ_from_its_pdf(run):
    word, styles, flow = docx.Document(), getSampleStyleSheet(), []
    for text in LEASE.split("\n\n"):
        word.add_paragraph(text, "Heading 2" if len(text) < 40 else None)
        flow.append(Paragraph(text, styles["Heading3" if len(text) < 40 else "BodyText"]))
    word.sections[0].header.paragraphs[0].text = "Alder Street Lettings"
    word.save("lease.docx")

    def furniture(canvas, _):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 370, "Alder Street Lettings")
        canvas.drawString(180, 30, f"Page {canvas.getPageNumber()}")

    pdf = SimpleDocTemplate("lease.pdf", pagesize=(420, 400))
    pdf.build(flow, onFirstPage=furniture, onLaterPages=furniture)
    assert run("compare lease.docx lease.pdf").out.splitlines()[1] == "No changes."
