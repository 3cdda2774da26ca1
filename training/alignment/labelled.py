"""Families of like documents, with each sentence labelled by its real heading, or by a model."""

import re
import tomllib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from topicalign.alignment.titles import is_catch_all
from topicalign.documents.document import Document, Heading
from topicalign.documents.sections import find_sections
from training.corpora import Example, examples, held_out
from training.rerank.folders import Folder, whole_folders

SUBJECTS = tomllib.loads(Path(__file__).with_name("subjects.toml").read_text(encoding="utf-8"))
# A heading that is not in the table is its own label, after this mark. Two such may be synonyms.
UNLISTED = "?"
# Where lawyers marked a clause, that says more than its heading.
MARKED = {
    "Governing Law": "Governing law",
    "Anti-Assignment": "Assignment",
    "Insurance": "Insurance",
    "Audit Rights": "Audit rights",
    "License Grant": "License grant",
    "Cap On Liability": "Limitation of liability",
    "Expiration Date": "Term",
    "Renewal Term": "Term",
    "Non-Compete": "Non-competition",
    "No-Solicit Of Employees": "Non-competition",
    "Termination For Convenience": "Termination",
    "Ip Ownership Assignment": "Intellectual property",
    "Third Party Beneficiary": "Third-party rights",
    "Warranty Duration": "Warranty",
}
# Subjects that are only parts of the section that they stand under, or that join two others.
_FOLDED = {"Effect of termination": "Termination"}
_MIXED = "Term and termination"
FEWEST_SUBJECTS = 4
# One document in so many is left out of a family of this size, and one family of the smaller ones.
_LEFT_OUT, _DIVISIBLE = 5, 30
# The lines of `whole.jsonl` that the shipped weights do without. Any other set draws other groups.
_UNUSED_FOLDERS = {53, 55, 57, 59, 61, 62, 65, 68, 69, 72, 73, 77, 78, 79, *range(81, 87), 90, 92}


@dataclass(frozen=True)
class Line:
    """A sentence. `label` is None where nothing tells its subject."""

    text: str
    label: str | None
    opens_paragraph: bool = False
    heading: Heading | None = None
    clause: str | None = None


Text = list[Line]


@dataclass(frozen=True)
class Family:
    """Documents that a user might align. Those of one `genre` weigh the same in every fit."""

    genre: str
    texts: list[Text]


@cache
def subject_of(table: str, title: str) -> str | None:
    folded = re.sub(r"^[\W\d]+|\W+$", "", title.lower())
    return next((s for s, pattern in SUBJECTS[table].items() if re.search(pattern, folded)), None)


def is_listed(label: str | None) -> bool:
    return label is not None and not label.startswith(UNLISTED)


def families() -> list[Family]:
    found: dict[tuple[str, str], list[Text]] = defaultdict(list)
    for example in examples("articles"):
        kind = "Places" if "Geography" in example.kind else example.kind
        found["article", kind].append(_article(example))
    for example in _unseen("papers"):
        found["paper", "whole"].append(_nested(example, "paper"))
        found["paper", "methods"].append(_methods(example))
    for example in _unseen("policies"):
        if example.kind == "Privacy Policy":
            found["policy", example.kind].append(_nested(example, "privacy"))
        elif example.kind == "Terms of Service":
            found["policy", example.kind].append(_contract(example))
    for example in _unseen("agreements"):
        if _is_of_usual_length(example):
            found["contract", example.kind].append(_contract(example))
    for example in filter(_is_of_usual_length, examples("contracts-labelled")):
        found["contract", "commercial"].append(_contract(example))
    usable = ((genre, list(filter(_is_usable, texts))) for (genre, _), texts in found.items())
    by_headings = [Family(genre, texts) for genre, texts in usable if len(texts) >= 6]
    folders = (folder for at, folder in enumerate(whole_folders()) if at not in _UNUSED_FOLDERS)
    return by_headings + [Family("folder", list(_marked(folder))) for folder in folders]


def split(every: list[Family]) -> tuple[list[Family], list[Family]]:
    """The families to fit on, and those to judge the fit by: no document is in both."""
    fitted, left_out = [], []
    for genre in dict.fromkeys(family.genre for family in every):
        for number, family in enumerate(family for family in every if family.genre == genre):
            if len(family.texts) < _DIVISIBLE:
                (fitted if (number + 1) % _LEFT_OUT else left_out).append(family)
                continue
            left_out.append(Family(genre, family.texts[::_LEFT_OUT]))
            fitted.append(Family(genre, [t for n, t in enumerate(family.texts) if n % _LEFT_OUT]))
    return fitted, left_out


def _unseen(corpus: str) -> list[Example]:
    """The vectors flatter what they were tuned on. Other kinds are too few for this."""
    return list(filter(held_out, examples(corpus)))


def _is_of_usual_length(example: Example) -> bool:
    return 5000 < len(example.document.text) < 70_000


