"""The result of `couple_terms` and of `Alignment.wording`."""

from dataclasses import dataclass

from topicalign.documents.document import Document, Span
from topicalign.numeric.arrays import Floats, Ints
from topicalign.results.codec import Plain, Result


@dataclass(frozen=True)
class Term(Plain):
    """A lemma or a phrase, and every place where its text uses it."""

    term: str
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Couple(Plain):
    """Terms of the left text and the terms of the right text that answer to them.

    `strength` is the similarity of its closest two different terms, or of its one shared term.
    """

    strength: float
    left: tuple[Term, ...]
    right: tuple[Term, ...]

    _DERIVED = ("differs",)

    def __str__(self) -> str:
        return " ~ ".join(", ".join(t.term for t in side) for side in (self.left, self.right))

    @property
    def differs(self) -> bool:
        """False where both texts merely use the same words."""
        return {t.term for t in self.left} != {t.term for t in self.right}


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
class TermMap(Result):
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
    ocr_pages: tuple[tuple[int, ...], ...] = ()

    def __repr__(self) -> str:
        differing = [repr(str(couple)) for couple in self.couples if couple.differs]
        shown = ", ".join(differing[:5] + ["..."] * (len(differing) > 5))
        return (
            f"TermMap({len(differing)} differing couples [{shown}], "
            f"{len(self.couples) - len(differing)} shared, "
            f"{len(self.uncoupled.left) + len(self.uncoupled.right)} uncoupled terms)"
        )


@dataclass(frozen=True)
class Group:
    """The nodes of one cluster that has terms of both texts, the best linked first."""

    strength: float
    left: list[int]
    right: list[int]


@dataclass(frozen=True)
class Level:
    """The couples at one value of a method's alpha, threshold, temperature or step."""

    value: float
    chosen: bool
    groups: list[Group]


@dataclass(frozen=True)
class SimilarityMatrix:
    """What a term map's page draws. Nodes are the left terms, and then the right ones.

    `cells` are the left nodes, the right nodes and their similarities, strongest first.
    `levels` run from fine to coarse.
    """

    documents: tuple[Document, Document]
    names: list[str]
    spans: list[list[Span]]
    n_left: int
    cells: tuple[Ints, Ints, Floats]
    levels: list[Level]
