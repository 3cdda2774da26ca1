"""Random edits of real clauses: nothing is missed, and nothing else is reported."""

import random
import re
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from samples import tracked_wording

import topicalign as ta
from topicalign.comparison.links import heaviest_increasing
from topicalign.report.comparison.redline import redline

LEASES = Path(__file__).parents[2] / "examples/leases"
PARAGRAPHS = [
    " ".join(part.split())
    for path in sorted(LEASES.glob("*.txt"))
    for part in path.read_text("utf-8").split("\n\n")
    if len(part) > 120 and part[:3].isalpha()
]
VOCABULARY = re.findall(r"[a-z]+", " ".join(PARAGRAPHS))

pytestmark = pytest.mark.filterwarnings("ignore::topicalign.TopicAlignWarning")


def revised(chance, paragraphs):
    own = [paragraph.split() for paragraph in paragraphs]
    for _ in range(chance.choice([1, 3, 12])):
        at, to = chance.randrange(len(own)), chance.randrange(len(own))
        start, stop = sorted(chance.randint(0, len(own[at])) for _ in range(2))
        match chance.randrange(9):
            case 0:
                own.insert(to, chance.choice(PARAGRAPHS).split())
            case 1 if len(own) > 1:
                del own[at]
            case 2:
                own.insert(to, own.pop(at))
            case 3:
                own[at : at + 1] = own[at][:start], own[at][start:]
            case 4:
                own[at : at + 2] = [[word for part in own[at : at + 2] for word in part]]
            case 5:
                own[to] += own[at][start:stop]
                del own[at][start:stop]
            case 6:
                own = [[word.replace("Tenant", "Lessee") for word in part] for part in own]
            case _:
                own[at][start : chance.choice([start, start + 1, stop])] = chance.sample(
                    VOCABULARY, chance.randrange(4)
                )
    return "\n\n".join(" ".join(part) for part in own if part)


def words_outside(text, spans, within=None):
    found = re.compile(r"[^\W_]+").finditer(text, *(within or (0, len(text))))
    return [word[0] for word in found if not any(a <= word.start() < b for a, b in spans)]


@pytest.mark.parametrize("seed", range(40))
def test_every_word_is_unchanged_or_inside_a_change(seed, tmp_path):
    chance = random.Random(seed)
    paragraphs = chance.choices(PARAGRAPHS, k=chance.choice([1, 4, 10]))
    texts = "\n\n".join(paragraphs), revised(chance, paragraphs)
    result = ta.compare(*texts)
    clauses = [change for change in result.changes if not change.is_rename]
    sides = list(zip(("old", "new"), texts, strict=True))
    edited = {
        side: [getattr(e, side) for c in result.changes for e in c.edits] for side, _ in sides
    }

    # Without the edits, and without what came, went or moved, the two texts are the same.
    left = []
    for side, text in sides:
        passages = [(c.kind, own) for c in clauses if (own := getattr(c, side))]
        assert all(text[slice(*own.span)] == own.text for _, own in passages)
        assert all(a[1] <= b[0] for a, b in pairwise(sorted(own.span for _, own in passages)))
        whole = [own.span for kind, own in passages if kind != "reworded"]
        left.append(words_outside(text, whole + edited[side]))
    assert left[0] == left[1]

    for change in clauses:
        assert change.kind != "reworded" or change.edits
        if change.old and change.new:
            old, new = (words_outside(t, edited[s], getattr(change, s).span) for s, t in sides)
            assert old == new
            shown = " ".join(run.text for run in redline(result, change) if run.mark != "deleted")
            assert Counter(words_outside(shown, [])) == Counter(words_outside(change.new.text, []))
    starts = [change.new.span[0] for change in result.changes if change.new]
    assert starts == sorted(starts)

    result.write_docx(tmp_path / "redline.docx")
    for mark, text in zip(("ins", "del"), texts, strict=True):
        assert " ".join(tracked_wording(tmp_path / "redline.docx", mark)).split() == text.split()


@pytest.mark.parametrize("seed", range(10))
def test_other_breaks_are_no_change(seed):
    chance = random.Random(seed)
    text = "\n\n".join(chance.choices(PARAGRAPHS, k=8))
    old, new = (
        "".join(word + chance.choices([" ", "\n", "\n\n"], [30, 3, 1])[0] for word in text.split())
        for _ in range(2)
    )
    assert ta.compare(old, new).changes == ()


def test_the_heaviest_increasing_subsequence_against_trying_all():
    chance = random.Random(0)
    for _ in range(50):
        values, weights = chance.sample(range(20), 7), chance.choices(range(1, 9), k=7)
        subsets = (own for size in range(8) for own in combinations(range(7), size))
        rising = [own for own in subsets if all(values[a] < values[b] for a, b in pairwise(own))]
        found = tuple(heaviest_increasing(values, weights))
        assert found in rising
        assert sum(weights[at] for at in found) == max(
            sum(weights[k] for k in own) for own in rising
        )
