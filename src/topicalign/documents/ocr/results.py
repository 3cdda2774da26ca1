"""What OCR made of a page, and the folder that keeps it between runs."""

import hashlib
import json
from dataclasses import astuple, dataclass, field
from pathlib import Path

from topicalign.atomic import PRIVATE_FOLDER, replacing
from topicalign.documents.pages.lines import Line, Rule
from topicalign.errors import unwritable

_FOLDER = "ocr-1"  # the number goes up whenever a page would be recognised differently


@dataclass(frozen=True)
class Recognised:
    """A blank page has no lines. Nor has an illegible one, though something is written on it."""

    lines: list[Line] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    height: float = 0.0
    is_illegible: bool = False


def cache_folder(cache: Path, data: bytes) -> Path:
    """A file's pages are known by its content, so it may be renamed or moved."""
    folder = cache / _FOLDER / hashlib.sha256(data).hexdigest()[:32]
    try:
        folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(cache, error) from error
    return folder


def load(path: Path) -> Recognised | None:
    try:
        lines, rules, height, is_illegible = json.loads(path.read_bytes())
        return Recognised(
            [Line(*x) for x in lines], [Rule(*x) for x in rules], height, is_illegible
        )
    except (OSError, ValueError, TypeError):  # not there yet, or damaged: it is recognised again
        return None


def save(page: Recognised, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(astuple(page)), encoding="ascii")
