"""What a PDF's page shows is what is read, however the page was made."""

import io
import random
import re
import textwrap
import warnings
from pathlib import Path

import pikepdf
import pytest
import reportlab
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString
from reportlab.pdfbase.pdfmetrics import (
    EmbeddedType1Face,
    Font,
    getFont,
    getTypeFace,
    registerFont,
    registerTypeFace,
    stringWidth,
)
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

import topicalign as ta
from topicalign.documents.pages.lines import Line
from topicalign.documents.pages.tables import split_tables

TOPICS = ["Rent", "Pets", "Keys", "Noise", "Waste", "Parking", "Guests", "Repairs", "Heating"]


def clause(topic):
    word = topic.lower()
    return (
        f"The tenant reads the rules on {word} and keeps to them at all times, because {word} can "
        f"trouble those who share the house. Any doubt about {word} goes to Oakfield Lettings "
        f"first, and the answer on {word} is given in writing within a week."
    )


EXPECTED = [part for n, topic in enumerate(TOPICS, 1) for part in (f"{n}. {topic}", clause(topic))]


@pytest.fixture
def canvas(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))

    def read():
        canvas.save()
        return ta.read(tmp_path / "a.pdf")[0]

    canvas.read = read
    return canvas


def paragraphs(document):
    return document.body.strip().split("\n\n")


def width(text):
    return stringWidth(text, "Helvetica", 12)


def annotate(canvas, kind, box, **entries):
    entries = {"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": PDFArray(box), **entries}
    canvas._addAnnotation(PDFDictionary(entries))


def typeset(canvas, story, frames, margins=None):
    while story:
        if margins:
            margins(canvas.getPageNumber())
        for frame in frames:
            platypus.Frame(*frame, 0, 0, 0, 0).addFromList(story, canvas)
        canvas.showPage()
    return canvas.read()


def story(**style):
    plain = ParagraphStyle("plain", fontSize=10, leading=12, spaceAfter=6, **style)
    texts = [text if len(text) > 20 else f"<b>{text}</b>" for text in EXPECTED]
    return [platypus.Paragraph(text, plain) for text in texts]


@pytest.mark.parametrize("alignment", [0, 4], ids=["ragged", "justified"])
@pytest.mark.parametrize("widths", [(240, 240), (160,) * 3, (120,) * 4, (320, 160)], ids=str)
def test_columns_are_read_one_after_the_other(canvas, widths, alignment):
    title = "These are the terms of the lease, which run across the whole width of the first page."
    canvas.drawString(40, 780, title)
    frames = [(40 + sum(widths[:n]) + 12 * n, 500, w, 260) for n, w in enumerate(widths)]
    document = typeset(canvas, story(alignment=alignment), frames)
    assert paragraphs(document) == [title, *EXPECTED]
    assert [heading.title for heading in document.headings] == TOPICS


@pytest.mark.parametrize(("ruled", "padding"), [(True, 6), (True, 1), (False, 6)])
def test_a_table_is_read_by_rows_with_its_cells_whole(canvas, ruled, padding):
    rows = [
        ["Service", "Terms", "Fee"],
        ["Cleaning", "The stairs and the hall are swept on every second working day", "40"],
        ["Garden", "The lawn is cut from April to October unless the ground is wet", "25"],
        ["Lift", "An engineer calls twice a year", "60"],
    ]
    cells = [[platypus.Paragraph(cell) for cell in row] for row in rows]
    every = (0, 0), (-1, -1)
    style = [("LEFTPADDING", *every, padding), ("RIGHTPADDING", *every, padding)]
    style += [("GRID", *every, 0.5, "black")] * ruled
    table = platypus.Table(cells, [41 + 2 * padding, 170, 50], style=style)
    document = typeset(canvas, [table], [(72, 300, 400, 400)])
    assert document.text == "\n".join(" | ".join(row) for row in rows)


@pytest.mark.parametrize(
    ("x", "every", "leading", "offset"),
    [(60, 1, 24, 0), (60, 5, 14, 0), (560, 1, 14, 0), (60, 1, 24, 7)],
    ids=["pleading", "every fifth", "on the right", "not level with the text"],
)
def test_line_numbers_are_left_out(canvas, x, every, leading, offset):
    lines = [line for text in EXPECTED for line in textwrap.wrap(text, 75)]
    for start in range(0, len(lines), 28):
        for row in range(28):
            if (row + 1) % every == 0:
                canvas.drawRightString(x, 760 - leading * row - offset, str(row + 1))
        for row, line in enumerate(lines[start : start + 28]):
            canvas.drawString(80, 760 - leading * row, line)
        canvas.showPage()
    assert " ".join(paragraphs(canvas.read())) == " ".join(EXPECTED)


