"""With a checklist, align, a saved model and review give the same cells."""

import zipfile
from dataclasses import replace

import pytest
from samples import RENT, assert_tiles, topic_of

import topicalign as ta

OWN = {
    "Rent": {"answer": "amount", "at_most": "$1,500"},
    "Pets": ["No ferret may be kept at Quince House."],
    "Smoking": {"forbidden": True},
}


def cells(result):
    return {(row.label, id): cell for row in result.topics for id, cell in row.coverage.items()}


@pytest.fixture(scope="module")
def reviewed(leases):
    return ta.review(leases, "lease", rerank=False)


@pytest.fixture(scope="module")
def listed(leases):
    return ta.align(leases, checklist="lease", rerank=False)


def test_align_has_the_cells_and_rows_of_review(listed, reviewed):
    assert [replace(row, keywords=()) for row in listed.topics] == list(reviewed.topics)
    assert {cell.verdict for cell in listed.topic("Rent").coverage.values()} == {"covered"}
    assert ta.Alignment.from_dict(listed.to_dict()) == listed


def test_extents_tile_the_text_and_hold_their_evidence(listed, leases):
    for document, lease in zip(listed.documents, leases, strict=True):
        assert_tiles(document.segments, lease.text)
        for row in listed.topics:
            cell, extents = row.coverage[document.id], listed.passages(row.id, document.id)
            starts = [passage.span[0] for passage in cell.evidence]
            holds = any(e.span[0] <= start < e.span[1] for e in extents for start in starts)
            assert holds or not extents, (row.label, document.id)
    assert all(listed.passages("Rent", lease.id) for lease in leases)


def test_a_paragraph_that_answers_two_topics_is_parted(leases):
    law = "This lease is governed by the laws of Oregon."
    deposit = "The tenant shall pay a security deposit of $900 on signing."
    text = f"The tenant shall clean.\n\n{deposit} {law}\n\nWe may enter."
    result = ta.align([text, *leases[:2]], checklist=["Security deposit", "Governing law"])
    assert [topic_of(result, 0, words) for words in (deposit, law)] == [0, 1]


@pytest.mark.filterwarnings("error")
def test_a_saved_model_has_them_too(listed, reviewed, leases, tmp_path):
    listed.model.save(tmp_path / "m.topics")
    model = ta.TopicModel.load(tmp_path / "m.topics")
    assert cells(model.apply(leases[:2], rerank=False)).items() <= cells(reviewed).items()
    assert (
        cells(next(model.apply_each(leases[4:], rerank=False))).items() <= cells(reviewed).items()
    )


def test_own_examples_are_saved_only_on_request(leases, tmp_path):
    result, path = ta.align(leases[:2], checklist=OWN), tmp_path / "m.topics"
    with pytest.warns(ta.TopicAlignWarning, match="examples=True"):
        result.model.save(path)
    assert b"Quince" not in zipfile.ZipFile(path).read("model.json")
    result.model.save(path, examples=True)
    assert cells(ta.TopicModel.load(path).apply(leases[:2])) == cells(result)


def test_corrections_change_cells_and_extents(leases):
    first, second = leases[:2]
    quote = second.text[slice(*second.sentences[-1])]
    corrections = [
        {"document": first.id, "topic": "Pets", "verdict": "missing"},
        {"document": second.id, "topic": "Smoking", "verdict": "covered", "quote": quote},
    ]
    result = ta.align([first, second], checklist=OWN, corrections=corrections)
    applied = result.model.apply([first, second], corrections=corrections)
    for found in result, applied:
        assert cells(found) == cells(ta.review([first, second], OWN, corrections=corrections))
        assert found.cell("Pets", first.id).corrected and not found.passages("Pets", first.id)
        assert topic_of(found, 1, quote) == 2 and len(found.corrections) == 2


def test_copies_that_were_corrected_apart_have_their_own_extents(leases):
    copies = [{"id": id, "text": leases[0].text} for id in "ab"]
    corrections = [{"document": "a", "topic": "Pets", "verdict": "missing"}]
    result = ta.align(copies, checklist=["Pets"], corrections=corrections)
    for id in "ab":
        assert bool(result.passages(0, id)) == (result.cell(0, id).verdict == "covered")
    assert not result.passages(0, "a")


def test_corrections_need_a_checklist(aligned):
    with pytest.raises(ta.TopicAlignError, match=r"corrections.*checklist"):
        ta.align([RENT], corrections=[])
    with pytest.raises(ta.TopicAlignError, match=r"corrections.*checklist"):
        aligned.model.apply([RENT], corrections=[])


def test_a_faulty_correction_stops_a_model(listed):
    with pytest.raises(ta.TopicAlignError, match="Zebras"):
        listed.model.apply(
            [RENT], corrections=[{"document": "0", "topic": "Zebras", "verdict": "missing"}]
        )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda saved: saved.pop("format"), "no format number"),
        (lambda saved: saved.update(format=2), "Upgrade"),
        (lambda saved: saved["topics"][1].update(id="one"), r"topics\[1\]\.id"),
        (lambda saved: saved["topics"][0]["coverage"].popitem(), "has no cell for"),
    ],
)
def test_damaged_json_says_where(listed, damage, message):
    damage(saved := listed.to_dict())
    with pytest.raises(ta.TopicAlignError, match=message):
        ta.Alignment.from_dict(saved)
