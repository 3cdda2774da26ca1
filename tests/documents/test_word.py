"""Word files read as their pages show. The XML is written without its "w:" prefixes."""

import io
import re
import warnings
import zipfile
from pathlib import Path

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.documents.citation import cite
from topicalign.documents.digest import EDITION, content_digest

USUAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
MIETE = "Der Mieter zahlt die Miete an jedem ersten Tag des Monats auf das Konto des Vermieters."


def xml(root, content, namespace=USUAL):
    content = re.sub(r"<(/?)(\w+)(?=[ />])", r"<\1w:\2", f"<{root}>{content}</{root}>")
    content = re.sub(r' (?!ProgID|c[xy]=)(\w+)="', r' w:\1="', content)
    others = 'xmlns:r="urn:r" xmlns:o="urn:o"'
    others += ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    return content.replace(">", f' xmlns:w="{namespace}" {others}>', 1)


def packed(body, chunk=None, namespace=USUAL, **parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("word/document.xml", xml("document", f"<body>{body}</body>", namespace))
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", xml(name, content))
        if chunk:
            link = f'<Relationships><Relationship Id="c" Target="/{chunk[0]}"/></Relationships>'
            archive.writestr("word/_rels/document.xml.rels", link)
            archive.writestr(*chunk)
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(*arguments, **options):
        (tmp_path / "a.docx").write_bytes(packed(*arguments, **options))
        return ta.read(tmp_path / "a.docx")[0]

    return read


def r(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def p(content, properties=""):
    return f"<p><pPr>{properties}</pPr>{content if content[:1] == '<' else r(content)}</p>"


def listed(depth, id=1):
    return f'<numPr><ilvl val="{depth}"/><numId val="{id}"/></numPr>'


def table(*rows):
    cells = ["".join(f"<tc>{c if c[:1] == '<' else p(c)}</tc>" for c in row) for row in rows]
    return "<tbl>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</tbl>"


def numbering(*levels):
    written = "".join(
        f'<lvl ilvl="{depth}"><numFmt val="{form}"/><lvlText val="{pattern}"/>{"".join(more)}</lvl>'
        for depth, (form, pattern, *more) in enumerate(levels)
    )
    restart = '<lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride>'
    return f'<abstractNum abstractNumId="0">{written}</abstractNum>' + "".join(
        f'<num numId="{id}"><abstractNumId val="0"/>{more}</num>'
        for id, more in ((1, ""), (2, ""), (3, restart))
    )


STYLES = (
    '<style styleId="Gone"><rPr><dstrike/></rPr></style>'
    '<style styleId="Note"><basedOn val="Secret"/></style>'
    '<style styleId="Secret"><basedOn val="Note"/><rPr><vanish/></rPr></style>'
    '<style styleId="Titre2"><name val="heading 2"/></style>'
)
BOX = f"<txbxContent>{p('Rider.')}</txbxContent>"


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (r("not ", '<rStyle val="Gone"/>') + r("so", '<strike val="0"/>'), "so"),
        (r("x", '<rStyle val="Note"/>') + r("y", '<rStyle val="Note"/><vanish val="0"/>'), "y"),
        (r("kept", "<rPrChange><rPr><strike/></rPr></rPrChange>"), "kept"),
        (f"<moveFrom>{r('there')}</moveFrom><moveTo>{r('here')}</moveTo>", "here"),
        ("<r><t>3</t><noBreakHyphen/><t>5 in</t><softHyphen/><t>ches</t></r>", "3-5 inches"),
        (r("$500") + r("12", '<vertAlign val="superscript"/>'), "$500¹²"),
        (r("$500") + r("1", '<position val="8"/>'), "$500¹"),
        (r("1") + r("st", '<vertAlign val="superscript"/>'), "1st"),
        ('<r><sym font="Symbol" char="F0B3"/><t>5</t></r>', "≥5"),
        ("<r><instrText>REF a</instrText></r><smartTag>" + r("4.2") + "</smartTag>", "4.2"),
        (
            '<r><ddList><result val="1"/><listEntry val="30"/><listEntry val="60"/></ddList></r>',
            "60",
        ),
        ('<r><checkBox><default val="0"/><checked/></checkBox></r>', "☒"),
        (
            f"<r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>"
            f"</mc:AlternateContent></r>{r('A.')}",
            "A.\n\nRider.",
        ),
        (f"<del><r>{BOX}</r></del>{r('A.')}", "A."),
    ],
)
def test_runs(read, content, shown):
    assert read(p(content), styles=STYLES).text == shown