def test_the_numbers_of_rows_and_clauses_are_no_line_numbers(canvas):
    for row, topic in enumerate(TOPICS):
        canvas.drawString(72, 760 - 16 * row, str(row + 1))
        canvas.drawString(100, 760 - 16 * row, f"{topic} must be agreed in writing.")
    text = canvas.read().text
    assert all(f"{n} {topic}" in text for n, topic in enumerate(TOPICS, 1))


@pytest.mark.parametrize("way", ["line", "two lines", "box", "annotation", "turned page"])
def test_struck_words_are_left_out(canvas, way):
    if way == "turned page":
        canvas.setPageRotation(90)
        canvas.translate(500, 0)
        canvas.rotate(90)
    canvas.drawString(72, 400, "The tenant may not sublet the flat.")
    left, right = 72 + width("The tenant may "), 72 + width("The tenant may not")
    if way == "annotation":
        corners = PDFArray([left, 409, right, 409, left, 397, right, 397])
        annotate(canvas, "StrikeOut", [left, 397, right, 409], QuadPoints=corners)
    elif way == "box":
        canvas.rect(left, 403, right - left, 0.6, stroke=0, fill=1)
    else:
        for height in (402.5, 404.5) if way == "two lines" else (403,):
            canvas.line(left, height, right, height)
    assert canvas.read().text == "The tenant may sublet the flat."


def test_underlines_and_borders_strike_nothing(canvas):
    canvas.drawString(72, 400, "The tenant may not sublet.")
    canvas.line(72, 398.5, 200, 398.5)
    canvas.line(20, 403, 580, 403)
    canvas.setStrokeGray(1)
    canvas.line(72, 404, 200, 404)
    assert canvas.read().text == "The tenant may not sublet."


@pytest.mark.parametrize("blank", ["_" * 12, " " * 24])
@pytest.mark.parametrize("way", ["field", "choice", "typed", "flattened"])
def test_a_filled_blank_stands_in_its_sentence(canvas, way, blank):
    canvas.drawString(72, 400, f"The rent is {blank} dollars a month.")
    left = 72 + width("The rent is ")
    box = {"x": left, "y": 396, "width": 80, "height": 16}
    if way == "field":
        canvas.acroForm.textfield("1,450", name="Text1", **box)
    elif way == "choice":
        canvas.acroForm.choice("b", name="Text1", options=[("900", "a"), ("1,450", "b")], **box)
    elif way == "typed":
        annotate(canvas, "FreeText", [left, 396, left + 90, 412], Contents=PDFString("1,450"))
    else:
        canvas.drawString(left + 10, 402, "1,450")
    assert canvas.read().text == "The rent is 1,450 dollars a month."


def test_tick_boxes_show_their_state_and_hidden_fields_nothing(canvas):
    for top, topic in ((400, "Pets"), (370, "Guests")):
        canvas.acroForm.checkbox(topic == "Pets", name=topic, x=72, y=top - 2, size=12)
        canvas.drawString(90, top, f"{topic} are allowed.")
    canvas.acroForm.textfield("secret", name="a", x=72, y=200, annotationFlags="hidden")
    canvas.textAnnotation("Ask the lawyer.", Rect=(300, 300, 320, 320))
    assert paragraphs(canvas.read()) == ["☒ Pets are allowed.", "☐ Guests are allowed."]


def test_a_rider_in_the_margin_cuts_no_sentence(canvas):
    for row, line in enumerate(textwrap.wrap(clause("Pets"), 60)):
        canvas.drawString(72, 700 - 14 * row, line)
    annotate(canvas, "FreeText", [420, 670, 560, 700], Contents=PDFString("One cat\ris allowed."))
    assert paragraphs(canvas.read()) == [clause("Pets"), "One cat is allowed."]


