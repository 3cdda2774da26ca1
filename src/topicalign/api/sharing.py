"""Finding which documents share topics."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real

import numpy as np
from scipy import sparse

from topicalign.alignment import collection
from topicalign.alignment.keywords import members_of, rank_stems
from topicalign.alignment.shared.grouping import find_topics
from topicalign.alignment.shared.overlap import connected_groups, sharing_pairs, topic_counts
from topicalign.alignment.sun.fit import fit_shared
from topicalign.alignment.sun.settings import SHARED_THRESHOLD, PaperSettings
from topicalign.api.align_options import check_method
from topicalign.api.gathering import features_of, language_notes, wordless_notes
from topicalign.api.results import SharedTopics
from topicalign.documents.document import Document
from topicalign.documents.given import DocumentsLike
from topicalign.documents.ocr.notes import ocr_notes
from topicalign.documents.ocr.options import ocr_options
from topicalign.errors import OptionError
from topicalign.execution.mapping import Corpus
from topicalign.execution.workers import Workers
from topicalign.features.embedders.centring import without_background
from topicalign.features.embedders.resolve import CacheLike, EmbedderLike, load_embedder
from topicalign.features.tokens.counts import count_terms
from topicalign.features.tokens.vocabulary import JointTerms, join_terms
from topicalign.numeric.arrays import Ints
from topicalign.numeric.blas import one_blas_thread
from topicalign.options import refuse
from topicalign.results.shared import SharedPair

# Two documents of four topics each share when they have one in common.
THRESHOLDS = SHARED_THRESHOLD | {"auto": 0.2}


@one_blas_thread
def find_shared(
    documents: DocumentsLike,
    *,
    n_topics: int | None = None,
    method: str = "auto",
    threshold: float | None = None,
    embedder: EmbedderLike = None,
    cache: CacheLike = None,
    language: str | None = None,
    ocr: bool = False,
    paper: PaperSettings | None = None,
    jobs: int = 1,
) -> SharedTopics:
    """Find the pairs and groups of documents that are about the same things.

    Args:
        documents: The `Path` of a folder or a table, or any iterable of documents.
        n_topics: The most topics that may be shared. Left out, the count is found.
        method: "auto", or "mi" or "wmi" as Sun et al. published them, which need `n_topics`.
        threshold: The overlap, from 0 to 1, above which two documents share.

    The other arguments are those of `align`.
    """
    check_method(method, n_topics, paper)
    threshold = THRESHOLDS[method] if threshold is None else threshold
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 <= threshold < 1:
        raise OptionError(f"threshold must be at least 0 and below 1, not {threshold!r}.")
    if method != "auto":
        refuse(f"with method {method}", embedder=embedder is not None, cache=cache is not None)
    vectors, workers = without_background(load_embedder(embedder, cache)), Workers(jobs)
    given = Corpus(documents, workers, language, ocr_options(ocr, cache)).read()
    groups, notes = collection.distinct(given), language_notes(given) + ocr_notes(given)
    ocr_pages = tuple(document.ocr_pages for document in given)
    if method == "auto":
        features = features_of([given[copies[0]] for copies in groups], vectors, workers)
        notes += wordless_notes([f.document for f in features if not f.terms.is_content.any()])
        groups = [g for g, f in zip(groups, features, strict=True) if f.terms.is_content.any()]
        features = [f for f in features if f.terms.is_content.any()]
    if not groups:
        ids = tuple(document.id for document in given)
        return SharedTopics(
            ids, (), tuple((id,) for id in ids), ((),) * len(ids), tuple(notes), ocr_pages=ocr_pages
        )
    if method == "auto":
        terms = join_terms([one.terms for one in features])
        topics = find_topics(features, terms, n_topics)
    else:
        groups = [[at] for copies in groups for at in copies]
        counted = [count_terms(given[at]) for (at,) in groups]
        settings = paper or PaperSettings()
        fit = fit_shared(counted, n_topics or 1, weighted=method == "wmi", settings=settings)
        terms, topics, notes = join_terms(counted), np.concatenate(fit.labels), [*notes, *fit.notes]
    return replace(
        _result(given, groups, terms, topics, threshold), notes=tuple(notes), ocr_pages=ocr_pages
    )


def _result(
    given: Sequence[Document],
    copies: Sequence[Sequence[int]],
    terms: JointTerms,
    topics: Ints,
    threshold: float,
) -> SharedTopics:
    """`copies` gives, for each document of `terms`, its positions among those `given`."""
    ids = tuple(document.id for document in given)
    places, rows = zip(*((at, row) for row, own in enumerate(copies) for at in own), strict=True)
    to_given = sparse.csr_array((np.ones(len(rows)), (places, rows)), (len(ids), len(copies)))
    pairs = list(sharing_pairs(to_given @ topic_counts(topics, terms.bounds), threshold))
    group_of = connected_groups(len(ids), pairs)
    groups: list[list[str]] = [[] for _ in range(group_of.max() + 1)]
    for id, group in zip(ids, group_of.tolist(), strict=True):
        groups[group].append(id)
    by_sentence = np.repeat(group_of[[own[0] for own in copies]], np.diff(terms.bounds))
    ranked = rank_stems(terms, members_of(by_sentence, len(groups)))
    return SharedTopics(
        ids,
        tuple(SharedPair((ids[a], ids[b]), round(overlap, 4)) for a, b, overlap in pairs),
        tuple(map(tuple, groups)),
        tuple(tuple(terms.forms[stem] for stem in stems) for stems in ranked),
    )
