"""Scores from 0 to 1. Segmentations are given as segment sizes, and topics as a label an item."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, pairwise
from numbers import Integral

import numpy as np

from topicalign.errors import TopicAlignError
from topicalign.numeric.arrays import Bools, Ints
from topicalign.options import check_count

Sizes = Sequence[int]
Labels = Sequence[Hashable]


def pk(gold: Sizes, found: Sizes, *, window: int | None = None) -> float:
    """How often just one segmentation separates two items that lie `window` apart.

    The window defaults to half the mean gold segment, rounded (ties to even) and at least 1.
    Of n items, n - window pairs are probed.
    """
    in_gold, in_found = _boundaries_in_windows(gold, found, window)
    return _share((in_gold > 0) != (in_found > 0))


def window_diff(gold: Sizes, found: Sizes, *, window: int | None = None) -> float:
    """How often the two put different numbers of boundaries between the pairs that `pk` probes."""
    in_gold, in_found = _boundaries_in_windows(gold, found, window)
    return _share(in_gold != in_found)


def word_pair_error(gold: Sizes, found: Sizes) -> float:
    """Sun et al.'s Table 1: how often just one segmentation separates two words drawn at random.

    Sizes count words. The two are drawn independently, at any distance, so this is well below Pk.
    """
    _check_sizes(gold, found)
    cuts = sorted({0, *accumulate(gold), *accumulate(found)})
    together_in_both = _squares(end - start for start, end in pairwise(cuts))
    return (_squares(gold) + _squares(found) - 2 * together_in_both) / int(cuts[-1]) ** 2


def document_pair_error(gold: Labels, pairs: Iterable[tuple[int, int]]) -> float:
    """Sun et al.'s Table 3: the share of pairs of documents wrongly said to share, or not to.

    `gold` is each document's topic, and `pairs` are the positions of those found to share.
    """
    right, n_gold, n_found = _count_pairs(gold, pairs)
    return (n_gold + n_found - 2 * right) / max(1, math.comb(len(gold), 2))


def document_pair_f1(gold: Labels, pairs: Iterable[tuple[int, int]]) -> float:
    """F1 of the pairs of documents found to share. Unlike the error, it punishes finding none."""
    return _f1(*_count_pairs(gold, pairs))


def label_error(gold: Labels, found: Labels) -> float:
    """Sun et al.'s Table 4: the share of mislabelled items, matching the labels one to one."""
    from scipy import sparse
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    _check_lengths(gold=gold, found=found)
    overlap = sparse.csr_array((np.ones(len(gold)), (_numbered(gold), _numbered(found))))
    overlap.data += 1
    # A spare partner for each gold label lets it go unmatched. Every match is worth 1 too many.
    choices = sparse.hstack([overlap, sparse.eye_array(overlap.shape[0])], format="csr")
    rows, columns = min_weight_full_bipartite_matching(choices, maximize=True)
    return float(1 - (choices[rows, columns].sum() - len(rows)) / len(gold))


def nmi(gold: Labels, found: Labels) -> float:
    """Mutual information over the arithmetic mean of the two labellings' entropies."""
    _check_lengths(gold=gold, found=found)
    both = _entropy(gold) + _entropy(found)
    if not both:
        return 1.0
    return min(1.0, max(0.0, 2 * (both - _entropy(list(zip(gold, found, strict=True)))) / both))


def link_f1(gold: Labels, found: Labels, *, documents: Labels) -> float:
    """F1 of "same topic" over pairs of items from different `documents`."""
    _check_lengths(gold=gold, found=found, documents=documents)

    def links(*labellings: Labels) -> int:
        anywhere = Counter(zip(*labellings, strict=True))
        within = Counter(zip(documents, *labellings, strict=True))
        return _squares(anywhere.values()) - _squares(within.values())

    return _f1(links(gold, found), links(gold), links(found))


def _boundaries_in_windows(gold: Sizes, found: Sizes, window: int | None) -> tuple[Ints, Ints]:
    _check_sizes(gold, found)
    check_count("window", window)
    if window is not None and window >= max(sum(gold), 2):
        raise TopicAlignError(f"window is {window}, but must be below the length, {sum(gold)}.")
    width = window or max(1, round(sum(gold) / len(gold) / 2))
    in_gold, in_found = (np.repeat(np.arange(len(sizes)), sizes) for sizes in (gold, found))
    return in_gold[width:] - in_gold[:-width], in_found[width:] - in_found[:-width]


def _count_pairs(gold: Labels, pairs: Iterable[tuple[int, int]]) -> tuple[int, int, int]:
    """How many pairs are right, in the gold, and found."""
    found = {(min(pair), max(pair)) for pair in pairs}
    for first, second in found:
        if not 0 <= first < second < len(gold):
            raise TopicAlignError(
                f"pairs has ({first}, {second}). Give two different positions below {len(gold)}."
            )
    right = sum(bool(gold[first] == gold[second]) for first, second in found)
    return right, sum(math.comb(n, 2) for n in Counter(gold).values()), len(found)


def _check_sizes(gold: Sizes, found: Sizes) -> None:
    for name, sizes in (("gold", gold), ("found", found)):
        if not len(sizes) or not all(isinstance(size, Integral) and size > 0 for size in sizes):
            raise TopicAlignError(f"{name} must list segment sizes above 0, such as [8, 5, 9].")
    if sum(gold) != sum(found):
        raise TopicAlignError(
            f"The segmentations have unequal lengths: gold {sum(gold)}, found {sum(found)}. "
            "Give the sizes of two segmentations of one text."
        )


def _check_lengths(**labellings: Labels) -> None:
    lengths = {len(labels) for labels in labellings.values()}
    if len(lengths) > 1 or 0 in lengths:
        given = ", ".join(f"{name} {len(labels)}" for name, labels in labellings.items())
        fault = "have unequal lengths" if len(lengths) > 1 else "are empty"
        raise TopicAlignError(f"The labels {fault}: {given}. Give one label for each item.")


def _numbered(labels: Labels) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def _entropy(labels: Labels) -> float:
    return -sum(n / len(labels) * math.log(n / len(labels)) for n in Counter(labels).values())


def _squares(sizes: Iterable[int]) -> int:
    return sum(int(size) ** 2 for size in sizes)


def _f1(right: int, n_gold: int, n_found: int) -> float:
    return 2 * right / (n_gold + n_found) if n_gold + n_found else 1.0


def _share(wrong: Bools) -> float:
    return float(np.mean(wrong)) if len(wrong) else 0.0
