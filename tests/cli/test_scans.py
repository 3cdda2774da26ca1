"""Scans, from the file to each command's output. OCR is slow, so the pictures are tiny."""

import io
import struct
import zlib

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import topicalign as ta

TYPED = "The tenant pays the rent monthly."
LINES = ["2. Pets", "The tenant may keep one small", "cat for 1,000 dollars a year."]
SCANNED = "2. Pets\n\nThe tenant may keep one small cat for 1,000 dollars a year."


def scan(angle=0, lines=LINES):
    picture = Image.new("L", (420, 140), 255)
    for row, line in enumerate(lines):
        ImageDraw.Draw(picture).text((20, 20 + 32 * row), line, 0, ImageFont.load_default(24))
    return picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """A typed page and then a scan that lies on its side. It is recognised once, into a cache."""
    folder = tmp_path_factory.mktemp("scans")
    canvas = Canvas(str(folder / "mixed.pdf"))
    canvas.drawString(72, 700, "1. Rent")
    canvas.drawString(72, 670, TYPED)
    canvas.showPage()
    canvas.drawImage(ImageReader(scan(91)), 200, 300, 140, 420)
    canvas.save()
    ta.read(folder / "mixed.pdf", ocr=True, cache=folder / "cache")
    return folder / "mixed.pdf"


@pytest.fixture
def cache(mixed, monkeypatch):
    monkeypatch.setattr("topicalign.documents.ocr.recognition.recognise", None)
    return mixed.with_name("cache")


def test_only_pages_without_text_are_recognised(mixed, cache):
    (document,) = ta.read(mixed, ocr=True, cache=cache)
    assert document.text == f"1. Rent\n\n{TYPED}\n\n{SCANNED}"
    assert [(h.clause, h.title) for h in document.headings] == [("1", "Rent"), ("2", "Pets")]
    assert document.text[document.pages[1].start :].strip() == SCANNED
    assert (document.ocr_pages, document.unread_pages) == ((2,), ())


def test_a_tiff_has_pages_which_may_be_upside_down_or_blank():
    first, blank = scan(178).convert("1", dither=Image.Dither.NONE), Image.new("1", (60, 60), 1)
    blank.save("a.tif", save_all=True, append_images=[first], compression="group4")
    (document,) = ta.read("a.tif", ocr=True)
    assert (document.text, document.ocr_pages) == (SCANNED, (1, 2))
    assert [page.number for page in document.pages] == [2]


def test_print_on_a_clear_ground_from_standard_input(run):
    clear, data = Image.new("RGBA", (420, 140)), io.BytesIO()
    clear.putalpha(scan(lines=LINES[:1]).point(lambda grey: 255 - grey))
    clear.save(data, "PNG")
    (result,) = run("segment - --ocr --json", stdin=data.getvalue()).lines
    assert (result["segments"][0]["text"], result["ocr_pages"]) == ("2. Pets", [1])


@pytest.mark.parametrize(
    ("command", "pages"),
    [
        ("segment", lambda result: result["ocr_pages"]),
        ("align docs/a.md", lambda result: result["documents"][1]["ocr_pages"]),
        ("review --ask Pets --no-rerank", lambda result: result["documents"][0]["ocr_pages"]),
        ("shared docs/a.md", lambda result: result["ocr_pages"][1]),
        ("terms docs/a.md", lambda result: result["ocr_pages"][1]),
        ("compare docs/a.md", lambda result: result["new"]["ocr_pages"]),
    ],
)
def test_every_command_says_which_pages_were_recognised(run, mixed, cache, command, pages):
    arguments = str(mixed), "--ocr", "--cache", str(cache)
    assert pages(run(command, *arguments, "--json").json) == [2]
    assert "OCR" in run(command, *arguments).out


def test_functions_take_the_option(mixed, cache):
    options = {"ocr": True, "cache": cache}
    alignment = ta.align([mixed, TYPED], **options)
    results = [
        ta.segment(mixed, **options),
        *ta.segment_many([mixed], **options),
        ta.Alignment.from_dict(alignment.to_dict()).documents[0],
        alignment.model.apply([mixed], **options).documents[0],
        ta.review([mixed], ["Pets"], **options).documents[0],
        next(ta.review_each([mixed], ["Pets"], **options)).documents[0],
        ta.compare(TYPED, mixed, **options).new,
    ]
    assert [result.ocr_pages for result in results] == [(2,)] * len(results)


def test_a_stream_is_not_resumed_with_pages_that_it_left_unread(run, mixed, cache, tmp_path):
    assert "page 2, probably scanned. To read it by OCR, add --ocr." in (
        run("segment --output a.jsonl", str(mixed)).err
    )
    run("segment --output a.jsonl --ocr", str(mixed), "--cache", str(cache))
    assert '"ocr_pages":[2]' in (tmp_path / "a.jsonl").read_text().replace(" ", "")


def test_refusals_give_the_command(run, monkeypatch):
    scan().save("a.jpg")
    scan().save("a.pdf")
    for name in "a.jpg", "a.pdf":
        run("segment", name).assert_fails(1, name, "add --ocr.")
    run("compare docs/a.md docs/b.md --cache c").assert_fails(2, "--cache", "without --ocr.")
    monkeypatch.setattr("topicalign.documents.ocr.options.find_spec", lambda _: None)
    run("segment a.jpg").assert_fails(1, "add --ocr.", 'pip install ".[ocr]"')
    run("segment a.jpg --ocr").assert_fails(1, 'pip install ".[ocr]"')


@pytest.mark.parametrize("side", [10_500, 60_000])
def test_huge_and_damaged_pictures_are_refused_unread(run, tmp_path, side):
    scan().save("a.png")
    data = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    huge = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    run("segment - --ocr", stdin=huge).assert_fails(1, "100 million pixels")
    run("segment - --ocr", stdin=data[:200]).assert_fails(1, "damaged")
