"""`mi` and `wmi` through the public API."""

import json
import math
from itertools import pairwise

import numpy as np
import pytest
from samples import FIRE, PETS, RENT, assert_tiles

import topicalign as ta
from topicalign.alignment.sun.fit import fit_topics
from topicalign.documents.given import as_document
from topicalign.features.tokens.counts import count_terms

pytestmark = pytest.mark.filterwarnings("ignore::topicalign.TopicAlignWarning")

METHODS = ["mi", "wmi"]
SYLLABLES = [first + second for first in "bdgkmpt" for second in "aou"]


def invented(plan, seed=0, noise=0):
    """Documents from lists of (topic, sentences). Each topic has five words of its own."""
    random = np.random.default_rng(seed)

    def sentence(topic):
        topics = np.where(random.random(6) < noise, random.integers(4, size=6), topic)
        return " ".join(["the", *(SYLLABLES[k] + random.choice(SYLLABLES[:5]) for k in topics)])

    return [{"sentences": [sentence(k) for k, n in parts for _ in range(n)]} for parts in plan]


def outlines(alignment):
    """Each document as (topic, sentences), with topics numbered as they first appear."""
    numbers = {}
    return [
        [
            (numbers.setdefault(s.topic, len(numbers)), s.sentences[1] - s.sentences[0])
            for s in document.segments
        ]
        for document in alignment.documents
    ]


def terms_of(alignment):
    return {term.word: term for term in alignment.paper.terms}


IN_ORDER = [
    [(0, 3), (1, 8), (2, 4)],
    [(0, 6), (1, 4), (2, 6)],
    [(0, 5), (1, 5), (2, 3)],
    [(0, 4), (2, 7)],
    [(0, 4), (1, 6), (2, 5)],
]


@pytest.mark.parametrize("method", METHODS)
def test_one_document_is_cut_where_its_subject_changes(method):
    text = " ".join([RENT, RENT, PETS, FIRE])
    result = ta.segment(text, n_segments=3, method=method)
    assert [s.sentences for s in result.segments] == [(0, 16), (16, 24), (24, 32)]
    assert_tiles(result.segments, text)


@pytest.mark.parametrize("method", METHODS)
def test_the_count_is_exact_even_where_no_cut_gains(method):
    for sentences in (["Same again."] * 5, ["---", "***", "...", "+++", "==="]):
        assert len(ta.segment({"sentences": sentences}, n_segments=4, method=method).segments) == 4


def test_more_segments_than_sentences_is_an_error():
    with pytest.raises(ta.TopicAlignError, match="2 sentences"):
        ta.segment("Rent is due. Dogs bark.", n_segments=3, method="mi")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", ["equal", "best"])
def test_a_document_lacks_a_topic_by_an_empty_segment(method, start):
    settings = ta.PaperSettings(start=start)
    result = ta.align(invented(IN_ORDER), n_topics=3, method=method, order="same", paper=settings)
    assert outlines(result) == IN_ORDER
    assert [topic.coverage["3"].verdict for topic in result.topics] == [
        "covered",
        "missing",
        "covered",
    ]
    assert (result.paper.stopped, result.paper.exact) == ("converged", True)


@pytest.mark.parametrize("method", METHODS)
def test_only_free_order_follows_a_document_that_reorders(method):
    plan = [*IN_ORDER, [(2, 4), (0, 5), (1, 3)]]
    assert outlines(ta.align(invented(plan), n_topics=3, method=method)) == plan
    assert outlines(ta.align(invented(plan), n_topics=3, method=method, order="same")) != plan


def test_many_topics_in_free_order_are_marked_not_exact():
    usual = [(topic, 3) for topic in range(12)]
    plan = [usual] * 4 + [usual[7:8] + usual[:7] + usual[8:]]
    result = ta.align(invented(plan), n_topics=12, method="wmi")
    assert outlines(result) == plan
    assert not result.paper.exact
    assert ta.align(invented(plan), n_topics=12, method="wmi", order="same").paper.exact


@pytest.mark.parametrize("clusters", [None, 4])
def test_mi_never_falls_from_round_to_round(clusters):
    documents = invented(IN_ORDER * 2, noise=0.7)
    settings = ta.PaperSettings(term_clusters=clusters)
    rounds = ta.align(documents, n_topics=3, method="mi", paper=settings).paper.rounds
    assert [r.stage for r in rounds] == [0] + [2] * (len(rounds) - 1)
    assert all(later.objective >= earlier.objective - 1e-12 for earlier, later in pairwise(rounds))
    assert rounds[1].moved > 0 == rounds[-1].moved


@pytest.mark.parametrize(
    ("n_documents", "method", "clusters", "stages"),
    [
        (1, "mi", None, [1]),
        (1, "wmi", None, [0, 3]),
        (1, "mi", 3, [0, 2]),
        (1, "wmi", 3, [0, 2, 3]),
        (3, "mi", None, [0, 2]),
        (3, "wmi", None, [0, 3]),
        (3, "mi", 3, [0, 2]),
        (3, "wmi", 3, [0, 2, 3]),
    ],
)
def test_each_of_the_eight_cases_runs_its_stages(n_documents, method, clusters, stages):
    settings = ta.PaperSettings(term_clusters=clusters)
    result = ta.align(invented(IN_ORDER[:n_documents]), n_topics=3, method=method, paper=settings)
    assert list(dict.fromkeys(r.stage for r in result.paper.rounds)) == stages


