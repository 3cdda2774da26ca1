"""Saying everything that is wrong with some corrections at once."""

from collections.abc import Sequence

from topicalign.documents.refusals import printable
from topicalign.errors import TopicAlignError


class CorrectionsError(TopicAlignError):
    """Each of `problems` gives a file, a row, the cause and the remedy."""

    def __init__(self, problems: Sequence[str]) -> None:
        self.problems = tuple(map(printable, problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        if len(self.problems) == 1:
            return self.problems[0]
        return "\n  ".join([f"The corrections have {len(self.problems)} faults:", *self.problems])


def refuse_any(problems: Sequence[str]) -> None:
    if problems:
        raise CorrectionsError(problems)
