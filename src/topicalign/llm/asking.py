"""Sending requests side by side, after saying what they hold, and keeping the replies."""

import inspect
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from topicalign import progress
from topicalign.atomic import replacing
from topicalign.errors import OptionError, unwritable
from topicalign.llm.server import LLM, Messages, Schema, Server, UnansweredError
from topicalign.text.plurals import counted

LLMLike = LLM | Callable[[Messages, Schema], Mapping[str, Any]] | None

OFF_SCHEMA = "the reply did not follow the schema"
_CHARACTERS_A_TOKEN = 4
_FOLDER = "replies-1"


@dataclass(frozen=True)
class Request:
    """`size` is the number of cells or labels that it asks about."""

    instructions: str
    text: str
    schema: Schema
    size: int = 1

    @property
    def messages(self) -> Messages:
        return [
            {"role": "system", "content": self.instructions},
            {"role": "user", "content": self.text},
        ]

    @cached_property
    def digest(self) -> str:
        return sha256(json.dumps([self.messages, self.schema]).encode()).hexdigest()


def object_of(properties: Mapping[str, Schema]) -> Schema:
    """Strict servers want every property required, and no other allowed."""
    required = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": dict(properties), **required}


class Asker:
    """It stays in the user's process, so one limit holds and no worker needs the key."""

    def __init__(self, llm: LLMLike, cache: str | os.PathLike[str] | None) -> None:
        self._ask: Callable[[Messages, Schema], object]
        if isinstance(llm, LLM):
            self._ask, self._parallel, self.name = Server(llm), llm.parallel, llm.model
            self._place = self._identity = f"{llm.model} at {llm.url.rstrip('/')}"
        elif callable(llm):
            self.name, self._identity = _function_identity(llm)
            self._ask, self._parallel, self._place = llm, 1, f"your function {self.name}"
        else:
            raise OptionError(
                'llm must be an LLM, such as LLM("qwen3:8b", url="http://localhost:11434/v1"), or '
                f"a function of the messages and a JSON schema, not a {type(llm).__name__}."
            )
        self._folder = None if cache is None else Path(cache).expanduser().resolve() / _FOLDER
        if self._folder:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise unwritable(self._folder, error) from error

    def replies(
        self, requests: Sequence[Request], noun: str, is_sound: Callable[[int, object], bool]
    ) -> list[object]:
        """A reply or an `UnansweredError` for each request. Like requests are sent once.

        Only a reply that `is_sound`, given its request's position, is kept for another run.
        """
        first = {request.digest: at for at, request in reversed(list(enumerate(requests)))}
        found = {digest: self._kept(digest) for digest in first}
        unsent = [requests[at] for at in sorted(first.values()) if not found[requests[at].digest]]
        if unsent:
            characters = sum(len(request.instructions) + len(request.text) for request in unsent)
            progress.notice(
                f"Sending {counted(sum(request.size for request in unsent), noun)} to "
                f"{self._place}: {counted(len(unsent), 'request')}, about "
                f"{round(characters // _CHARACTERS_A_TOKEN, -2):,} tokens."
            )
            for digest, reply in progress.track(self._sent(unsent), "Asking", len(unsent)):
                found[digest] = reply
                if self._folder and is_sound(first[digest], reply):
                    with replacing(self._path(digest)) as draft:
                        draft.write_text(json.dumps(reply, default=_plain), "utf-8")
        return [found[request.digest] for request in requests]

    def _sent(self, requests: Sequence[Request]) -> Iterator[tuple[str, object]]:
        """The first goes alone, so that a wrong key or model costs one request."""
        try:
            yield self._reply(requests[0])
            if self._parallel == 1:
                yield from map(self._reply, requests[1:])
                return
            # An executor's threads would hold up Ctrl-C until their replies came.
            with ThreadPool(self._parallel) as pool:
                yield from pool.imap_unordered(self._reply, requests[1:])
        finally:
            if isinstance(self._ask, Server):
                self._ask.close()

    def _reply(self, request: Request) -> tuple[str, object]:
        try:
            return request.digest, self._ask(request.messages, request.schema)
        except UnansweredError as error:
            return request.digest, error

    def _kept(self, digest: str) -> object:
        with suppress(OSError, ValueError):  # absent or damaged, so it is asked again
            return self._folder and json.loads(self._path(digest).read_text("utf-8"))
        return None

    def _path(self, digest: str) -> Path:
        name = sha256(ascii([self._identity, digest]).encode()).hexdigest()[:32]
        return Path(self._folder or "", f"{name}.reply")


def _plain(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else str(value)


def _function_identity(function: Callable[..., Any]) -> tuple[str, str]:
    """Its name, and what tells its replies in a cache from those of a namesake."""
    if isinstance(function, partial):
        name, identity = _function_identity(function.func)
        return name, f"{identity} {function.args} {function.keywords}"
    named: Any = function if hasattr(function, "__qualname__") else type(function)
    source = ""
    with suppress(OSError, TypeError):
        source = inspect.getsource(named)
    return named.__name__, f"{named.__module__}.{named.__qualname__} {source}"
