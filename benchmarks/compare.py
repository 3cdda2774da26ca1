"""`compare` on seeded revisions of real contracts, beside a paragraph diff."""

import json
import lzma
import re
import sys
import warnings
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from corpora import ROOT
from measuring import print_table

import topicalign as ta

sys.path.append(str(Path(__file__).parents[1]))
from training.revisions import KINDS, REWRITTEN, TO_PAIR, WHOLE, Reviser, overlap, words


@dataclass(frozen=True)
class Reported:
    """A change's passages, and the spans that it marks in each. A passage may be None."""

    old: tuple | None
    new: tuple | None
    marks: tuple[list, list]
    is_move: bool = False
    rename: str | None = None


def ours(revision):
    found = []
    for change in ta.compare(revision.old, revision.new).changes:
        old, new = (passage and passage.span for passage in (change.old, change.new))
        marks = [edit.old for edit in change.edits], [edit.new for edit in change.edits]
        if not (old and new):
            marks = [old] if old else [], [new] if new else []
        rename = change.label if change.is_rename else None
        found.append(Reported(old, new, marks, change.kind == "moved", rename))
    return found


def paragraph_diff(revision):
    """difflib on paragraphs, blind to wraps and quotes. A replaced block pairs them in order."""
    texts = revision.old, revision.new
    spans = [[m.span() for m in re.finditer(r"(?:[^\n]|\n(?!\s*\n))+", text)] for text in texts]
    keys = [[" ".join(words(texts[s][a:b])) for a, b in spans[s]] for s in (0, 1)]
    found = []
    for tag, i, end_i, j, end_j in SequenceMatcher(None, *keys, autojunk=False).get_opcodes():
        for k in range(max(end_i - i, end_j - j) if tag != "equal" else 0):
            old = spans[0][i + k] if i + k < end_i else None
            new = spans[1][j + k] if j + k < end_j else None
            found.append(Reported(old, new, ([old] if old else [], [new] if new else [])))
    return found


def is_reported(revision, edit, changes):
    """Every word that went or came is marked within the edit's paragraphs, and a move is told."""
    for side, (text, spans, wanted) in enumerate(
        [(revision.old, edit.old, edit.gone), (revision.new, edit.new, edit.come)]
    ):
        marks = [m for change in changes for m in change.marks[side] if overlap(m, spans)]
        others = (edit.new, edit.old)[side]
        moves = [  # text that is paired with text elsewhere is told as a whole
            pair[side]
            for change in changes
            if all(pair := (change.old, change.new)) and not change.rename
            if overlap(pair[side], spans)
            and (change.is_move or not overlap(pair[1 - side], others))
        ]
        marked = Counter(word for a, b in marks + moves for word in words(text[a:b]))
        if wanted - marked or (edit.kind == "moved" and not (marks or moves)):
            return False
    return True


def is_paired(edit, changes):
    """One change has most of the old clause and most of the new, and lies mostly within them."""

    def is_mostly(span, spans):
        shared = overlap(span, spans) if span else 0
        return 2 * shared > sum(end - start for start, end in spans)

    return any(
        is_mostly(change.old, edit.old) and is_mostly(change.new, edit.new)
        for change in changes
        if not change.rename
    )


def false_changes(revision, changes):
    """Those that mark nothing in an edited paragraph."""
    edited = [[s for e in revision.edits for s in (e.old, e.new)[side]] for side in (0, 1)]

    def is_true(change):
        if change.rename:
            return revision.renamed and change.rename == " → ".join(revision.renamed)
        marks = ([change.old], [change.new]) if change.is_move else change.marks
        return any(overlap(mark, edited[side]) for side in (0, 1) for mark in marks[side])

    return [change for change in changes if not is_true(change)]


def contracts():
    with lzma.open(ROOT / "review/contracts.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def quality(revisions):
    methods = {"compare": ours, "paragraph diff": paragraph_diff}
    counts = {name: Counter() for name in methods}
    for revision in revisions:
        for name, method in methods.items():
            changes, count = method(revision), counts[name]
            count["false"] += len(false_changes(revision, changes))
            for edit in revision.edits:
                count[edit.kind] += 1
                count[edit.kind, "reported"] += is_reported(revision, edit, changes)
                count[edit.kind, "paired"] += is_paired(edit, changes)

    def row(title, kinds, outcomes):
        cells = (
            sum(count[kind, outcome] for kind in kinds) if outcome in outcomes else ""
            for outcome in ("reported", "paired")
            for count in counts.values()
        )
        return [title, sum(counts["compare"][kind] for kind in kinds), *cells]

    both, moved = ("reported", "paired"), (*TO_PAIR[:2], *REWRITTEN)
    rows = [
        row(k, [k], both if k in (*TO_PAIR, *REWRITTEN, *WHOLE[2:]) else both[:1]) for k in KINDS
    ]
    rows += [row("All moved or rewritten", moved, both), row("All", KINDS, both[:1])]
    print_table(["Edit", "Made", "Reported", "by diff", "Paired", "by diff"], rows)
    false = [[name, count["false"] / len(revisions)] for name, count in counts.items()]
    print_table([f"{len(revisions)} revisions", "False changes in each"], false, digits=2)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    reviser = Reviser(contracts())
    seeded = [reviser.revise(n, seed) for seed in (0, 1, 2) for n in range(len(reviser.texts))]
    quality(seeded)
