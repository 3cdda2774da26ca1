"""Slides are read as the audience sees them, whatever they inherit from layouts and masters."""

import io
import zipfile
from functools import cache
from pathlib import Path

import pytest
from lxml import etree
from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.util import Inches

import topicalign as ta

CASES = Path(__file__).parent / "cases"
WORDS = "The deposit is $98,765."
WHITE, BLACK, NAVY = "FFFFFF", "000000", "000080"
BODY = (0, 1.6, 10, 5.8)  # inches, around the body's placeholder
SPACES = " ".join(
    f'xmlns:{prefix}="http://schemas.openxmlformats.org/{name}ml/2006/main"'
    for prefix, name in (("a", "drawing"), ("p", "presentation"))
)


def xml(text):
    return etree.fromstring(f"<root {SPACES}>{text}</root>")[0]


def fill(owner, colour):
    owner.fill.solid()
    owner.fill.fore_color.rgb = RGBColor.from_string(colour)


@cache
def template():
    """With one layout, which opens and saves much sooner."""
    file, data = Presentation(), io.BytesIO()
    for layout in [x for x in file.slide_layouts if x.name != "Title and Content"]:
        file.slide_layouts.remove(layout)
    file.save(data)
    return data.getvalue()


class Deck:
    """One slide, with a green title and `WORDS` in its body. Each method changes it."""

    def __init__(self):
        self.file = Presentation(io.BytesIO(template()))
        self.master, self.layout = self.file.slide_master, self.file.slide_layouts[0]
        self.slide = self.file.slides.add_slide(self.layout)
        title, self.body = self.slide.placeholders
        title.text, self.body.text = "Rent", WORDS
        fill(title.text_frame.paragraphs[0].runs[0].font, "00A000")

    @property
    def run(self):
        return self.body.text_frame.paragraphs[0].runs[0]

    def ink(self, colour):
        fill(self.run.font, colour)

    def look(self, text):
        self.run._r.get_or_add_rPr().append(xml(text))

    def white_by_master(self):
        for colour in self.master._element.iterfind(".//{*}bodyStyle//{*}schemeClr"):
            colour.set("val", "bg1")

    def white_by_layout(self):
        white = '<a:solidFill><a:prstClr val="white"/></a:solidFill>'
        level = xml(f"<a:lvl1pPr><a:defRPr>{white}</a:defRPr></a:lvl1pPr>")
        self.layout.placeholders[1]._element.find(".//{*}lstStyle").append(level)

    def dark_theme(self):
        self.master._element.find("{*}clrMap").attrib.update({"bg1": "dk1", "tx1": "lt1"})

    def background(self, part, colour):
        fill(getattr(self, part).background, colour)

    def box(self, colour, under="", place=BODY):
        self.last = self.slide.shapes.add_shape(1, *map(Inches, place))
        fill(self.last, colour)
        if under:
            getattr(self, under).shapes._spTree.insert(2, self.last._element)

    def picture(self, left, right, is_under=True, place=BODY):
        image, data = Image.new("RGBA", (40, 30), left), io.BytesIO()
        image.paste(Image.new("RGBA", (20, 30), right), (20, 0))
        image.save(data, "PNG")
        shape = self.slide.shapes.add_picture(data, *map(Inches, place))
        if is_under:
            self.slide.shapes._spTree.insert(2, shape._element)

    def animate(self):
        self.slide._element.append(
            xml(f'<p:timing><p:spTgt spid="{self.last.shape_id}"/></p:timing>')
        )

    def in_shape(self, colour):
        """The theme's style for a shape has white words."""
        self.box(colour)
        self.body.text, self.last.text = "", WORDS

    def in_group(self, left):
        self.body.text, box = "", self.slide.shapes.add_textbox(*map(Inches, (1, 2, 3, 1)))
        box.text = WORDS
        self.slide.shapes.add_group_shape([box]).left = Inches(left)

    def in_cell(self, colour, ink):
        cell = self.slide.shapes.add_table(1, 1, *map(Inches, BODY)).table.cell(0, 0)
        self.body.text, cell.text = "", WORDS
        fill(cell, colour)
        fill(cell.text_frame.paragraphs[0].runs[0].font, ink)

    def in_chart(self):
        self.body.text, data = "", CategoryChartData()
        data.categories = [WORDS]
        data.add_series("Cost", [1])
        self.last = self.slide.shapes.add_chart(51, *map(Inches, (1, 2, 5, 4)), data)

    def on_master(self):
        self.body.text, box = "", self.slide.shapes.add_textbox(*map(Inches, (1, 6, 4, 1)))
        box.text = WORDS
        self.master.shapes._spTree.append(box._element)

    def set(self, path, name, value):
        self.slide._element.findall(path)[-1].set(name, value)


