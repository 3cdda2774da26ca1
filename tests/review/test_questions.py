"""Questions, and topics that no expert knows: what the cross-encoder reads. Model-written."""

import json
from dataclasses import replace

import numpy as np
import pytest

import topicalign as ta
from topicalign.checklists.checklist import as_checklist
from topicalign.review.cross_encoder import Pair, load_cross_encoder, windows
from topicalign.review.pieces import load_piece_vectors, piece_splitter

OPENING = (
    "# Pottery studio\n\nThe studio opens at nine and closes at six. Clay is sold by the bag at "
    "the front desk. The kiln is fired on Fridays.\n\n"
)
APRON = "Is an apron required?"
RULES = {
    "yes": OPENING + "You must wear an apron at all times.",
    "no": OPENING + "An apron is not required.",
    "silent": OPENING,
}


def review(checklist, texts=RULES, **options):
    return ta.review([{"id": id, "text": text} for id, text in texts.items()], checklist, **options)


def said(result, topic=0):
    cells = result.topic(topic).coverage.values()
    return [(cell.value.normal if cell.value else cell.verdict, cell.meets) for cell in cells]


def test_a_question_gets_yes_no_or_missing_with_the_deciding_sentence():
    result = review([APRON])
    assert said(result) == [("yes", True), ("no", False), ("missing", False)]
    cell = result.cell(APRON, "no")
    assert (
        cell.evidence[0].text == RULES["no"][slice(*cell.value.span)] == "An apron is not required."
    )
    assert ta.Review.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@pytest.mark.parametrize(
    ("keys", "meets"),
    [
        ({"one_of": "No"}, [False, True, False]),
        ({"one_of": [True, False]}, [True, True, False]),
        ({"forbidden": True}, [False, True, True]),
    ],
)
def test_a_rule_may_want_another_answer(keys, meets):
    assert [met for _, met in said(review({APRON: keys}))] == meets


@pytest.mark.parametrize("keys", [{"one_of": "maybe"}, {"at_least": "yes"}])
def test_a_rule_that_no_answer_can_meet_is_refused(keys):
    with pytest.raises(ta.TopicAlignError, match="with yes or no"):
        as_checklist({APRON: keys})


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("Can the tenant sublet?", "yes/no"),
        ("can i smoke inside", "yes/no"),
        ("Isn’t parking free?", "yes/no"),
        ("If I leave early, will I be charged?", "yes/no"),
        ("When I leave, do I get the deposit back?", "yes/no"),
        ("The tenant can sublet?", "yes/no"),
        ("How much is the deposit?", "amount"),
        ("How much notice must I give?", "duration"),
        ("How many days of leave are there?", "duration"),
        ("How many guests may stay?", "number"),
        ("What is the interest rate?", "percent"),
        ("When does it end?", "date"),
        ("Which law applies?", "place"),
        ("Who pays for repairs?", None),
        ("What happens, and can I object?", None),
        ("Do not sell", None),
        ("May payments", None),
        ("Will and testament", None),
        ("Pets?", None),
    ],
)
def test_a_name_s_wording_tells_its_answer(name, answer):
    assert as_checklist([name])[0].answer == answer
    assert as_checklist({name: {"answer": "none"}})[0].answer is None


def test_other_questions_give_their_value_with_no_key():
    text = (
        OPENING + "A deposit of $40 holds your shelf. Fees are due within 10 days of the invoice."
    )
    result = review(["How much is the deposit?", "When are the fees due?"], {"a": text})
    assert [said(result, at)[0][0] for at in (0, 1)] == ["USD 40.00", "P10D"]


def test_without_the_cross_encoder_nothing_is_read_and_no_question_is_settled():
    passes = load_cross_encoder().passes
    result = review(["Must I wear an apron?"], rerank=False)
    cell = result.cell(0, "yes")
    assert (cell.verdict, cell.value, cell.meets, cell.doubtful) == ("covered", None, None, True)
    assert load_cross_encoder().passes == passes and "left out" in result.notes[0]


def test_another_language_skips_the_cross_encoder_and_says_so():
    text = "Die Miete ist am ersten Tag des Monats zu zahlen. Hunde sind im Haus nicht erlaubt."
    passes = load_cross_encoder().passes
    result = review({"Sind Hunde erlaubt?": {"answer": "yes/no"}}, {"a": text})
    assert result.cell(0, "a").meets is not True and load_cross_encoder().passes == passes
    assert "cross-encoder skipped the documents in de" in " ".join(result.notes)


