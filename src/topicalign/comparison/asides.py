"""Headers, footers and tables of contents, which are outside the text and compared by line."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, islice, pairwise
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import Indel

from topicalign.comparison.changes import Stretch
from topicalign.comparison.diff import between, equal_runs, join_close_edits
from topicalign.comparison.links import Link
from topicalign.comparison.tokens import find_tokens, key_of
from topicalign.comparison.version import Version
from topicalign.documents.document import Span
from topicalign.documents.structure.draft import blank_out, is_within, merge_spans
from topicalign.documents.structure.furniture import pattern_of

Part = Literal["margin", "contents"]

_LINE = re.compile(r"[^\n\r\f]+")
# Word and PDF files come without their counters, but with the words around them.
_PAGE_NUMBER = re.compile(
    r"(?i)^\W*+(?:(?:[A-Z]-)?\d{1,4}|[ivxl]{1,6})?(?:\s*+(?:of|/)\s*+\d{0,4})?\W*+$|<page>"
    r"|[-–—,|·•\s]*+\b(?:page|seite|p[áa]gina)\b\s*+(?:\d{1,5}\b|(?=of\b|\W|$))"
    r"(?:\s*+(?:(?:of|von|de|sur)\b|/)\s*+\d{0,5})?"
)
_DIGITS = re.compile(r"\d{1,9}")
_LARGEST_PAGE_STEP = 2  # left and right pages may differ
_ENTRY = re.compile(r"[^\n\r\f]+?(?:(?:\.\.\.|\. \. \.)[. ]*+\d++|(?=[\n\r\f])|$)")
_CONTENTS_WORDS = re.compile(
    r"(?:(?:table|of|contents?|continued|pages?|no|section|article|clause|exhibit|schedule|annex"
    r"|appendix|part|chapter|[ivxl]+|[a-z])(?: |$))*"
)
_LEAST_LIKENESS = 0.4
# Lines that are each set against every other.
_MOST_SEARCHED = 500


@dataclass(frozen=True)
class Asides:
    """The lines that differ, as two versions that hold nothing else, and their changes."""

    part: Part
    old: Version
    new: Version
    changes: list[Stretch]


@dataclass(frozen=True)
class _Line:
    starts: Sequence[int]
    ends: Sequence[int]
    forms: list[str]


def compare_asides(old: Version, new: Version, alike: Sequence[list[Span]]) -> Iterator[Asides]:
    """`alike` has each version's spans that the other has too, but in its text."""
    versions = old, new
    if not any(own.document.margins or own.visible.contents for own in versions):
        return
    texts = [blank_out(own.document.text, own.visible.markup) for own in versions]
    margins = [list(_margin_lines(*own)) for own in zip(versions, texts, strict=True)]
    entries = [list(_entries(*own)) for own in zip(versions, texts, strict=True)]
    parts: dict[Part, list[list[_Line]]] = {"contents": entries, "margin": margins}
    for part, lines in parts.items():
        left = [_unmatched(lines[s], lines[1 - s], merge_spans(alike[s])) for s in (0, 1)]
        if part == "contents":
            left = [_not_headings(*own) for own in zip(versions, left, strict=True)]
        if any(left):
            yield _compared(part, versions, texts, left)


def distinct_margins(version: Version) -> list[Span]:
    """Each header and footer, once."""
    if not version.document.margins:
        return []
    lines = list(_margin_lines(version, blank_out(version.document.text, version.visible.markup)))
    return [(line.starts[0], line.ends[-1]) for line in _unmatched(lines, [], [])]


def _margin_lines(version: Version, text: str) -> Iterator[_Line]:
    """Each line without its page number."""
    lines = [line for span in version.document.margins for line in _LINE.finditer(text, *span)]
    groups = defaultdict(list)
    for line in lines:
        groups[pattern_of(line[0])].append(list(_DIGITS.finditer(line[0])))
    counters = {pattern: _counters(numbers) for pattern, numbers in groups.items()}
    for line in lines:
        numbers = list(_DIGITS.finditer(line[0]))
        counted = [numbers[at] for at in counters[pattern_of(line[0])]]
        blanks = [match.span() for match in (*counted, *_PAGE_NUMBER.finditer(line[0]))]
        starts, ends, forms = find_tokens(blank_out(line[0], blanks))
        if any(form[-1].isalnum() for form in forms):
            offset = line.start()
            yield _Line([offset + at for at in starts], [offset + at for at in ends], forms)