@pytest.mark.parametrize(
    ("levels", "items", "labels"),
    [
        ([("decimal", "%1."), ("lowerLetter", "(%2)")], "0 1 1 0 1", "1. (a) (b) 2. (a)"),
        (
            [("decimal", "%1."), ("decimal", "%1.%2", '<lvlRestart val="0"/>')],
            "0 1 0 1",
            "1. 1.1 2. 2.2",
        ),
        ([("upperRoman", "%1."), ("decimal", "%1.%2", "<isLgl/>")], "0 0 1", "I. II. 2.1"),
        ([("decimal", "%1."), ("decimal", "%1.%2")], "1 0", "1.1 2."),
        ([("decimal", "%1.")], "0 0,2 0,3 0,3 0,0", "1. 2. 7. 8."),
        ([("lowerLetter", "(%1)", '<start val="26"/>')], "0 0 0", "(z) (aa) (bb)"),
        ([("ordinalText", "%1:")], "0 0", "First: Second:"),
        ([("chineseCounting", "第%1条", '<start val="10"/>')], "0 0", "第十条 第十一条"),
    ],
)
def test_numbering(read, levels, items, labels):
    body = "".join(p("x", listed(*item.split(","))) for item in items.split())
    assert read(body, numbering=numbering(*levels)).text.replace("x", "").split() == labels.split()


def test_what_is_deleted_or_hidden_takes_no_number_but_what_is_struck_does(read):
    body = p("Pay ", listed(0) + "<rPr><del/></rPr>") + p("rent.", listed(0))
    body += p(r("Secret.", "<vanish/>"), listed(0) + "<rPr><vanish/></rPr>")
    body += p(r("No pets.", "<strike/>"), listed(0)) + p("Lock up.", listed(0))
    body += f"<tbl><tr><trPr><del/></trPr><tc>{p('Gone.', listed(0))}</tc></tr></tbl>"
    assert read(body, numbering=numbering(("decimal", "%1."))).text == "1. Pay rent.\n\n3. Lock up."


def test_sentences_in_a_heading_style_are_clauses(read):
    texts = ["1.1 Rent and charges.", f"1.2 Pets. {PETS}", "1.3 The tenant shall not:", FIRE]
    document = read("".join(p(text, '<pStyle val="Titre2"/>') for text in texts), styles=STYLES)
    assert [h.title for h in document.headings] == ["Rent and charges", "Pets"]
    assert [clause.number for clause in document.clauses] == ["1.1", "1.2", "1.3"]


def test_clauses_in_a_table_keep_their_numbers_and_notes(read):
    noted = p(r(RENT) + '<r><endnoteReference id="4"/></r>')
    rows = [(p("", listed(0)), title, text) for title, text in (("Rent", noted), ("Pets", PETS))]
    note = f'<endnote id="4">{p("Cash is refused.")}</endnote>'
    document = read(table(*rows), numbering=numbering(("decimal", "%1")), endnotes=note)
    assert document.text == f"1. Rent\n\n{RENT}\n\nCash is refused.\n\n2. Pets\n\n{PETS}"
    at = [document.text[start:end] for start, end in document.sentences].index("Cash is refused.")
    assert cite(document, at, at + 1).clause == "1"


def test_two_languages_are_read_in_turn(read):
    rows = [("1.", "Rent", "Miete"), ("1.1", RENT, MIETE), ("1.2", PETS, MIETE)]
    assert read(table(*rows)).text.split("\n\n") == [
        *("1. Rent", f"1.1 {RENT}", f"1.2 {PETS}", "1. Miete", f"1.1 {MIETE}", f"1.2 {MIETE}")
    ]


def test_a_price_list_with_merged_cells_stays_a_table(read):
    merged = f"<tcPr><vMerge/></tcPr>{p('')}"
    document = read(table(("1.", "Keys are cut to order here.", "5"), (merged, "Locks", "9")))
    assert document.text == "1. | Keys are cut to order here. | 5\n1. | Locks | 9"


MHT = "MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n"
MHT += "Content-Transfer-Encoding: quoted-printable\n\n<p>Pay =E2=82=AC5."


@pytest.mark.parametrize(
    "chunk",
    [("a.docx", packed(p("Pay €5."))), ("a.txt", "Pay €5."), ("a.mht", MHT)],
    ids=list("abc"),
)
def test_embedded_parts_are_read_in_place(read, chunk):
    assert read(f'{p("A.")}<altChunk r:id="c"/>{p("B.")}', chunk).text == "A.\n\nPay €5.\n\nB."


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('<altChunk r:id="c"/>', "the embedded part a.wpd"),
        (p('<r><o:OLEObject ProgID="Excel.Sheet.12"/></r>'), "an embedded spreadsheet"),
        (
            p('<r><extent cx="6000000" cy="8000000"/><a><blip/></a></r>'),
            "a picture as large as a page",
        ),
    ],
)
def test_what_cannot_be_read_is_named(read, content, name):
    with pytest.warns(ta.TopicAlignWarning, match=name):
        document = read(p(RENT) + content, ("a.wpd", "Pay"))
    assert (document.text, document.unread_parts) == (RENT, (name,))


