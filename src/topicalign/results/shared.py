"""The result of `find_shared`."""

from dataclasses import dataclass

from topicalign.results.codec import Result
from topicalign.results.passages import Skipped


@dataclass(frozen=True)
class SharedPair:
    """`overlap` is the share of the shorter document that is on the other's topics."""

    documents: tuple[str, str]
    overlap: float


@dataclass(frozen=True, repr=False)
class SharedTopics(Result):
    """The pairs of documents that share topics, and the groups that those pairs connect.

    `keywords` has an entry for each group, and `ocr_pages` for each document.
    """

    documents: tuple[str, ...]
    pairs: tuple[SharedPair, ...]
    groups: tuple[tuple[str, ...], ...]
    keywords: tuple[tuple[str, ...], ...] = ()
    notes: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    ocr_pages: tuple[tuple[int, ...], ...] = ()

    def __repr__(self) -> str:
        return (
            f"SharedTopics({len(self.documents)} documents, {len(self.pairs)} pairs, "
            f"{len(self.groups)} groups)"
        )
