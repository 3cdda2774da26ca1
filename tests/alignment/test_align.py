import json
import random

import pytest
from samples import FIRE, PETS, RENT, assert_tiles, cuts, topic_of, verdicts

import topicalign as ta

# The words by which each lease's clause on a subject is known, or None where it has none.
CLAUSES = {
    "rent": [
        "late fee of $50",
        "monthly rental",
        "Your rent is",
        "online portal",
        "standing order",
    ],
    "pets": ["one cat or one dog", None, "Cats and dogs", "No dogs, cats", "well-behaved dog"],
    "deposit": [
        "separate account",
        "said deposit",
        "deposit of $1,000",
        "damage deposit",
        "adjudic",
    ],
    "insurance": [None, "certificate thereof", None, "Proof of the policy", None],
}


def joined(*parts):
    return " ".join(parts)


@pytest.mark.parametrize("subject", CLAUSES)
def test_like_clauses_share_a_topic_and_the_rest_are_missing(aligned, subject):
    clauses = CLAUSES[subject]
    (topic,) = {topic_of(aligned, at, words) for at, words in enumerate(clauses) if words}
    assert verdicts(aligned.topics[topic]) == ["covered" if w else "missing" for w in clauses]


def test_topics_take_the_headings_and_their_usual_order(aligned):
    labels = [topic.label for topic in aligned.topics]
    assert labels.index("Rent") < labels.index("Utilities") < labels.index("Termination")
    assert [topic.id for topic in aligned.topics] == list(range(len(labels)))


def test_a_clause_of_one_lease_gets_a_row_of_its_own(aligned):
    (parking,) = aligned.unmatched
    segment = aligned.document(parking.document).segments[parking.segment]
    assert segment.topic is None and segment.text.startswith("The loft comes with one parking")
    assert verdicts(parking) == ["missing"] * 4


def test_every_absence_points_to_an_exact_passage(aligned):
    absent = [
        (aligned.document(id).text, cell)
        for topic in aligned.topics
        for id, cell in topic.coverage.items()
        if cell.verdict != "covered"
    ]
    assert absent
    for text, cell in absent:
        assert cell.nearest.text == text[slice(*cell.nearest.span)] != ""
        assert 0 <= cell.confidence <= 1


def test_a_sentence_in_another_clause_is_a_mention(leases):
    aside = "Dogs and cats are allowed if each animal is kept on a leash."
    texts = [lease.text for lease in leases]
    texts[1] = texts[1].replace("Acceptance of a partial", f"{aside} Acceptance of a partial")
    result = ta.align(texts)
    cell = result.topics[topic_of(result, 0, "one cat or one dog")].coverage["1"]
    assert (cell.verdict, cell.nearest.text) == ("mentioned", aside)


def test_one_shared_topic_and_a_passage_of_its_own_in_each():
    result = ta.align([joined(RENT, PETS), joined(RENT, FIRE)])
    assert [cuts(document) for document in result.documents] == [
        [((0, len(RENT) + 1), 0), ((len(RENT) + 1, len(RENT) + 1 + len(own)), None)]
        for own in (PETS, FIRE)
    ]
    assert [(row.document, verdicts(row)) for row in result.unmatched] == [
        ("0", ["missing"]),
        ("1", ["missing"]),
    ]


def test_topics_come_in_any_order():
    result = ta.align([joined(RENT, PETS, FIRE), joined(FIRE, RENT.replace("tenant", "lessee"))])
    assert [[s.topic for s in d.segments] for d in result.documents] in (
        [[0, None, 1], [1, 0]],
        [[1, None, 0], [0, 1]],
    )


def test_a_topic_may_recur():
    result = ta.align([joined(RENT, PETS, RENT, FIRE), joined(RENT, PETS, FIRE)])
    assert [segment.topic for segment in result.documents[0].segments] == [0, 1, 0, 2]


def test_same_order_never_goes_back(leases):
    result = ta.align(leases, order="same")
    assert len(result.topics) >= 5
    for document in result.documents:
        topics = [segment.topic for segment in document.segments if segment.topic is not None]
        assert topics == sorted(topics)


def test_unrelated_documents_share_nothing():
    result = ta.align([RENT, PETS, FIRE])
    assert not result.topics
    assert [row.document for row in result.unmatched] == ["0", "1", "2"]


