"""Subtopics, and the cells of rows that `align` finds by itself. The texts are model-written."""

import json
import zipfile

import pytest
from samples import topic_of, verdicts

import topicalign as ta

# Losing a locker key is a section in one club's rules, a passing sentence in two, and not in one.
LOST_KEY = {
    "harbour": "A member who loses a locker key pays $15 for a replacement key.",
    "summit": "If your locker key is lost, we charge $10 to replace it.",
    "valley": "Lost locker keys are replaced at the front desk for a charge of $20.",
}
CLUBS = {
    "harbour": f"""# Harbour Gym

## Fees
Membership costs $40 a month, paid by card on the first day. A late payment adds a fee of $5.

## Opening hours
The gym opens at 6 am and closes at 10 pm. It is closed on public holidays.

## Lost locker keys
{LOST_KEY["harbour"]}

## Guests
A member may bring one guest on each visit. Guests sign the visitors' book at reception.

## Cancelling
Members may cancel with thirty days' written notice. No refund is given for part of a month.
""",
    "summit": f"""# Summit Fitness

## Fees
Your monthly membership is $55, collected by direct debit. {LOST_KEY["summit"]} Prices are \
reviewed each January.

## Opening hours
We are open from 7 am to 9 pm on weekdays. At weekends the doors close at 5 pm.

## Guests
Friends are welcome as guests if you stay with them. Each guest needs a day pass.

## Cancelling
You can cancel your membership by email. It then ends on the last day of the next month.
""",
    "valley": f"""# Valley Club

## Fees
The subscription is $480 a year, payable in advance. Students pay half of that fee.

## Opening hours
The club is open daily between 5 am and midnight. Last entry is one hour before closing.

## Guests
Guests must be accompanied by a member. {LOST_KEY["valley"]} No guest may visit more than \
twice a month.

## Cancelling
Membership is cancelled by a letter to the secretary. Three months' notice is required.
""",
    "river": """# River Studio

## Fees
A monthly pass is $30, due on the day that you joined. We accept cards and cash.

## Opening hours
The studio opens at 8 am every day. It shuts at 8 pm, or at noon on Sundays.

## Guests
Your first guest each month is free. Other guests pay at the door.

## Cancelling
Cancel at any time in the app. Nothing more is charged after you cancel.
""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("clubs")
    for name, text in CLUBS.items():
        (path / f"{name}.md").write_text(text, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def clubs(folder):
    return ta.align(folder)


def by_club(row):
    return {
        next(name for name in CLUBS if id.endswith(f"{name}.md")): cell
        for id, cell in row.coverage.items()
    }


def shown(row):
    present = {name: cell for name, cell in by_club(row).items() if cell.verdict != "missing"}
    return {name: (*cell.evidence, cell.nearest)[0].text for name, cell in present.items()}


@pytest.mark.parametrize("rerank", [True, False])
def test_a_subject_gets_one_row_wherever_it_stands(folder, rerank):
    result = ta.align(folder, rerank=rerank)
    (row,) = [row for row in result.rows if shown(row) == LOST_KEY]
    assert "key" in row.label.lower()
    assert by_club(row)["river"].nearest.text in CLUBS["river"]
    # Harbour's section has no topic, and is no second row beside its subtopic.
    assert [u.subtopic for u in result.unmatched if "key" in u.label.lower()] in ([], [row.id])


def test_no_two_rows_say_the_same(aligned, clubs):
    for result in (aligned, clubs):
        assert [row.id for row in result.rows] == list(range(len(result.rows)))
        assert len({row.label.casefold() for row in result.rows}) == len(result.rows)
        said = [
            frozenset((id, c.evidence[0].span) for id, c in row.coverage.items() if c.evidence)
            for row in result.rows
        ]
        assert len(set(said)) == len(said)


def test_one_subject_has_one_row_under_two_wordings(aligned):
    assert [row.label for row in aligned.rows if "notice" in row.label.lower()] == ["Hours' notice"]


def test_rows_in_another_script_are_not_all_taken_for_repeats(leases):
    cyrillic = {ord("a") + at: ord("\u0430") + at for at in range(26)}
    result = ta.align([lease.text.lower().translate(cyrillic) for lease in leases], rerank=False)
    assert len(result.subtopics) > 3


def test_documents_past_the_sample_have_the_same_subtopics(leases):
    texts = [f"Flat {number}\n\n{lease.text}" for number in range(3) for lease in leases]
    result = ta.align(texts, rerank=False)
    applied = result.model.apply(texts, rerank=False)
    assert result.subtopics
    for row, again in zip(result.subtopics, applied.subtopics, strict=True):
        assert [c.evidence for c in row.coverage.values()] == [
            c.evidence for c in again.coverage.values()
        ]


def test_a_subtopic_is_shared_and_lies_in_its_parent(aligned):
    assert aligned.subtopics
    for row in aligned.subtopics:
        assert verdicts(row).count("covered") > 1 and "mentioned" not in verdicts(row)
        assert row.parent is None or any(
            extent.span[0] <= cell.evidence[0].span[0] < extent.span[1]
            for id, cell in row.coverage.items()
            for extent in aligned.passages(row.parent, id) * bool(cell.evidence)
        )


def test_a_covered_cell_shows_one_sentence_of_its_extents(aligned):
    for row in aligned.topics:
        for id, cell in row.coverage.items():
            extents = aligned.passages(row.id, id)
            assert (cell.verdict == "covered") == bool(extents) == bool(cell.evidence)
            for passage in cell.evidence:
                assert passage.text == aligned.document(id).text[slice(*passage.span)]
                assert passage.sentences[1] - passage.sentences[0] == 1
                assert any(e.span[0] <= passage.span[0] < e.span[1] for e in extents)


def test_a_covered_cell_shows_the_rule_before_its_details(aligned):
    rents = [cell.evidence[0].text for cell in aligned.topic("Rent").coverage.values()]
    assert all("$" in text and "late" not in text for text in rents)


def test_a_cell_with_no_clause_number_cites_its_heading(clubs):
    assert by_club(clubs.topic("Opening hours"))["river"].evidence[0].citation == "“Opening hours”"


def test_a_saved_model_keeps_its_subtopics_and_no_sentence(aligned, leases, tmp_path):
    aligned.model.save(tmp_path / "leases.topics")
    applied = ta.TopicModel.load(tmp_path / "leases.topics").apply(leases)
    assert applied.subtopics == aligned.subtopics != ()
    with zipfile.ZipFile(tmp_path / "leases.topics") as archive:
        header = json.dumps(json.loads(archive.read("model.json")), ensure_ascii=False).lower()
    for lease in leases:
        words = lease.text.lower().split()
        assert not any(" ".join(words[at : at + 8]) in header for at in range(len(words) - 8))


def test_a_saved_checklist_keeps_the_subtopics(aligned, leases, tmp_path):
    aligned.write_checklist(tmp_path / "topics.toml")
    again = ta.review(leases[:1], tmp_path / "topics.toml", rerank=False)
    assert {row.label for row in again.topics} == {row.label for row in aligned.rows}


def test_cells_against_a_template_depend_on_their_own_document(leases):
    template, *others = leases
    together = ta.align(others, template=template)
    alone = ta.align(others[2:3], template=template)
    assert together.subtopics == ()
    assert [row.coverage[others[2].id] for row in together.topics] == [
        row.coverage[others[2].id] for row in alone.topics
    ]


def test_a_topic_that_is_surely_in_one_of_several_sentences_is_not_missing(leases):
    _, birch, *_, elm = leases
    cell = ta.align([elm], template=birch).cell("Demise and duration", elm.id)
    assert cell.verdict == "mentioned" and "fixed period of six" in cell.nearest.text


def test_the_order_of_the_documents_changes_no_row(aligned, leases):
    assert ta.align(leases[::-1]).rows == aligned.rows


def test_versions_of_one_text_have_no_row_for_each_common_sentence(leases):
    text = leases[0].text
    result = ta.align([text, text.replace("$50", "$75")], rerank=False)
    assert all("$75" in row.coverage["1"].evidence[0].text for row in result.subtopics)


def test_a_blank_document_changes_no_subtopic(aligned, leases):
    result = ta.align([*leases, " "])
    assert [(row.label, list(row.coverage.values())[:-1]) for row in result.subtopics] == [
        (row.label, list(row.coverage.values())) for row in aligned.subtopics
    ]


def test_a_clause_that_a_copy_of_the_template_lost_is_missing_beside_its_sibling():
    kept = (
        "1. Payment dispute. If the customer disputes an invoice, it must tell the provider "
        "before the payment is due, and pay the rest of the fees.\n\n"
        "2. Pets. Dogs and cats stay on a leash in the garden, and are fed indoors.\n\n"
        "3. Fire safety. The smoke alarm and the extinguisher are inspected every spring.\n\n"
    )
    lost = "4. Payment. The customer pays the fees in each invoice to the provider when due.\n"
    result = ta.align([kept], template=kept + lost)
    assert [row.coverage["0"].verdict for row in result.topics] == ["covered"] * 3 + ["missing"]


def test_the_clause_of_two_near_copies_shares_a_row_with_its_kin(leases):
    texts = [lease.text for lease in leases]
    result = ta.align([texts[1].replace("the ", "this ", 3), *texts], rerank=False)
    assert topic_of(result, 0, "sublet") == topic_of(result, 1, "sublet the apartment") is not None
