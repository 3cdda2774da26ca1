import json
import pickle
import shutil
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download
from samples import FIRE, PETS, RENT, encoding
from tokenizers import Tokenizer

import topicalign as ta
from topicalign.features.embedders.resolve import load_embedder

MINILM = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"
TEXT = "The tenant pays the rent on the first day of each month."


def hashed_words(texts):
    vectors = np.zeros((len(texts), 64))
    for row, text in enumerate(texts):
        for word in text.split():
            vectors[row, zlib.crc32(word.encode()) % 64] += 1
    return vectors


def recording(seen, function=hashed_words):
    return lambda texts: seen.extend(texts) or function(texts)


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.fixture(scope="module")
def token_vectors():
    """The model run directly, with no topicalign in between."""
    session = onnxruntime.InferenceSession(hf_hub_download(MINILM, WEIGHTS))
    tokenizer = encoding(Tokenizer.from_pretrained(MINILM))

    def run(text):
        padded = tokenizer.encode(text)
        ids = np.array([padded.ids[: sum(padded.attention_mask)]])
        feed = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        return session.run(None, feed)[0][0]

    return run


@pytest.fixture
def folder(tmp_path):
    shutil.copy(hf_hub_download(MINILM, "tokenizer.json"), tmp_path)
    shutil.copy(hf_hub_download(MINILM, WEIGHTS), tmp_path / "model.onnx")
    (tmp_path / "1_Pooling").mkdir()
    return tmp_path


def test_a_hub_model_gives_the_mean_of_its_tokens(token_vectors):
    (vector,) = load_embedder(MINILM).embed([TEXT])
    assert vector.dtype == np.float32
    assert vector == pytest.approx(unit(token_vectors(TEXT).mean(axis=0)), abs=1e-5)


def test_a_hub_model_finds_the_topics():
    result = ta.segment(" ".join([RENT, PETS, FIRE]), embedder=MINILM)
    assert [segment.sentences for segment in result.segments] == [(0, 8), (8, 16), (16, 24)]


def test_a_vector_does_not_depend_on_its_neighbours():
    embedder = load_embedder(MINILM)
    together = embedder.embed([FIRE, TEXT, " ", "Yes."])
    assert np.array_equal(together[1], embedder.embed([TEXT])[0])
    assert not together[2].any()
    assert embedder.embed([]).shape == (0, 384)


@pytest.mark.parametrize(
    ("declared", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda t: t[0]),
        ({"pooling_mode": "max"}, lambda t: t.max(axis=0)),
        ({"pooling_mode": ["lasttoken", "mean"]}, lambda t: np.append(t[-1], t.mean(axis=0))),
    ],
)
def test_a_folder_is_pooled_as_it_declares(folder, token_vectors, declared, pool):
    (folder / "1_Pooling/config.json").write_text(json.dumps(declared))
    (vector,) = load_embedder(folder).embed([TEXT])
    assert vector == pytest.approx(unit(pool(token_vectors(TEXT))), abs=1e-5)


def test_text_past_the_declared_limit_is_read_in_windows(folder, token_vectors):
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 6}')
    halves = ["the tenant pays rent", "dogs must stay outside"]
    expected = sum(token_vectors(half).mean(axis=0) for half in halves)
    (vector,) = load_embedder(folder).embed([" ".join(halves)])
    assert vector == pytest.approx(unit(expected), abs=1e-5)


