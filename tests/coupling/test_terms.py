"""Terms, our own similarity, plain answers and errors, through the public API."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.coupling import custom_similarity, terms
from topicalign.coupling.links import nearest_pairs

LEASES = Path(__file__).parents[2] / "examples/leases"
LESSEE = RENT.replace("tenant", "lessee")


def pairs(result):
    return {(a.term, b.term) for c in result.couples for a in c.left for b in c.right}


def written(text, **options):
    """Each term of a text, and how it is written at each of its spans."""
    found = ta.couple_terms(text, "", **options).uncoupled.left
    return {t.term: [text[start:end] for start, end in t.spans] for t in found}


def test_terms_are_lemmas_with_all_their_spans():
    assert written("🙂 The tenants paid. A tenant's con\ufb01dential infor-\nmation pays.") == {
        "tenant": ["tenants", "tenant"],
        "pay": ["paid", "pays"],
        "confidential": ["con\ufb01dential"],
        "information": ["infor-\nmation"],
    }


def test_german_nouns_keep_their_own_lemmas():
    found = written("Die Mieter zahlten die Miete für die Häuser.", language="de")
    assert list(found) == ["mieter", "zahlen", "miete", "haus"]


def test_phrases_are_terms_but_clauses_are_not():
    found = written(
        "The tenant pays a security deposit to John Daly. Security deposits are held by a "
        "third-party. The tenant pays for water. The agent shall not call. The agent shall be fair."
    )
    assert {term: spans for term, spans in found.items() if " " in term} == {
        "security deposit": ["security deposit", "Security deposits"],
        "john daly": ["John Daly"],
        "third party": ["third-party"],
    }


def test_ignored_spans_give_no_terms():
    document = ta.Document("a", "Rent Oakfield is due.", ((0, 21),), ignored=((5, 13),))
    assert [t.term for t in ta.couple_terms(document, "").uncoupled.left] == ["rent", "due"]


@pytest.mark.parametrize("method", ["cost", "single-link", "superparamagnetic", "typical-cut"])
def test_tenant_is_coupled_with_lessee_whatever_the_order(method):
    result = ta.couple_terms(f"{RENT} {FIRE}", f"{FIRE} {LESSEE}", method=method)
    assert [str(couple) for couple in result.couples if couple.differs] == ["tenant ~ lessee"]


def test_parties_are_coupled_by_role_where_the_sentences_differ():
    result = ta.couple_terms(LEASES / "alder-street.txt", LEASES / "birch-court.txt")
    assert {("tenant", "lessee"), ("landlord", "lessor")} <= pairs(result)
    assert not {("tenant", "lessor"), ("landlord", "lessee")} & pairs(result)
    strengths = [couple.strength for couple in result.couples]
    assert strengths == sorted(strengths, reverse=True)


def test_vectors_couple_synonyms_but_not_lookalikes():
    result = ta.couple_terms("We start. Ask a tenant. Rain fell.", "Count to ten. Dogs commence.")
    assert pairs(result) == {("start", "commence")}


def test_a_model_that_puts_all_words_close_couples_no_more():
    def crowded(words):
        seeds = (list(word.replace("beta", "alpha").encode()) for word in words)
        return np.array([np.random.default_rng(seed).normal(3, 1, 256) for seed in seeds])

    result = ta.couple_terms("Alpha. Cat. Dog. Hen.", "Beta. Oak. Elm. Fir.", embedder=crowded)
    assert pairs(result) == {("alpha", "beta")}


def test_nearest_pairs_match_a_full_sort():
    left, right = np.split(np.random.default_rng(0).normal(size=(640, 8)).astype("f4"), [600])
    products = left @ right.T
    near = (products >= np.sort(products)[:, -3:-2]) | (products >= np.sort(products, 0)[-3])
    found = nearest_pairs(left, right, 3, 2.0)
    assert np.array_equal((found.left, found.right), np.nonzero(near & (products > 2)))
    assert found.values == pytest.approx(products[found.left, found.right], rel=1e-4)


@pytest.mark.parametrize(
    ("left", "right", "note", "n_couples"),
    [
        ("", " \n", "Both texts have no terms", 0),
        ("It is so. 12 34", RENT, "The left text has no terms", 0),
        ("Violins.", "Concrete.", "No term of one text is similar", 0),
        (FIRE, FIRE, "The texts use the same terms", 7),
        ("租客每月支付租金。", "租客每月支付租金。", "The texts use the same terms", 7),
    ],
)
def test_plain_answers(left, right, note, n_couples):
    result = ta.couple_terms(left, right)
    assert len(result.couples) == n_couples
    assert note in result.notes[0]
    assert note in result._repr_html_()


def test_the_result_is_plain_data():
    result = ta.couple_terms("Tenant, garden.", "Lessee.", similarity=lambda a, b: a == "tenant")
    saved = json.loads(json.dumps(result.to_dict()))
    assert saved["couples"] == [
        {
            "strength": 1,
            "differs": True,
            "left": [{"term": "tenant", "spans": [[0, 6]]}],
            "right": [{"term": "lessee", "spans": [[0, 6]]}],
        }
    ]
    assert saved["uncoupled"] == {"left": [{"term": "garden", "spans": [[8, 14]]}], "right": []}
    assert "tenant ~ lessee" in repr(result)
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(({"alpha": a}, "alpha must be") for a in (0, 1, -1, float("nan"), "0.5", True)),
        ({"method": "ward"}, "method must be one of cost"),
        ({"method": "single-link", "threshold": -1}, "threshold must be"),
        ({"method": "single-link", "alpha": 0.5}, "alpha cannot be used"),
        ({"method": "typical-cut", "seed": -1}, "seed must be"),
        ({"threshold": 0.5}, "threshold cannot be used"),
        ({"seed": 3}, "seed cannot be used"),
        ({"similarity": {}}, "similarity must be a function"),
        ({"similarity": min, "embedder": "static"}, "embedder cannot be used"),
        *(
            (
                {"similarity": lambda a, b, bad=bad: bad},
                rf"similarity\('tenant', 'dog'\) gave {bad}",
            )
            for bad in (-0.1, float("nan"), float("inf"), None)
        ),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ta.TopicAlignError, match=message):
        ta.couple_terms(RENT, PETS, **options)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (terms, "MAX_TERMS", "distinct terms"),
        (terms, "MAX_CHARACTERS", "characters"),
        (custom_similarity, "MAX_SIMILAR_PAIRS", "pairs of terms"),
    ],
)
def test_limits_are_refused_clearly(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(ta.TopicAlignError, match=message):
        ta.couple_terms(RENT, PETS, similarity=lambda a, b: 1)


@pytest.fixture
def alignment():
    def document(id, parts):
        segments, start = [], 0
        for text, topic in parts:
            span = [start, start := start + len(text) + 1]
            segments.append({"span": span, "sentences": [0, 8], "text": f"{text} ", "topic": topic})
        return {"id": id, "segments": segments}

    topics = [
        {"id": id, "label": label, "keywords": [], "coverage": {}}
        for id, label in enumerate(["Rent", "Fire", "Pets"])
    ]
    documents = [document("a", [(RENT, 0), (FIRE, 1)]), document("b", [(PETS, 2), (LESSEE, 0)])]
    saved = {"format": 1, "topics": topics, "documents": documents, "unmatched": []}
    return ta.Alignment.from_dict(saved)


def test_wording_stays_in_the_passages_and_indexes_whole_texts(alignment):
    result = alignment.wording("Rent", "a", "b")
    (couple,) = (c for c in result.couples if c.differs)
    text = alignment.document("b").text
    assert [text[start:end] for start, end in couple.right[0].spans] == ["lessee"] * 8
    assert result.uncoupled == replace(result.uncoupled, left=(), right=())


def test_wording_says_which_document_lacks_the_topic(alignment):
    result = alignment.wording("Fire", "a", "b")
    assert result.couples == ()
    assert result.notes == ("b has no passage on Fire, so nothing is coupled.",)
