"""What `--checklist` and `--ask` stand for."""

from collections.abc import Sequence
from pathlib import Path

from topicalign.checklists.builtin import NAMES
from topicalign.checklists.checklist import ChecklistLike, as_checklist, joined
from topicalign.checklists.details import listed_topic
from topicalign.errors import TopicAlignError


def named_topics(checklists: Sequence[str], asked: Sequence[str]) -> ChecklistLike:
    if len(checklists) == 1 and not asked:
        return file_or_name(checklists[0])
    questions = [listed_topic(name, None, "--ask") for name in asked]
    return joined([*(as_checklist(file_or_name(given)) for given in checklists), questions])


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
