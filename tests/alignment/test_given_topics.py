import pytest
from samples import FIRE, PETS, RENT, cuts, topic_of, verdicts

import topicalign as ta

CLAUSES = {
    "Service": {
        "Access": "The customer may log in to the hosted service and use it for its own business. "
        "Each user needs a separate account and must keep the password secret.",
        "Support": "The provider answers support tickets within one working day. "
        "Urgent outages are handled by telephone around the clock.",
    },
    "Payment": {
        "Fees": "The customer pays the subscription fees yearly in advance, in euros. "
        "Invoices fall due thirty days after their date.",
        "Taxes": "Prices exclude value added tax and customs duties. "
        "The customer bears every tax except those on the provider's income.",
    },
    "General": {
        "Governing Law": "The laws of Ireland govern this agreement. "
        "Any lawsuit must be brought in the courts of Dublin.",
        "Publicity": "The provider may show the customer's name and logo on its website. "
        "A press release needs the approval of both parties.",
    },
    "Definitions": {
        "Affiliate": "Affiliate means a company that controls a party or is controlled by it.",
        "Content": "Content means the files and records that users upload.",
    },
}


def contract(sections=CLAUSES):
    lines = ["# Service Agreement"]
    for number, (section, clauses) in enumerate(sections.items(), 1):
        lines.append(f"## {number}. {section}")
        for inner, (title, text) in enumerate(clauses.items(), 1):
            lines += [f"### {number}.{inner} {title}", text]
    return "\n\n".join(lines)


def test_a_checklist_keeps_its_names_and_order_and_may_stay_empty(leases):
    result = ta.align(leases, checklist=["Smoking", "Pets", "Rent", "Insurance"], rerank=False)
    assert [topic.label for topic in result.topics] == ["Smoking", "Pets", "Rent", "Insurance"]
    assert verdicts(result.topic("smoking")) == ["missing"] * 5
    assert verdicts(result.topic("Pets")) == ["covered", "missing", "covered", "covered", "covered"]
    assert topic_of(result, 1, "monthly rental") == 2
    assert topic_of(result, 3, "parking space") is None
    assert topic_of(result, 4, "broadband") is None


@pytest.mark.parametrize(
    "details", ["dogs, cats and other animals", ["Dogs and cats must be kept on a leash."]]
)
def test_a_description_or_an_example_explains_an_opaque_name(details):
    result = ta.align([f"{RENT}\n\n{PETS}\n\n{FIRE}"], checklist={"Item 7": details})
    assert [segment.topic for segment in result.documents[0].segments] == [None, 0, None]


def test_names_claim_the_topics_of_documents_that_are_no_contracts():
    towns = {"Alba": ("rainy", "mills"), "Bree": ("snowy", "mines"), "Cole": ("foggy", "docks")}
    texts = [
        f"Winters in {town} are cold and {weather}, and summers are warm and dry. The mean "
        f"temperature in July is {20 + n} degrees.\n\n"
        f"The {works} are the largest employers. Manufacturing, banking and trade have grown, and "
        f"unemployment fell to {3 + n} percent.\n\n"
        f"The football club of {town} won the league cup twice. Its stadium also hosts rugby."
        for n, (town, (weather, works)) in enumerate(towns.items())
    ]
    result = ta.align(texts, checklist=["Climate", "Economy", "Religion"])
    for found in result, result.model.apply(texts[:1]):
        assert [segment.topic for segment in found.documents[0].segments] == [0, 1, None]
    for row, own in zip(
        ta.review(texts, ["Climate", "Economy", "Religion"]).topics, result.topics, strict=True
    ):
        assert verdicts(row) == verdicts(own)
        for id, cell in own.coverage.items():
            assert cell.verdict == "covered" or cell.doubtful or not result.passages(own.id, id)


TAX = "Income tax is due in April. Deductions reduce the taxable income. A late return is fined."
AUDITS = "The tax office audits a few returns. Keep receipts for deductions. Gains are taxed less."
SAILING = (
    "Reef the mainsail before the wind rises. A boat sails upwind by tacking. The keel is lead."
)
BEES = "Open the hive on a warm day, and calm the bees with smoke. Honey is taken in late summer."


@pytest.mark.parametrize("checklist", [["Beekeeping"], ["Beekeeping", "Tax"]])
@pytest.mark.parametrize("others", [[], [BEES], [f"{BEES}\n\n{AUDITS}"]])
def test_a_name_claims_no_unrelated_text_whatever_else_is_in_the_run(checklist, others):
    result = ta.align([f"{TAX}\n\n{SAILING}", *others], checklist=checklist, rerank=False)
    assert result.cell(0, "0").verdict == "missing" and not result.passages(0, "0")
    assert not others or topic_of(result, 1, "hive") == 0


def test_a_broad_topic_recurs_through_a_policy():
    collected = [
        "We collect your name and email address when you register, and use them for your account.",
        "We also collect the location of your device, and use that information for maps.",
    ]
    others = [
        "We protect our servers with encryption and firewalls. No storage is fully secure.",
        "We may change this policy. If we do, we will post the new version here with its date.",
    ]
    policy = "\n\n".join([collected[0], others[0], collected[1], others[1]])
    names = ["Collection and use of information", "Security", "Changes to the policy"]
    result = ta.align([policy, policy.replace("We", "The company")], checklist=names, rerank=False)
    assert [segment.topic for segment in result.documents[0].segments] == [0, 1, 0, 2]