def _is_usable(text: Text) -> bool:
    listed = [line.label for line in text if is_listed(line.label)]
    return len(set(listed)) >= FEWEST_SUBJECTS and 3 * len(listed) > len(text) and len(text) < 450


def _lines(document: Document, labels: list[str | None]) -> Text:
    headings = {heading.sentence: heading for heading in document.headings}
    clauses = {clause.sentence: clause.number for clause in document.clauses}
    starts = set(document.paragraph_starts)
    texts = (" ".join(document.body[start:end].split()) for start, end in document.sentences)
    return [
        Line(text, label, at in starts, headings.get(at), clauses.get(at))
        for at, (text, label) in enumerate(zip(texts, labels, strict=True))
        if text
    ]


def _article(example: Example) -> Text:
    """The corpus has lost the headings' levels, so an unlisted one is taken for a subsection."""
    labels: list[str | None] = ["Introduction"] * len(example.document.sentences)
    direct = 0
    for section in find_sections(example.document):
        if subject := subject_of("article", section.title):
            labels[section.first :] = [subject] * (len(labels) - section.first)
            direct += section.end - section.first
    if 3 * direct < len(labels):
        return []
    return [
        replace(line, heading=replace(line.heading, level=line.heading.level + 1))
        if line.heading and not subject_of("article", line.heading.title)
        else line
        for line in _lines(example.document, labels)
    ]


def _section_labels(example: Example, table: str, outermost: bool) -> list[str | None]:
    """A section has its own subject or else its parent's. With `outermost`, its parent's first."""
    sections = find_sections(example.document)
    labels: list[str | None] = [None] * len(example.document.sentences)
    handed_down: list[str | None] = []
    for section in sections:
        above = None if section.parent is None else handed_down[section.parent]
        own = subject_of(table, section.title)
        label = above if outermost and is_listed(above) else own or above
        is_title = 2 * (section.end - section.first) > len(labels)
        if is_title or label == _MIXED or (is_catch_all(section.title) and not above):
            label = None
        elif label is None and section.title:
            label = UNLISTED + section.title.lower()
        handed_down.append(label := _FOLDED.get(label, label))
        labels[section.first : section.end] = [label] * (section.end - section.first)
    return labels


def _nested(example: Example, table: str) -> Text:
    return _lines(example.document, _section_labels(example, table, outermost=True))


def _methods(example: Example) -> Text:
    """A paper's Methods section alone, by its subsections."""
    sections = find_sections(example.document)
    labels: list[str | None] = [None] * len(example.document.sentences)
    for section in sections:
        parent = "" if section.parent is None else sections[section.parent].title
        if subject_of("paper", parent) == "Methods":
            label = subject_of("methods", section.title) or UNLISTED + section.title.lower()
            labels[section.first : section.end] = [label] * (section.end - section.first)
    return [line for line in _lines(example.document, labels) if line.label]


def _contract(example: Example) -> Text:
    document = example.document
    labels = _section_labels(example, "contract", outermost=False)
    edges = [*sorted({0, *document.paragraph_starts}), len(labels)]
    marks = [(span, MARKED[name]) for name in MARKED for span in example.marks.get(name, ())]
    for first, end in pairwise(edges) if marks else ():
        start, stop = document.sentences[first][0], document.sentences[end - 1][1]
        for (a, b), subject in marks:
            if 4 * (min(b, stop) - max(a, start)) > stop - start:
                labels[first:end] = [subject] * (end - first)
    return _lines(document, _headings_with_their_text(document, labels))


def _marked(folder: Folder) -> Iterator[Text]:
    """A paragraph has the subject that marks half of it or more: of several, the broadest."""
    for at, (document, passages) in enumerate(zip(folder.documents, folder.passages, strict=True)):
        starts = [start for start, _ in document.sentences]
        marked = np.zeros((len(starts), folder.subjects))
        for subject, marks in enumerate(folder.marks[: folder.subjects]):
            for row in marks[at].evidence:
                marked[bisect_right(starts, passages.spans[row][0]) - 1, subject] = 1
        headings = [heading.sentence for heading in document.headings]
        labels: list[str | None] = []
        for first, end in pairwise([*sorted({0, *document.paragraph_starts}), len(starts)]):
            counts = marked[first:end].sum(axis=0)
            best = (counts + marked.mean(axis=0)).argmax()
            is_marked = 2 * counts[best] >= end - first - (first in headings) > 0
            other = f"{UNLISTED}part {at}.{bisect_right(headings, first)}"
            labels += [folder.queries[best] if is_marked else other] * (end - first)
        yield _lines(document, _headings_with_their_text(document, labels))


def _headings_with_their_text(document: Document, labels: list[str | None]) -> list[str | None]:
    for at in sorted({h.sentence for h in document.headings} - {len(labels) - 1}, reverse=True):
        labels[at] = labels[at + 1]
    return labels
