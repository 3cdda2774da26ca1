"""What a release's manual showed keeps working, and what it saved still opens."""

import json
import tomllib
from pathlib import Path

import pytest
from release import surface

import topicalign as ta
from topicalign.checklists.checklist import as_checklist

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/shown.txt"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def loaded(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_what_the_manuals_showed_is_still_there():
    pinned = surface.pinned()
    assert "argument topicalign.review 1 checklist = none" in pinned
    # CHANGELOG.md has the upgrade step for this default.
    pinned = {line.replace("--jobs = 1", "--jobs = None") for line in pinned}
    assert sorted(pinned - surface.whole_surface()) == []


def as_saved(value, saved):
    """`value` without the keys that later releases added."""
    if isinstance(saved, dict):
        return {key: as_saved(value[key], item) for key, item in saved.items()}
    if isinstance(saved, list):
        return [as_saved(*pair) for pair in zip(value, saved, strict=True)]
    return value


@pytest.mark.parametrize("method", ["auto", "wmi"])
def test_a_saved_result_opens_whole_and_can_be_reported(release, method, tmp_path):
    saved = loaded(release / f"result-{method}.json")
    result = ta.Alignment.from_dict(saved)
    assert as_saved(result.to_dict(), saved) == saved
    result.write_html(tmp_path / "page.html")
    assert result.topics[0].label in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_saved_model_applies_and_can_be_saved_again(release, tmp_path):
    model = ta.TopicModel.load(release / "model.topics")
    assert model.labels == tuple(surface.CHECKLIST)
    result = model.apply([surface.LEASES / "elm-cottage.txt"])
    verdicts = [cell.verdict for topic in result.topics for cell in topic.coverage.values()]
    assert verdicts == ["covered", "covered", "missing"]
    assert result.topics[0].group == "Money"
    assert model.classify("May I keep a dog?")[0].label == "Pets"
    model.save(tmp_path / "again.topics")
    again = ta.TopicModel.load(tmp_path / "again.topics")
    assert again.apply([surface.LEASES / "elm-cottage.txt"]).to_dict() == result.to_dict()


@pytest.mark.parametrize("suffix", [".toml", ".csv", ".txt"])
def test_a_saved_checklist_opens_whole(release, suffix):
    topics = as_checklist(release / f"checklist{suffix}")
    assert [topic.name for topic in topics] == list(surface.CHECKLIST)
    if suffix != ".txt":
        saved = tomllib.loads((release / "checklist.toml").read_text(encoding="utf-8"))
        assert [(t.description, list(t.examples), t.group) for t in topics] == [
            (t["description"], t["examples"], t.get("group")) for t in saved.values()
        ]


def saved_as(pattern):
    return pytest.mark.parametrize(
        "path",
        sorted(Path(__file__).parent.glob(f"*/{pattern}")),
        ids=lambda path: f"{path.parent.name}/{path.name}",
    )


@saved_as("review.json")
def test_a_saved_review_opens_whole(path):
    assert as_saved(ta.Review.from_dict(loaded(path)).to_dict(), loaded(path)) == loaded(path)


@saved_as("subtopics.json")
def test_saved_subtopics_open_whole_and_apply(path):
    saved = ta.Alignment.from_dict(loaded(path))
    assert as_saved(saved.to_dict(), loaded(path)) == loaded(path)
    applied = ta.TopicModel.load(path.with_suffix(".topics")).apply(surface.named_leases()[4:])
    nesting = [[(row.label, row.parent) for row in grid.subtopics] for grid in (saved, applied)]
    assert nesting[0] == nesting[1] != []


@saved_as("comparison.json")
def test_a_saved_comparison_opens_whole(path):
    assert as_saved(ta.Comparison.from_dict(loaded(path)).to_dict(), loaded(path)) == loaded(path)


@saved_as("corrections.*")
def test_saved_corrections_still_hold(path):
    review = ta.review(surface.named_leases(), surface.RULES, corrections=path)
    pets, rent = review.cell("Pets", "birch-court.txt"), review.cell("Rent", "alder-street.txt")
    assert (pets.corrected, pets.verdict, pets.note) == (True, "missing", "Ask.")
    assert (rent.evidence[0].text, rent.reviewer) == ("rent of $1,450 a month", "A")
