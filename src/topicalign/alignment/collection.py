"""Which of the given documents a method learns from, and in what order."""

from collections.abc import Sequence
from hashlib import blake2b

from topicalign.alignment.findings import NO_TOPIC, Extent, Outline
from topicalign.documents.document import Document
from topicalign.results.grid import Cell

# A larger collection is sampled, and its topics are applied to the rest.
MOST_DOCUMENTS = 300
MOST_SENTENCES = 60_000
FEWEST_DOCUMENTS = 12


def distinct(
    documents: Sequence[Document], cells: Sequence[Sequence[Cell]] = ()
) -> list[list[int]]:
    """The positions of each distinct document that is not blank, with those of its copies.

    They come in an order that depends on their content alone, so the order given changes nothing.
    Copies whose `cells` were corrected differently are distinct.
    """
    copies: dict[tuple[bytes, str], list[int]] = {}
    for position, document in enumerate(documents):
        if document.sentences and document.body.strip():
            own = enumerate(cells[position] if cells else ())
            corrected = [(at, [p.sentences for p in c.evidence]) for at, c in own if c.corrected]
            copies.setdefault((_digest(document), str(corrected)), []).append(position)
    return [copies[digest] for digest in sorted(copies)]


def _digest(document: Document) -> bytes:
    """Of the sentences and their layout. Line ends and other white space do not count."""
    layout = (document.paragraph_starts, document.headings, document.language)
    body = document.body
    words = "\0".join([body[start:end] for start, end in document.sentences]).split()
    return blake2b(f"{' '.join(words)}{layout}".encode(errors="replace"), digest_size=16).digest()


def sample_size(documents: Sequence[Document]) -> int:
    """How many of the leading documents to learn from."""
    sentences = 0
    for count, document in enumerate(documents):
        if count >= MOST_DOCUMENTS or (count >= FEWEST_DOCUMENTS and sentences >= MOST_SENTENCES):
            return count
        sentences += len(document.sentences)
    return len(documents)


def without_topics(document: Document) -> Outline:
    """The outline of a document that gives a method nothing to go on."""
    blank = not document.sentences or not document.body.strip()
    return Outline([] if blank else [Extent(0, len(document.sentences), NO_TOPIC)])
