"""Text that trips up sentence splitters and segmenters, from raw text to segments."""

import tracemalloc

import pytest
from samples import FIRE, PETS, RENT, assert_tiles

import topicalign as ta

FOOTER = "Oakfield Lettings, page {}"


def segments_of(text, **options):
    segments = ta.segment(text, **options).segments
    assert_tiles(segments, text)
    return segments


def sentences_of(text):
    count = segments_of(text)[-1].sentences[1]
    return [segment.text.strip() for segment in segments_of(text, n_segments=count)]


def keywords_of(segments):
    return {word for segment in segments for word in segment.keywords}


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Keys returned?!  Yes.\r\n\r\nDeposit repaid...\tNot yet.", "Not yet."),
        ("Dogs 🐕 stay out. The 👩‍👩‍👧 family pays rent. Fine 👍🏽", "Fine 👍🏽"),
        (RENT + " Signed in Leeds", "Signed in Leeds"),
    ],
)
def test_spans_index_the_very_string(text, last):
    assert sentences_of(text)[-1].endswith(last)


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "Under Art. 6(1) and Sec. 4.2, Birch Ltd. (the Seller) keeps the logs.",
            "Nobody else may.",
        ],
        ["The deposit is held in a\nseparate account until\nthe lease ends.", "Interest accrues."],
    ],
)
def test_abbreviations_and_wrapped_lines_end_no_sentence(sentences):
    assert sentences_of(" ".join(sentences)) == sentences


@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_list_with_an_item_a_line_stays_a_list(bullet):
    items = [bullet + item for item in ("Two door keys", "Smoke alarm", "Garden hose", "Doormat")]
    assert sentences_of("\n".join(items)) == items


def test_text_without_punctuation_is_cut_between_windows_of_words():
    text = f"{RENT} {PETS}".lower().replace(".", "")
    _, pets = segments_of(text)
    assert pets.span[0] == pytest.approx(text.index("dogs"), abs=80)


def test_chinese():
    rent, pets = segments_of("租客每月支付租金。" * 8 + "花园里禁止遛狗。" * 8)
    assert (rent.sentences, pets.sentences, pets.span[0]) == ((0, 8), (8, 16), 72)


def test_a_segment_begins_with_its_heading():
    _, pets = segments_of(f"## Rent\n\n{RENT}\n\n## Animals\n\n{PETS}")
    assert pets.text == f"## Animals\n\n{PETS}"


@pytest.mark.parametrize("text", ["Con\ufb01dential infor-\nmation", "Confidential information"])
def test_typesetting_changes_no_keyword(text):
    assert keywords_of(segments_of(text)) == {"confidential", "information"}


@pytest.mark.parametrize("page_break", ["\n{}\n\f", "\n\n{}\n\n", "\n{}\n"])
def test_a_footer_in_mid_sentence_gives_no_cut_and_no_keyword(page_break):
    words = f"{RENT} {PETS} {FIRE}".split()
    pages = [" ".join(words[at : at + 59]) for at in range(0, len(words), 59)]
    assert not any(page.endswith(".") for page in pages[:-1])
    text = "".join(page + page_break.format(FOOTER.format(k)) for k, page in enumerate(pages, 1))
    segments = segments_of(text)
    assert [s.span[0] for s in segments] == [0, text.index("Dogs"), text.index("Smoke")]
    assert not keywords_of(segments) & {"oakfield", "lettings", "page"}


def test_a_transcript_is_cut_between_turns_and_names_are_no_keywords():
    said = f"{RENT} {PETS}".replace(". ", ".\n").splitlines()
    turns = [
        f"[00:{5 * k:02}] {('Ines', 'Tomas')[k % 2]}: {' '.join(said[2 * k : 2 * k + 2])}\n"
        for k in range(8)
    ]
    segments = segments_of("".join(turns))
    assert [segment.text for segment in segments] == ["".join(turns[:4]), "".join(turns[4:])]
    assert not keywords_of(segments) & {"ines", "tomas"}
    assert all(word.isalpha() for word in keywords_of(segments))


def test_a_long_text_keeps_its_cuts_in_linear_memory():
    def peak(times):
        text = " ".join([RENT, PETS, FIRE] * times)
        tracemalloc.start()
        try:
            assert len(ta.segment(text).segments) == 3 * times
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    segments_of(f"{RENT} {PETS}")  # so that loading the vectors is not counted
    assert peak(400) < 5 * peak(100)
