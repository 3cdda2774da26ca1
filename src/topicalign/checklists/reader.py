"""Checklist files: a name a line, a table, a workbook or TOML."""

import re
from pathlib import Path

from topicalign.checklists.details import listed_topic
from topicalign.checklists.lines import names_in_lines
from topicalign.checklists.table import topics_in_table
from topicalign.checklists.toml import topics_in_toml
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.decoding import read_text
from topicalign.errors import TopicAlignError

MAX_BYTES = 20_000_000

_WORKBOOKS = {".ods", ".xls", ".xlsm", ".xlsx"}
# Read as lines, these would give nonsense for names.
_OTHER_FORMATS = {
    ".doc", ".docx", ".htm", ".html", ".json", ".jsonl", ".numbers", ".odt", ".pdf", ".rtf",
    ".xml", ".yaml", ".yml",
}  # fmt: skip
# Left round a checklist that was copied from a chat or a web page.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


def read_topics(path: Path) -> list[ListedTopic]:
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