@pytest.mark.parametrize("by_letter", [False, True])
def test_letters_drawn_again_count_once(canvas, by_letter):
    left = 72
    for piece in "Bookkeeping" if by_letter else ["Bookkeeping"]:
        for dx, dy in ((0, 0), (0.3, 0), (0, 0.3)):
            canvas.drawString(left + dx, 700 + dy, piece)
        left += width(piece)
    canvas.drawString(72, 680, "The tenant keeps all of the books for 1100 days.")
    assert paragraphs(canvas.read()) == [
        "Bookkeeping",
        "The tenant keeps all of the books for 1100 days.",
    ]


def test_a_hyphen_that_the_font_calls_soft_is_kept(canvas):
    registerFont(TTFont("Vera", "Vera.ttf"))
    canvas.setFont("Vera", 11)
    canvas.drawString(72, 700, "Delivery takes 3\xad5 days.")
    assert canvas.read().text == "Delivery takes 3-5 days."


def test_raised_marks_join_no_number(canvas):
    text = "Pay $9,500[3] on the 1[st] for 20 m[2] in 2026[a]."
    text = text.replace("[", "<super>").replace("]", "</super>")
    document = typeset(canvas, [platypus.Paragraph(text)], [(72, 300, 400, 400)])
    assert document.text == "Pay $9,500³ on the 1st for 20 m² in 2026a."


@pytest.mark.parametrize(
    "footer",
    [
        ["NDA V1 Page {} of 4"],
        ["© 2026 Oakfield Press. It is not to be copied without leave.", "{}"],
        ["Oakfield Lettings", "1 High Street, Leeds", "Registered in England", "Page {}"],
        ["Exhibit B"],
    ],
)
@pytest.mark.parametrize("height", [130, 330], ids=["many pages", "two pages"])
def test_running_footers_are_left_out(canvas, footer, height):
    def margins(page):
        for row, line in enumerate(footer):
            canvas.drawString(72, 70 - 13 * row, line.format(page))

    assert paragraphs(typeset(canvas, story(), [(72, 100, 400, height)], margins)) == EXPECTED


def test_small_print_under_one_page_cuts_no_sentence(canvas):
    *first, last = textwrap.wrap(clause("Rent"), 80)
    for row, line in enumerate(first):
        canvas.drawString(72, 130 - 14 * row, line)
    canvas.setFontSize(7)
    canvas.drawString(72, 40, "Published by Oakfield Press")
    canvas.showPage()
    canvas.drawString(72, 760, last)
    assert clause("Rent").partition(". ")[2] in paragraphs(canvas.read())


def test_watermarks_are_left_out(canvas):
    canvas.drawString(72, 400, "The rent is due.")
    canvas.setFont("Helvetica", 60)
    canvas.setFillGray(0.8)
    canvas.drawString(100, 395, "COPY")
    canvas.rotate(45)
    canvas.drawString(300, 100, "DRAFT")
    assert canvas.read().text == "The rent is due."


def test_a_scan_that_is_typed_on_is_still_a_scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (50, 50), 200)), 0, 0, 595, 842)
    canvas.drawString(20, 820, f"Filed and stamped by the court. {clause('Rent')}")
    annotate(canvas, "FreeText", [72, 300, 500, 400], Contents=PDFString(clause("Pets")))
    with pytest.raises(ta.UnreadableError, match="a scan"):
        canvas.read()


def test_a_heading_under_columns_comes_after_them(canvas):
    parts = story()[:4]
    for left in (40, 300):
        platypus.Frame(left, 600, 240, 90).addFromList(parts, canvas)
    after = [
        "Other terms",
        "The landlord may change these rules by a letter to all of the tenants.",
    ]
    canvas.setFont("Helvetica-Bold", 14)
    canvas.drawString(46, 585, after[0])
    canvas.setFont("Helvetica", 10)
    canvas.drawString(46, 565, after[1])
    assert paragraphs(canvas.read()) == [*EXPECTED[:4], *after]


def test_what_is_not_read_is_named(canvas):
    for row, line in enumerate(textwrap.wrap(clause("Rent"), 80)):
        canvas.drawString(72, 740 - 14 * row, line)
    canvas.drawImage(ImageReader(Image.new("L", (50, 50), 200)), 50, 100, 500, 500)
    with pytest.warns(ta.TopicAlignWarning, match="a large picture on page 1"):
        assert canvas.read().is_partly_read


