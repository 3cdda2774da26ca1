import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from samples import FIRE, PETS, RENT, cuts, topic_of, verdicts

import topicalign as ta


def by_letters(texts):
    return [[text.lower().count(letter) for letter in "abcdefghiklmnoprstuy"] for text in texts]


@pytest.fixture
def saved(aligned, tmp_path):
    aligned.model.save(tmp_path / "leases.topics")
    return tmp_path / "leases.topics"


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        entries = {entry: archive.read(entry) for entry in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for entry, content in entries.items():
            archive.writestr(entry, change(content) if entry == name else content)


def test_a_loaded_model_gives_the_result_of_the_one_saved(aligned, leases, saved):
    applied = ta.TopicModel.load(saved).apply(leases)
    assert applied == aligned.model.apply(leases)
    assert [cuts(document) for document in applied.documents] == [
        cuts(document) for document in aligned.documents
    ]


def test_topics_are_found_in_a_document_left_out_of_the_fit(leases):
    fitted = ta.align(leases[:3] + leases[4:])
    result = fitted.model.apply(leases[3:4])
    assert topic_of(result, 0, "No dogs") == topic_of(fitted, 0, "one cat or one dog")
    assert topic_of(result, 0, "online portal") == topic_of(fitted, 0, "late fee of $50")
    assert verdicts(result.topics[topic_of(fitted, 0, "electricity")]) != ["covered"]


def test_an_unrelated_document_covers_nothing(aligned):
    text = "Glaciers retreat as summers warm. Moraines mark where the ice once ended."
    assert {verdicts(topic)[0] for topic in aligned.model.apply([text]).topics} == {"missing"}


def test_a_result_does_not_depend_on_what_is_applied_with_it(aligned, leases):
    together = aligned.model.apply(leases)
    for at, alone in enumerate(aligned.model.apply_each(leases)):
        assert alone.documents == together.documents[at : at + 1]
        for topic, whole in zip(alone.topics, together.topics, strict=True):
            assert topic.coverage == {leases[at].id: whole.coverage[leases[at].id]}


def test_a_handler_of_unreadable_files_must_be_a_function(aligned):
    with pytest.raises(ta.TopicAlignError, match="on_unreadable must be a function"):
        aligned.model.apply_each([RENT], on_unreadable="skip")


def test_a_listed_topic_that_nobody_covered_is_found_later(leases):
    model = ta.align(leases, checklist=["Rent", "Smoke alarms"]).model
    result = model.apply([f"{RENT}\n\n{PETS}\n\n{FIRE}"])
    assert [segment.topic for segment in result.documents[0].segments] == [0, None, 1]


def test_classify_ranks_the_topics_of_a_query(aligned):
    scores = aligned.model.classify("can I keep a dog?")
    assert scores[0].id == topic_of(aligned, 0, "one cat or one dog")
    assert scores[0].probability > 0.5
    assert aligned.model.classify("glacier moraine")[0].probability < 0.3
    assert {score.probability for score in aligned.model.classify("")} == {0}


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_version_of_the_file_still_opens(version):
    """Each was saved from [RENT PETS FIRE, FIRE RENT PETS]. Never write one again."""
    model = ta.TopicModel.load(Path(__file__).with_name(f"version-{version}.topics"))
    result = model.apply([f"{PETS} {RENT}"])
    pets, rent = (result.topics[segment.topic] for segment in result.documents[0].segments)
    assert len(model.labels) == 3
    assert "dogs" in pets.keywords and "rent" in rent.keywords


def test_the_file_holds_no_sentence(saved):
    with zipfile.ZipFile(saved) as archive:
        header = json.loads(archive.read("model.json"))
    assert (header["version"], header["embedder"]) == (3, "topicalign-1")
    assert not any(" " in stem for stem in header["stems"])


def test_a_function_is_needed_again_and_must_be_the_same(tmp_path, saved):
    path = tmp_path / "letters.topics"
    ta.align([f"{RENT} {PETS}", f"{PETS} {RENT}"], embedder=by_letters).model.save(path)
    assert ta.TopicModel.load(path, embedder=by_letters).labels
    with pytest.raises(ta.TopicAlignError, match="Pass the function"):
        ta.TopicModel.load(path)
    with pytest.raises(ta.TopicAlignError, match="made with the embedder function:by_letters"):
        ta.TopicModel.load(path, embedder=lambda texts: np.flip(by_letters(texts), axis=1))
    with pytest.raises(ta.TopicAlignError, match="made with the embedder topicalign-1"):
        ta.TopicModel.load(saved, embedder=by_letters)


def test_a_newer_file_asks_for_an_upgrade(saved):
    rewritten(saved, "model.json", lambda text: text.replace(b'"version": 3', b'"version": 4'))
    with pytest.raises(ta.TopicAlignError, match=r"version 4.*Upgrade"):
        ta.TopicModel.load(saved)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes((b := path.read_bytes())[:9000] + b"\0" * 9 + b[9009:]),
        lambda path: rewritten(path, "model.json", lambda _: b"[]"),
        lambda path: rewritten(path, "model.json", lambda t: t.replace(b'"rent", ', b"")),
        lambda path: rewritten(path, "moves.npy", lambda content: content[:-4] + b"\xff" * 4),
    ],
    ids=["empty", "cut", "overwritten", "header", "shape", "NaN"],
)
def test_a_damaged_file_is_an_error(saved, damage):
    damage(saved)
    with pytest.raises(ta.TopicAlignError, match=r"leases\.topics: is damaged"):
        ta.TopicModel.load(saved)


def test_a_failed_save_leaves_the_old_file_whole(aligned, saved, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(ta.TopicAlignError, match="No space left"):
        aligned.model.save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
