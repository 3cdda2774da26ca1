"""Telling an earlier output, which may be replaced, from a file of the user's own.

In `--save-model */lease.txt`, a shell makes the first document the output.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from topicalign.errors import OptionError

_HEAD = 4096
_MOST_WORDS_IN_NAME = 12


@dataclass(frozen=True)
class _Kind:
    """`suffixes` are those that suggest such an output. `is_ours` judges a file by its content."""

    name: str
    suffixes: tuple[str, ...]
    is_ours: Callable[[Path], bool]


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_HEAD).removeprefix(b"\xef\xbb\xbf")


def _opens_with(pattern: bytes) -> Callable[[Path], bool]:
    return lambda path: re.match(pattern, _head(path), re.DOTALL) is not None


def _is_workbook(path: Path) -> bool:
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except BadZipFile:
        return False


def _is_stream(path: Path) -> bool:
    if not _head(path).startswith(b"PAR1"):
        return _opens_with(rb'\{"format": \d+, "id": ')(path)
    import pyarrow
    from pyarrow import parquet

    try:
        return {"format", "id", "skipped"} <= set(parquet.read_schema(path).names)
    except pyarrow.ArrowException:
        return False


def _is_checklist(path: Path) -> bool:
    """A .txt checklist has no mark of ours, but it lists names where a document has sentences."""
    if path.suffix.lower() != ".txt":
        return _opens_with(rb"# Rename or delete any topic|name,group,")(path)
    lines = _head(path).decode(errors="replace").splitlines()
    return not any(
        len(line.split()) > _MOST_WORDS_IN_NAME or re.search(r"(?<!\.\w)[.!。]\s*$|\0", line)
        for line in lines
        if not line.startswith("#")
    )


_CHECKLIST = _Kind("checklist", (".toml", ".csv"), _is_checklist)
_KINDS = {
    "--html": _Kind("page", (".html", ".htm"), _opens_with(rb'.*"generator" content="topicalign"')),
    "--xlsx": _Kind("workbook", (".xlsx",), _is_workbook),
    "--csv": _Kind("table", (".csv",), _opens_with(rb"document,topic,label,")),
    "--output": _Kind("output", (".jsonl", ".parquet"), _is_stream),
    "--save-model": _Kind("model", (".topics",), _opens_with(rb"PK.{28}model\.json")),
    "--save-checklist": _CHECKLIST,
    "--save": _CHECKLIST,
    "--save-corrections": _Kind("corrections file", (".jsonl",), _opens_with(rb'.*"verdict": ?"')),
}


def check_replaceable(flag: str, name: str, path: Path, inputs: Sequence[str]) -> None:
    """Refuse to replace the file at `path` unless it is empty or seems to be an earlier output."""
    kind = _KINDS[flag]
    if not path.stat().st_size or kind.is_ours(path):
        return
    if path.suffix.lower() not in kind.suffixes or _seems_first_match(Path(name), inputs):
        raise OptionError(
            f"{flag} would replace {name!r}, which is no earlier {kind.name} and may be one of "
            "the documents. Give another name, or delete that file first."
        )


def _seems_first_match(output: Path, inputs: Sequence[str]) -> bool:
    """Whether a wildcard could have given both, or a pipe could be bringing the output in."""
    files = (path for path in map(Path, inputs) if path.is_file())
    return "-" in inputs or any(
        path.suffix.lower() == output.suffix.lower()
        or (path.parent == output.parent and path.name.lower() > output.name.lower())
        for path in files
    )