def test_an_embedder_comes_back_by_name_and_pickles_without_weights(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    embedders = [load_embedder(given) for given in (None, MINILM, folder.name)]
    monkeypatch.chdir(folder)
    for embedder in embedders:
        pickled = pickle.dumps(embedder)
        assert len(pickled) < 1000
        for again in (pickle.loads(pickled), load_embedder(embedder.name)):
            assert np.array_equal(again.embed([TEXT]), embedder.embed([TEXT]))


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.onnx", None, "no onnx/model.onnx"),
        ("model.onnx", "half a download", "cannot be loaded"),
        ("tokenizer.json", None, "tokenizer.json"),
        ("1_Pooling/config.json", '{"pooling_mode": "median"}', "median"),
        ("modules.json", '[{"type": "models.Dense", "path": "2_Dense"}]', "Dense layer"),
    ],
)
def test_a_broken_folder_is_named(folder, file, content, cause):
    (folder / file).write_text(content) if content else (folder / file).unlink()
    with pytest.raises(ta.TopicAlignError, match=f"{folder.name}.*{cause}"):
        ta.segment(RENT, embedder=folder)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("./no/such/folder", "no/such/folder is not a folder"),
        ("not a name", "'not a name' is no folder, and cannot be fetched"),
        ("function:encode", "function encode.*Pass the function"),
        (7, "embedder must be"),
    ],
)
def test_an_unknown_embedder_is_named(given, message):
    with pytest.raises(ta.TopicAlignError, match=message):
        ta.segment("", embedder=given)


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(ta.TopicAlignError, match=r"pip install .*\[onnx\]"):
        ta.segment(RENT, embedder="nobody/no-model")


def test_a_function_sees_each_wording_once_and_is_scaled():
    seen = []
    vectors = load_embedder(recording(seen)).embed(["a b", "", "a\nb", "c"])
    assert seen == ["a b", "c"]
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 0, 1, 1])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda n: np.ones(n), r"shape \(8,\) for 8 texts"),
        (lambda n: np.ones((n - 1, 4)), r"shape \(7, 4\)"),
        (lambda n: np.ones((n, 0)), r"shape \(8, 0\)"),
        (lambda n: np.full((n, 4), np.nan), "NaN or infinity for 'The tenant"),
        (lambda n: [[1.0] * (i + 1) for i in range(n)], "no table of numbers"),
        (lambda n: None, r"shape \(\)"),
    ],
)
def test_a_functions_bad_answer_is_named(answer, cause):
    def my_encoder(texts):
        return answer(len(texts))

    with pytest.raises(ta.TopicAlignError, match=f"my_encoder returned.*{cause}"):
        ta.segment(RENT, embedder=my_encoder)


def test_a_function_must_keep_its_width():
    embedder = load_embedder(lambda texts: np.ones((len(texts), len(texts))))
    embedder.embed(["a", "b"])
    with pytest.raises(ta.TopicAlignError, match="rows of 2 numbers and then of 1"):
        embedder.embed(["c"])


def test_the_cache_spares_known_sentences_and_changes_nothing(tmp_path):
    ta.segment(RENT, embedder=recording([]), cache=tmp_path / "new/cache")
    seen, text = [], RENT + " " + PETS
    result = ta.segment(text, embedder=recording(seen), cache=tmp_path / "new/cache")
    assert sum(sentence in RENT for sentence in seen) == 0
    assert sum(sentence in PETS for sentence in seen) == 8
    assert result == ta.segment(text, embedder=hashed_words)


def test_the_cache_tells_apart_functions_of_one_name(tmp_path):
    for function in (lambda t: hashed_words(t), lambda t: hashed_words(t)[:, ::-1]):
        cached = load_embedder(function, tmp_path).embed([TEXT])
        assert np.array_equal(cached, load_embedder(function).embed([TEXT]))


def test_several_writers_share_a_cache(tmp_path):
    texts = [f"sentence number {i}" for i in range(600)]
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: load_embedder(hashed_words, tmp_path).embed(texts), "1234"))
    assert all(np.array_equal(run, load_embedder(hashed_words).embed(texts)) for run in runs)


def test_an_unusable_cache_is_named_and_left_alone(tmp_path):
    load_embedder(hashed_words, tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_text("something else entirely")
    for cache in (tmp_path, file):
        with pytest.raises(ta.TopicAlignError, match=f"cache .*{file.name}.* cannot be used"):
            load_embedder(hashed_words, cache)
    assert file.read_text() == "something else entirely"


def test_a_cache_changes_nothing_with_the_default_vectors(leases, tmp_path):
    for lease in leases:
        assert ta.segment(lease.text.replace("\n", " "), cache=tmp_path, detail=3) == ta.segment(
            lease.text.replace("\n", " "), detail=3
        )
    assert not list(tmp_path.iterdir())
