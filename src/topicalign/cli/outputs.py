"""Checking, before the long work, that each output can be written and would destroy nothing."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from topicalign.cli.overwriting import check_replaceable
from topicalign.documents.locations import LocalFile, locate
from topicalign.errors import OptionError, TopicAlignError, unwritable, warn


def check_outputs(outputs: Mapping[str, str | None], inputs: Sequence[str]) -> None:
    """`outputs` maps flags to their values. Each flag has its kind of file in `overwriting`."""
    given = {flag: name for flag, name in outputs.items() if name is not None}
    taken: dict[Path, str] = {}
    for flag, name in given.items():
        if name in ("", "-"):
            raise OptionError(f"{flag} needs a file's name. For standard output, use --json.")
        if not isinstance(locate(name), LocalFile):
            _check_url(flag, name, inputs)
            continue
        path = _real(name)
        if (first := taken.setdefault(path, flag)) != flag:
            raise OptionError(f"{first} and {flag} both name {name!r}. Give each its own file.")
        try:
            _check_apart(flag, name, inputs)
            _check_writable(name)
        except OSError as error:
            raise unwritable(Path(name), error) from error
    if "--output" in given:
        from topicalign.execution.destination import Destination

        Destination(given["--output"]).check()


def _real(name: str) -> Path:
    return Path(os.path.realpath(name.removeprefix("file://")))


def _check_url(flag: str, name: str, inputs: Sequence[str]) -> None:
    if flag != "--output":
        raise OptionError(f"{flag} needs a file on this machine. Only --output takes a URL.")
    if name.startswith("file://"):
        _check_apart(flag, name, inputs)
    elif any(f"{name}/".startswith(f"{given.rstrip('/')}/") for given in inputs):
        raise OptionError(f"{flag} {name!r} lies among the inputs. Choose another place.")


def _check_apart(flag: str, name: str, inputs: Sequence[str]) -> None:
    path = _real(name)
    exists = path.is_file()
    for given in (_real(given) for given in inputs if given != "-"):
        inside = path.relative_to(given).parts if given in path.parents else None
        listed = inside is not None and not any(part.startswith(".") for part in inside)
        if exists and (listed or (os.path.exists(given) and path.samefile(given))):  # noqa: PTH110
            raise OptionError(f"{flag} {name!r} is an input, and would be lost. Choose another.")
        if listed:
            warn(f"{name} lies in an input folder, so a later run will read it as a document.")
    if exists and "-" in inputs and _is_standard_input(path):
        raise OptionError(f"{flag} {name!r} is standard input, and would be lost. Choose another.")
    if exists:
        check_replaceable(flag, name, path, inputs)


def _is_standard_input(path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
    except OSError:  # it is no file
        return False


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
