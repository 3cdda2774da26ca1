"""The numbers and bullets of clauses and list items, and references to them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from topicalign.comparison.tokens import ENUMERATOR
from topicalign.documents.document import Document, Span
from topicalign.documents.structure.draft import is_within, trim
from topicalign.documents.structure.labels import Label, find_label

# Every reference has this key, so that clauses pair alike before and after renumbering.
REFERENCE = "§ref"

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
_OF = frozenset({"of", "des", "der", "du", "de", "del"})
_THIS = frozenset({"this", "these", "dieses", "dieser", "présent", "presente", "este", "esta"})
_STATUTE = re.compile(r"[A-Z][A-Za-z]{0,4}[A-Z]")
_STATUTE_BEFORE = re.compile(
    r"\b(?:Act|Code|Law|Regulations?|Directive|Rules|Statutes?|U \. S \. C \.|C \. F \. R \."
    r"|[A-Z]{3,5})(?: \d{4})?(?: ,)?$"
)
# Clauses may be struck out with no renumbering.
_LARGEST_STEP = 2
# A dot is a bullet wherever it stands. A sign is one where it opens a line, with words after it.
_BULLET = re.compile(
    r"(?m)[•◦‣⁃\uf0a7\uf0b7]|^[ \t]*+([-–*+·●○■□▪▫](?=[ \t])|o(?=\t|  ))(?![ \t]*+(?:\||\r?$))"
)


@dataclass(frozen=True)
class Numeral:
    """A label. `number` is what a reference calls it, such as "4.2" for a nested "2".

    It `counts` if it is one more than the label before it, or one less than the next: a figure or
    a date that only looks like a label does not.
    """

    start: int
    end: int
    number: str
    is_item: bool
    counts: bool = True


def find_numerals(document: Document, body: str) -> list[Numeral]:
    """The labels that open sentences. "2.50" or the "A." of a name is one only within a series."""
    clauses = {clause.sentence: clause.number for clause in document.clauses}
    tables = [block.span for block in document.blocks if block.kind == "table"]
    found = [
        (sentence, start, label)
        for sentence, (first, end) in enumerate(document.sentences)
        if (start := _first_letter(body, first, end)) < end
        and (label := find_label(body, start, end))
        and not is_within((start, start), tables)
    ]
    paragraphs = set(document.paragraph_starts)
    labels = [label for _, _, label in found]
    in_series, counting = set(_in_series(labels, _LARGEST_STEP)), _counting(labels)
    numerals = []
    for at, (sentence, start, label) in enumerate(found):
        is_bracketed = ")" in body[start : label.end]
        has_words = label.end < document.sentences[sentence][1]
        is_listed = at in in_series and has_words and label.family != "bare"
        is_listed |= sentence in paragraphs and bool(_PLAINLY_NUMBERED.match(body, start))
        if sentence in clauses or is_listed or (is_bracketed and label.family != "number"):
            is_item = label.family in ("letter", "roman") and "(" in clauses.get(sentence, "(")
            number = label.number if is_item else clauses.get(sentence, label.number)
            span = trim(body, start, label.end)
            numerals.append(Numeral(*span, number, is_item or is_bracketed, at in counting))
    return numerals


def find_bullets(body: str) -> list[Span]:
    return [match.span(match.lastindex or 0) for match in _BULLET.finditer(body)]


def _first_letter(body: str, start: int, end: int) -> int:
    while start < end and (body[start].isspace() or body[start] in "#*_"):
        start += 1
    return start


def _counting(labels: Sequence[Label]) -> set[int]:
    """Labels such as 4.2 need a clause 4 or 4.1 too, and the only part of a clause is its first."""
    parents = {label.number for label in labels}
    parents.update(own.style for own in labels if own.family == "dotted" and own.ordinal <= 1)
    found = {
        at
        for at in _in_series(labels, 1)
        if not labels[at].may_be_year
        and (labels[at].family != "dotted" or labels[at].style in parents)
    }
    for at, (above, label) in enumerate(pairwise(labels), 1):
        if label.number == f"{above.number}.1":
            found.add(at)
    return found


def _in_series(labels: Sequence[Label], largest_step: int) -> Iterator[int]:
    last: dict[tuple[str, str], tuple[int, int]] = {}
    for at, label in enumerate(labels):
        for reading in filter(None, (label, label.as_roman())):
            before, ordinal = last.get((reading.family, reading.style), (-1, 0))
            if before >= 0 and 0 < reading.ordinal - ordinal <= largest_step:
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


def is_external(keys: Sequence[str], forms: Sequence[str], at: int, own_names: set[str]) -> bool:
    """Whether a reference is to another text, as in "Section 3 of the Act" or "Art. 6 GDPR".

    `own_names` are what this text calls itself, such as "agreement".
    """
    first, stop = at, at + 1
    while first and (keys[first - 1] in _IN_LIST or keys[first - 1] in (REFERENCE, ".")):
        first -= 1
    while stop < len(keys) and (keys[stop] == REFERENCE or _joins_references(keys, stop)):
        stop += 1
    after = [key for key in keys[stop : stop + 3] if key != "the"] + ["", ""]
    if after[0] in _OF:
        is_named = after[0] != "of" or not all(map(str.islower, forms[stop : stop + 3]))
        is_own = after[1] in _THIS or after[1] in own_names or _PART.fullmatch(after[1])
        return is_named and not is_own
    if after[0] == "thereof" or (after[0] and _STATUTE.fullmatch(forms[stop])):
        return not (forms[first - 1].isupper() or _PART.fullmatch(after[0]))
    before = " ".join(forms[max(0, first - 7) : max(0, first - 1)])
    return bool(_STATUTE_BEFORE.search(before)) and not forms[first - 1].isupper()


def names_part(key: str) -> bool:
    return _PART.fullmatch(key) is not None


def own_names(keys: Sequence[str]) -> set[str]:
    return {name for word, name in pairwise(keys) if word in _THIS}


def _joins_references(keys: Sequence[str], at: int) -> bool:
    return keys[at] in _IN_LIST and REFERENCE in keys[at + 1 : at + 3]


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
