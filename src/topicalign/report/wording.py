"""How close two passages are in wording, and which passage stands for a topic."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from topicalign.report.grid import Cell, Row

# Below this share of words in common, and in order, a diff is harder to read than the two texts.
CLOSE = 0.5

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = r"\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def likeness(left: Sequence[str], right: Sequence[str]) -> float:
    """The share of both texts' words that lie in their longest common subsequence."""
    return Indel.normalized_similarity(left, right)


def reference_cell(row: Row, template: str | None) -> Cell | None:
    """The template's cell or, failing that, the one whose words the others share most."""
    cells = row.covering
    if not cells:
        return None
    if cells[0].document.id == template:
        return cells[0]
    vocabularies = [set(words(cell.text.casefold())) for cell in cells]
    users = Counter(word for vocabulary in vocabularies for word in vocabulary)
    mean_size = users.total() / len(cells)
    dice = [sum(users[word] - 1 for word in v) / (len(v) + mean_size or 1) for v in vocabularies]
    return cells[dice.index(max(dice))]
