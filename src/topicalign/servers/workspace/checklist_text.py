"""Edits of a checklist's TOML, which leave the rest of it as its owner wrote it."""

from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import Table

from topicalign.checklists.topic import ListedTopic
from topicalign.checklists.writer import toml_table
from topicalign.errors import TopicAlignError


def with_topics(text: str, topics: Iterable[ListedTopic]) -> str:
    for topic in topics:
        table = {key: value for key, value in toml_table(topic).items() if value}
        text = f"{text.rstrip()}\n\n{tomlkit.dumps({topic.name: table})}".lstrip()
    return text


def with_keys(text: str, name: str, keys: Mapping[str, Any]) -> str:
    """A blank value removes its key."""
    document = tomlkit.parse(text)
    table = _table(document, name)
    for key, value in keys.items():
        if value:
            table[key] = value
        else:
            table.pop(key, None)
    return document.as_string()


def renamed(text: str, name: str, new_name: str) -> str:
    document = tomlkit.parse(text)
    _table(document, name).display_name = tomlkit.key(new_name).as_string()
    return document.as_string()


def without(text: str, name: str) -> str:
    """The comments that end a table speak of the next one, and so stay."""
    document = tomlkit.parse(text)
    table = _table(document, name)
    closing = list(takewhile(lambda entry: entry[0] is None, reversed(table.value.body)))
    comments = "".join(item.as_string() for _, item in reversed(closing)).lstrip("\r\n")
    at = next(at for at, (_, item) in enumerate(document.body) if item is table)
    document.body[at] = None, tomlkit.ws(comments)
    return document.as_string()


def _table(document: tomlkit.TOMLDocument, name: str) -> Table:
    for key, item in document.body:
        if key and key.key.split() == name.split() and isinstance(item, Table):
            return item
    raise TopicAlignError(
        f"The checklist file has no table [{name}] to change. Make this change in that file."
    )