@pytest.mark.parametrize("name", ["NDA V1 ", ""])
def test_footers_in_text_that_was_copied_from_a_pdf(tmp_path, name):
    text = f"The tenant pays {name}Page 1 of 2 the rent to Oakfield. {name}Page 2 of 2"
    (tmp_path / "a.txt").write_text(text)
    body = ta.read(tmp_path / "a.txt")[0].body
    assert " ".join(body.split()) == "The tenant pays the rent to Oakfield."


SHOWN, SECRET = "The rent is due on the first day.", "The deposit is $98,765."
SAY = f"BT /F1 12 Tf 72 600 Td ({SECRET}) Tj ET"
BOX = "70 596 200 16 re"


def in_one_line(document):
    return " ".join(document.text.split())


def by_hand(path, content, change=None):
    """A page with a plain sentence and then `content`. /Off is a layer that is switched off."""
    pdf = pikepdf.new()
    page = pdf.add_blank_page()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    layer = pdf.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.OCG, Name="Draft"))
    fonts = pikepdf.Dictionary(F1={key: pikepdf.Name(value) for key, value in font.items()})
    form = {"Subtype": pikepdf.Name.Form, "BBox": [0, 0, 600, 800], "Resources": {"/Font": fonts}}
    grey = {"Subtype": pikepdf.Name.Image, "ColorSpace": pikepdf.Name.DeviceGray}
    group = form | {"Group": {"/S": pikepdf.Name.Transparency}}
    stripes = bytes([0, 255] * 200)
    page.Resources = pikepdf.Dictionary(
        Font=fonts,
        Properties={"/Off": layer},
        ExtGState={
            "/Clear": {"/ca": 0},
            "/Marker": {"/BM": pikepdf.Name.Multiply},
            "/Faint": {"/ca": 0.01},
            "/Masked": {
                "/SMask": {"/S": pikepdf.Name.Luminosity, "/G": pdf.make_stream(b"", **group)}
            },
        },
        XObject={
            "/Black": pdf.make_stream(b"\0", Width=1, Height=1, BitsPerComponent=8, **grey),
            "/Scan": pdf.make_stream(stripes, Width=400, Height=1, BitsPerComponent=8, **grey),
            "/Group": pdf.make_stream(SAY.encode(), **group),
            "/Draft": pdf.make_stream(SAY.encode(), OC=layer, **form),
        },
    )
    pdf.Root.OCProperties = pikepdf.Dictionary(OCGs=[layer], D={"/OFF": [layer]})
    page.Contents = pdf.make_stream(f"BT /F1 12 Tf 72 700 Td ({SHOWN}) Tj ET {content}".encode())
    if change:
        change(pdf, page)
    pdf.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        f"{SAY} {BOX} f",
        f"{SAY} 70 599 200 9 re f",  # the tails of the letters still show
        f"{BOX} f {SAY}",
        f"{SAY} 1 g {BOX} f",
        f"{SAY} 14 w 70 604 m 270 604 l S",
        f"{SAY} q 200 0 0 16 70 596 cm /Black Do Q",
        f"q 200 0 0 16 70 596 cm /Black Do Q {SAY}",
        f"1 g {SAY}",
        f"0.99 g {SAY}",
        f"0.2 0.4 0.9 rg {BOX} f {SAY}",
        f"3 Tr {SAY}",
        f"/Clear gs {SAY}",
        SAY.replace("12 Tf", "0.3 Tf"),
        f"0 0 10 10 re W n {SAY}",
        f"/OC /Off BDC {SAY} EMC",
        "/Draft Do",
        "/Faint gs /Group Do",
        f"/Masked gs {SAY}",
        SAY.replace("72 600", "-400 600"),
    ],
)
def test_what_the_page_conceals_is_left_out_and_told(tmp_path, content):
    with pytest.warns(ta.TopicAlignWarning, match="text that its pages do not show"):
        (document,) = ta.read(by_hand(tmp_path / "a.pdf", content))
    assert (document.text, document.has_hidden_text) == (SHOWN, True)


