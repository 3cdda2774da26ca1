import io
import pickle
import random
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.documents import decoding
from topicalign.documents.citation import Pages, Times, cite
from topicalign.documents.formats import markdown_blocks

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
# A heading's level, "bold", "item" or "text", and the words. The last headings are not marked.
LEASE = [
    (1, "1. Money"),
    ("text", RENT),
    (2, "1.1 Late payment"),
    ("text", "Café owners pay “interest”. They bring:"),
    ("item", "keys"),
    ("item", "a passport"),
    (1, "2. Pets"),
    ("text", PETS),
    ("bold", "3. Fire safety"),
    ("text", FIRE),
    ("text", "4. Notices. They are sent by post."),
    ("text", "5. Ending the Lease"),
    ("text", "Either side may end it."),
]


def save_markdown(path, parts):
    forms = {1: "# {}", 2: "## {}", "bold": "**{}**", "item": "- {}", "text": "{}"}
    path.write_text("\n\n".join(forms[kind].format(text) for kind, text in parts), "utf-8")


def save_html(path, parts):
    forms = {1: "<h1>{}</h1>", 2: "<h2>{}</h2>", "bold": "<p><b>{}</b>", "item": "<ul><li>{}</ul>"}
    path.write_text("".join(forms.get(kind, "<p>{}").format(text) for kind, text in parts), "utf-8")


def save_docx(path, parts):
    document = docx.Document()
    styles = {1: "Heading 1", 2: "Heading 2", "item": "List Bullet"}
    for kind, text in parts:
        document.add_paragraph(style=styles.get(kind)).add_run(text).bold = kind == "bold" or None
    document.save(path)


def save_pdf(path, parts):
    def margins(canvas, document):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 800, "Residential lease")
        canvas.drawString(72, 40, f"Oakfield Lettings, page {document.page}")

    sheet = getSampleStyleSheet()
    forms = {"bold": "<b>{}</b>", "item": "• {}"}
    story = [
        platypus.Paragraph(
            forms.get(kind, "{}").format(text),
            sheet[f"Heading{kind}" if kind in (1, 2) else "BodyText"],
        )
        for kind, text in parts
    ]
    # Wide margins, so that even a short text runs to several pages.
    template = platypus.SimpleDocTemplate(str(path), topMargin=290, bottomMargin=350)
    template.build(story, onFirstPage=margins, onLaterPages=margins)


SAVERS = {
    "txt": save_markdown,
    "md": save_markdown,
    "html": save_html,
    "docx": save_docx,
    "pdf": save_pdf,
}


def read(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    (document,) = ta.read(path)
    return document


def sentences(document):
    return [" ".join(document.body[start:end].split()) for start, end in document.sentences]


def split(text):
    return text.replace(". ", ".\n").split("\n")


@pytest.mark.parametrize("suffix", [*SAVERS, "DOCX"])
def test_one_document_reads_alike_in_every_format(tmp_path, suffix):
    path = tmp_path / f"lease.{suffix}"
    SAVERS[suffix.lower()](path, LEASE)
    document = read(path)
    assert [(h.level, h.clause, h.title) for h in document.headings] == [
        (1, "1", "Money"),
        (2, "1.1", "Late payment"),
        (1, "2", "Pets"),
        (1, "3", "Fire safety"),
        (1, "4", "Notices"),
        (1, "5", "Ending the Lease"),
    ]
    assert sentences(document) == [
        *("1. Money", *split(RENT), "1.1 Late payment", "Café owners pay “interest”."),
        *("They bring:", "- keys", "- a passport", "2. Pets", *split(PETS), "3. Fire safety"),
        *(*split(FIRE), "4. Notices.", "They are sent by post.", "5. Ending the Lease"),
        "Either side may end it.",
    ]
    assert len(document.paragraph_starts) == len(LEASE)
    assert [block.kind for block in document.blocks] == ["list"]
    assert document.id == path.as_posix()
    assert pickle.loads(pickle.dumps(document)) == document


CLEAN = {
    "txt": f"Café rules\n\nThe tenant’s “deposit” is £500.\n{RENT}\n",
    "html": f"<h1>Café rules</h1>\n<p>The tenant’s “deposit” is £500.\n{RENT}</p>",
    "srt": f"1\n00:00:01,000 --> 00:00:02,000\nThe café’s “deposit” is £500.\n{RENT}\n",
    "csv": f'id,text\na,"The café’s “deposit” is £500.\n{RENT}"\n',
    "jsonl": f'{{"text": "The café’s “deposit” is £500. {RENT}"}}\n\n',
}


@pytest.mark.parametrize("suffix", CLEAN)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")],
)
def test_encodings_and_line_ends(tmp_path, suffix, encoding, line_end):
    path, text = tmp_path / f"a.{suffix}", CLEAN[suffix]
    assert read(path, text) == read(path, text.replace("\n", line_end).encode(encoding))


