import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.alignment.shared import grouping


def stories(count):
    return [text.replace("0", str(n)) for n in range(count) for text in (RENT, PETS, FIRE)]


@pytest.mark.parametrize("options", [{}, {"n_topics": 3}, {"n_topics": 3, "method": "mi"}])
def test_documents_of_one_topic_are_grouped(options):
    result = ta.find_shared(stories(3), **options)
    assert result.groups == (("0", "3", "6"), ("1", "4", "7"), ("2", "5", "8"))
    assert [pair.overlap for pair in result.pairs] == [1] * 9
    assert "rent" in result.keywords[0]


def test_documents_of_several_topics_share_a_part():
    texts = [f"{RENT} {PETS}", f"{RENT} {FIRE}", "Glaciers retreat as the alpine summers warm."]
    result = ta.find_shared(texts).to_dict()
    assert result["pairs"] == [{"documents": ["0", "1"], "overlap": 0.5}]
    assert result["groups"] == [["0", "1"], ["2"]]
    assert not ta.find_shared(texts, threshold=0.6).pairs


@pytest.mark.parametrize("options", [{}, {"n_topics": 2}])
def test_unrelated_and_blank_documents_share_nothing(options):
    result = ta.find_shared([RENT, "", PETS, FIRE, " "], **options)
    assert not result.pairs
    assert result.groups == tuple((id,) for id in "01234")


def test_a_collection_of_one_kind_is_one_group(leases):
    assert len(ta.find_shared(leases).groups) == 1


def test_copies_share_fully():
    assert ta.find_shared([RENT, PETS, RENT]).to_dict()["pairs"] == [
        {"documents": ["0", "2"], "overlap": 1.0}
    ]


@pytest.mark.parametrize("n_topics", [None, 3])
def test_batches_give_the_result_of_one_pass(monkeypatch, n_topics):
    whole = ta.find_shared(stories(10), n_topics=n_topics)
    monkeypatch.setattr(grouping, "BATCH", 14)
    assert ta.find_shared(stories(10), n_topics=n_topics) == whole


@pytest.mark.parametrize("threshold", [-0.1, 1, float("nan"), "half"])
def test_a_threshold_out_of_range_is_an_error(threshold):
    with pytest.raises(ta.TopicAlignError, match="threshold must be"):
        ta.find_shared([RENT, PETS], threshold=threshold)
