"""Cutting two versions into sentences alike, although their readers may have cut differently."""

import re
from collections.abc import Iterator
from itertools import compress, count, islice, pairwise
from zlib import crc32

from topicalign.comparison.version import Version

# Tokens each side of a cut. Wherever they recur, in either version, the cut recurs.
_CONTEXT = 3
# A longer sentence is cut about once in `_CHUNK` tokens, so that no diff grows large.
_LONGEST = 400
_CHUNK = 50
_FIRST_CELL = re.compile(r"([^\W\d][^|]*+)\|")
_FIELD = re.compile(r"([^\W\d][^\d:$£€¥\n]{0,40}+):?\s*+[$£€¥]?\d[^\n]{0,20}$")
# A shorter sentence, such as "See below.", may be equal by chance.
FEWEST_TELLING_WORDS = 5
# Tokens. No link grows past this, so that no diff does.
LARGEST_LINK = 2000


class Sentences:
    """`bounds` are token positions, and `opens_paragraph` has an entry for each."""

    def __init__(self, version: Version, bounds: list[int]) -> None:
        self.version = version
        self.bounds = bounds
        self.wordings = [" ".join(version.keys[start:stop]) for start, stop in pairwise(bounds)]
        self.opens_paragraph = [bound in version.paragraph_starts for bound in bounds]

    def __len__(self) -> int:
        return len(self.wordings)

    def tokens(self, sentences: range) -> range:
        return range(self.bounds[sentences.start], self.bounds[sentences.stop])

    def size(self, sentences: range) -> int:
        return self.bounds[sentences.stop] - self.bounds[sentences.start]

    def keys(self, sentences: range) -> list[str]:
        return self.version.keys_in(self.tokens(sentences))

    def word_count(self, sentences: range) -> int:
        return self.version.word_count(self.tokens(sentences))

    def is_heading(self, sentences: range) -> bool:
        tokens = self.tokens(sentences)
        return self.version.headings.get(tokens.start) == tokens.stop

    def field_name(self, sentence: int) -> str:
        """The first cell of a row, or what stands before the figure in a line such as "Fee: $5"."""
        tokens = self.tokens(range(sentence, sentence + 1))
        pattern = _FIRST_CELL if tokens.start in self.version.row_starts else _FIELD
        found = pattern.match(self.version.body, *self.version.span(tokens))
        return " ".join(found[1].split()) if found else ""

    def is_paragraph(self, sentences: range) -> bool:
        return self.opens_paragraph[sentences.start] and self.opens_paragraph[sentences.stop]


def cut_alike(old: Version, new: Version) -> tuple[Sentences, Sentences]:
    """Equal runs of tokens get equal cuts."""
    own = [_own_cuts(version) for version in (old, new)]
    own[0].update(_beside_unread(new, old))
    own[1].update(_beside_unread(old, new))
    contexts = {
        tuple(version.keys[cut - _CONTEXT : cut + _CONTEXT])
        for version, cuts in zip((old, new), own, strict=True)
        for cut in cuts
        if cut >= _CONTEXT
    }
    first, second = (
        Sentences(version, sorted(cuts.union(_recurring(version, contexts))))
        for version, cuts in zip((old, new), own, strict=True)
    )
    return first, second


def _beside_unread(partial: Version, other: Version) -> Iterator[int]:
    """An unread page may start or end in mid-sentence. Cut the other version there too."""
    if partial.unread_places:
        width = 2 * _CONTEXT
        before = {
            tuple(partial.keys[max(0, place - width) : place]) for place in partial.unread_places
        }
        after = {tuple(partial.keys[place : place + width]) for place in partial.unread_places}
        yield from (middle + _CONTEXT for middle in _recurring(other, before))
        yield from (middle - _CONTEXT for middle in _recurring(other, after))


def _recurring(version: Version, contexts: set[tuple[str, ...]]) -> Iterator[int]:
    """The middle of each place where a context occurs."""
    windows = zip(
        *(islice(version.keys, shift, None) for shift in range(2 * _CONTEXT)), strict=False
    )
    return compress(count(_CONTEXT), map(contexts.__contains__, windows))


def _own_cuts(version: Version) -> set[int]:
    cuts = {*version.sentence_starts, *version.paragraph_starts, *version.unread_places}
    for start, stop in pairwise(sorted(cuts)):
        if stop - start > _LONGEST:
            cuts.update(_chunked(version.keys, start, stop))
    return cuts


def _chunked(keys: list[str], start: int, stop: int) -> Iterator[int]:
    """Content-defined chunking: an edit moves no cut but those beside it."""
    for at in range(start + _CONTEXT, stop):
        digest = crc32(" ".join(keys[at - _CONTEXT : at]).encode(errors="replace"))
        if keys[at - 1] == ";" or digest % _CHUNK == 0 or at - start == _LONGEST:
            yield at
            start = at
