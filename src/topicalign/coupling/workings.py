"""What a term map was made from, kept so that its page can draw other levels too."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from topicalign.coupling.graph import Clustering, Graph
from topicalign.documents.document import Document, Span

if TYPE_CHECKING:
    from topicalign.coupling.methods import Settings


@dataclass(frozen=True)
class Workings:
    """`names` and `spans` have an item for each node of the graph."""

    documents: tuple[Document, Document]
    names: list[str]
    spans: list[list[Span]]
    graph: Graph
    settings: Settings
    clustering: Clustering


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
