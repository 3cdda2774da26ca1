"""One version of a text as a stream of tokens, with its structure in token positions."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from topicalign.comparison.furniture import ignored_alike
from topicalign.comparison.labels import Numeral, find_inline_items, find_numerals, find_references
from topicalign.comparison.tokens import find_tokens, is_word
from topicalign.documents.document import Document, Span
from topicalign.documents.structure.draft import blank_out

# Every reference has this key, so that clauses pair alike before and after renumbering.
REFERENCE = "§ref"
# Tokens. A longer paragraph is a page that lost its breaks, and each of its sentences stands alone.
LONGEST_PARAGRAPH = 600
_LONGEST_SECTION = 1500


@dataclass(frozen=True)
class Version:
    """`forms` are the tokens as written, and `keys` are what is matched.

    `body` has spaces for what is not wording. `numerals` gives the labels before a token.
    """

    document: Document
    ignored: list[Span]
    body: str
    starts: list[int]
    ends: list[int]
    forms: list[str]
    keys: list[str]
    numerals: dict[int, list[Numeral]]

    @classmethod
    def of(cls, document: Document, ignored: list[Span]) -> "Version":
        body = blank_out(document.text, ignored)
        numerals = find_numerals(document, body)
        starts, ends, forms = find_tokens(blank_out(body, [(n.start, n.end) for n in numerals]))
        keys = [form.casefold() for form in forms]
        references = find_references(keys, forms)
        for at in references:
            keys[at] = REFERENCE
        if items := find_inline_items(forms, references):
            numerals += [Numeral(starts[at], ends[at], forms[at][1:-1], True) for at in items]
            kept = [at for at in range(len(keys)) if at not in items]
            starts, ends = ([column[at] for at in kept] for column in (starts, ends))
            forms, keys = ([column[at] for at in kept] for column in (forms, keys))
        before: dict[int, list[Numeral]] = {}
        for numeral in sorted(numerals, key=lambda numeral: numeral.start):
            before.setdefault(bisect_left(starts, numeral.end), []).append(numeral)
        return cls(document, ignored, body, starts, ends, forms, keys, before)

    def __len__(self) -> int:
        return len(self.keys)

    def token_at(self, position: int) -> int:
        """The first token that starts at or after a position in the text."""
        return bisect_left(self.starts, position)

    def span(self, tokens: range) -> Span:
        """An empty range lies just after the token before it."""
        if tokens:
            return self.starts[tokens.start], self.ends[tokens.stop - 1]
        position = self.ends[tokens.start - 1] if tokens.start else 0
        return position, position

    def around(self, tokens: range) -> Span:
        """From the token before to the token after, with all that is no wording between them."""
        start = self.ends[tokens.start - 1] if tokens.start else 0
        return start, self.starts[tokens.stop] if tokens.stop < len(self) else len(self.body)

    def start_with_label(self, token: int) -> int:
        numerals = self.numerals.get(token)
        return numerals[0].start if numerals else self.starts[token]

    def sentence_of(self, token: int) -> int:
        return max(0, bisect_right(self.sentence_starts, token) - 1)

    def word_count(self, tokens: range) -> int:
        return sum(map(is_word, self.keys[tokens.start : tokens.stop]))

    def keys_in(self, tokens: range) -> list[str]:
        return self.keys[tokens.start : tokens.stop]

    def quote(self, tokens: range) -> str:
        """The tokens as they are written, on one line."""
        return " ".join(self.body[slice(*self.span(tokens))].split())

    @cached_property
    def sentence_starts(self) -> list[int]:
        """A token for each of the document's sentences."""
        return [self.token_at(start) for start, _ in self.document.sentences]

    @cached_property
    def headings(self) -> dict[int, int]:
        """Each heading's first token, and the token after it."""
        spans = (self.document.sentences[heading.sentence] for heading in self.document.headings)
        bounds = (map(self.token_at, span) for span in spans)
        return {start: stop for start, stop in bounds if start < stop}

    def title_over(self, token: int) -> str:
        """The words of the heading before a token, or "" if another heading has them too."""
        starts, titles = self._titles
        return titles[bisect_right(starts, token)]

    @cached_property
    def _titles(self) -> tuple[list[int], list[str]]:
        """The first title is for what precedes every heading."""
        titles = [" ".join(filter(is_word, self.keys[a:b])) for a, b in self.headings.items()]
        uses = Counter(titles)
        return list(self.headings), ["", *(title if uses[title] == 1 else "" for title in titles)]

    @cached_property
    def heading_tokens(self) -> set[int]:
        return {at for start, stop in self.headings.items() for at in range(start, stop)}

    @cached_property
    def clause_starts(self) -> set[int]:
        """The tokens that open a heading or a numbered clause."""
        numbered = (at for at, own in self.numerals.items() if not all(n.is_item for n in own))
        return {*self.headings, *numbered}

    def clause_of(self, token: int) -> int | None:
        """The token that opens a token's clause or section, unless that is the title of it all."""
        starts = self._clause_bounds
        at = bisect_right(starts, token) - 1
        if at < 0:
            return None
        is_whole = len(starts) == 2 or starts[at + 1] - starts[at] > _LONGEST_SECTION
        return None if is_whole and starts[at] not in self.numerals else starts[at]

    @cached_property
    def _clause_bounds(self) -> list[int]:
        return sorted({*self.clause_starts, len(self)})

    @cached_property
    def written_paragraphs(self) -> set[int]:
        return {self.sentence_starts[at] for at in self.document.paragraph_starts}

    @cached_property
    def paragraph_starts(self) -> set[int]:
        """With the end of the text. A heading or a table's row counts as a paragraph."""
        starts = {0, len(self), *self.written_paragraphs}
        starts.update(self.clause_starts, self.headings.values())
        bounds = sorted(starts)
        for start, stop in pairwise(bounds):
            if stop - start > LONGEST_PARAGRAPH or len(bounds) == 2:
                starts.update(self._sentences_within(start, stop))
        return starts | self.row_starts

    @cached_property
    def row_starts(self) -> set[int]:
        tables = (block.span for block in self.document.blocks if block.kind == "table")
        return {at for span in tables for at in self._sentences_within(*map(self.token_at, span))}

    def _sentences_within(self, start: int, stop: int) -> list[int]:
        sentences = self.sentence_starts
        return sentences[bisect_left(sentences, start) : bisect_right(sentences, stop)]

    @cached_property
    def holes(self) -> set[int]:
        """The tokens before which an unread page lies."""
        pages = self.document.pages
        after = (bisect_right(pages, n, key=lambda p: p.number) for n in self.document.unread_pages)
        return {self.token_at(pages[at].start) if at < len(pages) else len(self) for at in after}


def versions_of(old: Document, new: Document) -> tuple[Version, Version]:
    first, second = ignored_alike(old, new)
    return Version.of(old, first), Version.of(new, second)
