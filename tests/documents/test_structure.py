import textwrap

import pytest
from samples import FIRE, PETS, RENT

from topicalign.documents.citation import Pages, Times, cite
from topicalign.documents.given import as_document
from topicalign.documents.structure import contents as tables_of_contents

BODIES = {"Rent": RENT, "Pets and Gardens": PETS, "Fire Safety": FIRE}


def wrap(text):
    return textwrap.fill(text, 72)


def headings(text):
    return [(h.level, h.clause, h.title) for h in as_document(text).headings]


def said(document, index):
    start, end = document.sentences[index]
    return " ".join(document.body[start:end].split())


def openings(text):
    document = as_document(text)
    return [said(document, index) for index in document.paragraph_starts]


def spans_of(document, kind):
    return [document.text[slice(*block.span)] for block in document.blocks if block.kind == kind]


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    "layout",
    [
        "# {title}\n{body}",
        "{title}\n=======\n{body}",
        "{title}\n{body}",
        "{title}\n\n{body}",
        "{upper}\n{body}",
        "**{title}**\n\n{body}",
        "**{title}.** {body}",
        "<u>{title}</u>: {body}",
        "{upper}: {body}",
        "{title}. {body}",
        "{title}:\n{body}",
        "{n}. {title}\n{body}",
        "{n} {title}\n\n{body}",
        "{n}. {title}. {body}",
        "{n}) {upper} - {body}",
        "{n}. **{title}** {body}",
        "Section {n}: {title}\n{body}",
        "§ {n} {title}\n{body}",
        "ARTICLE {n}\n\n{upper}\n\n{body}",
        "{n}.\n\n{title}\n\n{body}",
    ],
)
def test_every_way_of_writing_a_heading(layout, gap, wrapped):
    sections = [
        layout.format(n=n, title=title, upper=title.upper(), body=body)
        for n, (title, body) in enumerate(BODIES.items(), 1)
    ]
    if wrapped:
        sections = ["\n".join(map(wrap, section.split("\n"))) for section in sections]
    document = as_document(gap.join(sections))
    assert [(h.sentence, h.level, h.title.lower(), h.clause) for h in document.headings] == [
        (9 * index, 1, title.lower(), str(index + 1) if "{n}" in layout else None)
        for index, title in enumerate(BODIES)
    ]
    assert said(document, 10) == PETS.partition(". ")[0] + "."


def test_numbers_nest():
    text = f"""LEASE

1. Money
    1. Rent. {RENT}
    2. Late payment. {RENT}
        (a) Interest. {RENT}
        (b) Costs. {RENT}

2. Use
2.1 Pets. {PETS}

Exhibit A - Alarms

{FIRE}"""
    assert headings(text) == [
        (1, None, "LEASE"),
        (2, "1", "Money"),
        (3, "1.1", "Rent"),
        (3, "1.2", "Late payment"),
        (4, "1.2(a)", "Interest"),
        (4, "1.2(b)", "Costs"),
        (2, "2", "Use"),
        (3, "2.1", "Pets"),
        (2, "Exhibit A", "Alarms"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"1. Rent\n{RENT}\n2. Reserved\n3. Pets\n{PETS}", ["1 Rent", "2 Reserved", "3 Pets"]),
        (f"1. Rent. {RENT} 2. Pets. {PETS}", ["1 Rent", "2 Pets"]),
        (f"1. **Rent** {RENT}\n1. **Pets** {PETS}", ["1 Rent", "2 Pets"]),
        (f"I. Rent\n{RENT}\nII. Pets\n{PETS}", ["I Rent", "II Pets"]),
        (f"1 Pets\n1.1 Dogs stay outside.\n2 Fire\n2.1 {FIRE}", ["1 Pets", "2 Fire"]),
    ],
)
def test_irregular_numbering(text, expected):
    assert [f"{clause} {title}" for _, clause, title in headings(text)] == expected


def test_untitled_clauses_and_definitions_are_cited_but_are_no_headings():
    text = "\n\n".join(
        wrap(clause)
        for clause in (f"0. {RENT}", f"1. {PETS}", '1.1. "Garden" means the yard.', f"2. {FIRE}")
    )
    document = as_document(text)
    assert not document.headings
    assert [(c.sentence, c.number) for c in document.clauses] == [
        (0, "0"),
        (8, "1"),
        (16, "1.1"),
        (17, "2"),
    ]
    assert cite(document, 10, 12).clause == "1"


