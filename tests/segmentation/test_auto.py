import random
import re
import zlib
from itertools import pairwise

import numpy as np
import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.documents.given import as_document
from topicalign.features.embedders.static import StaticEmbedder
from topicalign.features.extract import extract
from topicalign.segmentation.auto import find_starts
from topicalign.segmentation.cues import cut_evidence
from topicalign.segmentation.limits import Limits

SUBJECTS = [
    "rent landlord tenant payment bank invoice deposit arrears lease money fee account",
    "dog cat leash garden pet animal kennel puppy feed bark vet collar",
    "fire smoke alarm extinguisher flame escape sprinkler burn exit blaze detector heat",
]


def prose(*lengths):
    """Sentences that never repeat, on each of the subjects in turn."""
    draw = random.Random(0)
    return [
        "The {} and the {} need a {} or a {}.".format(*draw.sample(SUBJECTS[i % 3].split(), 4))
        for i, length in enumerate(lengths)
        for _ in range(length)
    ]


def starts(document, **options):
    return [segment.sentences[0] for segment in ta.segment(document, **options).segments]


def features_of(document):
    return extract(as_document(document), StaticEmbedder())


@pytest.mark.parametrize(
    "passages", [[RENT], [RENT, PETS], [RENT, PETS, FIRE] * 10, [RENT, PETS, FIRE] * 300]
)
def test_the_count_is_found(passages):
    assert starts(" ".join(passages)) == list(range(0, 8 * len(passages), 8))


def test_uneven_sections_are_found():
    assert starts({"sentences": prose(12, 40, 6, 20)}) == [0, 12, 52, 58]


def test_one_pattern_is_one_segment_however_long():
    assert starts(" ".join([RENT] * 100)) == [0]


def test_a_note_is_one_segment():
    note = (
        "The boiler in flat 4 stopped on Monday. An engineer found a cracked valve in the boiler. "
        "He has ordered a new valve. It should arrive on Thursday. Until then there is no heat."
    )
    assert starts(note) == [0]


@pytest.mark.parametrize("text", ["Void.", "It is so. So it is.", "--- *** ---", "12 34 56"])
@pytest.mark.filterwarnings("ignore::topicalign.errors.TopicAlignWarning", "error::RuntimeWarning")
def test_a_text_that_says_little_is_one_segment(text):
    assert starts(text) == [0]


def test_two_sentences_give_two_segments_but_not_three():
    assert starts("Rent is due. Dogs stay out.", n_segments=2) == [0, 1]
    with pytest.raises(ta.TopicAlignError, match="only 2 sentences"):
        find_starts(features_of("Rent is due. Dogs stay out."), n_segments=3)


def test_detail_moves_the_count():
    document = {"sentences": prose(*[10] * 8)}
    counts = [len(starts(document, detail=detail)) for detail in (1e-9, 0.5, 1, 2)]
    assert counts == [1, 4, 8, 16]


def test_segments_longer_than_the_search_allows_are_found_by_groups():
    assert starts({"sentences": prose(701, 333, 950)}, n_segments=3) == [0, 701, 1034]


@pytest.mark.parametrize("count", [500, 600, 777])
def test_a_large_count_is_exact(count):
    found = starts(" ".join([RENT, PETS, FIRE] * 200), n_segments=count)
    assert len(found) == count
    assert len(set(found) & set(range(0, 4800, 8))) == min(count, 600)


@pytest.mark.parametrize("count", [None, 2, 3, 6])
def test_headings_stay_with_what_follows(count):
    first, second = " ".join(prose(9)), " ".join(prose(0, 9))
    text = f"# Lease\n\n## Rent\n\n{first}\n\n## Rules\n\n### Animals\n\n{second}"
    found = set(starts(text, n_segments=count))
    assert 11 in found
    assert not found & {1, 2, 12, 13}