def test_strict_files_and_deep_nesting(read):
    assert read(p(RENT), namespace="http://purl.oclc.org/ooxml/wordprocessingml/main").text == RENT
    assert read("<tbl><tr><tc>" * 80 + p("Rent") + "</tc></tr></tbl>" * 80).text == "Rent"
    with pytest.raises(ta.UnreadableError, match="nests over 256"):
        read("<sdt>" * 300 + "</sdt>" * 300)


def field(instruction, result):
    begin, separate, end = (
        f'<r><fldChar fldCharType="{x}"/></r>' for x in ("begin", "separate", "end")
    )
    code = instruction if instruction[0] == "<" else f"<r><instrText>{instruction}</instrText></r>"
    return f"{begin}{code}{separate}{r(result)}{end}"


WHITE = '<color val="FFFFFF"/>'
LOOKS = "".join(
    f'<style styleId="{id}"><rPr>{look}</rPr></style>'
    for id, look in (
        ("S", "<strike/>"),
        ("H", "<vanish/>"),
        ("W", WHITE),
        ("Y", '<rFonts ascii="Symbol"/>'),
    )
)


@pytest.mark.filterwarnings("ignore:.*do not show")
@pytest.mark.parametrize(
    ("content", "text", "is_hidden"),
    [
        (p(r("B", WHITE)), "", True),
        (p(r("B", '<rStyle val="W"/>')), "", True),
        (p(r("B", '<rStyle val="H"/>')), "", True),
        (p(r("B", '<highlight val="black"/>')), "", True),
        (p(r("B", '<sz val="2"/>')), "", True),
        (p(r("B", '<color val="336699"/>'), '<shd fill="336699"/>'), "", True),
        (p(r("B", WHITE), '<shd fill="336699"/>'), "B", False),
        (table(['<tcPr><shd fill="000000"/></tcPr>' + p(r("B", WHITE))]), "B", False),
        (p(r("B", '<rStyle val="S"/>') + r("C"), '<pStyle val="S"/>'), "B", False),
        (p(r("B", '<rStyle val="S"/><strike/>'), '<pStyle val="S"/>'), "", False),
        (
            p(r("\uf0b3", '<rStyle val="Y"/>') + r("m\xa3", '<rFonts ascii="Symbol"/>')),
            "≥μ≤",
            False,
        ),
        (p(field(field("REF pay", "$9"), "$1")), "$1", False),
        (p('<r><fldChar fldCharType="begin"/></r>') + p("B"), "B", False),
    ],
)
def test_what_is_seen(read, content, text, is_hidden):
    document = read(content, styles=LOOKS)
    assert (document.text, document.has_hidden_text) == (text, is_hidden)


def test_white_words_on_a_picture_are_read_and_quoted(read):
    picture = "<r><drawing><anchor xmlns=\"urn:drawing\" behindDoc='1'/></drawing></r>"
    with pytest.warns(ta.TopicAlignWarning, match="white words, such as 'No pets'"):
        assert read(p(picture) + p(r("No pets", WHITE))).text == "No pets"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bound", "The monthly fee is $2,750."),
        ("fallback", "Notice is sixty days in writing."),
        ("word-equation-old", "The adjusted fee is P×(1+r) in each year."),
    ],
)
def test_bindings_fallbacks_and_equations(name, text):
    assert text in ta.read(Path(__file__).with_name("cases") / f"{name}.docx")[0].text


def test_the_footers_that_are_shown_follow_the_body(read):
    footer = p(r("Account 4471, page ") + field("PAGE", "1") + r(" of ") + field("NUMPAGES", "2"))
    link = p(r("Pay ") + field('HYPERLINK "https://example.org"', "here") + r("."))
    for kind, margins in ("default", "\n\nAccount 4471"), ("even", ""):
        section = f'<sectPr><footerReference type="{kind}" r:id="c"/></sectPr>'
        document = read(link + section, ("word/footer1.xml", xml("ftr", footer)))
        assert (document.text, document.body.strip()) == (f"Pay here.{margins}", "Pay here.")
        assert [(x.span, x.target) for x in document.links] == [((4, 8), "https://example.org")]


def test_corrections_hold_for_the_text_that_release_0_2_made(read):
    section = '<sectPr><footerReference r:id="c"/></sectPr>'
    document = read(p(RENT) + section, ("word/footer1.xml", xml("ftr", p("Account 4471"))))

    def cell(text, edition=0, name=document.id):
        digest = content_digest(text, edition)
        saved = {"document": name, "digest": digest, "topic": "Rent", "verdict": "missing"}
        with warnings.catch_warnings(action="ignore"):
            found = ta.review([document], ["Rent"], corrections=[saved]).cell("Rent", document.id)
        return found.corrected, found.doubtful

    assert cell(RENT) == cell(RENT, name="renamed.docx") == (True, False)
    assert cell(f"{RENT} |") == (True, True)
    assert cell(PETS, EDITION) == (False, True)