@pytest.mark.parametrize(
    "middle",
    [
        "1. Apples\n2. Pears\n3. Plums",
        "Bring these:\n1. Keys. Both sets.\n2. Passport. A copy will do.",
        "A. Smith signed it.",
        "Jane Doe\n12 High Street\nLeeds",
        "Note: The door sticks.",
        "Mr. Smith agreed. So did we.",
        "Yours sincerely,",
        wrap(
            "The landlord keeps the right of entry that is given to him under Section\n2. He may."
        ),
    ],
)
def test_what_only_looks_like_a_heading(middle):
    document = as_document(f"{RENT}\n\n{middle}\n\n{PETS}")
    assert (document.headings, document.clauses) == ((), ())


def test_a_box_is_not_part_of_its_text():
    rows = ["", "6. Fire Safety", "-" * 14, "", *textwrap.wrap(FIRE, 60), ""]
    box = "\n".join(["*" * 66, *(f"*  {row:61} *" for row in rows), "*" * 66])
    document = as_document(f"5. Rent\n-------\n\n{wrap(RENT)}\n\n{box}")
    assert [(h.level, h.clause) for h in document.headings] == [(2, "5"), (2, "6")]
    assert " ".join(said(document, index) for index in range(10, 18)) == FIRE


@pytest.mark.parametrize(
    "text",
    [
        "\n".join([RENT, PETS, FIRE]),
        "\n\n".join(map(wrap, [RENT, PETS, FIRE])),
        "\n".join(textwrap.fill(body, 60, initial_indent="    ") for body in (RENT, PETS, FIRE)),
    ],
)
def test_paragraphs(text):
    assert as_document(text).paragraph_starts == (0, 8, 16)


@pytest.mark.parametrize("mark", ["- ", "* ", "• ", "", "1. ", "(a) "])
def test_a_list_stays_a_list(mark):
    items = [mark + item for item in ("keys", "a passport", "two photographs")]
    text = "Please bring:\n" + "\n".join(items) + "\n\nThen sign."
    assert openings(text) == ["Please bring:", *items, "Then sign."]
    assert spans_of(as_document(text), "list") == ["\n".join(items)]


def test_markdown_tables_and_code():
    table = "| Item | Cost |\n|---|---|\n| Keys. Spare | 5 |"
    code = "```sh\n# Not a heading\n\nls *.txt *.md\n```"
    document = as_document(f"---\ntitle: Lease\n---\n## Costs ##\n\n{table}\n\n{code}\nDone.")
    assert [(h.level, h.title) for h in document.headings] == [(2, "Costs")]
    assert (spans_of(document, "table"), spans_of(document, "code")) == ([table], [code])
    assert document.text[slice(*document.blocks[0].header)] == "| Item | Cost |"
    assert "Lease" not in document.body
    assert said(document, 2) == "| Keys. Spare | 5 |"


def test_markup_is_ignored_and_never_cut():
    first = 'See [the **rules**](https://x.org/a_(b) "Rules") <span class="big">now.</span>'
    second = "<b>Pay</b> ![logo](logo.png) <!-- a. Comment --> if 1 < 2 > 0."
    document = as_document(f"{first} {second}")
    assert [document.text[start:end] for start, end in document.sentences] == [first, second]
    assert [said(document, 0), said(document, 1)] == ["See the rules now.", "Pay if 1 < 2 > 0."]


@pytest.mark.parametrize(
    "footer",
    [
        "\nOakfield Lettings, page {}\n",
        "\n\nOakfield Lettings, page {}\n\n",
        "\n\nOakfield Lettings, page {}\n\fRESIDENTIAL LEASE\n\n",
        "\n\n- {} -\n\n",
        " Oakfield Lettings, page {} ",
    ],
)
def test_a_footer_in_mid_sentence(footer):
    whole = " ".join([RENT, PETS, FIRE, RENT.replace("tenant", "lodger")])
    words = whole.split()
    pages = [wrap(" ".join(words[start : start + 100])) for start in range(0, len(words), 100)]
    text = "".join(page + footer.format(number) for number, page in enumerate(pages, 1))
    document = as_document(text)
    assert " ".join(document.body.split()) == whole
    assert (len(document.sentences), document.paragraph_starts) == (32, (0,))
    assert cite(document, 7, 16).pages == (Pages(1, 3) if "\f" in footer else None)


