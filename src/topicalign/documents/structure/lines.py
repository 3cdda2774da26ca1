"""A text as lines, each with its place."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from topicalign.documents.document import Span


@dataclass(frozen=True)
class Lines:
    """A text's lines without their surrounding white space, and where each whole line starts."""

    whole: Sequence[str]
    stripped: Sequence[str]
    offsets: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Lines":
        whole = text.split("\n")
        offsets = list(accumulate([len(line) + 1 for line in whole], initial=0))
        return cls(whole, [line.strip() for line in whole], offsets)

    def indent(self, index: int) -> int:
        return len(self.whole[index]) - len(self.whole[index].lstrip())

    def span(self, first: int, last: int) -> Span:
        offsets, whole = self.offsets, self.whole
        start = offsets[first + 1] - 1 - len(whole[first].lstrip())
        return start, offsets[last] + len(whole[last].rstrip())