@pytest.mark.parametrize("lease", [0, 3], ids=["headed", "plain"])
def test_two_versions_differ_by_what_was_removed_and_added(leases, lease):
    old = leases[lease].text
    clauses = old.split("\n\n")
    gone = next(at for at, clause in enumerate(clauses) if "sublet the" in clause)
    added = (
        "The garden shed holds a lawn mower and ladders. Tools go back on their hooks after use."
    )
    clauses[gone - (lease == 0) : gone + 1] = []
    clauses.insert(len(clauses) if lease == 0 else 3, "10. Garden\n\n" * (lease == 0) + added)
    result = ta.align([old, "\n\n".join(clauses).replace("days", "working days")])
    strays = [result.document(row.document).segments[row.segment].text for row in result.unmatched]
    assert len(strays) == 2 and "sublet the" in strays[0] and added in strays[1]
    assert all(verdicts(topic) == ["covered"] * 2 for topic in result.topics)


def test_one_document_gives_the_cuts_of_segment(leases):
    (document,) = ta.align(leases[3:4]).documents
    assert [s.span for s in document.segments] == [s.span for s in ta.segment(leases[3]).segments]


def test_one_document_of_very_many_segments_keeps_its_cuts_without_topics():
    result = ta.align([joined(*[RENT, PETS, FIRE] * 340)])
    assert not result.topics
    assert len(result.unmatched) == len(result.documents[0].segments) == 1020


def test_duplicates_align_fully_and_hide_no_other_match(leases, aligned):
    result = ta.align([*(lease.text for lease in leases), leases[3].text])
    assert cuts(result.documents[3]) == cuts(result.documents[5])
    assert None not in [segment.topic for segment in result.documents[3].segments]
    assert topic_of(result, 5, "No dogs") == topic_of(result, 0, "one cat or one dog")
    assert len(result.topics) == len(aligned.topics) + 1  # parking now has a counterpart


def test_the_order_given_and_a_blank_document_change_nothing(leases, aligned):
    result = ta.align([" \n", *reversed(leases), ""])
    assert [t.label for t in result.topics] == [t.label for t in aligned.topics]
    assert list(result.documents[-2:0:-1]) == list(aligned.documents)
    assert {(verdicts(t)[0], verdicts(t)[-1]) for t in result.topics} == {("empty", "empty")}
    assert_tiles(result.documents[0].segments, " \n")


def test_a_far_longer_document_does_not_take_over(leases, aligned):
    chance = random.Random(0)
    words = ["glacier", "orbit", "sonata", "enzyme", "volcano", "falcon", "quartz", "the", "of"]
    filler = [" ".join(chance.choices(words, k=12)).capitalize() + "." for _ in range(3000)]
    book = "\n\n".join(" ".join(filler[at : at + 4]) for at in range(0, len(filler), 4))
    result = ta.align([*leases, book])
    for clauses in CLAUSES.values():
        (topic,) = {topic_of(result, at, words) for at, words in enumerate(clauses) if words}
        assert result.topics[topic].coverage["5"].verdict == "missing"
    assert abs(len(result.topics) - len(aligned.topics)) <= 1


@pytest.mark.parametrize("count", [2, 5])
def test_more_detail_gives_more_topics_within_the_coarser_ones(leases, count):
    results = [ta.align(leases[:count], detail=d, rerank=False) for d in (0.5, 1, 1.2, 2, 4)]
    counts = [len(result.topics) for result in results]
    assert counts == sorted(set(counts))
    for coarse, fine in (results[:2], results[1::2]):
        parents = {
            (segment.topic, topic_of(coarse, at, segment.text.strip()))
            for at, document in enumerate(fine.documents)
            for segment in document.segments
            if segment.topic is not None
        }
        assert len(parents) == len(fine.topics)


def test_many_documents_are_merged_down_to_a_count():
    texts = [joined(RENT, PETS, FIRE).replace("0", str(number)) for number in range(9)]
    result = ta.align(texts, n_topics=2, rerank=False)
    assert [verdicts(topic) for topic in result.topics] == [["covered"] * 9] * 2


def test_n_topics_caps_the_count(leases):
    assert len(ta.align(leases, n_topics=4).topics) == 4
    assert 8 <= len(ta.align(leases, n_topics=40).topics) <= 14