def test_clusters_gather_the_words_of_a_topic():
    settings = ta.PaperSettings(term_clusters=4, seed=1)
    result = ta.align(invented(IN_ORDER), n_topics=3, method="wmi", order="same", paper=settings)
    members = {}
    for term in result.paper.terms:
        members.setdefault(term.cluster, set()).add(term.word[:2])
    assert sorted(map(sorted, members.values())) == [["ba"], ["bo"], ["bu"], ["th"]]


def test_wmi_stops_when_it_comes_back_to_an_earlier_state():
    documents = invented(IN_ORDER[:2], seed=202, noise=1)
    terms = [count_terms(as_document(document)) for document in documents]
    trace = fit_topics(terms, 3, weighted=True, order="same", settings=ta.PaperSettings()).trace
    assert trace.stopped == "cycle"
    assert [step.moved for step in trace.rounds] == [0, 5, 1, 1]


def test_the_rounds_are_capped():
    settings = ta.PaperSettings(max_rounds=1)
    trace = ta.align(invented(IN_ORDER), n_topics=3, method="wmi", paper=settings).paper
    assert (len(trace.rounds), trace.stopped) == (2, "max_rounds")


@pytest.mark.parametrize(("a", "b"), [(1, 1), (2, 0.5), (0, 1), (1, 0), (0, 0)])
def test_weights_follow_equation_3(a, b):
    documents = [
        {"sentences": ["the rent rent rent fee mine", "the dog dog dog fee"]},
        {"sentences": ["the rent rent rent fee fee", "the dog dog dog"]},
    ]
    settings = ta.PaperSettings(a=a, b=b)
    terms = terms_of(ta.align(documents, n_topics=2, method="wmi", order="same", paper=settings))
    three_to_one = -(0.75 * math.log2(0.75) + 0.25 * math.log2(0.25))
    entropies = {"the": (1, 1), "rent": (1, 0), "mine": (0, 0), "fee": (1, three_to_one)}
    for word, (over_documents, over_segments) in entropies.items():
        term = terms[word]
        assert term.document_entropy == pytest.approx(over_documents)
        assert term.segment_entropy == pytest.approx(over_segments)
        assert term.weight == pytest.approx(over_documents**a * (1 - over_segments) ** b)
        assert term.cluster is None


def test_weights_that_are_all_zero_leave_plain_mi():
    documents = invented([[(0, 2), (1, 5)], [(2, 4), (3, 2)]])
    documents[1]["sentences"] = [s.removeprefix("the ") for s in documents[1]["sentences"]]
    weighted, plain = (ta.align(documents, n_topics=2, method=m) for m in ("wmi", "mi"))
    assert {term.weight for term in weighted.paper.terms} == {0}
    assert outlines(weighted) == outlines(plain)
    json.dumps(weighted.to_dict(), allow_nan=False)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_topics", [1, 2, 12])
@pytest.mark.parametrize(
    "texts", [["It is so. So it is.", "--- *** ---", "12 34 56"], ["---", "***"], ["Void."]]
)
def test_texts_with_little_in_them_give_no_nan(method, n_topics, texts):
    result = ta.align(texts, n_topics=n_topics, method=method)
    assert [document.text for document in result.documents] == texts
    json.dumps(result.to_dict(), allow_nan=False)
    json.dumps(
        ta.find_shared(texts * 2, n_topics=n_topics, method=method).to_dict(), allow_nan=False
    )


@pytest.mark.parametrize("method", METHODS)
def test_documents_on_one_subject_share_it(method):
    plan = [[(topic, 4 + number)] for number in range(3) for topic in range(3)]
    result = ta.find_shared(invented(plan), n_topics=3, method=method)
    assert sorted(map(sorted, result.groups)) == [list("036"), list("147"), list("258")]


def test_the_trace_survives_json():
    settings = ta.PaperSettings(term_clusters=3)
    result = ta.align(invented(IN_ORDER), n_topics=3, method="wmi", paper=settings)
    assert ta.Alignment.from_dict(json.loads(json.dumps(result.to_dict()))).paper == result.paper


@pytest.mark.parametrize(
    "bad",
    [
        {"a": -1},
        {"b": math.nan},
        {"a": "1"},
        {"start": "random"},
        {"term_clusters": 1},
        {"term_clusters": 10**6},
        {"seed": -1},
        {"seed": None},
        {"max_rounds": 0},
    ],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ta.TopicAlignError, match=f"^{next(iter(bad))} "):
        ta.PaperSettings(**bad)


@pytest.mark.parametrize(
    ("run", "setting"),
    [
        (lambda **o: ta.align([RENT, PETS], n_topics=2, method="mi", **o), {"b": 2}),
        (lambda **o: ta.align([RENT, PETS], n_topics=2, method="wmi", **o), {"seed": 2}),
        (lambda **o: ta.segment(RENT, n_segments=2, method="wmi", **o), {"a": 2}),
        (lambda **o: ta.segment(RENT, n_segments=2, method="mi", **o), {"start": "best"}),
        (lambda **o: ta.find_shared([RENT, PETS], n_topics=2, method="mi", **o), {"start": "best"}),
    ],
)
def test_a_setting_that_would_do_nothing_is_an_error(run, setting):
    with pytest.raises(ta.TopicAlignError, match=f"{next(iter(setting))} cannot be used"):
        run(paper=ta.PaperSettings(**setting))


def test_work_past_the_limits_is_refused():
    long = {"sentences": ["Rent is due."] * 4000}
    with pytest.raises(ta.TopicAlignError, match=r"4,000 sentences.*at most 3,300"):
        ta.align([long, RENT], n_topics=10, method="mi")
    with pytest.raises(ta.TopicAlignError, match="at most 100"):
        ta.align([long, RENT], n_topics=101, method="mi")