def _counters(lines: Sequence[Sequence[re.Match[str]]]) -> list[int]:
    """Which of the numbers in lines of one pattern count the pages."""
    counting = []
    for at, numbers in enumerate(zip(*lines, strict=False)):
        steps = [int(b[0]) - int(a[0]) for a, b in pairwise(numbers)]
        if 2 * sum(0 < step <= _LARGEST_PAGE_STEP for step in steps) > len(steps):
            counting.append(at)
    return counting


def _entries(version: Version, text: str) -> Iterator[_Line]:
    for span in version.visible.contents:
        for entry in _ENTRY.finditer(text, *span):
            if (tokens := find_tokens(text, *entry.span()))[2]:
                yield _Line(*tokens)


def _unmatched(lines: Sequence[_Line], others: Sequence[_Line], alike: list[Span]) -> list[_Line]:
    """The first line of each wording that the other version does not have."""
    seen = {tuple(line.forms) for line in others}
    seen.update(
        tuple(own.forms) for own in lines if is_within((own.starts[0], own.ends[-1]), alike)
    )
    found = []
    for line in lines:
        if (wording := tuple(line.forms)) not in seen:
            seen.add(wording)
            found.append(line)
    return found


def _not_headings(version: Version, entries: list[_Line]) -> list[_Line]:
    """An entry that repeats a heading of its own text follows from that text."""
    if not entries:
        return []
    cuts = sorted({*version.sentence_starts, *version.paragraph_starts})
    titles = {title for a, b in pairwise(cuts) for title in _phrases(version.keys[a:b])}

    def is_derived(entry: _Line) -> bool:
        phrases = _phrases(list(map(key_of, entry.forms)))
        return all(own in titles or _CONTENTS_WORDS.fullmatch(own) for own in phrases)

    return [entry for entry in entries if not is_derived(entry)]


def _phrases(keys: Sequence[str]) -> Iterator[str]:
    """The runs of words between figures and marks."""
    return (" ".join(run) for is_worded, run in groupby(keys, str.isalpha) if is_worded)


def _compared(
    part: Part, versions: Sequence[Version], texts: Sequence[str], lines: Sequence[list[_Line]]
) -> Asides:
    (old, before), (new, after) = (_only(*own) for own in zip(versions, texts, lines, strict=True))
    free = {at: new.quote(tokens) for at, tokens in enumerate(after)}
    changes = []
    for tokens in before:
        nearest = dict(islice(free.items(), _MOST_SEARCHED))
        cutoff = 0 if len(before) == len(after) == 1 else _LEAST_LIKENESS
        scorer = Indel.normalized_similarity
        if best := process.extractOne(
            old.quote(tokens), nearest, scorer=scorer, score_cutoff=cutoff
        ):
            del free[best[2]]
            pair = Link(tokens, after[best[2]])
            edits = between(list(equal_runs(old.forms, new.forms, pair)), pair)
            changes.append(Stretch("reworded", pair, len(new), join_close_edits(old, list(edits))))
        else:
            changes.append(Stretch("removed", Link(tokens, range(0)), len(new)))
    changes += [Stretch("added", Link(range(0), after[at]), len(new)) for at in free]
    return Asides(part, old, new, changes)


def _only(version: Version, text: str, lines: Sequence[_Line]) -> tuple[Version, list[range]]:
    """A version of just these lines, and the tokens of each."""
    forms = [form for line in lines for form in line.forms]
    own = Version(
        version.document,
        version.visible,
        version.visible.markup,
        text,
        [start for line in lines for start in line.starts],
        [end for line in lines for end in line.ends],
        forms,
        list(map(key_of, forms)),
    )
    bounds = accumulate((len(line.forms) for line in lines), initial=0)
    return own, [range(*tokens) for tokens in pairwise(bounds)]
