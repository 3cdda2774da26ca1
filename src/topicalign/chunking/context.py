"""What a chunk needs in front of it to be understood alone: headings, a header row, overlap."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain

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
        self._budget = budget
        self._path_starts = [0]
        self._paths: list[tuple[str, ...]] = [("",)]
        for position, headings in _heading_paths(document):
            self._path_starts.append(position)
            self._paths.append(self._shortenings([h.title for h in headings if h.title]))
        self._header_starts, self._headers = [0], [""]
        for block in document.blocks:
            if block.header:
                row = document.text[slice(*block.header)].strip() + "\n"
                if budget.takes_at_most(HEADER_SHARE, row):
                    self._header_starts += [block.header[1], block.span[1]]
                    self._headers += [row, ""]

    def at(self, position: int) -> str:
        return self._path(position)[0] + self._header(position)

    def shortened(self, position: int) -> list[str]:
        """Ever shorter contexts, down to none. Outer headings go first."""
        headers = dict.fromkeys([self._header(position), ""])
        return [path + header for header in headers for path in self._path(position)]

    def _path(self, position: int) -> tuple[str, ...]:
        return self._paths[bisect_right(self._path_starts, position) - 1]

    def _header(self, position: int) -> str:
        return self._headers[bisect_right(self._header_starts, position) - 1]

    def _shortenings(self, titles: list[str]) -> tuple[str, ...]:
        paths = (" > ".join(titles[outer:]) + "\n\n" for outer in range(len(titles)))
        return (*(path for path in paths if self._budget.takes_at_most(PATH_SHARE, path)), "")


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