@pytest.mark.parametrize(
    "content",
    [
        f"{BOX} f 1 g {SAY}",
        f"q 200 0 0 16 70 596 cm /Black Do Q 1 g {SAY}",
        f"{SAY} /Marker gs 1 1 0 rg {BOX} f",
        f"{SAY} {BOX} S",
        "/Group Do",
        f"0 580 600 70 re f 0.9 g {SAY.replace('12 Tf', '36 Tf')}",  # a pale title is no watermark
        f"0.8 g {SAY} {SAY}",
        f"{SAY} /OC /Off BDC {BOX} f EMC",
        f"0 0 m 600 0 l 600 700 l 30 790 l W n {SAY}",
        f"{SAY} q 600 0 0 100 0 560 cm /Scan Do Q",
        f"q 600 0 0 100 0 560 cm /Scan Do Q 3 Tr {SAY}",
    ],
)
def test_what_the_page_shows_or_a_scan_spells_is_kept(tmp_path, content):
    (document,) = ta.read(by_hand(tmp_path / "a.pdf", content))
    assert (in_one_line(document), document.has_hidden_text) == (f"{SHOWN} {SECRET}", False)


@pytest.mark.filterwarnings("ignore:.*do not show")
@pytest.mark.parametrize("painted", [SECRET, SECRET.replace("98,765", "12,340"), None])
def test_transparent_words_are_read_where_a_mask_paints_their_shapes(tmp_path, painted):
    """So Chromium prints words that are filled with a gradient."""

    def stencil(pdf, page):
        shapes = SAY.replace(SECRET, painted) if painted else f"{BOX} f"
        page.Resources.ExtGState.Masked.SMask.G.write(f"1 g {shapes}".encode())

    content = f"q /Masked gs 1 0 0 rg {BOX} f Q /Clear gs {SAY}"
    with warnings.catch_warnings(action="ignore"):
        (document,) = ta.read(by_hand(tmp_path / "a.pdf", content, stencil))
    assert ("deposit" in document.text) == bool(painted)
    assert ("98,765" in document.text) == (painted == SECRET) != document.has_hidden_text


def test_a_table_whose_cells_all_overlap_is_read():
    cells = [("Rent", 0, 60), ("is", 10, 70), ("900", 200, 260), ("net", 210, 270)]
    rows = [[Line(text, left, right, y, 10) for text, left, right in cells] for y in (700, 680)]
    ((_, table), _) = split_tables(rows, [])
    read = [" ".join(line.text for cell in row for line in cell) for row in table]
    assert [text.replace(" ", "") for text in read] == ["Rentis900net"] * 2


def test_a_box_hides_only_its_words_whether_drawn_annotated_or_on_a_scan(tmp_path):
    def square(pdf, page):
        box = {"Subtype": pikepdf.Name.Square, "Rect": [147, 594, 220, 614], "IC": [0, 0, 0]}
        page.Annots = [pdf.make_indirect(pikepdf.Dictionary(**box))]

    box, scan = "147 594 73 20 re f", "q 600 0 0 100 0 560 cm /Scan Do Q 3 Tr"
    for content, change in (f"{SAY} {box}", None), (SAY, square), (f"{scan} {SAY} {box}", None):
        (document,) = ta.read(by_hand(tmp_path / "a.pdf", content, change))
        assert in_one_line(document) == f"{SHOWN} The deposit is"


@pytest.mark.filterwarnings("ignore:.*do not show")
def test_words_typed_over_hidden_ones_take_their_place(tmp_path):
    new = SAY.replace("98,765", "100")
    for old in f"{SAY} 1 g {BOX} f 0 g", f"/OC /Off BDC {SAY} EMC":
        (document,) = ta.read(by_hand(tmp_path / "a.pdf", f"{old} /Span BMC {new} EMC"))
        assert in_one_line(document) == f"{SHOWN} The deposit is $100."


def test_words_in_a_font_that_names_no_letters_are_not_guessed(tmp_path):
    def unnamed(pdf, page):
        page.Resources.Font.F2 = pikepdf.Object.parse(
            b"<</Type/Font/Subtype/Type0/BaseFont/Arial/Encoding/Identity-H/DescendantFonts"
            b"[<</Type/Font/Subtype/CIDFontType2/BaseFont/Arial/FontDescriptor<</Flags 32>>>>]>>"
        )

    path = by_hand(tmp_path / "a.pdf", "BT /F2 12 Tf 72 600 Td <0037004b00480055> Tj ET", unnamed)
    with pytest.warns(ta.TopicAlignWarning, match="which letters it draws, on page 1"):
        assert in_one_line(ta.read(path)[0]) == f"{SHOWN} " + "\ufffd" * 4


