"""What a review says, and what it may not depend on."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import topicalign as ta
from topicalign.documents.given import as_document
from topicalign.documents.limits import LONGEST_TEXT
from topicalign.numeric.vectors import unit_length
from topicalign.review import passages
from topicalign.review.background import find_precedents
from topicalign.review.encoding import encode
from topicalign.review.experts import layout
from topicalign.review.model import load_model
from topicalign.review.ngrams import stems_of

# Model-written.
CLAUSES = {
    "Supply": "Seller shall manufacture and deliver the Products ordered by Buyer.",
    "Prices": "Buyer shall pay each invoice within thirty (30) days of its date. If Seller sells "
    "the Products to any other customer at a lower price, Seller shall offer Buyer the same price.",
    "Term": "This Agreement continues for two (2) years from the Effective Date, and shall renew "
    "automatically for successive one-year terms unless either party gives ninety (90) days' "
    "written notice before the end of the then-current term.",
    "Moral Rights": "Seller waives all moral rights in the designs of the Products.",
    "Conduct": "Neither party shall make any statement that disparages the other party or its "
    "products.",
    "Miscellaneous": "Headings are for convenience only. This Agreement shall be governed by the "
    "laws of the State of Ohio. It may be signed in counterparts.",
}


def contract(**changed):
    clauses = enumerate((CLAUSES | changed).items(), 1)
    return "SUPPLY AGREEMENT\n\n" + "\n\n".join(f"{n}. {t}\n\n{text}" for n, (t, text) in clauses)


def cells(checklist, text=None, **options):
    review = ta.review([text or contract()], checklist, **options)
    return [topic.coverage["0"] for topic in review.topics]


@pytest.mark.parametrize(
    ("name", "opening", "clause"),
    [
        ("Governing law", "This Agreement shall be governed", "6"),
        pytest.param(
            *("Best-price promise", "If Seller sells", "2"),
            marks=pytest.mark.xfail(strict=True, reason="It is only the doubtful cell's nearest."),
        ),
        ("No bad-mouthing", "Neither party shall make", "5"),
    ],
)
def test_a_name_alone_finds_the_deciding_sentence(name, opening, clause):
    (cell,) = cells([name])
    evidence = cell.evidence[0]
    assert evidence.text.startswith(opening) and evidence.text.count(". ") == 0
    assert (evidence.clause, evidence.text) == (clause, contract()[slice(*evidence.span)])


@pytest.mark.parametrize("name", ["Audit rights", "Pets", "Insurance"])
def test_an_absent_topic_is_missing_with_its_nearest_passage(name):
    (cell,) = cells([name])
    assert (cell.verdict, cell.evidence) == ("missing", ())
    assert cell.nearest.text == contract()[slice(*cell.nearest.span)]


def test_one_sentence_may_answer_two_topics():
    renewal, notice = cells(["Renewal term", "Notice to stop renewal"])
    assert renewal.evidence[0].span == notice.evidence[0].span


def test_a_cell_depends_only_on_its_document_and_its_topic(leases):
    names = ["Rent", "Governing law", *(f"Volcano {n}" for n in range(64)), "Pets"]
    together = ta.review([contract(), leases[2]], names)
    for name in "Rent", "Pets":
        alone, among = (
            r.cell(name, leases[2].id) for r in (ta.review(leases[2:3], [name]), together)
        )
        assert replace(alone, confidence=0) == replace(among, confidence=0)
        assert alone.confidence == pytest.approx(among.confidence, abs=2e-4)


def test_required_and_banned_words_choose_the_evidence():
    (needed,) = cells({"Governing law": {"must_contain": ["Delaware", "New York"]}})
    (stemmed,) = cells({"Governing law": {"must_contain": ["governing"]}})
    (banned,) = cells({"Governing law": {"must_not_contain": ["Ohio"]}})
    assert (needed.verdict, needed.nearest, stemmed.verdict) == ("missing", None, "covered")
    assert not any("Ohio" in passage.text for passage in banned.evidence or [banned.nearest])


def test_a_blank_document_is_empty_and_unread_pages_make_missing_doubtful(leases):
    review = ta.review(
        [" \n", leases[0], replace(leases[0], id="b", unread_pages=(2,))], ["Escrow"]
    )
    found = [(cell.verdict, cell.doubtful) for cell in review.topics[0].coverage.values()]
    assert (found[0][0], found[2]) == ("empty", ("missing", True))
    assert found[1][0] == "missing"


def test_another_language_gets_a_note():
    text = "Die Miete ist am ersten Tag des Monats zu zahlen. Hunde sind im Haus nicht erlaubt."
    assert "knows English" in " ".join(ta.review([text], ["Miete"]).notes)


def test_a_given_embedder_is_asked_and_used():
    asked = []

    def embedder(texts):
        asked.extend(texts)
        return [[("law" in t.lower()) + 0.0, "law" not in t.lower(), 0.1] for t in texts]

    (cell,) = cells(["Governing law"], embedder=embedder)
    assert CLAUSES["Supply"] in asked and "Ohio" in cell.evidence[0].text


def test_a_very_long_text_is_judged_in_parts(monkeypatch):
    monkeypatch.setattr(passages, "LONGEST_PART", 6)
    supply, law, insurance = cells(
        ["Supply of products", "Governing law", "Insurance"], rerank=False
    )
    assert supply.evidence[0].text == CLAUSES["Supply"]
    assert (law.evidence[0].clause, law.evidence[0].text[-5:]) == ("6", "Ohio.")
    assert insurance.verdict == "missing"


def test_passages_keep_their_lengths_at_the_end_of_the_longest_text():
    near = passages.find_passages(as_document(contract()))
    far = replace(near, spans=[(a + LONGEST_TEXT, b + LONGEST_TEXT) for a, b in near.spans])
    np.testing.assert_array_equal(layout(far)[:, [1, 4]], layout(near)[:, [1, 4]])


def test_vectors_are_the_sums_over_each_text_s_stems_and_pairs():
    model, texts = load_model(), [*CLAUSES.values(), "the seller the seller"]
    stems, pairs = model.vocabulary.stems, model.vocabulary.pairs.tolist()
    for text, found in zip(texts, encode(texts, "en", model).vectors, strict=True):
        ids = [stems.index(stem) for stem in stems_of(text)]
        keys = [left * len(stems) + right for left, right in pairwise(ids)]
        ids += [len(stems) + pairs.index(key) for key in keys if key in pairs]
        rows = {id: model.vectors.levels[id] * model.vectors.scales[id] for id in ids}
        slow = sum(ids.count(id) ** 0.5 * row for id, row in rows.items())
        np.testing.assert_allclose(found, slow / np.linalg.norm(slow), atol=1e-5)


def test_precedents_are_each_sample_document_s_nearest_cluster():
    background = load_model().background
    topics = unit_length(np.random.default_rng(0).normal(size=(3, background.centroids.shape[1])))
    held = np.split(background.held, background.starts[1:])
    slow = [[(background.centroids[own] @ topic).max() for own in held] for topic in topics]
    np.testing.assert_allclose(find_precedents(topics, background).cosines, slow, atol=1e-6)


def test_a_note_names_a_topic_that_was_nearly_found():
    text = contract()
    names = ["Governing law", "Pets", "Best-price promise", "Minimum order"]
    review = ta.review([text], names)
    cells = {topic.label: topic.coverage["0"] for topic in review.topics}
    near = [name for name, cell in cells.items() if cell.verdict == "missing" and cell.doubtful]
    (note,) = review.notes
    assert near and [name for name in names if name in note] == near
    assert not ta.review([text], names[:1]).notes
