"""What `--checklist FILE|NAME` stands for."""

from pathlib import Path

from topicalign.checklists.builtin import NAMES
from topicalign.errors import TopicAlignError


def file_or_name(given: str) -> Path | str:
    """A file that exists comes before a built-in checklist of the same name."""
    path = Path(given)
    if given.lower() in NAMES and not path.is_file():
        return given
    if path.suffix or path.name != given or path.exists():
        return path
    raise TopicAlignError(
        f"{given}: is neither a file nor a built-in checklist. Those are {', '.join(NAMES)}."
    )
