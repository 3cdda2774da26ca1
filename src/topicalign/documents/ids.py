"""Keeping the ids of one run distinct."""

import sqlite3

from topicalign.errors import TopicAlignError


class Ids:
    """The ids given out so far. They spill to a temporary file, so that memory stays bounded."""

    def __init__(self) -> None:
        # A lazy stream may be advanced by one thread after another.
        self._store = sqlite3.connect("", check_same_thread=False)
        self._store.execute(
            "CREATE TABLE ids (id BLOB PRIMARY KEY, uses INT, written INT) WITHOUT ROWID"
        )

    def claim(self, id: str, *, written: bool = False, where: str = "") -> str:
        """`id`, or `id#2` if it is taken. It is an error if the user has `written` it twice."""
        uses, times_written = self._store.execute(
            "INSERT INTO ids VALUES (?, 1, ?) ON CONFLICT (id) DO UPDATE "
            "SET uses = uses + 1, written = written + excluded.written RETURNING uses, written",
            (id.encode("utf-8", "surrogatepass"), written),
        ).fetchone()
        if times_written > 1:
            raise TopicAlignError(
                f"{where}: the id {id!r} is used twice. Give each document an id of its own."
            )
        return id if uses == 1 else self.claim(f"{id}#{uses}")

    def close(self) -> None:
        self._store.close()
