"""The topics that a user names in advance: from Python values, from a file, or built in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from topicalign.checklists.builtin import builtin_checklist
from topicalign.checklists.details import listed_topic
from topicalign.checklists.lines import names_in_lines
from topicalign.checklists.table import topics_in_table
from topicalign.checklists.toml import topics_in_toml
from topicalign.checklists.topic import ListedTopic as ListedTopic
from topicalign.documents.decoding import read_text
from topicalign.errors import TopicAlignError

# The one limit on given topics, from a checklist or a template.
MOST_TOPICS = 1_000

ChecklistLike = (
    str
    | Path
    | Iterable[str | Path | ListedTopic]
    | Mapping[str, str | Sequence[str] | Mapping[str, Any] | None]
)

MAX_BYTES = 20_000_000

_WORKBOOKS = {".ods", ".xls", ".xlsm", ".xlsx"}
# Read as lines, these would give nonsense for names.
_OTHER_FORMATS = {
    ".doc", ".docx", ".htm", ".html", ".json", ".jsonl", ".numbers", ".odt", ".pdf", ".rtf",
    ".xml", ".yaml", ".yml",
}  # fmt: skip
# Left round a checklist that was copied from a chat or a web page.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


def as_checklist(given: ChecklistLike) -> tuple[ListedTopic, ...]:
    """Check a list of names, a mapping from names to details, a `Path` or a built-in's name.

    A `Path` in a list is a checklist, which joins the others and the names.
    """
    topics = _topics(given)
    source = given.as_posix() if isinstance(given, Path) else "checklist"
    if not topics:
        raise TopicAlignError(f"{source}: the checklist is empty. List at least one topic.")
    if len(topics) > MOST_TOPICS:
        raise TopicAlignError(
            f"{source}: {len(topics):,} topics are too many. List at most {MOST_TOPICS:,}."
        )
    seen = set()
    for topic in topics:
        if topic.name.casefold() in seen:
            raise TopicAlignError(
                f"{topic.source}: the name {topic.name!r} is repeated. "
                "Remove or rename one of the two."
            )
        if not any(map(str.isalpha, topic.name + topic.description + "".join(topic.examples))):
            raise TopicAlignError(
                f"{topic.source}: the name {topic.name!r} has no word in it. Name it in words."
            )
        seen.add(topic.name.casefold())
    return tuple(topics)


def _topics(given: ChecklistLike) -> Sequence[ListedTopic]:
    if isinstance(given, str):
        return builtin_checklist(given).topics
    if isinstance(given, Path):
        return read_topics(given)
    if isinstance(given, set | frozenset):
        raise TopicAlignError("checklist: a set has no order. Pass a list, such as sorted(names).")
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise TopicAlignError(
            f"checklist: cannot be a lone {type(given).__name__}. "
            'Pass a list of names, such as ["Rent", "Pets"], or a file as Path("checklist.txt").'
        )
    if isinstance(given, Mapping):
        return [listed_topic(name, details, "checklist") for name, details in given.items()]
    items = list(given)
    if any(isinstance(item, Path) for item in items):
        return joined(as_checklist(item if isinstance(item, Path) else [item]) for item in items)
    return [t if isinstance(t, ListedTopic) else listed_topic(t, None, "checklist") for t in items]


def joined(checklists: Iterable[Iterable[ListedTopic]]) -> list[ListedTopic]:
    """A topic that two checklists share comes once, where it came first."""
    topics: dict[str, ListedTopic] = {}
    for checklist in checklists:
        for topic in checklist:
            key = topic.name.casefold()
            topics[key] = _shared(topics[key], topic) if key in topics else topic
    return list(topics.values())


def _shared(first: ListedTopic, second: ListedTopic) -> ListedTopic:
    """Examples are pooled, and a bare name agrees with anything but a ban."""
    one, other = first.review_details(), second.review_details()
    differing = [key for key in one | other if one.get(key) != other.get(key)]
    if "forbidden" not in differing and (_is_bare(first) or _is_bare(second)):
        differing = []
    if first.description and second.description and first.description != second.description:
        differing.append("description")
    if differing:
        raise TopicAlignError(
            f"The topic {first.name!r} differs in {' and '.join(differing)} between "
            f"{first.source} and {second.source}. Make the two agree, or rename one."
        )
    return replace(
        second if _is_bare(first) else first,
        name=first.name,
        description=first.description or second.description,
        examples=tuple(dict.fromkeys(first.examples + second.examples)),
        group=first.group or second.group,
    )


def _is_bare(topic: ListedTopic) -> bool:
    return replace(topic, group=None) == listed_topic(topic.name, None, topic.source)


def read_topics(path: Path) -> list[ListedTopic]:
    """A name a line, a table, a workbook or TOML."""
    source, suffix = path.as_posix(), path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise TopicAlignError(
            f"{source}: a checklist cannot be a {suffix} file. Save it as .csv, .xlsx, .txt or "
            ".toml, or pass it to align as a template."
        )
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise TopicAlignError(
            f"{source}: a checklist may have at most {MAX_BYTES // 10**6} MB. Use fewer examples."
        )
    if suffix in _WORKBOOKS:
        from topicalign.checklists.workbook import topics_in_workbook

        return topics_in_workbook(path)
    text = _FENCE.sub("", read_text(path))
    if suffix == ".toml":
        return topics_in_toml(text, source)
    if suffix in (".csv", ".tsv"):
        return topics_in_table(text, source)
    names = names_in_lines(text.splitlines())
    # Spreadsheets save tab-separated text as .txt.
    if any("\t" in name for name in names.values()):
        return topics_in_table(text, source, "\t")
    return [listed_topic(name, None, f"{source}, line {line}") for line, name in names.items()]