def test_html_keeps_the_body_and_only_the_body(tmp_path):
    document = read(
        tmp_path / "a.html",
        f"""<title>Site</title><nav><a href="/">Home</a></nav><script>track()</script>
        <div id="sidebar">Offers</div><form><h1>Terms<a class="headerlink">#</a></h1>
        <ul><li><a href="#a">Rent</a><li><a href="#b">Pets</a></ul>
        <p hidden>Secret</p><p>Pay <del>weekly</del> <ins>month</ins>ly,<br>by post &amp; fax.
        <table><tr><td><h2>Rent</h2><p>{RENT}</table>
        <ol type="a" start="2"><li>keys<li>locks</ol>
        <table><tr><th>Item<th><th>Cost<tr><td>Keys<td><td>5</table>
        <pre><code>a = 1\n  b = 2</code></pre></form><footer>Copyright</footer>""",
    )
    assert document.body.strip() == (
        f"Terms\n\nPay monthly, by post & fax.\n\nRent\n\n{RENT}\n\nb. keys\n\nc. locks\n\n"
        "Item | Cost\nKeys | 5\n\na = 1\n  b = 2"
    )
    assert [(h.level, h.title) for h in document.headings] == [(1, "Terms"), (2, "Rent")]
    assert [(b.kind, bool(b.header)) for b in document.blocks] == [
        ("list", False),
        ("table", True),
        ("code", False),
    ]