def read(tmp_path, steps):
    deck = Deck()
    for name, *arguments in steps:
        getattr(deck, name)(*arguments)
    deck.file.save(tmp_path / "a.pptx")
    return ta.read(tmp_path / "a.pptx")[0]


LIGHTENED = '<a:solidFill><a:schemeClr val="tx1"><a:lumOff val="100%"/></a:schemeClr></a:solidFill>'
BY_MASTER, BY_LAYOUT = ("white_by_master",), ("white_by_layout",)


@pytest.mark.filterwarnings("ignore:.*embedded file", "error:.*(do not show|white words|in front)")
@pytest.mark.parametrize(
    "steps",
    [
        [BY_MASTER, ("background", "slide", NAVY)],
        [BY_LAYOUT, ("background", "master", NAVY)],
        [BY_MASTER, ("picture", "navy", "teal")],
        [BY_LAYOUT, ("box", NAVY, "master")],
        [BY_MASTER, ("ink", BLACK)],
        [
            BY_MASTER,
            ("look", f'<a:ln><a:solidFill><a:srgbClr val="{BLACK}"/></a:solidFill></a:ln>'),
        ],
        [("dark_theme",)],
        [("picture", (0, 0, 0, 0), (0, 0, 0, 0), False)],
        [("box", NAVY, "", (9.4, 4, 0.6, 2))],  # only on the edge of their box
        [("in_shape", NAVY)],
        [("in_cell", NAVY, WHITE)],
        [("in_group", 4)],
        [("in_chart",)],
        [("on_master",)],
    ],
    ids=str,
)
def test_words_that_show_are_read(tmp_path, steps):
    assert WORDS in read(tmp_path, steps).text


@pytest.mark.filterwarnings("ignore:.*embedded file")
@pytest.mark.parametrize(
    "steps",
    [
        [BY_MASTER],
        [BY_LAYOUT, ("picture", "red", "red", False, (0, 0, 0.4, 0.4))],
        [BY_MASTER, ("picture", "white", (0, 0, 0, 0))],
        [BY_MASTER, ("box", NAVY, "master"), ("set", ".", "showMasterSp", "0")],
        [("ink", NAVY), ("background", "layout", NAVY)],
        [("dark_theme",), ("ink", BLACK)],
        [
            (
                "look",
                LIGHTENED,
            )
        ],
        [("look", f'<a:highlight><a:srgbClr val="{BLACK}"/></a:highlight>')],
        [("look", "<a:noFill/>")],
        [("box", BLACK, "slide")],
        [("box", NAVY)],
        [("picture", "red", "blue", False)],
        [("in_shape", WHITE)],
        [("in_cell", NAVY, NAVY)],
        [("in_group", 11)],
        [("set", ".", "show", "0")],
        [("set", ".//{*}cNvPr", "hidden", "1")],
        [("in_chart",), ("set", ".", "show", "0")],
    ],
    ids=str,
)
def test_words_that_do_not_show_are_left_out_and_told(tmp_path, steps):
    with pytest.warns(ta.TopicAlignWarning, match="do not show"):
        assert "deposit" not in read(tmp_path, steps).text


@pytest.mark.parametrize(
    "steps",
    [
        [BY_MASTER, ("picture", "white", "navy")],
        [("box", BLACK, "", (0.5, 1.8, 4, 3))],
        [("box", NAVY, "", (0.5, 1.8, 4, 0.6))],
    ],
    ids=str,
)
def test_words_that_may_not_show_are_read_and_quoted(tmp_path, steps):
    with pytest.warns(ta.TopicAlignWarning, match="such as 'The deposit"):
        assert WORDS in read(tmp_path, steps).text


