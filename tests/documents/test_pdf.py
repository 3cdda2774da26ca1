"""What a PDF's page shows is what is read, however the page was made."""

import textwrap

import pytest
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

import topicalign as ta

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
    return document.text.split("\n\n")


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


def test_watermarks_and_text_off_the_page_are_left_out(canvas):
    canvas.drawString(72, 400, "The rent is due.")
    canvas.drawString(-400, 400, "Old wording.")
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