def test_a_corrected_answer_holds_and_teaches_the_same_sentence_elsewhere():
    quote = "You must wear an apron at all times."
    texts = RULES | {"twin": f"The wheels are free to use. {quote}"}
    wrong = {"document": "yes", "topic": APRON, "verdict": "covered", "quote": quote, "value": "No"}
    result = review([APRON], texts, corrections=[wrong])
    assert said(result) == [("no", False), ("no", False), ("missing", False), ("no", False)]
    assert result.cell(APRON, "twin").before.value.normal == "yes"
    with pytest.raises(ta.TopicAlignError, match="not yes or no"):
        review([APRON], corrections=[wrong | {"value": "perhaps"}])


def test_a_quote_with_no_typed_answer_gives_its_own():
    chosen = {
        "document": "no",
        "topic": APRON,
        "verdict": "covered",
        "quote": "An apron is not required.",
    }
    cell = review([APRON], corrections=[chosen]).cell(APRON, "no")
    assert (cell.corrected, cell.value.normal, cell.meets) == (True, "no", False)


@pytest.mark.parametrize(
    ("name", "added"),
    [
        (
            "Scope",
            "## Scope\n\nThese rules bind everyone in the building, and at our market stall.",
        ),
        ("Duty to notify of changes", "You agree to notify us if any of your details change."),
        ("Zorblat", "Each zorblat goes back on its hook."),
    ],
)
@pytest.mark.parametrize("rerank", [True, False])
def test_a_heading_or_the_topic_s_own_words_find_it(tmp_path, name, added, rerank):
    (tmp_path / "a.md").write_text(OPENING + added)
    (cell,) = ta.review(tmp_path, [name], rerank=rerank).topics[0].coverage.values()
    assert cell.evidence[0].text == added.splitlines()[-1]


def test_code_and_bare_links_are_no_evidence(tmp_path):
    code = "```\napron_required = wear an apron always\n```\n\nhttps://example.org/apron-required\n"
    (tmp_path / "a.md").write_text(OPENING + code)
    (cell,) = ta.review(tmp_path, ["Apron required"]).topics[0].coverage.values()
    assert cell.verdict == "missing" and "apron" not in cell.nearest.text


def test_an_unfamiliar_cell_costs_at_most_five_passes():
    model = load_cross_encoder()
    passes = model.passes
    review(["Shelf labels"], {"a": " ".join(f"Label shelf {n} with your name." for n in range(40))})
    assert 0 < model.passes - passes <= 5


def test_a_score_does_not_depend_on_its_company():
    model, pair = load_cross_encoder(), Pair("Glaze", "Stir each glaze before use.")
    alone = type(model)().score([pair])
    others = [replace(pair, passage="word " * count) for count in (1, 90)]
    assert (model.score([*others, pair])[-1] == alone[0]).all()


def test_a_long_topic_and_a_long_passage_are_read_whole():
    words = [word for word in RULES["yes"].lower().split() if word.isalpha()]
    query, passage = " ".join(words * 6) + " giraffe", " ".join(words * 30) + " zebra"
    inputs, (giraffe, zebra) = (
        windows(Pair(query, passage)),
        piece_splitter()("giraffe zebra")[[0, -1]],
    )
    assert max(len(ids) for ids, _ in inputs) < 512
    assert any(giraffe in ids and zebra in ids for ids, _ in inputs)
    text = "The studio is open to " + "members and their guests and " * 150 + "no dogs are allowed."
    assert review(["Dogs"], {"a": text}).cell(0, "a").verdict == "covered"


def test_piece_vectors_are_the_sums_over_each_text_s_distinct_pieces():
    vectors, texts = load_piece_vectors(), [RULES["yes"], "clay clay clay kiln"]
    for text, found in zip(texts, vectors.embed([*texts, ""]), strict=False):
        slow = sum(
            vectors.table.levels[id] * vectors.table.scales[id] for id in {*piece_splitter()(text)}
        )
        np.testing.assert_allclose(found, slow / np.linalg.norm(slow), atol=1e-5)
