"""Web pages, captions, tables and plain text read as a person sees them."""

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.results.passages import Passage, place

XHTML = '<?xml version="1.0" encoding="ISO-8859-15"?><html><head><title/></head><body>'
PAGE = f"{RENT} {PETS} {FIRE}"


@pytest.fixture
def read(tmp_path):
    def read(suffix, content):
        path = tmp_path / f"a.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ta.read(path)[0]

    return read


def sentences(document):
    return [" ".join(document.body[start:end].split()) for start, end in document.sentences]


def numbers(document):
    return [clause.number for clause in document.clauses]


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ('may <span style="TEXT-DECORATION: line-through">not</span> go', "may go"),
        (
            "<style>.a{x:y} .c1{text-decoration:line-through}</style>may <i class=c1>not</i> go",
            "may go",
        ),
        ('$5<span style="vertical-align:super">2</span> on the 1<sup>st</sup>', "$5² on the 1st"),
        (
            "<table><tr><td>Cap<td>5<sup><a href=#n>1</a></sup><tr><td>Fee<td>6</table>",
            "Cap | 5¹\nFee | 6",
        ),
        (
            '(a)<span style="padding-left:18pt">rent</span><i style="margin-left:.1pt">s</i>',
            "(a) rents",
        ),
        ("<ol><li><span>4.1</span> Rent is 5<a href=#fn2>2</a></ol>", "4.1 Rent is 5²"),
        ("<span class=n>1.1</span><span>The rent</span>", "1.1 The rent"),
        ('The <div style="display:inline">Rent</div> is', "The Rent is"),
        (
            f'<button class=accordion>Pets</button><div style="display:none">{PETS}</div>',
            f"Pets\n\n{PETS}",
        ),
        (f"<div role=tabpanel aria-hidden=true hidden>{PETS}</div><p hidden>{RENT}", PETS),
        (f"<textarea readonly>{PAGE}</textarea>", PAGE),
        ('Rent: <input value="900"> euros', "Rent: 900 euros"),
        (
            "<table><tr><td rowspan=2>A<td>b<td rowspan=2>C<tr><td>d<tr><td>e<td>f<td>g</table>",
            "A | b | C\nA | d | C\ne | f | g",
        ),
        (f"{XHTML}<s/><p>9&nbsp;€ <![CDATA[a < b]]></p>".encode("iso-8859-15"), "9 € a < b"),
        ("<meta charset=koi8-r><p>Да".encode("koi8-r"), "Да"),
    ],
    ids=lambda value: "",
)
def test_html(read, page, shown):
    assert read("html", page).text == shown


@pytest.mark.parametrize(
    ("page", "name"),
    [
        (f'<p>{PAGE * 2}<iframe src="terms.pdf"></iframe>', "the frame terms.pdf"),
        ('<div id="app"></div><script src="app.js"></script>', "scripts"),
        ("<meta charset=utf-8><p>It is £5".encode("cp1252"), "1 of its characters"),
    ],
    ids=lambda value: "",
)
def test_what_a_page_does_not_hold_is_named(read, page, name):
    with pytest.warns(ta.TopicAlignWarning, match=name):
        assert read("html", page).is_partly_read


def test_a_video_is_no_unread_part(read):
    assert not read("html", f'{PAGE * 2}<iframe src="https://v.example/1"></iframe>').is_partly_read


@pytest.mark.parametrize(
    ("suffix", "page_end"),
    [
        ("html", '<p>- {} -<p style="page-break-before:always"><p>Oak Lease<p>'),
        ("html", "<p>A-{}<hr><p><a href=#toc>Table of Contents</a><p>"),
        ("txt", "\n\n1-{}\n<PAGE>   7\n"),
        ("txt", " {}\n\n\n\n\nSource: OAK INC, 10-Q, 1/2/2003\n\n"),
        ("txt", "\n\n{}\n\n[***] " + "CONFIDENTIAL TREATMENT WAS REQUESTED. " * 5 + "\n\n"),
        ("txt", "\n\n\n\n"),
    ],
)
def test_a_sentence_runs_across_a_page_end(read, suffix, page_end):
    cut = "The tenant shall at all times keep the"
    text = "".join(f"{PAGE} {cut}{page_end.format(n)}garden tidy. " for n in range(1, 5))
    assert sentences(read(suffix, text)) == sentences(
        read("txt", f"{PAGE} {cut} garden tidy. " * 4)
    )


