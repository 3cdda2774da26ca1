"""Running the product on gold documents, which it sees without their labels, and scoring it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import accumulate, pairwise
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

import topicalign
from topicalign.errors import TopicAlignError
from topicalign.evaluation import metrics
from topicalign.evaluation.gold import GoldLike, Labelled, common_topics, read_gold
from topicalign.options import METHODS, ORDERS, check_choice, check_count, check_positive, refuse
from topicalign.progress import track
from topicalign.results.evaluation import Evaluation

if TYPE_CHECKING:
    from topicalign.alignment.sun.settings import PaperSettings
    from topicalign.features.embedders.resolve import EmbedderLike
    from topicalign.results.passages import Passage

TASKS = ("auto", "segment", "align", "shared")
COUNTS = ("auto", "given", "found")

Scores = dict[str, float]


def evaluate(
    gold: GoldLike,
    *,
    task: str = "auto",
    method: str = "auto",
    count: str = "auto",
    order: str = "free",
    detail: float = 1.0,
    group_size: int | None = None,
    embedder: EmbedderLike = None,
    cache: str | os.PathLike[str] | None = None,
    language: str | None = None,
    paper: PaperSettings | None = None,
) -> Evaluation:
    """Score `segment`, `align` or `find_shared` on a gold JSON Lines file, or on its records.

    `task` is "segment", "align" or "shared"; "auto" takes the one that the labels suit.
    `count` is "given" to pass the gold number of segments or topics, or "found" to withhold it;
    "auto" gives it only to mi and wmi, which need it.
    `group_size` aligns that many documents at a time, and averages the groups' scores.
    """
    check_choice("task", task, TASKS)
    check_choice("method", method, METHODS)
    check_choice("count", count, COUNTS)
    check_choice("order", order, ORDERS)
    check_positive("detail", detail)
    check_count("group_size", group_size)
    refuse(
        f"with {method}, which needs a count",
        **{'count "found"': method != "auto" and count == "found"},
    )
    given = count == "given" or method != "auto"
    items = read_gold(gold, language)
    task = _suited_task(items) if task == "auto" else task
    refuse(
        f"with the task {task}",
        order=task != "align" and order != "free",
        detail=task == "shared" and detail != 1,
        group_size=task == "segment" and group_size is not None,
    )
    options: dict[str, Any] = {
        "method": method,
        "embedder": embedder,
        "cache": cache,
        "paper": paper,
    }
    options |= {"detail": detail} if task != "shared" else {}
    options |= {"order": order} if task == "align" else {}
    groups = _groups(items, 1 if task == "segment" else group_size or len(items))
    score = {"segment": _segment, "align": _align, "shared": _find_shared}[task]
    tracked = track(groups, "Scoring", len(groups)) if len(groups) > 1 else groups
    scores = mean_scores(score(group, given, options) for group in tracked)
    settings = _recorded(options) | {
        "count": "given" if given else "found",
        "group_size": group_size,
    }
    return Evaluation(task, len(items), scores, settings)


def _groups(gold: Sequence[Labelled], size: int) -> list[Sequence[Labelled]]:
    """A last document joins the group before it: alone, it has no pair to get right or wrong."""
    starts = [first for first in range(0, len(gold), size) if size == 1 or first < len(gold) - 1]
    return [gold[first:end] for first, end in pairwise([0, *starts[1:], len(gold)])]


def _suited_task(gold: Sequence[Labelled]) -> str:
    """Alignment needs most of the text to be on topics that recur across documents."""
    if len(gold) == 1:
        return "segment"
    if all(len(item.topics) == 1 and item.topics[0] is not None for item in gold):
        return "shared"
    common = common_topics(gold)
    labels = [label for item in gold for label in item.sentence_labels()]
    return "align" if 2 * sum(label in common for label in labels) > len(labels) else "segment"


def _segment(group: Sequence[Labelled], given: bool, options: dict[str, Any]) -> Scores:
    (item,) = group
    count = len(item.sizes) if given else None
    result = topicalign.segment(item.document, n_segments=count, **options)
    return boundary_scores(item, _sizes(result.segments))


def _align(group: Sequence[Labelled], given: bool, options: dict[str, Any]) -> Scores:
    if all(topic is None for item in group for topic in item.topics):
        raise TopicAlignError(
            "The gold segments have no labels, so an alignment cannot be scored. "
            "Label them, or use the task segment."
        )
    count = max(2, len(common_topics(group))) if given else None
    result = topicalign.align([item.document for item in group], n_topics=count, **options)
    found = [
        Labelled(item.document, _sizes(aligned.segments), [s.topic for s in aligned.segments])
        for item, aligned in zip(group, result.documents, strict=True)
    ]
    return alignment_scores(group, found)


def _find_shared(group: Sequence[Labelled], given: bool, options: dict[str, Any]) -> Scores:
    for item in group:
        if len(set(item.topics)) > 1 or item.topics[0] is None:
            raise TopicAlignError(
                f"The gold document {item.document.id!r} needs exactly one label for the task "
                "shared. Give it one, or use the task align or segment."
            )
    count = len({item.topics[0] for item in group}) if given else None
    result = topicalign.find_shared([item.document for item in group], n_topics=count, **options)
    return sharing_scores(group, (pair.documents for pair in result.pairs))


def _sizes(segments: Sequence[Passage]) -> list[int]:
    return [end - first for first, end in (segment.sentences for segment in segments)]


def _recorded(options: dict[str, Any]) -> dict[str, Any]:
    """The options that decide the scores, as JSON can hold them."""
    embedder, paper = options["embedder"], options["paper"]
    name = getattr(embedder, "__name__", "function") if callable(embedder) else embedder
    return {key: options[key] for key in ("method", "order", "detail") if key in options} | {
        "embedder": None if name is None else str(name),
        "paper": asdict(paper) if paper else None,
    }


def boundary_scores(gold: Labelled, found: Sequence[int]) -> Scores:
    """`found` is the number of sentences in each segment."""
    from topicalign.features.tokens.counts import (
        count_terms,  # loads SciPy, which the metrics do not need
    )

    terms = count_terms(gold.document)
    before = np.concatenate([[0], np.cumsum(terms.counts)])[terms.offsets].tolist()

    def in_words(sizes: Sequence[int]) -> list[int]:
        spans = pairwise(accumulate(sizes, initial=0))
        return [words for first, end in spans if (words := before[end] - before[first])]

    return {
        "pk": metrics.pk(gold.sizes, found),
        "window_diff": metrics.window_diff(gold.sizes, found),
        "word_pair_error": (
            metrics.word_pair_error(in_words(gold.sizes), in_words(found)) if before[-1] else 0.0
        ),
        "count_ratio": len(found) / len(gold.sizes),
    }


def alignment_scores(gold: Sequence[Labelled], found: Sequence[Labelled]) -> Scores:
    truth = [label for item in gold for label in item.sentence_labels()]
    guess = [label for item in found for label in item.sentence_labels()]
    owners = [item.document.id for item in gold for _ in item.document.sentences]
    return {
        "nmi": metrics.nmi(truth, guess),
        "link_f1": metrics.link_f1(truth, guess, documents=owners),
        "label_error": metrics.label_error(truth, guess),
        **mean_scores(boundary_scores(a, b.sizes) for a, b in zip(gold, found, strict=True)),
    }


def sharing_scores(gold: Sequence[Labelled], pairs: Iterable[tuple[str, str]]) -> Scores:
    """`pairs` are the ids of documents found to share. Each gold document has one topic."""
    position = {item.document.id: number for number, item in enumerate(gold)}
    truth = [item.sentence_labels()[0] for item in gold]
    found = [(position[first], position[second]) for first, second in pairs]
    return {
        "document_pair_error": metrics.document_pair_error(truth, found),
        "document_pair_f1": metrics.document_pair_f1(truth, found),
    }


def mean_scores(each: Iterable[Mapping[str, float]]) -> Scores:
    rows = list(each)
    return {name: fmean(row[name] for row in rows) for name in rows[0]}