@pytest.mark.parametrize(
    "steps",
    [
        [("box", NAVY, "", (1, 1.7, 3, 2))],
        [("picture", "red", "blue", False, (1, 1.7, 3, 2))],
        [("box", NAVY), ("set", ".//{*}prstGeom", "prst", "ellipse")],
        [("box", NAVY), ("animate",)],
    ],
    ids=str,
)
def test_paint_on_a_part_of_the_words_box_is_told(tmp_path, steps):
    with pytest.warns(ta.TopicAlignWarning, match="in front of its text"):
        assert WORDS in read(tmp_path, steps).text


def test_a_deck_without_slides_is_not_called_damaged(tmp_path):
    Presentation().save(tmp_path / "a.pptx")
    with pytest.raises(ta.UnreadableError, match="has no slides"):
        ta.read(tmp_path / "a.pptx")


def changed(tmp_path, name, old, new):
    with zipfile.ZipFile(CASES / name) as deck, zipfile.ZipFile(tmp_path / name, "w") as copy:
        for part in deck.namelist():
            copy.writestr(part, deck.read(part).replace(old, new))
    return ta.read(tmp_path / name)[0]


@pytest.mark.filterwarnings("ignore:.*do not show")
@pytest.mark.parametrize("name", ["concealed.odp", "concealed.pptx"])
def test_slides_that_libreoffice_saved(tmp_path, name):
    """They have a hidden slide, notes, transparent words and white ones on paper too."""
    (document,) = ta.read(CASES / name)
    assert document.text.split("\n\n") == ["Rent", "The rent is £900 a month.", "White on navy."]
    assert document.has_hidden_text
    assert "navy" not in changed(tmp_path, name, b"000080", b"ffffff").text


ODP = """<office:document-{part} {spaces}><office:automatic-styles>
<style:style style:name="navy"><style:graphic-properties draw:fill-color="#000080"/></style:style>
<style:style style:name="ink"><style:text-properties fo:color="{ink}"/></style:style>
</office:automatic-styles>{inside}</office:document-{part}>"""
PLACE = 'svg:x="1cm" svg:y="1cm" svg:width="9cm" svg:height="3cm"'
RECTANGLE = f'<draw:rect draw:style-name="navy" {PLACE}/>'
FRAME = f"""<draw:frame {PLACE}><draw:text-box>
<text:p text:style-name="ink">{WORDS}</text:p></draw:text-box></draw:frame>"""


@pytest.mark.filterwarnings("ignore:.*do not show")
@pytest.mark.parametrize(
    ("ink", "master", "slide", "shows"),
    [
        ("#ffffff", RECTANGLE, FRAME, True),
        ("#000080", RECTANGLE, FRAME, False),
        ("#ffffff", "", FRAME, False),
        ("#000000", "", FRAME + RECTANGLE, False),
        ("#000000", FRAME, "", True),
    ],
    ids=["white on navy", "navy on navy", "white on paper", "covered", "the master's"],
)
def test_opendocument_slides_stand_on_their_masters(tmp_path, ink, master, slide, shows):
    document = read_opendocument(tmp_path, ink, master, slide)
    assert (WORDS in document.text, document.has_hidden_text) == (shows, not shows)


def test_paint_on_a_part_of_an_opendocument_box_is_told(tmp_path):
    with pytest.warns(ta.TopicAlignWarning, match="in front of its text"):
        document = read_opendocument(
            tmp_path, "#000000", "", FRAME + RECTANGLE.replace("9cm", "3cm")
        )
    assert WORDS in document.text


def read_opendocument(tmp_path, ink, master, slide):
    names = {"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
    spaces = " ".join(
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{names.get(x, x)}:1.0"'
        for x in ("office", "style", "text", *names)
    )
    page = f'<draw:page draw:master-page-name="m">{slide}</draw:page>'
    parts = {
        "content": f"<office:body><office:presentation>{page}</office:presentation></office:body>",
        "styles": f'<style:master-page style:name="m">{master}</style:master-page>',
    }
    with zipfile.ZipFile(tmp_path / "a.odp", "w") as deck:
        deck.writestr("mimetype", "application/vnd.oasis.opendocument.presentation")
        for part, inside in parts.items():
            deck.writestr(
                f"{part}.xml", ODP.format(part=part, spaces=spaces, ink=ink, inside=inside)
            )
    return ta.read(tmp_path / "a.odp")[0]
