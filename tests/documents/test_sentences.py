import re

import nupunkt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import FIRE, PETS, RENT, assert_tiles

import topicalign as ta
from topicalign.documents.citation import tile
from topicalign.documents.given import as_document
from topicalign.errors import OptionError
from topicalign.results.passages import Passage, place


def sentences(text, **options):
    document = as_document(text, **options)
    assert document.text == text
    return [text[start:end] for start, end in document.sentences]


@pytest.mark.parametrize(
    "expected",
    [
        [
            "Under Art. 6(1) and Sec. 4.2, Birch Ltd. (the Seller) keeps the logs.",
            "Nobody else may.",
        ],
        ["The deposit is held in a\nseparate account until\nthe lease ends.", "Interest accrues."],
        ["Rent (see the schedule is due.", "Pets are banned.", "Keys are returned."],
        ['She asked "Is it due?" and left.', '"It is," he said.', "Good 🙂 news."],
        ["Pay it to the bank.", "Tenants pay each week.", "Dr. Jones paid in 1999.", "We did not."],
        ["It costs 5 euros incl. VAT today.", "That is cheap."],
        ["It was founded early.[1][2]", "Others came later."],
        ["Rent is due.", "2. Pets are banned in the house."],
        ["Die Miete ist am 25. Mai fällig, z. B. per Überweisung.", "Hunde sind nicht erlaubt."],
    ],
)
def test_sentences_survive(expected):
    assert sentences(" ".join(expected)) == expected


def test_spans_index_the_exact_string():
    text = "Keys returned?!  Yes.\r\n\r\nDeposit repaid...\tNot yet."
    assert sentences(text) == ["Keys returned?!", "Yes.", "Deposit repaid...", "Not yet."]
    assert sentences(RENT + " Signed in Leeds")[-1] == "Signed in Leeds"


def test_chinese_and_japanese():
    document = as_document("租客每月支付租金。" * 8 + "花园里禁止遛狗。" * 8)
    assert (len(document.sentences), document.sentences[8][0], document.language) == (16, 72, "zh")
    assert sentences("家賃を払う。「犬は禁止です。」本当？") == [
        "家賃を払う。",
        "「犬は禁止です。」",
        "本当？",
    ]


def test_windows_stand_in_for_missing_punctuation():
    text = (RENT + " " + PETS).lower().replace(".", "")
    windows = sentences(text)
    assert " ".join(windows) == text
    assert max(len(window.split()) for window in windows) <= 14
    assert len(sentences("租客每月支付租金" * 100)) > 20


def test_a_long_legal_sentence_stays_whole():
    text = "The tenant shall keep " + "the pipes, the drains, the gutters, " * 30 + "in repair."
    assert sentences(text) == [text]


def test_agrees_with_plain_nupunkt():
    text = " ".join(
        [
            RENT,
            "Mr. Smith of Acme Inc. met J. R. Hartley at 5 p.m. on Jan. 3 in the U.S. capital.",
            "See 28 U.S.C. § 586(b), e.g. the duties in No. 4. Was it lawful? It was!",
            '"It ended there." The court (cf. Fig. 2) agreed... Nobody appealed.',
            FIRE.lower(),
        ]
    )
    assert sentences(text) == nupunkt.sent_tokenize(text)


@pytest.mark.parametrize("number", ["2.", "(a)", "4.1", "iv."])
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_a_bare_number_is_no_sentence(number, gap):
    found = sentences(f"Rent is due.\n\n{number}{gap}Dogs must stay outside.")
    assert found == ["Rent is due.", f"{number}{gap}Dogs must stay outside."]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der Mieter zahlt die Miete jeden Monat per Überweisung an den Vermieter.", "de"),
        ("Le locataire paie le loyer chaque mois par virement bancaire au propriétaire.", "fr"),
        ("Арендатор каждый месяц вносит плату за квартиру банковским переводом.", "ru"),
        ("家賃は毎月銀行振込で支払います。", "ja"),
        (PETS, "en"),
        ("Void.", "en"),
        ("12 34 56", "en"),
        ("", "en"),
    ],
)
def test_language_is_detected(text, language):
    assert as_document(text).language == language


def test_language_can_be_overridden():
    assert as_document(as_document(RENT), language="de").language == "de"
    with pytest.raises(OptionError, match=r"language must be one of .* not 'German'"):
        ta.iter_documents("anything.txt", language="German")


FRAGMENTS = (
    "\n|\n\n|\r\n|\r|\f| |    |\t|. |.|。|?|Rent|RENT|the tenant|1. |2. |1.1 |(a) |A. |Section 3|# "
    "|## |```|**|*|_|- |---|===|> |<b>|</b>|<!--|-->|[a](b)|[00:05] |Ines: |Bo: |Contents|.... 3"
    "|Oak, page 1|Oak, page 2|http://a.b|:|\x00|\x1c|\x85|\xa0|\ufeff|\u2028|\ud800|🙂|第1条"
)
AWKWARD = st.lists(st.sampled_from([*FRAGMENTS.split("|"), "|a|b|\n|-|-|\n", "|"]), max_size=40)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.text() | AWKWARD.map("".join))
def test_any_string_gives_a_sound_document(text):
    document = as_document(text)
    count = len(document.sentences)
    assert document.text == text
    assert bool(count) == bool(text.strip())
    for spans in (document.sentences, document.ignored):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(text[start:end] == text[start:end].strip() for start, end in document.sentences)
    inside = "".join(document.body[start:end] for start, end in document.sentences)
    assert re.sub(r"[\s\ufeff]", "", inside) == re.sub(r"[\s\ufeff]", "", document.body)
    assert list(document.paragraph_starts) == sorted(set(document.paragraph_starts))
    assert document.paragraph_starts[:1] == (0,) * bool(count)
    marks = (*document.headings, *document.clauses, *document.turns)
    assert all(0 <= mark.sentence < count for mark in marks)
    if count:
        assert_tiles([Passage(**place(document, i, i + 1)) for i in range(count)], text)
        assert tile(document, 0, count) == (0, len(text))
