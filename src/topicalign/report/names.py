"""Short names for documents, for every display."""

import re
from collections import Counter
from collections.abc import Iterable

# A file's extension, before the "#2" that a path given twice gains.
_EXTENSION = re.compile(r"(?<=[^/])\.[A-Za-z][A-Za-z0-9]{1,7}(?=(#\d+)?$)")


def short_ids(ids: Iterable[str]) -> dict[str, str]:
    """Each id without the folders and the extension that it does not need to stay distinct."""
    choices = {id: _names(id) for id in ids}
    while True:
        uses = Counter(names[0] for names in choices.values())
        clashing = [names for names in choices.values() if uses[names[0]] > 1 and len(names) > 1]
        if not clashing:
            break
        for names in clashing:
            del names[0]
    return {id: names[0] for id, names in choices.items()}


def _names(id: str) -> list[str]:
    """What a file might be called, shortest first. Other ids, such as "12/2024", stay whole."""
    if not _EXTENSION.search(id):
        return [id]
    parts = id.split("/")
    tails = ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
    return [_EXTENSION.sub("", tails[0]), *tails]
