"""The guard against overwriting: an output replaces only what is provably an earlier output.

In `--save-model */lease.txt`, a shell makes the first document the output. Each file is checked
before the long work, and again as it is written, since someone may have saved it meanwhile.
"""

import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO
from zipfile import BadZipFile, ZipFile

from topicalign.checklists.writer import check_checklist_path, is_unedited_toml
from topicalign.cli.console import say
from topicalign.corrections.file import spare_corrections
from topicalign.corrections.record import Correction
from topicalign.documents.locations import LocalFile, locate
from topicalign.errors import OptionError, TopicAlignError, unwritable, warn

_HEAD = 65_536
_MOST_WORDS_IN_NAME = 12
_CHECKLIST_FLAGS = "--save-checklist", "--save"


def check_outputs(
    outputs: Mapping[str, str | None], inputs: Sequence[str], held: Sequence[Correction] = ()
) -> None:
    """`outputs` maps flags to their values, and `held` are the run's corrections."""
    taken: dict[Path, str] = {}
    for flag, name in outputs.items():
        if name is None:
            continue
        if name in ("", "-"):
            raise OptionError(f"{flag} needs a file's name. For standard output, use --json.")
        if flag != "--output" and not isinstance(locate(name), LocalFile):
            raise OptionError(f"{flag} needs a file on this machine. Only --output takes a URL.")
        if _is_remote(name):
            if any(f"{name}/".startswith(f"{given.rstrip('/')}/") for given in inputs):
                raise OptionError(f"{flag} {name!r} lies among the inputs. Choose another place.")
        elif (first := taken.setdefault(_real(name), flag)) != flag:
            raise OptionError(f"{first} and {flag} both name {name!r}. Give each its own file.")
        try:
            if not _is_remote(name):
                _check_apart(flag, name, inputs)
                _check_writable(name)
            check_replaceable(flag, name, held)
        except OSError as error:
            raise unwritable(name, error) from error
        if flag in _CHECKLIST_FLAGS:
            check_checklist_path(name)
        elif flag == "--output":
            from topicalign.execution.destination import Destination

            Destination(name).check()


def write_files(
    outputs: Mapping[str, tuple[str | None, Callable[[str], object]]],
    held: Sequence[Correction] = (),
) -> None:
    """`outputs` maps flags to their values and their writers. One failure stops no other file."""
    errors = []
    for flag, (name, write) in outputs.items():
        if name:
            try:
                check_replaceable(flag, name, held)
                if flag in _CHECKLIST_FLAGS:
                    _check_unedited(flag, name, write)
                write(name)
                say(f"Wrote {name}")
            except TopicAlignError as error:
                if flag == "--save-corrections":  # the later files may hold their only other copy
                    raise
                errors.append(error)
    for other in errors[:-1]:
        say(f"error: {other}")
    if errors:
        raise errors[-1]


def _is_remote(name: str) -> bool:
    return not isinstance(locate(name.removeprefix("file://")), LocalFile)


def _real(name: str) -> Path:
    return Path(os.path.realpath(name.removeprefix("file://")))


def _check_apart(flag: str, name: str, inputs: Sequence[str]) -> None:
    """Corrections may be saved over a file of them that the run reads, since all of it is kept."""
    path = _real(name)
    exists = path.is_file()
    for given in (_real(given) for given in inputs if given != "-"):
        inside = path.relative_to(given).parts if given in path.parents else None
        listed = inside is not None and not any(part.startswith(".") for part in inside)
        if exists and (listed or (os.path.exists(given) and path.samefile(given))):  # noqa: PTH110
            if flag != "--save-corrections":
                raise OptionError(
                    f"{flag} {name!r} is an input, and would be lost. Choose another."
                )
        elif listed:
            warn(f"{name} lies in an input folder, so a later run will read it as a document.")
    with suppress(OSError):  # standard input is no file
        if "-" in inputs and os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat()):
            raise OptionError(f"{flag} {name!r} is standard input, and would be lost. Rename it.")


def _check_writable(name: str) -> None:
    path = _real(name)
    if not path.parent.is_dir():
        raise TopicAlignError(f"{name}: cannot be written, as its folder does not exist. Make it.")
    if name.endswith(("/", os.sep)) or (path.exists() and not path.is_file()):
        raise TopicAlignError(
            f"{name}: cannot be written, as it is a folder or a device. Name a file."
        )
    if path.exists():
        path.open("r+b").close()  # fails while Excel has it open
    TemporaryFile(dir=path.parent).close()


def check_replaceable(flag: str, name: str, held: Sequence[Correction] = ()) -> None:
    """Refuse a file that is there, unless it is empty or an earlier output of this flag's kind."""
    kind, is_ours = _KINDS[flag]
    if _is_remote(name):
        from topicalign.execution.destination import Destination

        with Destination(name).existing() as remote:
            is_free = remote is None or is_ours(remote)
    elif not (path := _real(name)).is_file() or not path.stat().st_size:
        return
    else:
        takes_corrections = flag in ("--xlsx", "--save-corrections")
        has_corrections = spare_corrections(name, held if takes_corrections else ()) > 0
        with path.open("rb") as stream:
            is_free = (_is_only_corrected if has_corrections and flag == "--xlsx" else is_ours)(
                stream
            )
        is_free = is_free or (has_corrections and flag == "--save-corrections")
    if not is_free:
        raise _refusal(flag, name, f"is no earlier {kind}, or has been edited since")


