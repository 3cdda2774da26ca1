"""A document's headings as nested ranges of sentences."""

from dataclasses import dataclass

from topicalign.documents.document import Document


@dataclass(frozen=True)
class Section:
    """Sentences `first` to `end`, subsections included. `parent` indexes the enclosing section."""

    first: int
    end: int
    parent: int | None
    title: str
    clause: str | None


def find_sections(document: Document) -> list[Section]:
    """One section a heading, in the same order."""
    headings = document.headings
    ends = [len(document.sentences)] * len(headings)
    parents: list[int | None] = []
    enclosing: list[int] = []
    for number, heading in enumerate(headings):
        while enclosing and headings[enclosing[-1]].level >= heading.level:
            ends[enclosing.pop()] = heading.sentence
        parents.append(enclosing[-1] if enclosing else None)
        enclosing.append(number)
    return [
        Section(heading.sentence, end, parent, heading.title, heading.clause)
        for heading, end, parent in zip(headings, ends, parents, strict=True)
    ]
