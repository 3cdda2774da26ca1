import json
import pickle

import pytest
from samples import FIRE, PETS, RENT, assert_tiles

import topicalign as ta
from topicalign.api.segmenting import SegmentOptions, segment_document
from topicalign.documents.given import as_document

LEASE = " ".join([RENT, PETS, FIRE])


@pytest.fixture(scope="module")
def model():
    checklist = {"Fire": [FIRE], "Rent": [RENT], "Pets": [PETS]}
    return ta.align([LEASE, " ".join([FIRE, RENT, PETS])], checklist=checklist).model


def test_the_result_as_json():
    result = ta.segment({"id": "lease", "text": RENT + " " + PETS, "flat": "4b"})
    saved = json.loads(json.dumps(result.to_dict()))
    assert (saved["format"], saved["id"], saved["metadata"]) == (1, "lease", {"flat": "4b"})
    first, second = saved["segments"]
    assert (first["cut"], second["cut"]) == (None, "topic")
    assert (second["span"], second["sentences"]) == ([544, 1087], [8, 16])
    assert second["text"] == second["embed_text"] == PETS
    assert second["topic"] is second["label"] is None
    assert repr(result).startswith("Segmentation('lease', 2 segments [")


@pytest.mark.parametrize("options", [{}, {"max_size": 9}, {"method": "mi", "n_segments": 1}])
@pytest.mark.parametrize(("text", "count"), [("", 0), (" \n", 1), ("Void.", 1)])
def test_blank_and_tiny_documents(text, count, options):
    result = ta.segment(text, **options)
    assert len(result.segments) == count
    assert result.text == text


@pytest.mark.parametrize("options", [{}, {"max_size": 99}, {"method": "mi"}])
def test_a_count_above_the_sentences_gives_their_number(options):
    text = "Rent is due. Dogs are banned."
    assert len(ta.segment(text, n_segments=2, **options).segments) == 2
    with pytest.raises(ta.TopicAlignError, match="n_segments is 3, but it has only 2 sentences"):
        ta.segment(text, n_segments=3, **options)


@pytest.mark.parametrize("text", ["It is so. So it is.", "--- *** ---", "12 34 56"])
def test_text_without_content_words_gets_a_warning_and_no_topics(text):
    with pytest.warns(ta.TopicAlignWarning, match="no words that name a subject"):
        (segment,) = ta.segment(text).segments
    assert segment.keywords == ()


@pytest.mark.parametrize("method", ["mi", "wmi"])
def test_the_published_methods(method):
    result = ta.segment(LEASE, method=method, n_segments=3)
    assert [segment.sentences for segment in result.segments] == [(0, 8), (8, 16), (16, 24)]
    assert result.paper is not None
    assert_tiles(result.segments, LEASE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_size": 0}, "max_size"),
        ({"max_size": -5}, "max_size"),
        ({"max_size": 2.5}, "max_size"),
        ({"min_size": -1}, "min_size"),
        ({"min_size": 9, "max_size": 8}, r"min_size \(9\) is above max_size \(8\)"),
        ({"overlap": 8, "max_size": 8}, r"overlap \(8\)"),
        ({"overlap": 4, "min_size": 5, "max_size": 8}, r"overlap \(4\) and min_size \(5\)"),
        ({"size": "words"}, "size cannot be used without"),
        ({"size": 7, "max_size": 8}, "size must be"),
        ({"size": "some tokens", "max_size": 8}, "size must be"),
        ({"size": str.split, "max_size": 8}, r"size returned \[\]"),
        ({"n_segments": 0}, "n_segments"),
        ({"n_segments": 2, "detail": 2}, "detail cannot be used with n_segments"),
        ({"detail": 0}, "detail"),
        ({"method": "lda"}, "method must be one of"),
        ({"method": "mi"}, "Give n_segments"),
        ({"method": "mi", "n_segments": 2, "max_size": 8}, "max_size cannot be used with method"),
        ({"method": "wmi", "n_segments": 2, "embedder": len}, "embedder cannot be used with"),
        ({"paper": ta.PaperSettings()}, "paper cannot be used with method auto"),
        ({"model": 7}, "model must be"),
    ],
)
def test_a_bad_option_is_named_before_the_document_is_read(options, message, tmp_path):
    with pytest.raises(ta.TopicAlignError, match=message):
        ta.segment(tmp_path / "absent.txt", **options)


def test_a_models_topics_mean_the_same_in_every_document(model, tmp_path):
    model.save(tmp_path / "topics", examples=True)
    first = ta.segment(RENT + " " + PETS, model=model).segments
    second = ta.segment(PETS + " " + FIRE, model=tmp_path / "topics", max_size=300).segments
    assert [(s.topic, s.label) for s in first] == [(1, "Rent"), (2, "Pets")]
    assert all(s.label == ("Pets" if "Dogs" in s.text else "Fire") for s in second)


def test_a_chunk_takes_the_topic_that_holds_most_of_it(model):
    (segment,) = ta.segment(RENT[:340] + PETS, model=model, n_segments=1).segments
    assert segment.label == "Pets"


def test_options_pickle_for_workers(model):
    options = SegmentOptions(max_size=30, size="words", overlap=3, model=model)
    document = as_document(LEASE)
    copied = pickle.loads(pickle.dumps(options))
    assert segment_document(document, copied) == segment_document(document, options)
