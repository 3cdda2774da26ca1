"""What a reader makes of a file: text and paragraphs, before anything is inferred."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Literal

from topicalign.documents.document import Cue, Link, Page, Span

Kind = Literal["prose", "bullet", "heading", "table", "code"]


@dataclass(slots=True)
class Paragraph:
    """A span with no white space at its ends. A whole table or code block is one paragraph."""

    start: int
    end: int
    kind: Kind = "prose"
    level: int = 0  # of a heading that the format marks as one
    indent: int = 0
    bold_end: int = 0  # where the bold or underlined words that open it end
    has_header: bool = False  # of a table


@dataclass
class Draft:
    text: str
    paragraphs: list[Paragraph]
    ignored: list[Span] = field(default_factory=list)  # in any order; they may overlap
    margins: list[Span] = field(default_factory=list)  # ignored too, as are the comments
    comments: list[Span] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    has_hidden_text: bool = False
    perhaps_hidden: str = ""  # white words that were kept, though their ground is not known
    has_cover: bool = False  # a picture or a filled shape is in front, perhaps of some words
    missing_sheet: str = ""  # the address of a style sheet that might have hidden words
    edition: int = 0
    is_markdown: bool = False
    pages: list[Page] = field(default_factory=list)
    times: list[Cue] = field(default_factory=list)
    speakers: dict[int, str | None] = field(default_factory=dict)  # by the start of a paragraph
    unread_pages: list[int] = field(default_factory=list)
    damaged_pages: list[int] = field(default_factory=list)  # unread too, but not for OCR to mend
    ocr_pages: list[int] = field(default_factory=list)
    unread_parts: list[str] = field(default_factory=list)  # such as "an embedded spreadsheet"
    metadata: dict[str, Any] = field(default_factory=dict)

    def add_margins(self, lines: Iterable[str]) -> None:
        """Put each distinct header and footer after the text, where it cuts no sentence."""
        if margins := "\n".join(dict.fromkeys(filter(None, lines))):
            self.text += "\n\n" * bool(self.text) + margins
            self.margins.append((len(self.text) - len(margins), len(self.text)))


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap joined."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged


def is_within(span: Span, spans: Sequence[Span]) -> bool:
    """`spans` are in order, and do not overlap."""
    at = bisect_right(spans, span[0], key=lambda own: own[0]) - 1
    return at >= 0 and span[1] <= spans[at][1]


def without(spans: Iterable[Span], cuts: Sequence[Span]) -> Iterator[Span]:
    """The parts of the spans outside `cuts`, which are in order and do not overlap."""
    for start, end in spans:
        first = bisect_right(cuts, start, key=lambda cut: cut[1])
        for cut_from, cut_to in cuts[first : bisect_left(cuts, end, key=lambda cut: cut[0])]:
            if start < cut_from:
                yield start, cut_from
            start = cut_to
        if start < end:
            yield start, end


def blank_out(text: str, spans: Iterable[Span]) -> str:
    """The text with the spans turned to spaces, so that positions still hold."""
    parts: list[str] = []
    position = 0
    for start, end in merge_spans(spans):
        parts += (text[position:start], " " * (end - start))
        position = end
    return "".join([*parts, text[position:]])


def trim(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends. It is empty if there is nothing else."""
    rest = text[start:end].lstrip()
    return end - len(rest), end - len(rest) + len(rest.rstrip())


def cut_paragraph(body: str, paragraph: Paragraph, starts: Sequence[int]) -> Iterator[Paragraph]:
    """Its parts, when new paragraphs open at `starts`."""
    if not starts:
        yield paragraph
        return
    for span in zip([paragraph.start, *starts], [*starts, paragraph.end], strict=True):
        start, end = trim(body, *span)
        bold_end = min(paragraph.bold_end, end) if start == paragraph.start else 0
        yield replace(paragraph, start=start, end=end, bold_end=bold_end)


@dataclass(frozen=True)
class Lines:
    """A text's lines without their surrounding white space, and where each whole line starts."""

    whole: Sequence[str]
    stripped: Sequence[str]
    offsets: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Lines":
        whole = text.split("\n")
        offsets = list(accumulate([len(line) + 1 for line in whole], initial=0))
        return cls(whole, [line.strip() for line in whole], offsets)

    def indent(self, index: int) -> int:
        return len(self.whole[index]) - len(self.whole[index].lstrip())

    def span(self, first: int, last: int) -> Span:
        offsets, whole = self.offsets, self.whole
        start = offsets[first + 1] - 1 - len(whole[first].lstrip())
        return start, offsets[last] + len(whole[last].rstrip())
