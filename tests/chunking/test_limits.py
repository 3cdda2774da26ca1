from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import FIRE, PETS, RENT, assert_tiles, encoding
from tokenizers import Tokenizer

import topicalign as ta
from topicalign.chunking.budget import size_function

pytestmark = pytest.mark.filterwarnings("ignore::topicalign.TopicAlignWarning")

MINILM = "Xenova/all-MiniLM-L6-v2"
LEASE = " ".join([RENT, PETS, FIRE])


def chunks(text, **options):
    """The segments, once they are known to tile the text and to fit."""
    segments = ta.segment(text, **options).segments
    assert_tiles(segments, text)
    size = size_function(options.get("size", len))
    for segment in segments:
        assert segment.embed_text.endswith(segment.text)
        assert max(size(segment.text), size(segment.embed_text)) <= options.get("max_size", 1e9)
    return segments


def test_repeats_keep_their_own_places():
    segments = chunks("Left blank on purpose. " * 12, max_size=70)
    assert all(segment.text.startswith("Left") for segment in segments)
    assert {segment.cut for segment in segments[1:]} == {"size"}


def test_a_cut_for_size_is_told_from_a_change_of_topic():
    lines = "".join(f"Meter {i} was read and found in good order.\n" for i in range(900))
    segments = chunks(lines + PETS, max_size=400)
    assert [segment.span[0] for segment in segments if segment.cut == "topic"] == [len(lines)]
    assert {segment.cut for segment in segments[1:]} == {"topic", "size"}


def test_a_long_sentence_is_cut_at_spaces_and_then_inside_the_word():
    text = "including " + "pipes and " * 300 + "x" * 500
    for segment in chunks(text, max_size=200)[1:]:
        start = segment.span[0]
        assert text[start - 1] == " " or start > text.index("xx")


def test_a_long_sentence_is_cut_after_a_comma_and_shared():
    phrases = [
        "The tenant keeps the garden tidy at all times, ",
        "and the landlord mends the roof.",
    ]
    first, second = chunks("".join(phrases), max_size=60)
    assert [first.text, second.text] == phrases
    assert (first.sentences, second.sentences, second.cut) == ((0, 1), (0, 1), "size")


def test_accents_stay_with_their_letters():
    assert all(s.text.startswith("e") for s in chunks("e\u0301" * 75, max_size=20))


def test_a_minimum_above_the_length_gives_one_segment():
    assert len(chunks(LEASE * 20, min_size=100_000)) == 1


def test_limits_that_do_not_bind_change_nothing():
    assert chunks(LEASE, min_size=500, max_size=600) == chunks(LEASE)


def test_the_minimum_and_the_maximum_hold_together():
    segments = chunks(LEASE, min_size=380, max_size=420)
    assert min(len(segment.text) for segment in segments) >= 380


def test_a_topic_is_kept_whole_if_it_fits_exactly():
    size = size_function("openai-community/gpt2")
    assert len(chunks(RENT, max_size=size(RENT), size=size)) == 1
    assert len(chunks(RENT, max_size=size(RENT) - 1, size=size)) > 1


def test_a_size_cut_goes_to_the_best_place_that_fits():
    paragraphs = [RENT[:203] + "\n\n", RENT[204:]]
    assert [segment.text for segment in chunks("".join(paragraphs), max_size=480)] == paragraphs


def test_a_count_and_a_maximum_hold_together_or_are_refused():
    assert len(chunks(LEASE, n_segments=7, max_size=300)) == 7
    with pytest.raises(ta.TopicAlignError, match="n_segments is 3, but max_size needs at least 6"):
        ta.segment(LEASE, n_segments=3, max_size=300)


def test_a_tokenizer_counts_special_tokens_and_is_not_padded_or_truncated(tmp_path):
    tokenizer = Tokenizer.from_pretrained(MINILM)
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    for given_as in (MINILM, tmp_path, tokenizer, encoding(tokenizer)):
        assert size_function(given_as)("rent") == 3
        assert size_function(given_as)("rent " * 600) == 602
    assert tokenizer.truncation, "the user's own tokenizer is left as it was"
    with pytest.raises(ta.TopicAlignError, match=r"max_size \(2\) leaves no room"):
        ta.segment(RENT, max_size=2, size=MINILM)


def test_a_character_that_can_never_fit_is_named():
    with pytest.raises(ta.TopicAlignError, match="too small for the single character '租'"):
        ta.segment("租客", max_size=2, size=lambda text: len(text.encode()))


def test_sizes_that_do_not_add_up_are_caught_in_the_finished_chunk():
    chunks(LEASE, max_size=900, size=lambda text: len(text) ** 2 // 100)
    segments = chunks(LEASE, min_size=25, size=lambda text: int(len(text) ** 0.5))
    assert min(len(segment.text) for segment in segments) >= 25**2


def test_a_size_that_keeps_changing_is_refused():
    calls = Counter()

    def erratic(text):
        calls[text] += 1
        return len(text) * calls[text]

    with pytest.raises(ta.TopicAlignError, match="size gave the same text different sizes"):
        ta.segment(RENT, max_size=70, size=erratic)


def test_the_tokenizer_reads_the_text_only_a_few_times():
    text, read = " ".join([LEASE] * 10), []
    result = ta.segment(text, max_size=500, size=lambda t: read.append(len(t)) or len(t))
    assert len(result.segments) >= 40
    assert sum(read) < 4 * len(text)


PARTS = [
    *(
        RENT[:136],
        PETS[:204],
        FIRE[:69],
        " ",
        "\n",
        "\r\n",
        "\n\n",
        " " * 40,
        "x" * 70,
        "😀é\ud83d",
    ),
    *("租客每月支付租金。", "\n\n# Lease\n\n", "\n\n## A rather long heading about the rent\n\n"),
    *("\n\n| Item | Fee |\n|---|---|\n", "| Lost key. Or fob. | 20 |\n", "\n```\n", "    pay()\n"),
    *("- an item\n", "pipes and " * 9, "---\ntitle: Lease\n---\n", "[00:05] Ines: "),
]
SIZES = [len, "words", MINILM, "openai-community/gpt2", lambda text: len(text) // 4]


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from(PARTS), max_size=25).map("".join),
    st.sampled_from(SIZES),
    st.integers(8, 200),
    st.sampled_from([0, 0.3, 0.6]),
    st.sampled_from([0, 0.3]),
)
def test_chunks_always_tile_and_fit(text, size, maximum, least, shared):
    limits = {"max_size": maximum, "min_size": int(least * maximum)}
    segments = chunks(text, size=size, overlap=int(shared * maximum), **limits)
    assert all(segment.cut in ("topic", "size") for segment in segments[1:])