def test_word_numbers_tracked_changes_contents_and_tables(tmp_path):
    document = docx.Document()
    entry = f'<w:hyperlink {WORD} w:anchor="_Toc1"><w:r><w:t>Rent 1</w:t></w:r></w:hyperlink>'
    document.add_paragraph()._p.append(parse_xml(entry))
    for title, body in (("Rent", RENT), ("Pets", PETS)):
        document.add_paragraph(style="List Number").add_run(title).bold = True
        document.add_paragraph(body)
    changed = document.add_paragraph("Pay ")._p
    changed.append(parse_xml(f"<w:del {WORD}><w:r><w:delText>weekly</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {WORD}><w:r><w:t>monthly.</w:t></w:r></w:ins>"))
    for cell, text in zip(document.add_table(2, 2)._cells, "abcd", strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    found = read(tmp_path / "a.docx")
    assert found.text == f"1. Rent\n\n{RENT}\n\n2. Pets\n\n{PETS}\n\nPay monthly.\n\na | b\nc | d"
    assert [(h.clause, h.title) for h in found.headings] == [("1", "Rent"), ("2", "Pets")]


def draw_pdf(pages, **options):
    """A page is None for a scan, or its lines. ("ocr", ...) hides the lines behind a scan."""
    data = io.BytesIO()
    canvas = Canvas(data, **options)
    for lines in pages:
        text = canvas.beginText(72, 750)
        if lines is None or lines[:1] == ("ocr",):
            canvas.drawImage(ImageReader(Image.new("L", (900, 1200), 200)), 0, 0, 595, 842)
            text.setTextRenderMode(3)
            lines = lines[1:] if lines else ()
        text.textLines(list(lines))
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def test_pdf_pages_and_divided_words(tmp_path):
    first = ["The well-known tenant keeps all of the infor-", "mation about a well-"]
    first += ["known landlord in a safe and secure"]
    document = read(tmp_path / "a.pdf", draw_pdf([first, [], ["place. Nobody reads it."]]))
    assert sentences(document) == [
        "The well-known tenant keeps all of the information about a well-known landlord in a safe "
        "and secure place.",
        "Nobody reads it.",
    ]
    assert [cite(document, i, i + 1).pages for i in (0, 1)] == [Pages(1, 3), Pages(3, 3)]
    assert document.unread_pages == ()


def test_a_partly_scanned_pdf_names_its_unread_pages(tmp_path):
    pages = [split(RENT), None, None, ("ocr", *split(PETS)), None]
    with pytest.warns(ta.TopicAlignWarning, match="pages 2-3, 5"):
        document = read(tmp_path / "a.pdf", draw_pdf(pages))
    assert document.unread_pages == (2, 3, 5)
    assert sentences(document) == split(RENT) + split(PETS)


def test_captions_keep_times_and_speakers(tmp_path):
    document = read(
        tmp_path / "a.vtt",
        "\n\nWEBVTT\n\nNOTE made up\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ines>The rent is\n\n00:02.000 --> 00:04.500\nThe rent is\n<i>due</i> today.\n\n"
        "00:05.000 --> 00:06.000\n<v Bo>[sighs] No.\n\n"
        "00:07.000 --> 00:08.000\n<v Bo>[sighs] No.\n",
    )
    assert sentences(document) == ["The rent is due today.", "No.", "No."]
    assert [(turn.sentence, turn.speaker) for turn in document.turns] == [(0, "Ines"), (1, "Bo")]
    assert cite(document, 0, 1).times == Times(1.0, 4.5)


def test_untidy_srt(tmp_path):
    document = read(
        tmp_path / "a.srt",
        "\n0:00:01,5 --> 0:00:02,000\n{\\an8}Rent is due.\n2\n00:00:03,000-->00:00:04,000\n\n"
        "3\n01:00:05,000 --> 01:00:06,000\nPay\n42\n",
    )
    assert sentences(document) == ["Rent is due.", "Pay 42"]
    assert cite(document, 0, 2).times == Times(1.5, 3606.0)


def zipped(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, "x" * 100)
    return data.getvalue()


PDF = draw_pdf([["Rent is due."]])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", draw_pdf([None]), "a scan.*OCR"),
        ("locked.pdf", draw_pdf([["Rent"]], encrypt="secret"), "password"),
        ("cut.pdf", PDF[: len(PDF) // 2], "cut off"),
        ("empty.pdf", b"", "is empty"),
        ("page.pdf", b"<!DOCTYPE html><p>Not found", "is a web page"),
        ("pdf.txt", PDF, "is a PDF"),
        ("pdf.docx", PDF, "is a PDF"),
        ("old.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        ("cut.rtf", rb"{\rtf1 {Rent}", "cut off"),
        ("deep.rtf", rb"{\rtf1 " + b"{" * 300, "nests over 256"),
        ("cut.docx", zipped("word/document.xml")[:60], "cut off"),
        ("zip.docx", zipped("a.txt"), "zip archive"),
        ("picture.png", b"\x89PNG\r\n\x1a\n" + bytes(100), "is a picture.*ocr=True"),
        ("a.gif", b"GIF89a" + bytes(100), "binary"),
        ("prose.srt", RENT.encode(), "no cue times"),
        ("deep.html", b"<div>" * 450 + b"Rent", "nests over 400"),
        ("text.parquet", RENT.encode(), "not Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_name_cause_and_remedy(tmp_path, name, content, cause):
    with pytest.raises(ta.UnreadableError, match=f"{name}: .*{cause}"):
        read(tmp_path / name, content)


def test_size_limits(tmp_path, monkeypatch):
    save_docx(tmp_path / "a.docx", LEASE)
    monkeypatch.setattr(decoding, "LARGEST_UNPACKED", 1000)
    with pytest.raises(ta.UnreadableError, match="unpacks to over the limit"):
        read(tmp_path / "a.docx")
    monkeypatch.setattr(decoding, "LARGEST_DOCUMENT", 100)
    with pytest.raises(ta.UnreadableError, match="over the limit"):
        read(tmp_path / "a.txt", RENT)


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "srt", "vtt"])
def test_an_empty_file_is_a_blank_document(tmp_path, suffix):
    assert read(tmp_path / f"a.{suffix}", b"").sentences == ()


def test_markdown_has_the_same_blocks_without_its_prose(monkeypatch):
    lines = ["", "", "", " ", "a", "- a", "  - b", "1. x", "> q", "> # h", "# H", "```", "  ```"]
    lines += ["~~~", "    code", "\tx", "a | b", "--- | ---", "---", "k: v", "...", "- ```", "-"]
    seeded = random.Random(1)
    texts = ["\n".join(seeded.choices(lines, k=12)) for _ in range(300)]
    quick = [markdown_blocks.find_blocks(text, True) for text in texts]
    monkeypatch.setattr(markdown_blocks, "_without_prose", str)
    assert quick == [markdown_blocks.find_blocks(text, True) for text in texts]
