"""A checklist in TOML: a table a topic."""

import re
import tomllib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from topicalign.checklists.details import listed_topic
from topicalign.checklists.topic import KEYS, ListedTopic
from topicalign.errors import TopicAlignError

_LISTS = ("topic", "topics", "checklist")
# A comment, or a string or bare key with the `key =` that it is the value of.
_TOKEN = re.compile(
    r"""\#.*|(?:(?P<key>[\w-]++)[ \t]*+=[ \t]*+(?=["']))?"""
    r"""(?:"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}"""
    r"""|"(?P<basic>(?:[^"\\]|\\.)*+)"|'(?P<literal>[^']*+)'|(?P<bare>[\w-]++))"""
)


def topics_in_toml(text: str, source: str) -> list[ListedTopic]:
    try:
        listed: Any = tomllib.loads(text, parse_float=Decimal)  # 20.000 keeps its zeros
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise TopicAlignError(
            f"{source}: is not valid TOML: {cause}. Give each topic once, as a line such as "
            '["Late rent"] followed by description = "..." and examples = ["..."].'
        ) from error
    listed = _unwrapped(listed)
    if isinstance(listed, Mapping):
        named = list(listed.items())
    else:
        entries = [
            dict(entry) if isinstance(entry, Mapping) else {"name": entry} for entry in listed
        ]
        named = [(entry.pop("name", ""), entry) for entry in entries]

    lines, line, topics = _lines_of_tokens(text), 0, []

    def line_of(token: object, first: int) -> int:
        later = lines.get(str(token), [])
        at = bisect_left(later, first)
        return later[at] if at < len(later) else line

    for name, details in named:
        line = line_of(name, line + 1) or 1
        keys = details if isinstance(details, Mapping) else ()
        key_sources = {key: f"{source}, line {line_of(key, line)}" for key in keys}
        topics.append(listed_topic(name, details, f"{source}, line {line}", key_sources))
    return topics


def _unwrapped(table: dict[str, Any]) -> object:
    """Look inside `[[topic]]`, `[topics.Rent]` or `topics = [...]`."""
    wrappers = [
        key
        for key in _LISTS
        if isinstance(value := table.get(key), list)
        or (isinstance(value, dict) and set(value) - set(KEYS))
    ]
    # Plain values beside the list, such as a title, describe the file.
    others = [value for key, value in table.items() if key not in wrappers[:1]]
    if wrappers and not any(isinstance(value, dict | list) for value in others):
        return table[wrappers[0]]
    return table


def _lines_of_tokens(text: str) -> dict[str, list[int]]:
    """The lines on which each key and name stands, since `tomllib` keeps no positions."""
    lines = defaultdict(list)
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        if token["key"] not in (None, "name"):
            lines[token["key"]].append(line)
        elif token.lastgroup:
            lines[token[token.lastgroup]].append(line)
    return lines
