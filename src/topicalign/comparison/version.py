"""One version of a text as a stream of tokens, with its structure in token positions."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, compress, pairwise

from topicalign.comparison.labels import (
    REFERENCE,
    Numeral,
    find_bullets,
    find_inline_items,
    find_numerals,
    find_references,
)
from topicalign.comparison.tokens import find_tokens, is_word, key_of
from topicalign.comparison.visible import Visible, find_visible
from topicalign.documents.document import Document, Span
from topicalign.documents.structure.draft import blank_out, merge_spans, without
from topicalign.documents.structure.markup import with_characters

# Tokens. A longer paragraph is a page that lost its breaks, and each of its sentences stands alone.
LONGEST_PARAGRAPH = 600
_LONGEST_SECTION = 1500
DEFINED_TERM = re.compile(r"[\"“]([^\"“”]{2,60})[\"”]")
WALL = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True)
class Version:
    """`forms` are the tokens as written, and `keys` are what is matched.

    `body` has spaces for what is `ignored`: markup, and what is compared on its own. `numerals`
    and `bullets` give what stands before a token.
    """

    document: Document
    visible: Visible
    ignored: list[Span]
    body: str
    starts: Sequence[int]
    ends: Sequence[int]
    forms: list[str]
    keys: list[str]
    numerals: dict[int, list[Numeral]] = field(default_factory=dict)
    bullets: dict[int, Span] = field(default_factory=dict)

    @classmethod
    def of(cls, document: Document) -> "Version":
        if document.comments:  # a result holds the text, and may be sent to the other side
            document = replace(document, text=blank_out(document.text, document.comments))
        visible = find_visible(document)
        ignored = merge_spans([*visible.markup, *visible.contents, *document.margins])
        body = blank_out(document.text, ignored)
        bullets = find_bullets(body)
        numerals = find_numerals(document, blank_out(body, bullets))
        tables = (block.span for block in document.blocks if block.kind == "table")
        walls = [wall.span() for span in tables for wall in WALL.finditer(body, *span)]
        labels = [(numeral.start, numeral.end) for numeral in numerals]
        wording = blank_out(body, visible.escapes)
        starts, ends, forms = find_tokens(blank_out(wording, [*labels, *bullets, *walls]))
        if last := [span for span in sorted(labels) if not starts or span[0] > starts[-1]]:
            numerals = numerals[: -len(last)]  # with nothing after them, they label nothing
            more = find_tokens(wording, last[0][0])
            starts, ends, forms = starts + more[0], ends + more[1], forms + more[2]
        keys = list(map(key_of, forms))
        references = find_references(keys, forms)
        for at in references:
            keys[at] = REFERENCE
        if items := find_inline_items(forms, references) - {len(keys) - 1}:
            numerals += [Numeral(starts[at], ends[at], forms[at][1:-1], True) for at in items]
            kept = [at not in items for at in range(len(keys))]
            starts, ends = (array("q", compress(column, kept)) for column in (starts, ends))
            forms, keys = (list(compress(column, kept)) for column in (forms, keys))
        before: dict[int, list[Numeral]] = {}
        for numeral in sorted(numerals, key=lambda numeral: numeral.start):
            before.setdefault(bisect_left(starts, numeral.end), []).append(numeral)
        bulleted = {bisect_left(starts, span[1]): span for span in reversed(bullets)}
        return cls(document, visible, ignored, body, starts, ends, forms, keys, before, bulleted)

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
        label = self.label_span(token)
        return label[0] if label else self.starts[token]

    def label_span(self, token: int) -> Span | None:
        """The bullet and the numbers before a token."""
        edges = [edge for own in self.numerals.get(token, ()) for edge in (own.start, own.end)]
        edges += self.bullets.get(token, ())
        return (min(edges), max(edges)) if edges else None

    def sentence_of(self, token: int) -> int:
        return max(0, bisect_right(self.sentence_starts, token) - 1)

    def word_count(self, tokens: range) -> int:
        return sum(map(is_word, self.keys[tokens.start : tokens.stop]))

    def keys_in(self, tokens: range) -> list[str]:
        return self.keys[tokens.start : tokens.stop]

    def quote(self, tokens: range) -> str:
        """The tokens as the page shows them, on one line."""
        parts = without([self.span(tokens)], self.ignored)
        shown = "".join(self.body[start:end] for start, end in parts)
        return " ".join(with_characters(shown).split())

    @cached_property
    def sentence_starts(self) -> list[int]:
        """A token for each of the document's sentences, which a speaker's name may open."""
        lead_ins = {
            self.token_at(end): self.token_at(start) for start, end in self.visible.lead_ins
        }
        starts = (self.token_at(start) for start, _ in self.document.sentences)
        return list(accumulate((lead_ins.get(at, at) for at in starts), max))

    @cached_property
    def headings(self) -> dict[int, int]:
        """Each heading's first token, and the token after it."""
        spans = (self.document.sentences[heading.sentence] for heading in self.document.headings)
        bounds = (map(self.token_at, span) for span in spans)
        return {start: stop for start, stop in bounds if start < stop}

    def name_at(self, token: int) -> str:
        """The term that a clause defines, or else its title, or ""."""
        if term := DEFINED_TERM.match(self.quote(range(token, min(len(self), token + 12)))):
            return term[1].strip()
        return self.quote(range(token, self.headings.get(token, token)))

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
    def tables(self) -> list[Span]:
        return [block.span for block in self.document.blocks if block.kind == "table"]

    @cached_property
    def row_starts(self) -> set[int]:
        bounds = (map(self.token_at, span) for span in self.tables)
        return {at for own in bounds for at in self._sentences_within(*own)}

    def _sentences_within(self, start: int, stop: int) -> list[int]:
        sentences = self.sentence_starts
        return sentences[bisect_left(sentences, start) : bisect_right(sentences, stop)]

    @cached_property
    def unread_places(self) -> set[int]:
        """The tokens before which an unread page lies."""
        pages = self.document.pages
        after = (bisect_right(pages, n, key=lambda p: p.number) for n in self.document.unread_pages)
        return {self.token_at(pages[at].start) if at < len(pages) else len(self) for at in after}