@pytest.mark.parametrize("code", [11, 12, 13, 28, 147])
def test_a_ligature_that_a_drawn_font_does_not_map_is_not_dropped(tmp_path, code):
    def drawn_font(pdf, page):
        glyph = pdf.make_stream(b"500 0 0 0 400 700 d1 0 0 400 700 re f")
        page.Resources.Font.F3 = pikepdf.Object.parse(
            b"<< /Type /Font /Subtype /Type3 /FontBBox [0 0 500 700] /FirstChar 0 /LastChar 255"
            b" /FontMatrix [.001 0 0 .001 0 0] /Widths [%b] /Encoding << /Differences [0 %b] >> >>"
            % (b"500 " * 256, b"/glyph " * 256)
        )
        page.Resources.Font.F3.CharProcs = {"/glyph": glyph}

    content = f"BT /F3 12 Tf 72 600 Td (The bene\\{code:03o}t ends.) Tj ET"
    with pytest.warns(ta.TopicAlignWarning):
        (document,) = ta.read(by_hand(tmp_path / "a.pdf", content, drawn_font))
    assert in_one_line(document) == f"{SHOWN} The bene\ufffdt ends."


def test_prose_in_a_table_without_rules_is_read_by_rows(canvas):
    cells = [
        clause(topic) + f" So much for {topic}." * (n % 2) * 4 for n, topic in enumerate(TOPICS[:6])
    ]
    style = ParagraphStyle("cell")
    rows = [[platypus.Paragraph(cell, style) for cell in cells[at : at + 2]] for at in (0, 2, 4)]
    table = platypus.Table(rows, [230, 230], style=[("VALIGN", (0, 0), (-1, -1), "TOP")])
    table.wrapOn(canvas, 460, 700)
    table.drawOn(canvas, 60, 300)
    assert in_one_line(canvas.read()).replace(" |", "") == " ".join(cells)


def test_a_font_that_is_not_embedded_is_read(canvas):
    registerFont(UnicodeCIDFont("STSong-Light"))
    canvas.setFont("STSong-Light", 12)
    canvas.drawString(72, 700, "租金每月支付一次。")
    assert canvas.read().text == "租金每月支付一次。"


def test_footers_follow_the_body_and_links_keep_their_targets(canvas):
    for number, topic in enumerate(TOPICS[:3], 1):
        canvas.drawString(72, 700, f"Read the rules on {topic} with care.")
        canvas.linkURL(f"https://example.org/{number}", (167, 696, 170 + width(topic), 712))
        canvas.drawString(72, 30, f"Pay into account 4471 - Page {number} of 3")
        canvas.showPage()
    document = canvas.read()
    assert [document.text[slice(*span)] for span in document.margins] == ["Pay into account 4471"]
    assert "4471" not in document.body and document.sentences[-1][1] < document.margins[0][0]
    links = [(document.text[slice(*link.span)], link.target[-1]) for link in document.links]
    assert links == [("Rent", "1"), ("Pets", "2"), ("Keys", "3")]


@pytest.mark.parametrize("saved", ["as it is", "packed", "plain"])
def test_no_damage_loses_text_in_silence(canvas, tmp_path, saved):
    registerFont(TTFont("Vera", "Vera.ttf"))
    for number, topic in enumerate(TOPICS[:3]):
        canvas.setFont(("Helvetica", "Vera")[number == 1], 10)
        for index, line in enumerate(textwrap.wrap(clause(topic), 30)):
            canvas.drawString(72, 700 - 12 * index, line)
        canvas.showPage()
    whole, path = canvas.read(), tmp_path / "a.pdf"
    if saved != "as it is":
        with pikepdf.open(path, allow_overwriting_input=True) as pdf:
            if saved == "packed":
                pdf.save(object_stream_mode=pikepdf.ObjectStreamMode.generate)
            else:
                pdf.save(compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.all)
    data, seeded, told = path.read_bytes(), random.Random(0), 0
    assert not ta.read(path)[0].is_partly_read
    # Most of the file is a font, and most of what matters is near a page.
    starts = [at for at in range(0, len(data), 40) if b"obj" in data[max(0, at - 600) : at + 100]]
    for start in seeded.sample(starts, 25):
        path.write_bytes(data[:start] + bytes(128) + data[start + 128 :])
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            found = ta.read(path, on_unreadable=lambda error: None)
        for document in found:
            assert document.text == whole.text or (document.is_partly_read and caught), start
            told += bool(document.unread_pages)
    assert told


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """A file whose text rests on a form, an embedded font and its map, and what it reads as."""
    canvas = Canvas(str(path := tmp_path_factory.mktemp("linked") / "a.pdf"), invariant=True)
    registerFont(TTFont("Vera", "Vera.ttf"))
    canvas.beginForm("Clause")
    canvas.drawString(72, 600, SECRET)
    canvas.endForm()
    for text in SHOWN, "Pets are “welcome” in the café.":
        canvas.setFont("Vera", 10)
        canvas.drawString(72, 700, text)
        if text == SHOWN:
            canvas.doForm("Clause")
        canvas.showPage()
    canvas.save()
    return path.read_bytes(), ta.read(path)[0].text


