"""PDFs whose fonts draw their own glyphs, as old TeX files do."""

import random
import string

import pikepdf
import pytest

import topicalign as ta

NAMES = {ord(x): x for x in string.ascii_letters} | {32: "space", 46: "period"}
NAMES |= {2: "f_t", 10: "uni0142", 11: "ff", 12: "fi", 13: "fl", 14: "ffi", 34: "quotedblright"}
NAMES |= {39: "quoteright", 92: "quotedblleft", 123: "endash", 163: "ccaron", 200: "one.oldstyle"}
LINES = [
    b'The \\o\x0ber" of the o\x0ece is \x0cnal a\x02er the \x0door.',
    b"It's \xc8{\xc8 \xa3\n.",
]
TEXT = "The “offer” of the office is final after the floor. It’s 1–1 čł."


def advance(code):
    return 280 if chr(code) in " .ijlt'" else 450 + code % 5 * 40


def drawn(path, *, names=NAMES, change=None, piece=99, stated=advance, unit=1, **saving):
    """A page in Helvetica, and one in a Type 3 font. Each line is drawn in pieces of that size."""
    pdf = pikepdf.new()
    first, second = pdf.add_blank_page(), pdf.add_blank_page()
    first.Resources = pikepdf.Object.parse(
        b"<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    )
    first.Contents = pdf.make_stream(b"BT /F 12 Tf 72 600 Td (Terms.) Tj ET")
    ink = f"0 0 {250 / unit} {700 / unit}"
    font = pikepdf.Dictionary(
        Type=pikepdf.Name.Font,
        Subtype=pikepdf.Name.Type3,
        FontBBox=[0, 0, 700 / unit, 700 / unit],
        FontMatrix=[unit / 1000, 0, 0, unit / 1000, 0, 0],
        FirstChar=1,
        LastChar=255,
        Widths=[advance(code) / unit for code in range(1, 256)],
        Encoding={
            "/Differences": [y for n, x in names.items() for y in (n, pikepdf.Name(f"/{x}"))]
        },
        CharProcs={
            f"/{name}": pdf.make_stream(
                f"{stated(code) / unit} 0 ".encode()
                + ("d0" if code == 32 else f"{ink} d1 {ink} re f").encode()
            )
            for code, name in names.items()
        },
    )
    content = "".join(
        f"BT /F 10 Tf {72 + sum(map(advance, line[:at])) / 100} {600 - 12 * row} Td"
        f" <{line[at : at + piece].hex()}> Tj ET "
        for row, line in enumerate(LINES)
        for at in range(0, len(line), piece)
    )
    if change:
        change(pdf, font)
    own = {"BBox": [0, 0, 600, 800], "Resources": {"/Font": {"/F": pdf.make_indirect(font)}}}
    form = pdf.make_stream(content.encode(), Subtype=pikepdf.Name.Form, **own)
    second.Resources = pikepdf.Dictionary(XObject={"/Text": form})
    second.Contents = pdf.make_stream(b"/Text Do")
    pdf.save(path / "a.pdf", **saving)
    (document,) = ta.read(path / "a.pdf")
    return " ".join(document.text.split()[1:]), document.unread_pages


PACKED = {"object_stream_mode": pikepdf.ObjectStreamMode.generate}


@pytest.mark.parametrize(
    "options",
    [
        {},
        PACKED,
        PACKED | {"encryption": pikepdf.Encryption(owner="owner")},
        {"unit": 12, "piece": 5},
        {"stated": lambda _: 0, "piece": 5},
        {"stated": lambda _: 1000, "piece": 5},
        {"stated": lambda code: advance(code) + code % 9, "piece": 5},
        {"change": lambda _, font: setattr(font, "BaseFont", pikepdf.Name.CMR10)},
    ],
)
@pytest.mark.filterwarnings("error")
def test_glyphs_are_read_by_their_names_with_no_warning(tmp_path, options):
    assert drawn(tmp_path, **options) == (TEXT, ())


@pytest.mark.filterwarnings("error")
def test_a_map_of_letters_comes_first_and_names_fill_its_gaps(tmp_path):
    def mapped(pdf, font):
        font.ToUnicode = pdf.make_stream(
            b"begincmap 1 beginbfchar <c8> <0037> endbfchar"
            b" 1 beginbfrange <7a> <7b> <2013> endbfrange endcmap"
        )

    assert drawn(tmp_path, change=mapped) == (TEXT.replace("1–1", "7—7"), ())


def test_only_a_glyph_whose_name_tells_nothing_is_unknown(tmp_path):
    with pytest.warns(ta.TopicAlignWarning, match="which letters"):
        text, _ = drawn(tmp_path, names=NAMES | {12: "a12"})
    assert text == TEXT.replace("final", "\ufffdnal")


@pytest.mark.parametrize("name", ["/seven", "/fj", "/f#ff"])
def test_a_damaged_name_is_told_of(tmp_path, name):
    def renamed(_, font):
        listed = font.Encoding.Differences
        listed[list(listed).index(pikepdf.Name.fi)] = pikepdf.Object.parse(name.encode())

    with pytest.warns(ta.TopicAlignWarning, match="which letters"):
        assert drawn(tmp_path, change=renamed)[0] == TEXT.replace("final", "\ufffdnal")


def test_serial_names_are_not_taken_for_letters(tmp_path):
    serial = {ord(x): f"A{x.upper()}" for x in string.ascii_lowercase}
    names = {code: f"a{code}" for code in NAMES} | serial | {12: "fi"}
    with pytest.warns(ta.TopicAlignWarning, match="which letters"):
        assert "is final" in (text := drawn(tmp_path, names=names)[0])
    assert text.startswith("The ")


@pytest.mark.filterwarnings("ignore:.*(damaged|do not show)")
@pytest.mark.parametrize(("piece", "unit"), [(1, 1), (5, 12), (7, 1)])
def test_no_other_widths_change_the_text_in_silence(tmp_path, piece, unit):
    seeded, changed = random.Random(piece), 0

    def damage(_, font):
        for code in seeded.sample(sorted(set(b"".join(LINES))), seeded.choice([1, 5])):
            font.Widths[code - 1] = seeded.randrange(1000) / unit

    for _ in range(12):
        text, unread = drawn(tmp_path, change=damage, piece=piece, unit=unit)
        assert text == TEXT or unread == (2,)
        changed += text != TEXT
    assert changed >= 3
