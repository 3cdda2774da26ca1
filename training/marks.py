"""People's marks on contracts and NDAs, as sentences."""

import numpy as np

from training.corpora import Example


def marked_sentences(example: Example) -> dict[str, np.ndarray]:
    """For each topic, how many characters of each sentence are marked."""
    starts, ends = np.array(example.document.sentences).reshape(-1, 2).T
    overlaps = {}
    for topic, spans in example.marks.items():
        overlaps[topic] = np.zeros(len(starts), int)
        for start, end in spans:
            overlaps[topic] += (np.minimum(ends, end) - np.maximum(starts, start)).clip(0)
    return overlaps
