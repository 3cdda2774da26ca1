"""In `--save-model *.docx`, a shell makes the first document the output, which would destroy it."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from topicalign.errors import OptionError

_WRITING = "--html", "--xlsx", "--csv", "--output", "--save-model", "--save-checklist"


def check_no_document_is_output(arguments: Sequence[str]) -> None:
    """Refuse an output that exists and is followed by another file of its folder and kind."""
    for flag, first, second in zip(arguments, arguments[1:], arguments[2:], strict=False):
        if flag in _WRITING and _are_siblings(first, second):
            raise OptionError(
                f"{flag} would replace {first!r}, which looks like one of the documents. "
                f"Name the output, or put {flag} last if that file is the one."
            )


def _are_siblings(first: str, second: str) -> bool:
    a, b = PurePath(first), PurePath(second)
    alike = (a.parent, a.suffix) == (b.parent, b.suffix)
    return alike and all(map(os.path.isfile, (first, second)))