def _check_unedited(flag: str, name: str, write: Callable[[str], object]) -> None:
    """A checklist is saved to be edited. One with no proof that it was not must stay the same."""
    path = _real(name)
    old = path.read_bytes() if path.is_file() else b""
    if not old or old.startswith(b"PK") or is_unedited_toml(old):
        return
    with TemporaryDirectory() as folder:
        write(str(new := Path(folder, Path(name).name)))
        if new.read_bytes() != old:
            raise _refusal(flag, name, "holds another checklist, perhaps an edited one")


def _refusal(flag: str, name: str, cause: str) -> OptionError:
    return OptionError(
        f"{flag} would replace {name!r}, which {cause}. Give another name, or delete it first."
    )


def _opens_with(pattern: bytes) -> Callable[[IO[bytes]], bool]:
    return lambda stream: re.match(pattern, stream.read(_HEAD), re.DOTALL) is not None


def _members(stream: IO[bytes], *names: str) -> bytes:
    with suppress(BadZipFile, KeyError), ZipFile(stream) as archive:
        return b"".join(archive.open(name).read(_HEAD) for name in names)
    return b""


def _is_untouched_workbook(stream: IO[bytes], sheet: bytes) -> bool:
    """A program that saves a workbook again puts in its own version, or a later time."""
    about = _members(stream, "docProps/app.xml", "docProps/core.xml")
    times = re.findall(rb'W3CDTF">([^<]+)<', about)
    marks = b"<AppVersion>12.0000<", b"<dc:creator></dc:creator>", b"<vt:lpstr>%s<" % sheet
    return all(mark in about for mark in marks) and len(set(times)) == 1


def _is_workbook(stream: IO[bytes]) -> bool:
    if not _is_untouched_workbook(stream, b"About"):
        return False
    return any(row[0] == "About this run" for sheet in _sheets(stream) for row in sheet[:1])


def _is_only_corrected(stream: IO[bytes]) -> bool:
    """A workbook whose corrections are all saved may still have a sheet or a column of notes."""
    written = re.search(
        rb'"topicalign columns"[^>]*><[^>]+>(\d+)', _members(stream, "docProps/custom.xml")
    )
    return not written or sum(len(sheet[0]) for sheet in _sheets(stream) if sheet) <= int(
        written[1]
    )


def _sheets(stream: IO[bytes]) -> list[list[list[str]]]:
    from topicalign.documents.spreadsheet import read_sheets

    stream.seek(0)
    return [list(sheet.rows.values()) for sheet in read_sheets(stream.read())]


def _is_redline(stream: IO[bytes]) -> bool:
    from topicalign.report.comparison.word import signature

    with suppress(BadZipFile), ZipFile(stream) as archive:
        return archive.comment == signature(archive)
    return False


def _is_table(stream: IO[bytes]) -> bool:
    from topicalign.report.grid.rows import is_unedited_csv

    return is_unedited_csv(stream.read())


def _is_stream(stream: IO[bytes]) -> bool:
    if not (head := stream.read(_HEAD)).startswith(b"PAR1"):
        return re.match(rb'\{"format": \d+, "id": ', head) is not None
    import pyarrow
    from pyarrow import parquet

    from topicalign.execution.parquet import SCHEMA

    try:
        names = set(parquet.read_schema(stream).names)
    except pyarrow.ArrowException:
        return False
    return {"format", "id", "topics", "skipped"} <= names <= set(SCHEMA.names)


def _may_be_checklist(stream: IO[bytes]) -> bool:
    """A .txt checklist has no mark of ours, but it lists names where a document has sentences."""
    data = stream.read()
    if data.startswith(b"PK"):
        return _is_untouched_workbook(BytesIO(data), b"Checklist")
    lines = data[:_HEAD].decode("utf-8-sig", "replace").splitlines()
    if is_unedited_toml(data) or re.match("name[,\t]group", "".join(lines[:1])):
        return True
    return not any(
        len(line.split()) > _MOST_WORDS_IN_NAME or re.search(r"(?<!\.\w)[.!。]\s*$|\0|^#", line)
        for line in lines
    )


# What each flag's file is called, and how to know an earlier one by its content.
_KINDS: dict[str, tuple[str, Callable[[IO[bytes]], bool]]] = {
    "--html": ("page", _opens_with(rb'.{0,4096}<meta name="generator" content="topicalign"')),
    "--xlsx": ("workbook", _is_workbook),
    "--docx": ("redline", _is_redline),
    "--csv": ("table", _is_table),
    "--output": ("output", _is_stream),
    "--save-model": ("model", lambda stream: b'"topicalign' in _members(stream, "model.json")),
    "--save-corrections": ("corrections file", _opens_with(rb"\s*\Z")),
    **dict.fromkeys(_CHECKLIST_FLAGS, ("checklist", _may_be_checklist)),
}