def is_told_or_the_same(path, data, text):
    path.write_bytes(data)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = ta.read(path, on_unreadable=lambda error: None)
    return not found or found[0].text == text or (caught and found[0].is_partly_read)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"/Contents", b"/Cnntents"),
        (b"/Contents", b".Contents"),
        (b"/Filter [", b"/Filter0["),
        (b"/FlateDecode", b"/FlateDecnde"),
        (b"/ToUnicode", b"/T/Unicode"),
        (b"/Subtype /Form", b"/Subtype /Fnrm"),
        (b"/FormXob.Clause", b"/FormXob.Clausd"),
        (b"/F2+0 ", b"/F3+0 "),
        (b"/Pages ", b"/Pages 1"),
        (b"\n3 0 obj", b"\n3 0 ocj"),
    ],
)
def test_one_changed_byte_outside_the_streams_is_told(linked, tmp_path, old, new):
    data, text = linked
    at = data.index(old)
    assert is_told_or_the_same(tmp_path / "a.pdf", data[:at] + new + data[at + len(new) :], text)


@pytest.mark.filterwarnings("error")
def test_changed_digits_that_leave_a_sound_file_are_read_as_drawn(tmp_path):
    def other_form(pdf, page):
        page.Resources.XObject.Draft = page.Resources.XObject.Group
        page.Resources.XObject.Group.write(SAY.replace("98,", "38,").encode())

    (document,) = ta.read(by_hand(tmp_path / "a.pdf", "/Draft Do", other_form))
    assert in_one_line(document) == f"{SHOWN} The deposit is $38,765."


def test_no_flipped_bit_in_the_list_of_objects_loses_text_in_silence(linked, tmp_path):
    (data, text), seeded = linked, random.Random(0)
    for at in seeded.sample(range(data.rindex(b"\nxref"), data.rindex(b"trailer")), 30):
        changed = bytes([data[at] ^ 1 << seeded.randrange(8)])
        assert is_told_or_the_same(
            tmp_path / "a.pdf", data[:at] + changed + data[at + 1 :], text
        ), at


@pytest.mark.parametrize("new", [b"<00\xb55>", b" 0065>", b"<0065 "])
def test_a_broken_map_of_letters_is_told_without_a_checksum(linked, tmp_path, new):
    (data, text), path = linked, tmp_path / "a.pdf"
    with pikepdf.open(io.BytesIO(data)) as pdf:
        pdf.save(path, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.all)
    assert (ta.read(path)[0].text, ta.read(path)[0].is_partly_read) == (text, False)
    path.write_bytes(path.read_bytes().replace(b"<0065>", new))
    with pytest.warns(ta.TopicAlignWarning, match="damaged"):
        assert ta.read(path)[0].unread_pages


@pytest.mark.parametrize("filling", [b"", bytes(12), b"x" * 12, b"\xf1\x08" * 6, None])
def test_damage_to_a_fonts_widths_marks_the_pages_in_that_font(canvas, tmp_path, filling):
    registerFont(TTFont("Vera", "Vera.ttf"))
    for font in "Helvetica", "Vera":
        canvas.setFont(font, 10)
        canvas.drawString(72, 700, "The tenant pays the rent.")
        canvas.showPage()
    assert not canvas.read().is_partly_read
    data = (tmp_path / "a.pdf").read_bytes()
    at = data.index(b"/Widths") + 20
    end = at + 12
    if filling is None:  # the table keeps its form, but every width is nought
        end = data.index(b"]", at)
        filling = re.sub(rb"\d", b"0", data[at:end])
    (tmp_path / "a.pdf").write_bytes(data[:at] + filling + data[end:])
    with pytest.warns(ta.TopicAlignWarning, match="damaged"):
        assert 2 in ta.read(tmp_path / "a.pdf")[0].unread_pages


