"""Short names for documents, for every display."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import accumulate, compress, pairwise

# A file's extension, before the "#2" that a path given twice gains.
_EXTENSION = re.compile(r"(?<=[^/])\.[A-Za-z][A-Za-z0-9]{1,7}(?=(#\d+)?$)")
# A word, a number, or a hump of camel case, with any marks before it.
_PIECE = re.compile(r"(?s)[\W_]*(?:\d+|[A-Z]{1,12}(?![a-z])|[^\W\d_][^\W\d_A-Z]{0,11})|.")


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


def abbreviated(names: Collection[str], length: int) -> dict[str, str]:
    """Each name in about `length` characters: its start, and every piece that tells it apart."""
    pieces = {name: _PIECE.findall(name) for name in names}
    sharing = Counter(start for own in pieces.values() for start in accumulate(own, initial=""))
    cut = {}
    for name, own in pieces.items():
        counts = [sharing[start] for start in accumulate(own, initial="")]
        kept = [after < before for before, after in pairwise(counts)]
        room = length - sum(map(len, compress(own, kept)))
        for at, piece in enumerate(own):
            room -= 0 if kept[at] else len(piece)
            kept[at] |= room >= 0 or at == 0
        shown = (piece if keep else "\0" for piece, keep in zip(own, kept, strict=True))
        cut[name] = re.sub("\0+", "…", "".join(shown))
    uses = Counter(cut.values())
    return {
        name: short if uses[short] == 1 and len(short) < len(name) - 2 else name
        for name, short in cut.items()
    }


def _names(id: str) -> list[str]:
    """What a file might be called, shortest first. Other ids, such as "12/2024", stay whole."""
    if not _EXTENSION.search(id):
        return [id]
    parts = id.split("/")
    tails = ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
    return [_EXTENSION.sub("", tails[0]), *tails]
