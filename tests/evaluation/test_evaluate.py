import json

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.evaluation import evaluate

SUBJECTS = {"rent": RENT, "pets": PETS, "fire": FIRE}


def record(*subjects, labelled=True):
    sentences = [s for subject in subjects for s in SUBJECTS[subject].split(". ")]
    segments = [
        {"start": 8 * number, "end": 8 * number + 8, "label": subject if labelled else None}
        for number, subject in enumerate(subjects)
    ]
    return {"sentences": sentences, "segments": segments}


def saved(path, records):
    path.write_text("".join(json.dumps(r) + "\n" for r in records), encoding="utf-8")
    return path


LEASES = [record("rent", "pets", "fire")] * 2 + [record("fire", "rent")]


def test_segments_are_scored_against_the_gold(tmp_path):
    shifted = record("rent", "pets", "fire", labelled=False)
    shifted["segments"][0]["end"] = shifted["segments"][1]["start"] = 6
    gold = saved(tmp_path / "gold.jsonl", [shifted, record("pets", "fire", labelled=False)])
    result = evaluate(str(gold), method="mi")
    assert (result.task, result.n_documents) == ("segment", 2)
    assert result.scores["pk"] == result.scores["window_diff"] == pytest.approx(0.2 / 2)
    assert 0 < result.scores["word_pair_error"] < 0.1
    assert json.loads(json.dumps(result.to_dict()))["format"] == 1
    assert "pk=0.100" in repr(result)
    assert "<th>Pk</th><td>10.0%</td>" in result._repr_html_()


def test_recurring_labels_are_scored_as_an_alignment():
    free = evaluate(LEASES, method="wmi")
    assert free.task == "align"
    assert [free.scores[name] for name in ("nmi", "link_f1", "label_error")] == pytest.approx(
        [1, 1, 0]
    )
    assert evaluate(LEASES, method="wmi", order="same").scores["label_error"] > 0.1


def test_groups_are_aligned_apart():
    gold = [record("rent", "pets")] * 2 + [record("pets", "rent")] * 2
    assert evaluate(gold, method="mi", order="same").scores["label_error"] > 0.2
    assert evaluate(gold, method="mi", order="same", group_size=2).scores["label_error"] == 0


def test_a_document_left_over_is_not_scored_alone():
    gold = [record("rent", "pets")] * 2 + [record("pets", "rent")]
    together = evaluate(gold, method="mi", order="same").scores
    assert evaluate(gold, method="mi", order="same", group_size=2).scores == together


def test_documents_of_one_label_are_scored_as_shared_topics():
    result = evaluate([record(subject) for subject in [*SUBJECTS] * 2], method="mi")
    assert result.task == "shared"
    assert result.scores == {"document_pair_error": 0, "document_pair_f1": 1}


def test_the_count_is_withheld_unless_asked_for():
    gold = [record("rent", "rent", "pets", labelled=False)]
    assert evaluate(gold).scores["count_ratio"] == pytest.approx(2 / 3)
    assert evaluate(gold, count="given").scores["count_ratio"] == 1


@pytest.mark.parametrize(
    ("segments", "message"),
    [
        (None, "no list of segments"),
        ([{"start": 0, "end": 7}], "end at 7, but there are 8"),
        ([{"start": 0, "end": 3}, {"start": 4, "end": 8}], "segment 2: .* must start at 3"),
        ([{"start": 0, "end": 0}], "hold a sentence"),
        ([[0, 8]], "not in the form"),
        ([{"start": 0, "end": 8, "label": ["rent"]}], "not in the form"),
    ],
)
def test_a_faulty_gold_record_is_named(tmp_path, segments, message):
    gold = saved(tmp_path / "gold.jsonl", [record("rent") | {"id": "x", "segments": segments}])
    with pytest.raises(ta.TopicAlignError, match=f"gold.jsonl, document 'x'.*{message}"):
        evaluate(gold)


def test_a_broken_line_is_given_by_number(tmp_path):
    gold = tmp_path / "gold.jsonl"
    gold.write_text(json.dumps(record("rent")) + "\n{oops\n", encoding="utf-8")
    with pytest.raises(ta.TopicAlignError, match="line 2"):
        evaluate(gold)


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        (LEASES, {"task": "cluster"}, "task must be"),
        (LEASES, {"method": "mi", "count": "found"}, "needs a count"),
        (LEASES, {"task": "segment", "order": "same"}, "order cannot be used"),
        (LEASES, {"task": "segment", "group_size": 2}, "group_size cannot be used"),
        (LEASES, {"task": "shared"}, "exactly one label"),
        ([record("rent", labelled=False)] * 2, {"task": "align"}, "no labels"),
        ([{"sentences": [], "segments": []}], {}, "nothing to score"),
    ],
)
def test_what_cannot_be_scored_is_an_error(gold, options, message):
    with pytest.raises(ta.TopicAlignError, match=message):
        evaluate(gold, **options)
