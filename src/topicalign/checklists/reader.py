"""Checklist files: a name a line, a table, or TOML."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from topicalign.checklists.checklist import DETAILS, ListedTopic, checked, listed_topic
from topicalign.checklists.lines import names_in_lines
from topicalign.checklists.table import topics_in_table
from topicalign.documents.decoding import read_text
from topicalign.errors import TopicAlignError

MAX_BYTES = 20_000_000

# Read as lines, these would give nonsense for names.
_OTHER_FORMATS = {
    ".doc", ".docx", ".htm", ".html", ".json", ".jsonl", ".numbers", ".ods", ".odt", ".pdf",
    ".rtf", ".xls", ".xlsx", ".xml", ".yaml", ".yml",
}  # fmt: skip
# Left round a checklist that was copied from a chat or a web page.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_TOML_LISTS = ("topic", "topics", "checklist")


def read_checklist(path: Path) -> tuple[ListedTopic, ...]:
    source, suffix = path.as_posix(), path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise TopicAlignError(
            f"{source}: a checklist cannot be a {suffix} file. Save it as .csv, .txt or .toml, "
            "or pass it as a template."
        )
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise TopicAlignError(
            f"{source}: a checklist may have at most {MAX_BYTES // 10**6} MB. Use fewer examples."
        )
    text = _FENCE.sub("", read_text(path))
    if suffix == ".toml":
        return checked(_topics_in_toml(text, source), source)
    if suffix in (".csv", ".tsv"):
        return checked(topics_in_table(text, source), source)
    names = names_in_lines(text.splitlines())
    # Spreadsheets save tab-separated text as .txt.
    if any("\t" in name for name in names):
        return checked(topics_in_table(text, source, "\t"), source)
    return checked([listed_topic(name, None, source) for name in names], source)


def _topics_in_toml(text: str, source: str) -> list[ListedTopic]:
    try:
        listed: Any = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise TopicAlignError(
            f"{source}: is not valid TOML: {cause}. Give each topic once, as a line such as "
            '["Late rent"] followed by description = "..." and examples = ["..."].'
        ) from error
    listed = _unwrapped(listed)
    if isinstance(listed, Mapping):
        return [listed_topic(name, details, source) for name, details in listed.items()]
    entries = [dict(entry) if isinstance(entry, Mapping) else {"name": entry} for entry in listed]
    return [listed_topic(entry.pop("name", ""), entry, source) for entry in entries]


def _unwrapped(table: dict[str, Any]) -> object:
    """Look inside `[[topic]]`, `[topics.Rent]` or `topics = [...]`."""
    wrappers = [
        key
        for key in _TOML_LISTS
        if isinstance(value := table.get(key), list)
        or (isinstance(value, dict) and set(value) - set(DETAILS))
    ]
    # Plain values beside the list, such as a title, describe the file.
    others = [value for key, value in table.items() if key not in wrappers[:1]]
    if wrappers and not any(isinstance(value, dict | list) for value in others):
        return table[wrappers[0]]
    return table