def test_a_template_gives_its_clauses_under_its_sections():
    result = ta.align([contract()], template=contract())
    assert [(topic.group, topic.label) for topic in result.topics] == [
        *((group, title) for group in list(CLAUSES)[:3] for title in CLAUSES[group]),
        (None, "Definitions"),
    ]
    assert [document.id for document in result.documents] == [result.template, "0"]
    coarse = ta.align([contract()], template=contract(), level=1)
    assert [topic.label for topic in coarse.topics] == list(CLAUSES)


def test_only_a_removed_clause_is_missing_and_an_added_one_is_shown():
    changed = {section: dict(clauses) for section, clauses in CLAUSES.items()}
    del changed["Payment"]["Taxes"]
    changed["Service"]["Publicity"] = changed["General"].pop("Publicity")
    changed["General"]["Pets"] = PETS
    result = ta.align([contract(changed)], template=contract())
    found = {topic.label: topic.coverage["0"].verdict for topic in result.topics}
    assert found == dict.fromkeys(found, "covered") | {"Taxes": "missing"}
    assert [(row.document, row.label) for row in result.unmatched] == [("0", "Pets")]


def test_a_template_finds_its_clauses_in_other_words(leases):
    result = ta.align(leases, template=leases[0])
    assert [document.id for document in result.documents] == [lease.id for lease in leases]
    assert verdicts(result.topic("Pets")) == ["covered", "missing", "covered", "covered", "covered"]
    assert topic_of(result, 1, "RIGHT OF ACCESS") == result.topic("Entry by Landlord").id
    assert topic_of(result, 1, "carry a policy") is None


def test_a_result_against_a_template_depends_on_no_other_document(leases, tmp_path):
    form, *others = leases
    together = ta.align(others, template=form, rerank=False)
    together.model.save(tmp_path / "form.topics")
    applied = ta.TopicModel.load(tmp_path / "form.topics").apply(others, rerank=False)
    for at, lease in enumerate(others):
        alone = ta.align([lease], template=form, rerank=False)
        assert cuts(alone.documents[1]) == cuts(together.documents[1 + at])
        assert cuts(alone.documents[1]) == cuts(applied.documents[at])


def test_an_added_clause_is_one_row_however_many_parts_it_has():
    paragraphs = "\n\n".join((PETS, FIRE, "Glaciers retreat as summers warm."))
    parts = {
        "Bees": "Hives are opened in spring, under smoke.",
        "Boats": "Reef the sails in a gale.",
    }
    changed = CLAUSES | {
        "Service": CLAUSES["Service"] | {"House rules": paragraphs},
        "Hobbies": parts,
    }
    result = ta.align([contract(changed)], template=contract(), rerank=False)
    added = [result.document(row.document).segments[row.segment].text for row in result.unmatched]
    assert len(added) == 2 and paragraphs in added[0]
    assert all(text in added[1] for text in parts.values())


def test_a_paragraph_under_another_heading_answers_to_its_clause():
    changed = {section: dict(clauses) for section, clauses in CLAUSES.items()}
    del changed["General"]["Publicity"]
    changed["Service"]["Support"] += "\n\nNo press release may show the customer's name or logo."
    result = ta.align([contract(changed)], template=contract(), rerank=False)
    assert topic_of(result, 1, "No press release") == result.topic("Publicity").id


def test_an_unlisted_clause_that_two_versions_have_is_not_missing():
    versions = [contract(), contract().replace("thirty", "sixty")]
    result = ta.align(versions, checklist=["Taxes", "Governing law"])
    assert result.unmatched
    assert {verdict for row in result.unmatched for verdict in verdicts(row)} == {"mentioned"}


def test_a_template_with_no_headings_gives_its_segments():
    result = ta.align([f"{FIRE} {RENT}"], template=f"{RENT} {PETS} {FIRE}")
    assert [topic.coverage["0"].verdict for topic in result.topics] == [
        "covered",
        "missing",
        "covered",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"template": " "}, "template is empty"),
        ({"template": RENT, "level": 2}, "has no headings"),
        ({"template": contract(), "level": 3}, "no clauses so deep"),
        ({"checklist": []}, "checklist is empty"),
        ({"checklist": ["Rent", "rent"]}, "repeated"),
        ({"checklist": [f"Topic {n}" for n in range(1001)]}, "at most 1,000"),
    ],
)
def test_bad_topics_are_errors(options, message):
    with pytest.raises(ta.TopicAlignError, match=message):
        ta.align([RENT], **options)


def test_an_unknown_topic_suggests_the_nearest(aligned):
    with pytest.raises(ta.TopicAlignError, match="The nearest is 'Termination'"):
        aligned.topic("Terminaton")


def test_among_many_documents_too_a_name_claims_no_unrelated_text():
    hives = [f"{BEES} Hive {number} has a young queen.\n\n{AUDITS}" for number in range(8)]
    result = ta.align([f"{TAX}\n\n{SAILING}", *hives], checklist=["Beekeeping", "Tax"])
    assert result.cell(0, "0").verdict == "missing" and not result.passages(0, "0")
