"""What examples and a reviewer's corrections say about a topic."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from topicalign.checklists.questions import yes_or_no
from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.record import Correction


class Origin(IntEnum):
    """Where a topic comes from. A row of the `PARTING` is asked about where it has no extent."""

    LISTED, SUBTOPIC, PARTING = range(3)


@dataclass(frozen=True)
class Lesson:
    """Passages that answer the topic, their headings, and passages that were turned down.

    `covered` and `missing` count the reviewer's verdicts, which tell how common the topic is.
    `answers` are the quotes that a reviewer answered, each with whether that was yes.
    """

    confirmed: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    covered: int = 0
    missing: int = 0
    answers: tuple[tuple[str, bool], ...] = ()
    origin: Origin = Origin.LISTED


def lesson_of(topic: ListedTopic, corrections: Iterable[Correction] = ()) -> Lesson:
    """`corrections` are this topic's. Neither their order nor their documents matter."""
    given = list(corrections)
    covered = [c for c in given if c.verdict == "covered"]
    confirmed = {*topic.examples, *(c.quote for c in covered if c.quote)}
    answered = [(c, yes_or_no(c.value or "")) for c in covered if topic.answer == "yes/no"]
    return Lesson(
        tuple(sorted(confirmed)),
        tuple(sorted(c.heading for c in covered if c.heading)),
        tuple(sorted({passage.text for c in given for passage in c.rejected} - confirmed)),
        len(covered),
        len(given) - len(covered),
        tuple(sorted((c.quote, answer == "yes") for c, answer in answered if c.quote and answer)),
    )
