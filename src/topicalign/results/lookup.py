"""Finding a result's topic or document, with the nearest name where there is none."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Protocol, TypeVar

from topicalign.errors import TopicAlignError


class Labelled(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def label(self) -> str: ...


AnyTopic = TypeVar("AnyTopic", bound=Labelled)
AnyDocument = TypeVar("AnyDocument")


def find_topic(topics: Sequence[AnyTopic], topic: int | str) -> AnyTopic:
    """The topic with this id, or this label in any letter case."""
    wanted = str(topic).strip().casefold()
    by_label = [t for t in topics if isinstance(topic, str) and t.label.casefold() == wanted]
    if found := by_label or [t for t in topics if str(t.id) == wanted]:
        return found[0]
    labels = {t.label.casefold(): t.label for t in topics}
    close = [label for label in labels if wanted in label]
    close += get_close_matches(wanted, labels, n=1, cutoff=0)
    advice = f"The nearest is {labels[close[0]]!r}." if close else "The result has none."
    if close and wanted.isdigit():
        advice = f"The ids run from 0 to {len(topics) - 1}."
    raise TopicAlignError(f"There is no topic {topic!r}. {advice}")


def find_document(documents: Mapping[str, AnyDocument], id: str) -> AnyDocument:
    if id not in documents:
        close = get_close_matches(str(id), documents, n=1, cutoff=0)
        advice = f" The nearest is {close[0]!r}." if close else ""
        raise TopicAlignError(f"There is no document {id!r}.{advice}")
    return documents[id]
