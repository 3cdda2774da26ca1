"""A slow embedder's vectors, kept on disk between runs, or in memory during one."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np

from topicalign.errors import TopicAlignError
from topicalign.features.embedders.batching import embed_distinct
from topicalign.features.embedders.probes import CACHE_PROBE
from topicalign.features.embedders.static import StaticEmbedder
from topicalign.numeric.arrays import Floats

if TYPE_CHECKING:
    from topicalign.features.embedders.resolve import Embedder

_FILE = "vectors-1.sqlite"
_TABLES = """
    CREATE TABLE IF NOT EXISTS embedders (id TEXT PRIMARY KEY, name TEXT, probe BLOB);
    CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB);
"""
_WAIT_SECONDS = 120


class CachedEmbedder:
    """Several processes and several embedders may share one folder. No text is stored."""

    def __init__(self, embedder: Embedder, folder: Path) -> None:
        self.name = embedder.name
        self._embedder = embedder
        self._path = folder.expanduser().resolve() / _FILE
        with self._database():
            pass  # a folder that cannot be used fails now, not after the work

    def embed(self, texts: Sequence[str]) -> Floats:
        return embed_distinct(texts, self._embed_batch)

    def _embed_batch(self, texts: list[str]) -> Floats:
        keys = [self._key(text) for text in texts]
        query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(keys))})"
        with self._database() as database:
            found = dict(database.execute(query, keys))
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        if missing:
            vectors = self._embedder.embed(list(missing.values()))
            fresh = dict(zip(missing, map(_packed, vectors), strict=True))
            with self._database() as database:
                database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
            found |= fresh
        return np.array([_unpacked(found[key]) for key in keys])

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self._id} {text}".encode(errors="surrogatepass")).digest()

    @cached_property
    def _id(self) -> str:
        probe = CACHE_PROBE.vector(self._embedder)
        with self._database() as database:
            database.execute("BEGIN IMMEDIATE")
            known = database.execute("SELECT id, probe FROM embedders WHERE name = ?", [self.name])
            for id, saved in known.fetchall():
                if CACHE_PROBE.agrees(probe, _unpacked(saved)):
                    return str(id)
            id = uuid4().hex
            database.execute(
                "INSERT INTO embedders VALUES (?, ?, ?)", [id, self.name, _packed(probe)]
            )
            return id

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction. No connection is kept, so the embedder pickles and threads share it."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, _WAIT_SECONDS)) as database, database:
                database.executescript(_TABLES)
                yield database
        except (OSError, sqlite3.Error) as error:
            raise TopicAlignError(
                f"The cache {self._path.as_posix()} cannot be used ({error}). "
                "Give a folder that can be written and has room, or delete this file if damaged."
            ) from error


def _packed(vector: Floats) -> bytes:
    return vector.astype("<f4").tobytes()


def _unpacked(data: bytes) -> Floats:
    return np.frombuffer(data, "<f4")


def remembering(embedder: Embedder) -> Embedder:
    """Static vectors are quicker to add up again than to look up."""
    return embedder if isinstance(embedder, StaticEmbedder) else _Remembering(embedder)


class _Remembering:
    def __init__(self, embedder: Embedder) -> None:
        self.name = embedder.name
        self._embedder = embedder
        self._known: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._embedder.embed(new), strict=True))
        return np.array([self._known[text] for text in texts])
