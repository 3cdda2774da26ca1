"""Whether a label says what another says."""

import re
from collections.abc import Iterable
from functools import cache, partial

from topicalign.alignment.labels.words import conjunctions
from topicalign.documents.structure.numerals import numeral
from topicalign.text.words import title_stems

_TOKEN = re.compile(r"[^\W_]+")
# Neither is a stem, yet they tell "Phase 1" or "Class A" from the next.
_FIGURE_OR_LETTER = re.compile(r"\b\d+\b|(?<= )[A-Z]$")
# "Second", "2nd" and "II" are all "2".
_NUMBERS = {
    numeral(first, count).lower(): str(count)
    for first in ("First", "1st", "I")
    for count in range(1, 21)
}


class UsedLabels:
    """Labels are the same if their stems and numbers are, in any order."""

    def __init__(self, language: str, broader: Iterable[str] = ()) -> None:
        """`broader` labels are those of rows above, so one of their parts may name a finer row."""
        self._meaning = cache(partial(_meaning, language))
        self._joint = re.compile(rf", |/| (?:{'|'.join(conjunctions(language))}) ", re.IGNORECASE)
        self._wholes = set(map(self._meaning, broader))
        self._parts: set[frozenset[str]] = set()

    def add(self, label: str) -> None:
        self._wholes.add(self._meaning(label))
        self._parts |= self._parts_of(label)

    def has(self, label: str) -> bool:
        return self._meaning(label) in self._wholes

    def has_like(self, label: str) -> bool:
        """Whether it lists a used label, or one lists it, as "Design and construction" does."""
        return self._meaning(label) in self._parts or bool(self._parts_of(label) & self._wholes)

    def _parts_of(self, label: str) -> set[frozenset[str]]:
        return set(filter(None, map(self._meaning, self._joint.split(label))))


def _meaning(language: str, label: str) -> frozenset[str]:
    figured = _TOKEN.sub(lambda token: _NUMBERS.get(token[0].lower(), token[0]), label)
    return title_stems(figured, language).union(_FIGURE_OR_LETTER.findall(figured))
