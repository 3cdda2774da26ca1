"""Documents as people and their tools really write them."""

import textwrap

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.documents.citation import Pages, cite
from topicalign.documents.given import as_document

BODIES = (RENT, PETS, FIRE)
SIGNATURES = [
    line
    for party, name in (("**BIRCH LTD**", "Jane Doe"), ("**OAK PLC**", "Omar Khan"))
    for line in (party, "By: ________", f"Name: {name}", "Phone: 555", "Fax: 556")
]


def titles(document):
    return [heading.title for heading in document.headings]


def sentences(document):
    return [" ".join(document.body[start:end].split()) for start, end in document.sentences]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_plain_headings_are_siblings_and_may_end_in_a_particle(gap):
    names = ["Paying your rent", "Bills", "When we need to come in", "Moving in"]
    document = as_document(gap.join(name + gap + RENT for name in names))
    assert [(h.level, h.title) for h in document.headings] == [(1, name) for name in names]


@pytest.mark.parametrize(
    "layout", ["{n} - {title}\n", "{n}: {title}\n", "📌 {title}\n", "{title}:\n", "{title}. "]
)
def test_more_ways_of_writing_a_heading(layout):
    names = ["Rent", "Pets and gardens", "Fire Safety", "Notices"]
    sections = [layout.format(n=n, title=name) + RENT for n, name in enumerate(names, 1)]
    assert titles(as_document(f"\n\n{PETS}\n\n{FIRE}\n\n".join(sections))) == names


def test_the_first_french_article():
    document = as_document("Article 1er – Objet\nIl loue.\n\nArticle 2 : Durée\nUn an.")
    assert [(h.clause, h.title) for h in document.headings] == [("1", "Objet"), ("2", "Durée")]


def test_a_short_german_sentence_is_no_title():
    clauses = ["Der Mieter zahlt. Er tut es monatlich.", "Mieter erhalten z. B. zwei Schlüssel."]
    document = as_document("\n".join(f"({n}) {text}" for n, text in enumerate(clauses, 1)))
    assert (titles(document), len(document.clauses)) == ([], 2)


@pytest.mark.parametrize("line", ["Dear Ms Doe", "Hi Jane", "Sent from my iPhone"])
def test_a_letters_formula_is_no_heading(line):
    assert not as_document(f"{RENT}\n\n{line}\n\n{PETS}").headings


def test_a_signature_block_is_neither_headings_nor_a_transcript():
    document = as_document("\n\n".join(["1. Rent", RENT, "2. Pets", PETS, *SIGNATURES]))
    assert (titles(document), document.turns) == (["Rent", "Pets"], ())


def test_the_fields_of_minutes_are_no_headings():
    items = [f"{name}\n{RENT}\n**Action:** Omar will write." for name in ("Rent", "Pets")]
    text = "\n".join(["Present:", "Jane Doe", "Li Wei", "Apologies: Sam Roe", *items])
    assert titles(as_document(text)) == ["Rent", "Pets"]


@pytest.mark.parametrize(
    "label",
    [
        "{name}  0:{second}\n",
        "[{name}] 00:00:{second}\n",
        "{name} (00:{second}):\n",
        "{name}: [00:00:{second}] ",
        "0:0:{second}.0 --> 0:0:{second}.900\n{name}\n",
        "00:00:{second} From {name} to Everyone:\n\t",
        "00:00:{second}\n\n{name} (she/her): ",
    ],
)
def test_transcripts_from_meeting_tools(label):
    names = ["Ana de Souza", "Doe, Jane", "Speaker 3"]
    turns = [label.format(name=name, second=10 + n) + "It is due." for n, name in enumerate(names)]
    document = as_document("\n\n".join(turns))
    assert [(turn.sentence, turn.speaker) for turn in document.turns] == list(enumerate(names))
    assert [cue.start for cue in document.times] == [10, 11, 12]
    assert sentences(document) == ["It is due."] * 3


def test_entities_in_captions(tmp_path):
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nTime for Q&amp;A.\n")
    assert ta.read(tmp_path)[0].text == "Time for Q&A."


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", ["Er zahlt 800 EUR zzgl. Nebenkosten.", "Er wohnt in der Hauptstr. 5 in Bonn."]),
        ("fr", ["Voir l'art. L. 632 du code.", "Il dit : « Je viens. »", "Puis il part."]),
    ],
)
def test_german_and_french_stops(language, expected):
    assert sentences(as_document(" ".join(expected), language=language)) == expected


