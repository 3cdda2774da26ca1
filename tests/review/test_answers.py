from pathlib import Path

import pytest

import topicalign as ta

LEASES = Path(__file__).parents[2] / "examples/leases"
RENEWAL = (
    "This Agreement renews automatically for {} "
    "unless either party gives notice {} before it expires."
)
LAW = "This Agreement is governed by the laws of {}."
PETS = "The Tenant may keep one cat."


def cell(text, name, **keys):
    """A reviewer says that the text covers the topic, so that only the value is in question."""
    covered = {"document": "a", "topic": name, "verdict": "covered", "quote": text}
    review = ta.review([{"id": "a", "text": text}], {name: keys}, corrections=[covered])
    return review.topic(name).coverage["a"]


@pytest.mark.parametrize(
    ("name", "kind", "text", "written"),
    [
        ("Renewal term", "duration", RENEWAL.format("one year", "sixty days"), "one year"),
        ("Notice not to renew", "duration", RENEWAL.format("one year", "sixty days"), "sixty days"),
        ("Renewal term", "duration", RENEWAL.format("[***] years", "sixty days"), None),
        ("Notice not to renew", "duration", RENEWAL.format("one year", "[***]"), None),
        ("Pet fee", "amount", "Rent is $900, and the fee for a pet is $25.", "$25"),
        ("Pet fee", "amount", PETS, None),
        ("Last day", "date", "It runs from 2 May 2026 until 1 May 2027.", "1 May 2027"),
        ("Venue", "place", "Ohio law applies, in the courts of Texas.", "Texas"),
        ("Choice of law", "place", "Ohio law applies, in the courts of Texas.", "Ohio"),
    ],
)
def test_the_value_is_the_figure_in_the_topic_s_role(name, kind, text, written):
    value = cell(text, name, answer=kind).value
    assert (value and value.text) == written == (value and text[slice(*value.span)])


def test_the_next_sentence_may_hold_the_value():
    text = (
        "This Agreement renews automatically for one year unless either party notifies the other "
        "of its intention not to renew. Such notice must be given ninety days before expiry."
    )
    review = ta.review([text], {"Notice to stop renewal": {"answer": "duration"}})
    assert review.topics[0].coverage["0"].value.normal == "P90D"


def test_an_ambiguous_date_is_doubtful_until_another_settles_it():
    text = "This Agreement is dated 03/04/2026."
    assert cell(text, "Agreement date", answer="date").doubtful
    settled = cell(f"{text[:-1]} and ends on 30/04/2027.", "Agreement date", answer="date")
    assert (settled.value.normal, settled.doubtful) == ("2026-04-03", False)


@pytest.mark.parametrize(
    ("stated", "kind", "rule", "meets", "reason"),
    [
        ("30 days", "duration", {"at_least": "30 days"}, True, None),
        ("one month", "duration", {"at_least": "30 days", "at_most": "30 days"}, True, None),
        ("one year", "duration", {"at_most": "365 days"}, True, None),
        ("two weeks", "duration", {"at_least": "1 month"}, False, "two weeks is less than 1 month"),
        ("10 business days", "duration", {"at_most": "14 days"}, None, "business days"),
        ("[***] days", "duration", {"at_most": "14 days"}, None, "no duration"),
        ("thirty (60) days", "duration", {"at_least": "45 days"}, None, "P30D or P60D"),
        ("thirty (60) days", "duration", {"at_least": "90 days"}, False, "less than"),
        ("€500", "amount", {"at_most": "$900"}, None, "different currencies"),
        ("€500", "amount", {"at_most": 0}, False, "more than 0"),
        ("2 May 2026", "date", {"at_least": "2026-06-01"}, False, "before 2026-06-01"),
        ("Ohio", "place", {"one_of": ["DE", "NY"]}, False, "Ohio is not DE or NY"),
        ("Ohio", "place", {"one_of": ["Canada", "USA"]}, True, None),
        ("Canada", "place", {"one_of": ["Ontario"]}, None, "only the country"),
    ],
)
def test_rules(stated, kind, rule, meets, reason):
    judged = cell(f"The limit is {stated}.", "Limit", answer=kind, **rule)
    assert judged.meets is meets
    assert reason in judged.reason if reason else judged.reason is None


def test_an_absence_meets_a_ban_and_breaks_a_limit():
    documents = {"law": LAW.format("the State of Ohio"), "pets": PETS, "blank": ""}

    def outcomes(**keys):
        records = [{"id": id, "text": text} for id, text in documents.items()]
        (topic,) = ta.review(records, {"Governing law": keys}).topics
        return [cell.meets for cell in topic.coverage.values()]

    assert outcomes(forbidden=True) == [False, True, None]
    assert outcomes(answer="place", one_of=["Ohio"]) == [True, False, None]
    assert outcomes(answer="place") == [None, None, None]


def test_the_lease_checklist_answers_the_example_leases():
    review = ta.review(LEASES, "lease")

    def values(label):
        return [cell.value and cell.value.normal for cell in review.topic(label).coverage.values()]

    assert values("Rent") == [f"USD {n}.00" for n in (1450, 2100, 1275, 1800, 980)]
    assert values("Security deposit") == [f"USD {n}.00" for n in (1450, 4200, 1000, 2700, 1130)]
    assert values("Notice to end the lease") == ["P60D", "P90D", "P30D", "P45D", "P1M"]


@pytest.mark.parametrize(
    ("later", "meets"),
    [
        ("Section 4 is amended so that the rent is $2,500 a month.", None),
        ("Clause 4 is replaced by the following:\n\nThe sum due is $2,500 a month.", None),
        ("Section 4 is hereby deleted.", None),
        ("Section 5 is amended so that the deposit is $2,500.", True),
        ("Section 4 may be amended only in writing, for a fee of $50.", True),
    ],
)
def test_an_amendment_elsewhere_keeps_the_old_figure_from_meeting_its_rule(later, meets):
    text = (
        "4. Rent\n\nThe tenant shall pay rent of $1,500 a month.\n\n"
        "5. Deposit\n\nThe deposit is $900.\n\n6. Pets\n\nNo pets may be kept.\n\n"
        f"7. Addendum\n\n{later}"
    )
    checklist = {"Rent": {"answer": "amount", "at_most": "$2,000"}}
    cell = ta.review([text], checklist, rerank=False).cell("Rent", "0")
    is_new_figure = cell.value.text == "$2,500"
    assert cell.meets is (False if is_new_figure and not meets else meets)


def test_when_it_was_signed_is_the_opening_date_if_the_signatures_have_none():
    text = (
        "Supply Agreement, dated 4 March 2021, between Ash Ltd and Birch Ltd.\n\n"
        "Ash supplies timber.\n\nSigned by the parties on the day first written above."
    )
    signed = ta.review([text], {"When it was signed": {"answer": "date"}}).topics[0].coverage["0"]
    assert signed.value.normal == "2021-03-04"