def test_repeated_body_text_is_no_footer():
    text = "\f".join(f"Section {n}\n" + RENT.replace(". ", ".\n") for n in range(1, 6))
    assert as_document(text).ignored == ()
    assert as_document("\n".join(f"The rule is on page {n}." for n in range(9))).ignored == ()


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\n\n1. Rent ........ 1\n2. Pets ........ 2",
        "1. Rent ........ 1\n2. Pets ........ 2",
        "TABLE OF CONTENTS\n1. Rent\n2. Pets",
        "- [Rent](#rent)\n- [Pets](#pets)",
    ],
)
def test_a_table_of_contents_is_ignored(contents):
    rest = f"1. Rent\n\n{RENT}\n\n2. Pets\n\n{PETS}"
    document = as_document(f"{contents}\n\n{rest}")
    assert document.body.strip() == rest
    assert [(h.sentence, h.clause) for h in document.headings] == [(0, "1"), (9, "2")]


def test_many_price_lists_cost_one_reading_of_the_text_after_them(monkeypatch):
    read, letters = [], tables_of_contents._letters
    monkeypatch.setattr(
        tables_of_contents, "_letters", lambda text: read.append(text) or letters(text)
    )
    lists = (f"Key {x} ........ 5\nLock {x} ....... 50\n\n{RENT}\n\n" for x in "ABCDE")
    assert as_document("".join(lists) + PETS).ignored == ()
    assert 0 < sum(text.startswith(PETS[:30]) for text in read) <= 2


def test_a_price_list_is_no_table_of_contents():
    assert as_document(f"Keys ........ 5\nLocks ....... 50\n\n{RENT}").ignored == ()


@pytest.mark.parametrize("gap", ["\n", " "])
def test_timed_turns(gap):
    turns = ["[00:05] Ines: rent is due", "[00:09] Bo Li: I know. Sorry.", "[01:10] Ines: Fine."]
    document = as_document(gap.join(turns))
    assert [(t.sentence, t.speaker) for t in document.turns] == [
        (0, "Ines"),
        (1, "Bo Li"),
        (3, "Ines"),
    ]
    assert " ".join(document.body.split()) == "rent is due I know. Sorry. Fine."
    assert document.text[slice(*document.sentences[0])] == turns[0]
    assert cite(document, 1, 3).times == Times(9.0, 70.0)


@pytest.mark.parametrize("label", ["{}: ", "**{}:** ", "{} (0:05): ", "{}  0:05\n", "00:05 {}: "])
def test_other_ways_of_naming_a_speaker(label):
    names = ["Ines", "Bo", "Ines", "Bo"]
    document = as_document("\n".join(label.format(name) + "Yes. It is due." for name in names))
    assert [(t.sentence, t.speaker) for t in document.turns] == list(
        zip([0, 2, 4, 6], names, strict=True)
    )
    assert " ".join(document.body.split()) == " ".join(["Yes. It is due."] * 4)
    assert not document.headings


def test_chinese_clauses():
    text = "第一条 租金\n租客每月支付租金。\n第二条 宠物\n花园里禁止遛狗。"
    assert headings(text) == [(1, "1", "租金"), (1, "2", "宠物")]


@pytest.mark.parametrize(
    "layout",
    ["{n}. {title}     {body}     ", "{n}. {title} {body}\n\n", "{n}. {title}. {body} "],
    ids=["spaces for breaks", "no stop after the title", "one space"],
)
def test_clauses_are_found_where_line_breaks_were_lost(layout):
    bodies = BODIES | {"Notices": RENT, "Governing Law": FIRE}
    clauses = (
        layout.format(n=n, title=title, body=f"The rule is this. {body}")
        for n, (title, body) in enumerate(bodies.items(), 1)
    )
    text = "The parties agree as follows:" + layout.rpartition("}")[2] + "".join(clauses)
    assert [h[1:] for h in headings(text)] == [(str(n), t) for n, t in enumerate(bodies, 1)]


def test_a_titled_number_opens_a_clause_after_an_address_but_not_where_it_is_cited():
    text = (
        f"5.1 Rent. {RENT} 5.2 Notices. Write to: Acme, Attn: Legal 5.3 Pets. {PETS} "
        f"They are subject to Section 5.4 Fire Safety. {FIRE}"
    )
    assert [clause for _, clause, _ in headings(text)] == ["5.1", "5.2", "5.3"]


def test_three_spaces_after_each_sentence_break_no_paragraph():
    assert len(openings(f"{RENT} {PETS}".replace(". ", ".   "))) == 1
