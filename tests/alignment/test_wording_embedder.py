"""An alignment compares wording with the embedder that made it."""

from collections import Counter
from pathlib import Path

import pytest

import topicalign as ta
from topicalign.features.embedders.static import StaticEmbedder

LEASES = sorted((Path(__file__).parents[2] / "examples/leases").iterdir())[:3]


@pytest.fixture
def run():
    seen = Counter()

    def embedder(texts):
        seen.update(texts)
        return StaticEmbedder().embed(texts)

    alignment = ta.align(LEASES, embedder=embedder)
    seen.clear()
    return alignment, seen


def test_the_page_asks_the_chosen_embedder_for_each_word_once(run, tmp_path):
    alignment, seen = run
    alignment.write_html(tmp_path / "page.html")
    assert seen["tenant"] == max(seen.values()) == 1


def test_wording_asks_the_chosen_embedder(run):
    alignment, seen = run
    alignment.wording("Rent", *(document.id for document in alignment.documents[:2]))
    assert "rent" in seen


def test_a_restored_result_says_that_it_lacks_its_embedder(run):
    restored = ta.Alignment.from_dict(run[0].to_dict())
    with pytest.warns(ta.TopicAlignWarning, match="function:embedder, which cannot be loaded"):
        assert restored.wording("Rent", *(d.id for d in restored.documents[:2])).couples
