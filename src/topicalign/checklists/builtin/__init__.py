"""The checklists that ship with the package: a TOML file each, whose first line describes it."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from topicalign.checklists.toml import topics_in_toml
from topicalign.checklists.topic import ListedTopic
from topicalign.errors import TopicAlignError

NAMES = ("commercial", "nda", "saas", "employment", "lease", "privacy")
CAVEAT = "The built-in checklists are model-written, and are no legal advice."


@dataclass(frozen=True)
class BuiltinChecklist:
    name: str
    subject: str
    topics: tuple[ListedTopic, ...]


@cache
def builtin_checklist(name: str) -> BuiltinChecklist:
    if (known := name.strip().lower()) not in NAMES:
        raise TopicAlignError(
            f"checklist: none is built in as {name[:80]!r}. The names are {', '.join(NAMES)}. "
            'Pass your own topics as a list, such as ["Rent"], or a file as Path("checklist.txt").'
        )
    text = files(__package__).joinpath(f"{known}.toml").read_text(encoding="utf-8")
    subject = text.partition("\n")[0].removeprefix("# ")
    return BuiltinChecklist(known, subject, tuple(topics_in_toml(text, known)))
