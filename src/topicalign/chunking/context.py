"""What a chunk needs in front of it to be understood alone: headings, a header row, overlap."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain, dropwhile

from topicalign.chunking.budget import Budget
from topicalign.documents.document import Document, Heading

# The most of a chunk that its context may take. A row means little without its header row.
PATH_SHARE = 0.5
HEADER_SHARE = 0.75

_WORD_START = re.compile(r"(?<!\S)\S")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]")


class Contexts:
    """The context of a chunk that starts at any position of one document."""

    def __init__(self, document: Document, budget: Budget) -> None:
        paths = {
            position: _shortenings([heading.title for heading in path if heading.title], budget)
            for position, path in _heading_paths(document)
        }
        headers = dict(_header_rows(document, budget))
        self._changes = sorted({0, *paths, *headers})
        self._choices: list[list[str]] = []
        path, header = [""], ""
        for position in self._changes:
            path, header = paths.get(position, path), headers.get(position, header)
            self._choices.append([part + header for part in path] + (path if header else []))

    def at(self, position: int) -> list[str]:
        """The whole context, then ever shorter ones, down to none. Outer headings go first."""
        return self._choices[bisect_right(self._changes, position) - 1]


def _shortenings(titles: list[str], budget: Budget) -> list[str]:
    paths = (" > ".join(titles[outer:]) + "\n\n" for outer in range(len(titles)))
    return [*dropwhile(lambda path: not budget.takes_at_most(PATH_SHARE, path), paths), ""]


def _header_rows(document: Document, budget: Budget) -> Iterator[tuple[int, str]]:
    """Each position from which a table's header row is needed, or no longer."""
    for block in document.blocks:
        if block.header:
            row = document.text[slice(*block.header)].strip() + "\n"
            if budget.takes_at_most(HEADER_SHARE, row):
                yield block.header[1], row
                yield block.span[1], ""


def _heading_paths(document: Document) -> Iterator[tuple[int, list[Heading]]]:
    """Each position from which a path holds. A chunk that opens with a heading has it already."""
    path: list[Heading] = []
    for heading in document.headings:
        start, end = document.sentences[heading.sentence]
        path = [outer for outer in path if outer.level < heading.level]
        yield start, path
        path = [*path, heading]
        yield end, path


def overlap(previous: str, context: str, text: str, budget: Budget) -> str:
    """The end of the previous chunk, from a word's start, as far as the budget allows."""
    if not budget.overlap:
        return ""
    size, most = budget.size, budget.overlap + budget.empty
    first = bisect_left(range(len(previous)), True, key=lambda at: size(previous[at:]) <= most)
    words = (word.start() for word in _WORD_START.finditer(previous, first))
    # Chinese, Japanese and Thai have no spaces, so there any character will do.
    for start in chain(words, (c.start() for c in _UNSPACED.finditer(previous, first))):
        end = previous[start:]
        if size(end) <= most and budget.fits(context + end + text):
            return end
    return ""