def test_a_heading_that_closes_every_section_opens_no_segment():
    sentences = prose(*[8] * 6)
    text = "".join(
        f"## {title}\n\n{' '.join(sentences[8 * i : 8 * i + 6])}\n\n"
        f"### See also\n\n{' '.join(sentences[8 * i + 6 : 8 * i + 8])}\n\n"
        for i, title in enumerate(["Rent", "Pets", "Fire", "Fees", "Dogs", "Smoke"])
    )
    assert starts(text) == list(range(0, 60, 10))


def test_a_heading_beside_a_long_section_counts_for_more_than_others_of_its_level():
    lengths = [2] * 8 + [30, 2, 2, 2]
    text = "".join(
        f"## Chapter {chapter}\n\n"
        + "".join(
            f"### Part {chapter}{k}\n\n{' '.join(prose(n))}\n\n" for k, n in enumerate(lengths)
        )
        for chapter in "ABCDEFGH"
    )
    features = features_of(text)
    evidence = cut_evidence(features)
    worth = {heading.title: evidence[heading.sentence] for heading in features.document.headings}
    assert worth["Part B7"] == worth["Part B10"] < worth["Part B8"] == worth["Part B9"]


def test_a_paragraph_decides_where_the_words_leave_doubt():
    sentences = [*prose(8), "Everyone agreed to that on Monday.", *prose(0, 8)]
    for start in (8, 9):
        assert starts({"sentences": sentences, "paragraph_starts": [0, start]}) == [0, start]


def test_cuts_fall_between_turns():
    sentences = prose(10, 11)
    turns = [
        f"[00:{s:02}] {['Ines', 'Tom'][s % 2]}: {' '.join(sentences[s : s + 3])}\n"
        for s in range(0, 21, 3)
    ]
    segments = ta.segment("".join(turns)).segments
    assert [segment.text[:7] for segment in segments] == ["[00:00]", "[00:09]"]
    assert not {"ines", "tom"} & {word for segment in segments for word in segment.keywords}


def test_a_sentence_that_refers_back_is_a_worse_start():
    openings = ["Rent is due", "Dogs are barred", "However dogs are barred", "They are barred"]
    _, plain, *referring = cut_evidence(features_of({"sentences": openings}))
    assert max(referring) < plain - 0.5


@pytest.mark.parametrize(("width", "offset"), [(16, 0), (1024, 0), (384, 1)])
def test_any_embedders_scale_will_do(width, offset):
    def vector(word):
        return np.random.default_rng(zlib.crc32(word.encode())).normal(offset, size=width)

    def embed(texts):
        return np.array([sum(map(vector, re.findall(r"\w+", text))) for text in texts])

    found = starts({"sentences": prose(10, 14, 9)}, embedder=embed)
    assert {0, 10, 24} <= set(found)
    assert len(found) <= 3 + (width < 100)  # so few dimensions make chance likenesses


def limits_of(n, least, most, barred=()):
    ends = np.arange(n + 1)
    bonus = -1000.0 * np.isin(range(n), barred)
    return Limits(np.maximum(ends - most, 0), np.maximum(ends - least, -1), bonus)


@pytest.mark.parametrize(
    ("least", "most", "count"),
    [(1, 1, None), (3, 5, None), (3, 5, 300), (30, 40, 30), (300, 450, None), (1, 600, 2)],
)
def test_limits_hold(least, most, count):
    features = features_of({"sentences": prose(*[12] * 100)})
    found = find_starts(features, n_segments=count, limits=limits_of(1200, least, most))
    assert all(least <= end - start <= most for start, end in pairwise([*found, 1200]))
    assert count in (None, len(found))


def test_limits_that_cannot_be_met():
    features = features_of({"sentences": prose(300, 300)})
    assert find_starts(features, limits=limits_of(600, 1000, 1000)).tolist() == [0]
    with pytest.raises(ta.TopicAlignError, match="at least 6 segments"):
        find_starts(features, n_segments=5, limits=limits_of(600, 1, 100))


def test_a_long_barred_stretch_stays_whole():
    features = features_of({"sentences": prose(*[10] * 10, 400, *[10] * 10)})
    found = find_starts(features, limits=limits_of(600, 1, 600, barred=range(101, 500)))
    assert [start for start in found if 100 <= start <= 500] == [100, 500]
