"""Which of a table's columns hold the text and the id."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from topicalign.documents.refusals import ContentError

# Where a row is, such as "line 3", and its cells, what is wrong with it, or a warning about it.
Row = tuple[str, Mapping[Any, Any] | ContentError | str]


@dataclass(frozen=True)
class Columns:
    """The columns that the user named. Without a name, "text" and "id" are looked for."""

    text: str | None = None
    id: str | None = None

    def text_among(self, names: Iterable[Any]) -> Any:
        return _find(self.text or "text", names)

    def rename(self, row: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """The row with its text under "text" and its id under "id"."""
        text, id = self.text_among(row), _find(self.id or "id", row)
        if text is None and (self.text or "sentences" not in row):
            raise _no_column(self.text or "text", "text", row)
        if id is None and self.id:
            raise _no_column(self.id, "id", row)
        taken = {"text": text, "id": id}
        # A column that has lost its usual role to another is kept under a new name.
        displaced = ("text", "id", "sentences") if self.text else ("id",)
        renamed = {
            f"original_{name}" if name in displaced else name: cell
            for name, cell in row.items()
            if name not in taken.values()
        }
        return renamed | {role: row[name] for role, name in taken.items() if name is not None}

    def check(self, names: Sequence[Any]) -> None:
        """Refuse a table once, by its header, and not again at every row."""
        self.rename(dict.fromkeys(names))
        if repeated := sorted({repr(name) for name in names if name and names.count(name) > 1}):
            raise ContentError(f"has two columns called {repeated[0]}. Rename one of them.")


def _find(wanted: str, names: Iterable[Any]) -> Any:
    matches = [name for name in names if str(name).strip().lower() == wanted.strip().lower()]
    return wanted if wanted in matches else next(iter(matches), None)


def _no_column(wanted: str, role: str, names: Iterable[Any]) -> ContentError:
    found = ", ".join(repr(str(name)[:40]) for name in islice(names, 20)) or "none"
    return ContentError(
        f"has no column {wanted!r} (its columns: {found}). Name the right one with {role}_column."
    )