def test_a_large_collection_is_sampled_and_says_so():
    chance = random.Random(0)
    texts = [
        "\n\n".join(part.replace("0", str(number)) for part in chance.sample([RENT, PETS, FIRE], 3))
        for number in range(320)
    ]
    result = ta.align(texts)
    assert any("sample of 300" in note for note in result.notes)
    assert [verdicts(topic) for topic in result.topics] == [["covered"] * 320] * 3
    assert len({topic_of(result, at, "Smoke") for at in range(320)}) == 1


def test_wordless_documents_get_a_warning_and_no_topic():
    texts = ["It is so. So it is.", "--- *** ---", "12 34 56", "", "Void."]
    with pytest.warns(ta.TopicAlignWarning, match="No words name a subject"):
        result = ta.align(texts[:4])
    assert not result.topics
    with pytest.warns(ta.TopicAlignWarning):
        result = ta.align([*texts, joined(RENT, PETS), joined(PETS, RENT)])
    assert len(result.topics) == 2
    assert "NaN" not in json.dumps(result.to_dict())


def test_different_languages_get_a_warning(leases):
    german = (
        "Der Mieter zahlt die Miete monatlich im Voraus auf das Konto des Vermieters. "
        "Haustiere dürfen nur mit schriftlicher Zustimmung des Vermieters gehalten werden. "
        "Die Kaution wird nach dem Ende des Mietverhältnisses mit Zinsen zurückgezahlt."
    )
    with pytest.warns(ta.TopicAlignWarning, match=r"different languages: 2 \(de\)"):
        ta.align([*leases[:2], german])


@pytest.mark.filterwarnings("ignore::topicalign.TopicAlignWarning")
@pytest.mark.parametrize("seed", range(25))
def test_segments_tile_any_mixture(seed):
    chance = random.Random(seed)
    pieces = [
        RENT,
        PETS,
        FIRE,
        "# Rent",
        "## 2. Pets",
        "1. Term",
        "Void.",
        "🙂",
        "租客支付租金。",
        "- a",
        "",
    ]
    texts = [
        "".join(p + chance.choice([" ", "\n", "\n\n"]) for p in chance.choices(pieces, k=size))
        for size in chance.choices(range(7), k=chance.randint(1, 4))
    ]
    options = chance.choice(
        [{}, {"order": "same"}, {"detail": 5}, {"checklist": ["Rent", "Pets"]}, {"template": RENT}]
    )
    result = ta.align(texts, **options)
    for again in (result, result.model.apply(texts)):
        for document, text in zip(again.documents[-len(texts) :], texts, strict=True):
            assert_tiles(document.segments, text)
        json.dumps(again.to_dict(), allow_nan=False)


def test_from_dict_restores_all_but_the_model(aligned):
    restored = ta.Alignment.from_dict(json.loads(json.dumps(aligned.to_dict())))
    assert restored == aligned
    with pytest.raises(ta.TopicAlignError, match="no model"):
        _ = restored.model
    with pytest.raises(ta.TopicAlignError, match="not a whole alignment"):
        ta.Alignment.from_dict({"format": 1, "topics": []})


def test_an_embedder_with_a_narrow_cone_works_as_well(leases):
    from topicalign.features.embedders.static import StaticEmbedder

    result = ta.align(leases, embedder=lambda texts: StaticEmbedder().embed(texts) + 0.15)
    assert len({topic_of(result, at, words) for at, words in enumerate(CLAUSES["rent"])}) == 1
    assert topic_of(result, 3, "parking space") is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "wmi"}, "Give n_topics"),
        ({"method": "lda"}, "method must be one of"),
        ({"n_topics": 0}, "n_topics must be"),
        ({"detail": -1}, "detail must be"),
        ({"n_topics": 2, "detail": 2}, "detail cannot be used"),
        ({"n_topics": 2, "checklist": ["Rent"]}, "n_topics cannot be used"),
        ({"n_topics": 2, "method": "mi", "embedder": len}, "embedder cannot be used"),
        ({"level": 1}, "level cannot be used"),
        ({"paper": ta.PaperSettings()}, "paper cannot be used"),
    ],
)
def test_options_that_cannot_be_honoured_are_errors(options, message):
    with pytest.raises(ta.TopicAlignError, match=message):
        ta.align([RENT, PETS], **options)
