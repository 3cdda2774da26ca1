"""What the tools give, and cutting it into pages. The docstrings go into the schemas."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from topicalign.errors import TopicAlignError
from topicalign.report.compact import CompactCell, CompactComparison, CompactTopic, sparse
from topicalign.results.passages import Skipped
from topicalign.text.json_lines import json_line

PAGE_CHARACTERS = 10_000
_MOST_NOTES = 10

Item = TypeVar("Item")
Shown = TypeVar("Shown")


@dataclass(frozen=True)
class Listed:
    """A document. Whatever is in `unread` is not in its text."""

    id: str
    characters: int
    language: str
    opening: str = ""
    pages: int = 0
    unread: tuple[str, ...] = ()


@dataclass(frozen=True)
class Listing:
    """`total` counts the documents of all pages, and `total_skipped` the unreadable files."""

    total: int
    total_skipped: int = 0
    documents: tuple[Listed, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    next_cursor: str = ""


@dataclass(frozen=True)
class GridPage:
    """`pending` of the `documents` are not yet worked out, and so not in the topics' counts."""

    documents: int
    pending: int = 0
    topics: tuple[CompactTopic, ...] = ()
    cells: tuple[CompactCell, ...] = ()
    notes: tuple[str, ...] = ()
    next_cursor: str = ""


@dataclass(frozen=True)
class ChangesPage(CompactComparison):
    """`complete` is false if a part of either file could not be read."""

    next_cursor: str = ""


@dataclass(frozen=True)
class CitedText:
    """`ref` cites `text`. `rest` is the ref of what was asked for and did not fit."""

    ref: str
    text: str
    at: str = ""
    heading: str = ""
    before: str = ""
    after: str = ""
    rest: str = ""


class Pager:
    """A cursor holds a position, and a mark of the request and of the texts that it counts in."""

    def __init__(self, cursor: str, *request: object) -> None:
        self._mark = f"{hash(request) % 16**8:x}"
        found = re.fullmatch(rf"(\d{{1,9}})-{self._mark}", cursor)
        if cursor and not found:
            raise TopicAlignError(
                "The cursor is not for these arguments, or the files have changed. "
                "Repeat the arguments of the call that gave it, or start again without it."
            )
        self._start = int(found[1]) if found else 0

    def page(
        self, items: Sequence[Item], show: Callable[[Item], Shown], more_coming: bool = False
    ) -> tuple[tuple[Shown, ...], str]:
        """The items that fit, one at least, and the next cursor if there are more."""
        shown: list[Shown] = []
        size = 0
        for each in map(show, items[self._start :]):
            size += len(json_line(sparse(each)))
            if shown and size > PAGE_CHARACTERS:
                break
            shown.append(each)
        end = self._start + len(shown)
        return tuple(shown), f"{end}-{self._mark}" if more_coming or end < len(items) else ""


def few(notes: Sequence[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(notes))
    more = len(distinct) - _MOST_NOTES
    return *distinct[:_MOST_NOTES], *[f"{more:,} more notes are left out."] * (more > 0)