def test_an_underlined_title_in_word(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph()
    paragraph.add_run("Late payment").underline = True
    paragraph.add_run(f". {RENT}").underline = False
    document.save(tmp_path / "a.docx")
    assert titles(ta.read(tmp_path)[0]) == ["Late payment"]


def test_a_contract_set_in_a_table(tmp_path):
    rows = list(zip(("1. Rent", "2. Pets", "3. Fire"), BODIES, strict=True))
    (tmp_path / "a.html").write_text("<table>" + "".join(f"<tr><td>{a}<td>{b}" for a, b in rows))
    document = docx.Document()
    for row, texts in zip(document.add_table(3, 2).rows, rows, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    document.save(tmp_path / "a.docx")
    assert [titles(found) for found in ta.read(tmp_path)] == [["Rent", "Pets", "Fire"]] * 2


def test_teasers_go_with_their_headings(tmp_path):
    teaser = '<div><a href="/b"><h3>Rents rise</h3></a><ul><li>4 minutes ago</ul></div>'
    menu = '<ul><li><a href="/c">Pets</a><li><a href="/d">Fire</a></ul>'
    (tmp_path / "a.html").write_text(
        f'<div title="header">Birch</div><h1>Rent</h1><p>{RENT}</p><div>Ask us.{menu}</div>'
        f"<div><h2>Latest</h2>{teaser * 2}</div><div><h2>More</h2>{menu}</div>"
        '<div role="complementary"><h2>Most read</h2></div>'
    )
    assert ta.read(tmp_path)[0].body.strip() == f"Rent\n\n{RENT}\n\nAsk us."


def read_pdf(path, pages):
    """Each page is a list of (left, baseline, size, text)."""
    canvas = Canvas(str(path))
    for page in pages:
        for left, baseline, size, text in page:
            canvas.setFont("Helvetica", size)
            canvas.drawString(left, baseline, text)
        canvas.showPage()
    canvas.save()
    return ta.read(path)[0]


def test_hanging_numbers_in_a_pdf_are_no_table(tmp_path):
    page, expected = [], []
    for n, name in enumerate(("Rent", "Pets", "Fire"), 1):
        top = 880 - 180 * n
        lines = ("The tenant reads these rules and keeps to them, and must", "at all times:")
        page += [(90, top, 13, f"{n}."), (126, top, 13, name), (90, top - 30, 13, f"{n}.1")]
        page += [(126, top - 30, 13, lines[0]), (126, top - 50, 13, lines[1])]
        page += [(126, top - 80, 13, "(a)"), (162, top - 80, 13, "keep proper records; and")]
        page += [(126, top - 110, 13, "(b)"), (162, top - 110, 13, "act in good faith.")]
        expected += [f"{n}. {name}", f"{n}.1 {' '.join(lines)}"]
        expected += ["(a) keep proper records; and", "(b) act in good faith."]
    document = read_pdf(tmp_path / "a.pdf", [page])
    assert sentences(document) == expected
    assert titles(document) == ["Rent", "Pets", "Fire"]


def test_a_pdfs_footnote_and_header_cut_no_sentence(tmp_path):
    lines = ["The tenant pays the rent to the landlord on the first day", "of each month at the"]
    note, header = "1 A holiday does not count.", (72, 800, 12, "Oakfield Lettings")
    first = [header, (72, 130, 12, f"Rent is payable. {lines[0]}")]
    first += [(72, 116, 12, lines[1]), (72, 80, 9, note)]
    document = read_pdf(tmp_path / "a.pdf", [first, [header, (72, 770, 12, "bank in town.")]])
    assert sentences(document) == ["Rent is payable.", note, " ".join([*lines, "bank in town."])]
    assert cite(document, 1, 2).pages == Pages(1, 1)


def test_text_that_ends_two_pages_by_chance_is_kept(tmp_path):
    pages = [
        [(72, 700, 12, body.partition(". ")[0] + "."), (72, height, 12, "Date: 3 March 2026")]
        for body, height in ((RENT, 660), (PETS, 600))
    ]
    assert read_pdf(tmp_path / "a.pdf", pages).text.count("Date: 3 March 2026") == 2


def test_terms_in_two_columns_with_hanging_numbers(tmp_path):
    page, expected = [(90, 790, 9, "Terms of sale")], ["Terms of sale"]
    for n, topic in enumerate(("rent", "pets", "fire", "keys", "mail", "bins")):
        left, top = 90 + 234 * (n // 3), 710 - 100 * (n % 3) - 4 * (n // 3)
        lines = [f"The tenant reads the rules on {topic} and", f"keeps to them, for {topic} can"]
        lines += [f"trouble those who share the {topic} with", f"{topic} owners in the same house."]
        page += [(left, top, 9, f"{n + 1}.")]
        page += [(left + 36, top - 14 * row, 9, line) for row, line in enumerate(lines)]
        expected.append(f"{n + 1}. {' '.join(lines)}")
    assert sentences(read_pdf(tmp_path / "a.pdf", [page])) == expected


def test_a_header_over_double_spacing(tmp_path):
    lines = textwrap.wrap(f"{RENT} {PETS}", 62)
    pages = [
        [(72, 760 - 28 * row, 12, line) for row, line in enumerate(["Oakfield", *lines[n : n + 6]])]
        for n in range(0, len(lines), 6)
    ]
    assert " ".join(sentences(read_pdf(tmp_path / "a.pdf", pages))) == f"{RENT} {PETS}"
