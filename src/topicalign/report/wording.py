"""How close two passages are in wording, and which passage stands for a topic."""

import re
from collections import Counter

from rapidfuzz.distance import Indel, Levenshtein

from topicalign.report.grid import Cell, Row

# Below this share of words in common, and in order, a diff is harder to read than the two texts.
CLOSE = 0.6

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = r"\u3001-\u30ff\u3400-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_MARKUP = re.compile(r"^#{1,6}(?=\s)|\*\*", re.MULTILINE)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def likeness(left: Cell, right: Cell) -> float:
    """The share of both cells' words that they have in common, and in order."""
    return Indel.normalized_similarity(_wording(left), _wording(right))


def changes(before: Cell, after: Cell) -> list[tuple[str, str]]:
    """Each run of words that was replaced, with its replacement. Either may be empty."""
    old, new = _wording(before), _wording(after)
    return [
        (
            " ".join(old[edit.src_start : edit.src_end]),
            " ".join(new[edit.dest_start : edit.dest_end]),
        )
        for edit in Levenshtein.opcodes(old, new)
        if edit.tag != "equal"
    ]


def _wording(cell: Cell) -> list[str]:
    """A cell's words. Wrapping, markup, the style of quotes and numbering are not wording."""
    found = []
    for passage in cell.passages:
        text = _MARKUP.sub("", passage.text.translate(_STRAIGHT_QUOTES))
        found += words(_unnumbered(text, passage.clause) if passage.clause else text)
    return found


def _unnumbered(text: str, clause: str) -> str:
    """Without the clause's number, as in "4." or "Article 4:", and those of 4.1 and 4.2 in it."""
    number = re.escape(clause)
    text = re.sub(rf"\A\s*(?:[^\W\d]+\s+)?[§(\s]*{number}[.):]*(?!\S)", "", text)
    return re.sub(rf"(?m)^[ \t]*{number}(?:\.\d+)+\.?(?=\s+[^\sa-z])", "", text)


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
