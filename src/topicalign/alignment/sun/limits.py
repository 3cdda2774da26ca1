"""How much the paper's methods take on. Their time grows with the square of a document's length."""

import math

from topicalign.alignment.sun.search import LOOSE_AT_A_TIME, is_exact
from topicalign.errors import TopicAlignError

MAX_SENTENCES = 30_000
MAX_TOPICS = 100

# One search of one document may take this many steps, which is some ten seconds.
_MAX_STEPS = 3e10
# A gain costs about this many steps of the search, since it takes a logarithm.
_STEPS_A_GAIN = 30
# The bounded search keeps all of a document's gains: 400 MB of them at most.
_MAX_KEPT_GAINS = 5e7


def check_split(n_sentences: int, n_segments: int) -> None:
    most_segments = _MAX_STEPS / (n_segments + _STEPS_A_GAIN)
    _check_length(n_sentences, most_segments, f"{n_segments:,} segments")


def check_topics(longest: int, n_topics: int, order: str) -> None:
    if n_topics > MAX_TOPICS:
        raise TopicAlignError(
            f"n_topics is {n_topics:,}, but mi and wmi find at most {MAX_TOPICS}. "
            "Ask for fewer, or use the method auto."
        )
    if not is_exact(n_topics, order):
        edges = n_topics**2 * 2**LOOSE_AT_A_TIME
        most_segments = min(_MAX_STEPS / edges, _MAX_KEPT_GAINS / n_topics)
    else:
        edges = n_topics if order == "same" else n_topics * 2 ** (n_topics - 1)
        most_segments = _MAX_STEPS / (edges + n_topics * _STEPS_A_GAIN)
    _check_length(longest, most_segments, f"{n_topics} topics in {order} order")


def _check_length(n_sentences: int, most_segments: float, asked: str) -> None:
    """A document of n sentences has about n squared / 2 possible segments."""
    longest = min(MAX_SENTENCES, int(math.sqrt(2 * most_segments)) // 100 * 100)
    if n_sentences > longest:
        raise TopicAlignError(
            f"A document has {n_sentences:,} sentences, but for {asked} mi and wmi take at most "
            f"{longest:,}. Use the method auto, or split the document."
        )
