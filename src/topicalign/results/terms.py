"""The result of `couple_terms` and of `Alignment.wording`."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from topicalign.coupling.workings import Workings
from topicalign.documents.document import Span
from topicalign.results.codec import FORMAT


@dataclass(frozen=True)
class Term:
    """A lemma or a phrase, and every place where its text uses it."""

    term: str
    spans: tuple[Span, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"term": self.term, "spans": [list(span) for span in self.spans]}


@dataclass(frozen=True)
class Couple:
    """Terms of the left text and the terms of the right text that answer to them.

    `strength` is the similarity of its closest two different terms, or of its one shared term.
    """

    strength: float
    left: tuple[Term, ...]
    right: tuple[Term, ...]

    def __str__(self) -> str:
        return " ~ ".join(", ".join(t.term for t in side) for side in (self.left, self.right))

    @property
    def differs(self) -> bool:
        """False where both texts merely use the same words."""
        return {t.term for t in self.left} != {t.term for t in self.right}

    def to_dict(self) -> dict[str, Any]:
        sides = _sides(self.left, self.right)
        return {"strength": self.strength, "differs": self.differs, **sides}


@dataclass(frozen=True)
class Uncoupled:
    """The terms of each text that are in no couple, in order of first use."""

    left: tuple[Term, ...]
    right: tuple[Term, ...]


@dataclass(frozen=True)
class Merge:
    """One step: the cluster of the term `left` joined that of `right`, their closest two terms.

    `score` is the fall in cost for `cost`, and the two terms' similarity for `single-link`.
    """

    left: str
    right: str
    score: float


@dataclass(frozen=True, repr=False)
class TermMap:
    """Coupled terms, strongest first. `documents` holds the ids of the left and right texts.

    `alpha` or `threshold` is the value used, where the method has one.
    `notes` says why there are no couples, or no differing ones.
    """

    couples: tuple[Couple, ...]
    uncoupled: Uncoupled
    merges: tuple[Merge, ...]
    documents: tuple[str, str]
    method: str
    alpha: float | None
    threshold: float | None
    notes: tuple[str, ...]
    _workings: Workings = field(compare=False)

    def __repr__(self) -> str:
        differing = [repr(str(couple)) for couple in self.couples if couple.differs]
        shown = ", ".join(differing[:5] + ["..."] * (len(differing) > 5))
        return (
            f"TermMap({len(differing)} differing couples [{shown}], "
            f"{len(self.couples) - len(differing)} shared, "
            f"{len(self.uncoupled.left) + len(self.uncoupled.right)} uncoupled terms)"
        )

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the similarity matrix and both texts as one page that works offline."""
        from topicalign.api.pages import write_terms_html

        write_terms_html(self, self._workings, path)

    def _repr_html_(self) -> str:
        from topicalign.report.terms import terms_html

        return terms_html(self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "documents": list(self.documents),
            "method": self.method,
            "alpha": self.alpha,
            "threshold": self.threshold,
            "couples": [couple.to_dict() for couple in self.couples],
            "uncoupled": _sides(self.uncoupled.left, self.uncoupled.right),
            "merges": [dict(vars(merge)) for merge in self.merges],
            "ocr_pages": [list(document.ocr_pages) for document in self._workings.documents],
            "notes": list(self.notes),
        }


def _sides(left: tuple[Term, ...], right: tuple[Term, ...]) -> dict[str, Any]:
    return {"left": [t.to_dict() for t in left], "right": [t.to_dict() for t in right]}
