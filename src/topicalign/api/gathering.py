"""Embedding a collection, and what the functions on collections warn of."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from topicalign import progress
from topicalign.documents.document import Document
from topicalign.errors import warn
from topicalign.execution.workers import Workers
from topicalign.features.embedders.resolve import Embedder
from topicalign.features.embedders.static import StaticEmbedder
from topicalign.features.extract import Features, extract
from topicalign.text.plurals import listed

_NAMED = 5


def features_of(
    documents: Sequence[Document], embedder: Embedder, workers: Workers
) -> list[Features]:
    # Static vectors take less time to make than to send between processes.
    where = Workers() if isinstance(embedder, StaticEmbedder) else workers
    made = where.map(partial(extract, embedder=embedder), documents)
    return list(progress.track(made, "Embedding", len(documents)))


def language_notes(documents: Sequence[Document]) -> list[str]:
    languages = Counter(document.language for document in documents if document.sentences)
    if len(languages) < 2:
        return []
    usual = languages.most_common(1)[0][0]
    odd = [f"{d.id} ({d.language})" for d in documents if d.sentences and d.language != usual]
    return _warned(
        f"The documents are in different languages: {listed(odd, most=_NAMED)}, against {usual} "
        "for the rest. They will share few topics unless the embedder is multilingual."
    )


def wordless_notes(wordless: Sequence[Document]) -> list[str]:
    if not wordless:
        return []
    names = f"document{'s' * (len(wordless) > 1)} {listed([d.id for d in wordless], most=_NAMED)}"
    return _warned(f"No words name a subject, so no topic was sought, in {names}.")


def _warned(message: str) -> list[str]:
    warn(message)
    return [message]
