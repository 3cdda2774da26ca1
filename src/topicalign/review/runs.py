"""Texts as runs of characters between spaces. They are read once, for both tables of vectors."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, filterfalse

import numpy as np

from topicalign.numeric.arrays import Ints
from topicalign.numeric.vectors import ranges
from topicalign.text.words import tidy

_REMEMBERED = 1 << 16  # runs, in about 10 MB
ID_BYTES = 8


class Lexicon:
    """The ids that each run stands for. `learn` gives those of new runs, as packed int64."""

    def __init__(self, learn: Callable[[list[str]], Iterable[bytes]]) -> None:
        self._learn = learn
        self._known: dict[str, bytes] = {}

    def ids(self, runs: Sequence[str]) -> tuple[Ints, Ints]:
        """All the runs' ids, end to end, and how many each run has."""
        # Forgotten by replacing it, since another thread may be reading it.
        self._known = known = self._known if len(self._known) < _REMEMBERED else {}
        if new := list(filterfalse(known.__contains__, runs)):
            known.update(zip(new, self._learn(new), strict=True))
        packed = list(map(known.__getitem__, runs))
        sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // ID_BYTES
        return np.frombuffer(b"".join(packed), np.int64), sizes


class Runs:
    """In plain Python, since loading a kernel would take longer than reviewing a few documents."""

    def __init__(self, texts: Sequence[str]) -> None:
        numbers: dict[str, int] = defaultdict(count().__next__)
        split = [tidy(text).lower().split() for text in texts]
        self.n_texts = len(texts)
        self._owners = np.repeat(np.arange(len(texts)), list(map(len, split)))
        self._uses = np.fromiter(map(numbers.__getitem__, chain.from_iterable(split)), np.int64)
        self._distinct = list(numbers)

    def translated(self, lexicon: Lexicon) -> tuple[Ints, Ints]:
        """Each use of an id, in order, and the number of the text that it is in."""
        ids, sizes = lexicon.ids(self._distinct)
        lengths = sizes[self._uses]
        starts = sizes.cumsum()[self._uses] - lengths
        return ids[ranges(starts, lengths)], np.repeat(self._owners, lengths)
