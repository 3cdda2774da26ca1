"""The labels' three fits run on a toy corpus, and what they write can be read."""

from pathlib import Path

import pytest

from topicalign.alignment.labels.lexicon import read_model
from topicalign.numeric.weights import read_weights


def test_a_toy_corpus_gives_a_model_that_prefers_what_was_graded_good(
    leases, tmp_path, monkeypatch
):
    pytest.importorskip("torch")
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from training.labels import __main__ as script
    from training.labels import ranker, rows

    cases = [case for case in map(rows.hidden_sections, leases) if case.rows]
    lexicon = script.count_lexicon(leases)
    chunker = script.fit_chunker(cases, lexicon)
    graded = []
    for case in cases:
        words = dict.fromkeys(ranker.wording(case.documents[0].text).split(), ranker.BAD)
        graded.append(ranker.Graded(case, [words | {name: ranker.GOOD} for name in case.names]))
    fitted = script.LabelModel(lexicon, chunker, ranker.fit_ranker(graded, lexicon, chunker))
    script.write_model(fitted, tmp_path)

    model = read_model(read_weights(tmp_path))
    assert model.lexicon.entries == lexicon.entries
    assert model.ranker == fitted.ranker and model.ranker.weights["is_heading"] > 0
