"""The numbers of clauses and list items, and references to them. Neither is wording."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from topicalign.comparison.tokens import ENUMERATOR
from topicalign.documents.document import Document
from topicalign.documents.structure.labels import Label, find_label

_PART = re.compile(
    r"(?:sub)?(?:section|clause|paragraph|article|item)s?|(?:part|chapter|exhibit|schedule)s?"
    r"|annex(?:es?)?|appendix|appendices|attachments?|sec|art|para|§"
    r"|artikel|abschnitts?|absatz|abs|ziffern?|anlagen?|anhang|artículos?|cláusulas?|anexos?"
)
_NUMBER = re.compile(
    rf"(?:\d{{1,4}}(?:\.\d{{1,3}})*[A-Za-z]?|[IVXL]{{1,7}}|[A-Z])?(?:{ENUMERATOR})*"
)
_DOTTED = re.compile(rf"\d{{1,3}}(?:\.\d{{1,3}})+(?:{ENUMERATOR})*")
_PLAINLY_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.[ \t]+[A-Z\"“]")
_BEFORE_DOTTED = frozenset({"see", "under"})
_IN_LIST = frozenset({",", "-", "and", "or", "to", "through", "und", "bis", "et", "y"})
_BEFORE_ITEM = frozenset({":", ";", ",", ".", "and", "or"})
_POINTING = frozenset({"above", "below"})
_ITEM = re.compile(ENUMERATOR)
# Clauses may be struck out with no renumbering.
_LARGEST_STEP = 2


@dataclass(frozen=True)
class Numeral:
    """A label. `number` is what a reference calls it, such as "4.2" for a nested "2"."""

    start: int
    end: int
    number: str
    is_item: bool


def find_numerals(document: Document, body: str) -> list[Numeral]:
    """The labels that open sentences. "2.50" or the "A." of a name is one only within a series."""
    clauses = {clause.sentence: clause.number for clause in document.clauses}
    found = [
        (sentence, start, label)
        for sentence, (first, end) in enumerate(document.sentences)
        if (start := _first_letter(body, first, end)) < end
        and (label := find_label(body, start, end))
    ]
    paragraphs = set(document.paragraph_starts)
    in_series = set(_in_series([label for _, _, label in found]))
    numerals = []
    for at, (sentence, start, label) in enumerate(found):
        is_bracketed = ")" in body[start : label.end]
        has_words = label.end < document.sentences[sentence][1]
        is_listed = at in in_series and has_words and label.family != "bare"
        is_listed |= sentence in paragraphs and bool(_PLAINLY_NUMBERED.match(body, start))
        if sentence in clauses or is_listed or (is_bracketed and label.family != "number"):
            is_item = label.family in ("letter", "roman") and "(" in clauses.get(sentence, "(")
            number = label.number if is_item else clauses.get(sentence, label.number)
            numerals.append(Numeral(start, label.end, number, is_item or is_bracketed))
    return numerals


def _first_letter(body: str, start: int, end: int) -> int:
    while start < end and (body[start].isspace() or body[start] in "#*_"):
        start += 1
    return start


def _in_series(labels: Sequence[Label]) -> Iterator[int]:
    last: dict[tuple[str, str], tuple[int, int]] = {}
    for at, label in enumerate(labels):
        for reading in filter(None, (label, label.as_roman())):
            before, ordinal = last.get((reading.family, reading.style), (-1, 0))
            if before >= 0 and 0 < reading.ordinal - ordinal <= _LARGEST_STEP:
                yield from (before, at)
            last[reading.family, reading.style] = at, reading.ordinal


def find_references(keys: Sequence[str], forms: Sequence[str]) -> set[int]:
    """The tokens that point at clauses, as in "Sections 3.1, 3.2(a) and 4" or "(b) above"."""
    part_words = {key for key in set(keys) if _PART.fullmatch(key)}
    found: set[int] = set()
    for at, key in enumerate(keys[:-1]):
        if key in part_words:
            found.update(_listed(keys, forms, at + 1 + (keys[at + 1] == ".")))
        elif key in _BEFORE_DOTTED and _DOTTED.fullmatch(forms[at + 1]):
            found.update(_listed(keys, forms, at + 1))
        elif keys[at + 1] in _POINTING and (_ITEM.match(key) or _DOTTED.fullmatch(key)):
            found.add(at)
    return found


def _listed(keys: Sequence[str], forms: Sequence[str], at: int) -> Iterator[int]:
    while at < len(keys) and _NUMBER.fullmatch(forms[at]):
        yield at
        after = at + 1
        while after < min(len(keys), at + 3) and keys[after] in _IN_LIST:
            after += 1
        # In "Section 4, (b) the fees", the letter opens the next item of a list.
        if after == len(keys) or (keys[after - 1] == "," and _opens_item(keys, after)):
            return
        if after == at + 1 and not _ITEM.match(keys[after]):
            return
        at = after


def _opens_item(keys: Sequence[str], at: int) -> bool:
    return bool(_ITEM.match(keys[at])) and at + 1 < len(keys) and keys[at + 1] not in _IN_LIST


def find_inline_items(forms: Sequence[str], references: set[int]) -> set[int]:
    """The "(a)" and "(ii)" of lists inside sentences, but not the "(s)" of "fee(s)" or a "(30)"."""
    series: dict[str, list[int]] = defaultdict(list)
    found = set()
    for at, form in enumerate(forms):
        if form[0] != "(" or at in references or not _ITEM.fullmatch(form):
            continue
        label = find_label(form, 0, len(form))
        for reading in filter(None, (label, label and label.as_roman())):
            if reading.family == "number" and at and forms[at - 1] not in _BEFORE_ITEM:
                continue
            run = series[reading.style]
            if reading.ordinal == 1:
                run[:] = [at]
            elif run and reading.ordinal == len(run) + 1:
                run.append(at)
                found.update(run[-2:])
    return found
