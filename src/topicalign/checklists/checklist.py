"""The topics that a user names in advance, from Python values or from a file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topicalign.errors import TopicAlignError

MAX_TOPICS = 10_000

DETAILS = ("description", "examples", "group")

_GAPS = re.compile(r"(?:\x1b\[[\d;]*m|[\s\x00-\x1f\x7f\u200b\ufeff])+")


@dataclass(frozen=True)
class ListedTopic:
    """A topic by name, with whatever else says what it is about."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    group: str | None = None


ChecklistLike = (
    Path
    | Iterable[str | ListedTopic]
    | Mapping[str, str | Sequence[str] | Mapping[str, Any] | None]
)


def as_checklist(given: ChecklistLike) -> tuple[ListedTopic, ...]:
    """Check a list of names, a mapping from each name to its details, or a file's `Path`."""
    if isinstance(given, Path):
        from topicalign.checklists.reader import read_checklist

        return read_checklist(given)
    if isinstance(given, set | frozenset):
        raise TopicAlignError("checklist: a set has no order. Pass a list, such as sorted(names).")
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise TopicAlignError(
            f"checklist: cannot be a lone {type(given).__name__}. "
            'Pass a list of names, such as ["Rent", "Pets"], or a file as Path("checklist.txt").'
        )
    if isinstance(given, Mapping):
        topics = [listed_topic(name, details, "checklist") for name, details in given.items()]
    else:
        topics = [
            t if isinstance(t, ListedTopic) else listed_topic(t, None, "checklist") for t in given
        ]
    return checked(topics, "checklist")


def listed_topic(name: object, details: object, source: str) -> ListedTopic:
    """`details` is a description, a list of examples, a mapping with either, or None."""
    if not isinstance(name, str) or not one_line(name):
        raise TopicAlignError(f"{source}: {name!r} cannot name a topic. Give each a name in words.")
    where = f"{source}: the topic {name!r}"
    if not isinstance(details, Mapping):
        details = {"description" if isinstance(details, str) else "examples": details}
    if unknown := [key for key in details if key not in DETAILS]:
        raise TopicAlignError(
            f"{where} has the unknown key {unknown[0]!r}. Use {', '.join(DETAILS)}."
        )
    examples = details.get("examples")
    passages = examples if isinstance(examples, list | tuple) else [examples]
    return ListedTopic(
        one_line(name),
        _text(details.get("description"), where),
        tuple(filter(None, (_text(passage, where) for passage in passages))),
        _text(details.get("group"), where) or None,
    )


def one_line(text: str) -> str:
    """Each run of white space or control codes becomes one space."""
    return _GAPS.sub(" ", text).strip()


def _text(value: object, where: str) -> str:
    if value is not None and not isinstance(value, str):
        raise TopicAlignError(
            f"{where} has a value of type {type(value).__name__} where text belongs. "
            "Give a description as a string, and examples as a list of strings."
        )
    return one_line(value or "")


def checked(topics: Sequence[ListedTopic], source: str) -> tuple[ListedTopic, ...]:
    """Refuse an empty or oversized checklist, and names that differ only in letter case."""
    if not topics:
        raise TopicAlignError(f"{source}: the checklist is empty. List at least one topic.")
    if len(topics) > MAX_TOPICS:
        raise TopicAlignError(
            f"{source}: {len(topics):,} topics are too many. List at most {MAX_TOPICS:,}."
        )
    seen = set()
    for topic in topics:
        if topic.name.casefold() in seen:
            raise TopicAlignError(
                f"{source}: the name {topic.name!r} is repeated. Remove or rename one of the two."
            )
        seen.add(topic.name.casefold())
    return tuple(topics)