def set_in_pieces(canvas, kind):
    """Two pages, the second in that kind of font. Each line is drawn in pieces, as Word does."""
    if kind == "TrueType":
        registerFont(TTFont(font := "Vera", "Vera.ttf"))
    else:
        face = getTypeFace("Times-Roman")
        if kind == "Type 1":
            files = Path(reportlab.__file__).parent / "fonts" / "_er_____"
            face = EmbeddedType1Face(f"{files}.afm", f"{files}.pfb")
            face.name = "Embedded"
            registerTypeFace(face)
        registerFont(Font(font := f"{kind} font", face.name, "WinAnsiEncoding"))
    canvas.drawString(72, 700, SHOWN)
    canvas.showPage()
    canvas.setFont(font, 10)
    for row, line in enumerate(textwrap.wrap(f"{clause('Rent')} {SECRET} It is 1000 or “so”.", 60)):
        for at in range(0, len(line), 13):
            left = 72 + stringWidth(line[:at], font, 10)
            canvas.drawString(left, 700 - 12 * row, line[at : at + 13])
    return canvas.read(), getFont(font)


def with_widths(path, font, change):
    """A copy, in which `change` has had the table of widths of the last page's font."""
    with pikepdf.open(path) as pdf:
        *_, own = (x for _, x in sorted(pdf.pages[1].Resources.Font.items()))
        if "/Widths" not in own:
            own.FirstChar, own.LastChar, own.Widths = 0, 255, font.widths
        own.Widths = change([float(x) for x in own.Widths])
        pdf.save(copy := path.with_name("b.pdf"))
    return copy


@pytest.mark.filterwarnings("ignore:.*(damaged|do not show)")
@pytest.mark.parametrize("kind", ["TrueType", "Type 1", "standard"])
def test_no_other_widths_change_the_text_in_silence(canvas, tmp_path, kind):
    (whole, font), seeded, changed = set_in_pieces(canvas, kind), random.Random(1), 0
    used = sorted({ord(letter) for letter in whole.text if " " <= letter <= "~"})

    def damage(widths):
        for code in seeded.sample(used, seeded.choice([1, 1, 5])):
            digits = list(f"{int(widths[code]):03}")
            digits[seeded.randrange(2)] = seeded.choice("0123456789")
            widths[code] = int("".join(digits))
        return widths

    assert not ta.read(with_widths(tmp_path / "a.pdf", font, list))[0].is_partly_read
    for _ in range(20):
        (document,) = ta.read(with_widths(tmp_path / "a.pdf", font, damage))
        assert document.text == whole.text or document.unread_pages == (2,)
        changed += document.text != whole.text
    assert changed >= 5


def test_a_width_that_is_off_and_changes_nothing_is_no_damage(canvas, tmp_path):
    """Writers round, and their tables differ from their fonts for a rare sign."""
    whole, font = set_in_pieces(canvas, "TrueType")

    def change(widths):
        return [round(x) + 15 * (code == ord("$")) for code, x in enumerate(widths)]

    (document,) = ta.read(with_widths(tmp_path / "a.pdf", font, change))
    assert (document.text, document.is_partly_read) == (whole.text, False)


def test_pages_that_are_read_together_keep_their_own_letters(canvas):
    texts = [
        f"The {TOPICS[n % 9].lower()} rule has {'one ' * (n // 9 + 1)}part." for n in range(40)
    ]
    for number, text in enumerate(texts):
        if number % 7:
            canvas.drawString(72, 300 + 9 * number, text)
        canvas.showPage()
    document = canvas.read()
    assert paragraphs(document) == [text for number, text in enumerate(texts) if number % 7]
    assert [page.number for page in document.pages] == [n + 1 for n in range(40) if n % 7]


@pytest.mark.filterwarnings("ignore:.*do not show")
@pytest.mark.parametrize("turn", [0, 90])
def test_a_cropped_turned_and_protected_page_reads_the_same(tmp_path, turn):
    def crop(pdf, page):
        page.CropBox, page.Rotate = [50, 300, 500, 750], turn

    path = by_hand(tmp_path / "a.pdf", f"{SAY} 147 594 73 20 re f", crop)
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        pdf.save(encryption=pikepdf.Encryption(owner="author", user=""))
    (document,) = ta.read(path)
    assert (in_one_line(document), document.is_partly_read) == (f"{SHOWN} The deposit is", False)
