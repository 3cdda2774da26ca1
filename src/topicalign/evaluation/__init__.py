"""Metrics for segmentation and alignment, and scoring against a gold file."""

from topicalign.evaluation.metrics import (
    document_pair_error,
    document_pair_f1,
    label_error,
    link_f1,
    nmi,
    pk,
    window_diff,
    word_pair_error,
)
from topicalign.evaluation.run import evaluate
from topicalign.results.evaluation import Evaluation

__all__ = [
    "Evaluation",
    "document_pair_error",
    "document_pair_f1",
    "evaluate",
    "label_error",
    "link_f1",
    "nmi",
    "pk",
    "window_diff",
    "word_pair_error",
]
