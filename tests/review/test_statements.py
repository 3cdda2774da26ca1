import tomllib
from pathlib import Path

import pytest

import topicalign as ta

CASES = tomllib.loads(Path(__file__).with_name("statements.toml").read_text(encoding="utf-8"))
CONTRACT = (
    "SERVICES AGREEMENT\n\n1. Services. The Supplier shall clean the offices.\n\n2. {}. {}\n\n"
    "3. Entire agreement. This Agreement is the whole agreement between the parties.\n"
)


def cells(topic, sentences, keys):
    texts = [CONTRACT.format(topic, sentence) for sentence in sentences]
    return list(ta.review(texts, {topic: keys}, rerank=False).topics[0].coverage.values())


def is_right(outcome, wanted, cell):
    value = cell.value and " per ".join(filter(None, (cell.value.normal, cell.value.per)))
    if cell.verdict != "covered" or (wanted and value != wanted):
        return False
    if outcome == "met":
        return cell.meets is True and cell.reason is None
    return cell.meets is False if outcome == "broken" else cell.meets is not True and cell.reason


@pytest.mark.parametrize("topic", CASES)
def test_a_rule_is_met_only_by_a_plain_statement(topic):
    cases = [
        (outcome, *case.partition(" => ")[::2])
        for outcome in ("met", "broken", "unmet")
        for case in CASES[topic].get(outcome, ())
    ]
    found = cells(topic, [sentence for _, sentence, _ in cases], CASES[topic]["rule"])
    wrong = [
        f"{outcome}: {sentence} {cell.verdict} {cell.value and cell.value.normal} {cell.reason}"
        for (outcome, sentence, wanted), cell in zip(cases, found, strict=True)
        if not is_right(outcome, wanted, cell)
    ]
    assert not wrong, "\n".join(wrong)


def test_a_value_that_is_not_plain_is_doubtful_with_no_rule_too():
    (cell,) = cells("Rent", ["The rent is $900 plus 5% of sales."], {"answer": "amount"})
    assert (cell.doubtful, cell.reason) == (True, "$900 is part of a formula")


def test_a_passage_that_denies_its_topic_is_doubtful():
    denials = [
        "The Supplier is not required to carry any insurance.",
        "The Supplier need not maintain insurance.",
        "No insurance is required under this Agreement.",
        "The Supplier has no obligation to obtain insurance.",
        "The Supplier does not carry insurance.",
        "Insurance is not required.",
        "Nothing in this Agreement requires the Supplier to hold insurance.",
    ]
    duties = [
        "The Supplier shall carry insurance, which it may not cancel.",
        "If the Supplier does not maintain insurance, the Customer may buy it.",
    ]
    reasons = [cell.reason for cell in cells("Insurance", denials + duties, {})]
    assert reasons == ["the passage seems to deny it"] * len(denials) + [None] * len(duties)
