"""How a caller's `ocr=` travels to wherever a file is read."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from topicalign.errors import OptionError, install_command, missing_extra
from topicalign.options import refuse

_LIBRARIES = ("rapidocr", "onnxruntime")


@dataclass(frozen=True)
class Ocr:
    """Where this is None, scans are not read. `threads` is left out to use the process's share."""

    cache: Path | None = None
    threads: int | None = None


def ocr_options(ocr: bool, cache: str | os.PathLike[str] | None = None) -> Ocr | None:
    if not isinstance(ocr, bool):
        raise OptionError(f"ocr must be True or False, not {ocr!r}.")
    if not isinstance(cache, str | os.PathLike | None):
        raise OptionError(f"cache must be a folder's path, not {cache!r}.")
    if not ocr:
        return None
    if not _is_installed():
        raise missing_extra("ocr", "Reading scans")
    return Ocr(None if cache is None else Path(cache).expanduser().resolve())


def ocr_alone(ocr: bool, cache: str | os.PathLike[str] | None) -> Ocr | None:
    """For a function that has nothing else to keep in a cache."""
    refuse("without ocr", cache=cache is not None and not ocr)
    return ocr_options(ocr, cache)


def how_to_read_scans() -> str:
    """The command line shows the argument as its flag."""
    advice = "To read it by OCR, add ocr=True."
    return (
        advice
        if _is_installed()
        else f"{advice} That needs the ocr extra. {install_command('ocr')}"
    )


def _is_installed() -> bool:
    return all(find_spec(library) for library in _LIBRARIES)
