"""One topic of a checklist."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from topicalign.text.values import Kind

Answer = Literal[Kind, "yes/no", "text"]

# The keys that say what a cell must hold, beyond what the topic is about.
REVIEW_KEYS = (
    "must_contain", "must_not_contain", "answer", "at_least", "at_most", "one_of", "forbidden",
)  # fmt: skip
KEYS = ("description", "examples", "group", *REVIEW_KEYS)


@dataclass(frozen=True)
class ListedTopic:
    """A topic by name, with whatever else says what it is about and what it should say."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    group: str | None = None
    must_contain: tuple[str, ...] = ()
    must_not_contain: tuple[str, ...] = ()
    answer: Answer | None = None
    at_least: str | None = None
    at_most: str | None = None
    one_of: tuple[str, ...] = ()
    forbidden: bool = False
    source: str = field(default="checklist", compare=False, repr=False)
    """The file and line, for messages."""

    @property
    def wording(self) -> str:
        return f"{self.name}: {self.description}" if self.description else self.name

    def review_details(self) -> dict[str, Any]:
        return {key: value for key in REVIEW_KEYS if (value := getattr(self, key))}


def figure_kind(topic: ListedTopic) -> Kind | None:
    """The kind of figure that answers the topic, if one does."""
    return None if topic.answer == "yes/no" or topic.answer == "text" else topic.answer


def without_text_answers(topics: Iterable[ListedTopic]) -> list[ListedTopic]:
    """Only a language model finds such an answer. Without one, a cell has just its passage."""
    return [replace(t, answer=None) if t.answer == "text" else t for t in topics]
