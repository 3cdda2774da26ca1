"""The words that differ within a pair of passages. Links here are ranges of tokens."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rapidfuzz.distance import Postfix, Prefix

from topicalign.comparison.links import Link
from topicalign.comparison.version import Version
from topicalign.text.words import stop_words

# Tokens. A longer run of equal words always stands between two edits.
_LONGEST_JOINT = 3


def equal_runs(old: list[str], new: list[str], pair: Link) -> Iterator[Link]:
    """The longest runs first (Ratcliff and Obershelp), which reads better than the most words."""
    a, b = old[pair.old.start : pair.old.stop], new[pair.new.start : pair.new.stop]
    head = Prefix.similarity(a, b)
    tail = Postfix.similarity(a[head:], b[head:])
    blocks = [(0, 0, head)]
    if min(len(a), len(b)) > head + tail:
        middle = SequenceMatcher(None, a[head : len(a) - tail], b[head : len(b) - tail], False)
        blocks += [(head + i, head + j, size) for i, j, size in middle.get_matching_blocks()]
    for i, j, size in [*blocks, (len(a) - tail, len(b) - tail, tail)]:
        if size:
            yield Link(pair.old[i : i + size], pair.new[j : j + size])


def between(runs: Sequence[Link], pair: Link) -> Iterator[Link]:
    i, j = pair.old.start, pair.new.start
    for run in runs:
        if i < run.old.start or j < run.new.start:
            yield Link(range(i, run.old.start), range(j, run.new.start))
        i, j = run.old.stop, run.new.stop
    if i < pair.old.stop or j < pair.new.stop:
        yield Link(range(i, pair.old.stop), range(j, pair.new.stop))


def join_close_edits(old: Version, edits: Sequence[Link], is_rewritten: bool = False) -> list[Link]:
    """Join edits that only a chance "the" or comma holds apart, so that phrases stay whole.

    In a passage that `is_rewritten`, any few equal words are chance.
    """
    stops = stop_words(old.document.language)
    joined: list[Link] = []
    for edit in edits:
        while joined:
            kept = old.keys[joined[-1].old.stop : edit.old.start]
            smaller = min(max(len(own.old), len(own.new)) for own in (joined[-1], edit))
            is_chance = is_rewritten or (
                all(key in stops or not key.isalnum() for key in kept) and len(kept) < smaller
            )
            if len(kept) > _LONGEST_JOINT or not (is_chance or 4 * len(kept) <= smaller):
                break
            edit = joined.pop().joined(edit)
        joined.append(edit)
    return joined