def test_a_figure_on_a_line_of_its_own_is_no_page_number(read):
    text = "".join(f"{PAGE} The rent comes to\n\n{n}\n\neuros a month. " for n in (900, 20, 450))
    assert read("txt", text).ignored == ()


def test_captions_keep_every_word_and_voice(read):
    document = read(
        "vtt",
        "WEBVTT\n\n1\n00:01.000 --> 00:02.000\n<v Ines>Is a <b and c> 3?</v> <v.loud Bo>Until\n2030"
        "\n\n2\n00:02.000 --> 00:03.000\n<v Ines>2030\n",
    )
    assert document.text == "Is a <b and c> 3?\n\nUntil 2030\n\n2030"
    assert [turn.speaker for turn in document.turns] == ["Ines", "Bo", "Ines"]
    cues = "1\n00:00:01,000 --> 00:00:02,000\nOne\n\ntwo\n\n2\n00:00:03 --> 00:00:04\n12\n"
    assert read("srt", cues).text == "One two 12"
    with pytest.raises(ta.UnreadableError, match="broken cue"):
        read("srt", cues.replace("00:00:03", "00:0x:03"))


def test_tsv_cells_may_be_quoted_or_open_with_a_quotation_mark(tmp_path):
    rows = 'id\ttext\na\t"Rent" means money.\nb\t"Never closed\nc\tPlain\nd\t"Two\n""lines"""\n'
    (tmp_path / "a.tsv").write_text(rows, "utf-8")
    texts = [document.text for document in ta.read(tmp_path / "a.tsv")]
    assert texts == ['"Rent" means money.', '"Never closed', "Plain", 'Two\n"lines"']


def test_clauses_are_found_in_a_page_that_is_one_line(read):
    text = f"1. MONEY 1.1 {RENT} 1.2 {PETS} See Section 1.3 Below. 2. SAFETY 2.1 {FIRE}"
    assert numbers(read("txt", text)) == ["1", "1.1", "1.2", "2", "2.1"]
    assert numbers(read("txt", f"{RENT} Do this. 1. Pay it. 2. Leave. It costs 2.1 Million.")) == []


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (["i", "ii", "i", "j"], ["4(h)(i)", "4(h)(ii)", "4(i)", "4(j)"]),
        (["i", "j"], ["4(i)", "4(j)"]),
        (["i", "i", "ii"], ["4(i)", "4(i)(i)", "4(i)(ii)"]),
    ],
)
def test_item_i_after_h(read, after, expected):
    items = "".join(f"({label}) **Late Rent.** {RENT}\n\n" for label in [*"abcdefgh", *after])
    assert numbers(read("md", f"4. Money\n\n{items}"))[9:] == expected


def test_initials_and_years_are_no_clauses(read):
    text = f"J. Smith\n\nK. Jones\n\n1. Rent\n\n{RENT}\n\n2019. {FIRE}\n\n2. Pets\n\n{PETS}"
    assert numbers(read("txt", text)) == ["1", "2"]


def test_citations_name_ranges_and_schedules(read):
    parts = ["Exhibit 10.2", "2. Money", f"2.1 {RENT}", f"2.2 {PETS}", "SCHEDULE A"]
    document = read("txt", "\n\n".join([*parts, f"1. {FIRE}", f"2. {RENT}"]))
    starts = [*document.paragraph_starts, len(document.sentences)]
    runs = [(1, 4), (2, 4), (4, 7), (5, 7), (3, 6)]
    assert [Passage(**place(document, starts[a], starts[b])).citation for a, b in runs] == [
        *("§2", "§2.1–2.2", "Schedule A", "Schedule A, §1–2", "§2.2 to Schedule A, §1")
    ]


def test_a_passage_is_shown_without_its_markup(read):
    text = 'The <span class="x">R&amp;D</span> fee is ~~not~~ **$5**<sup>1</sup> at https://a.org/b'
    document = read("md", text)
    passage = Passage(**place(document, 0, 1))
    assert passage.text == text
    assert " ".join(passage.plain_text.split()) == "The R&D fee is $5 at https://a.org/b"


def test_an_endless_sentence_is_cut_at_commas(read):
    text = "The tenant keeps " + "the roof and the walls in good repair, " * 80 + "and pays."
    found = sentences(read("txt", text))
    assert " ".join(found) == text
    assert [sentence[-1] for sentence in found] == [",", ",", ",", "."]
