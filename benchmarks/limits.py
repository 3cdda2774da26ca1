"""What size limits cost, as a multiple of plain `segment` on the same text.

The tokenizer's own time is that of replaying every call that was made to it.
"""

from functools import partial

import numpy as np
from corpora import ROOT
from measuring import cpu_seconds, print_table

import topicalign as ta
from topicalign.chunking.sizes import size_function

TEXTS = ("retrieval/pubmed.md", "retrieval/finance.md", "files/2094-nll.md")
LIMITS = {
    "At most 1,000 characters": {"max_size": 1000},
    "300 to 1,000 characters": {"min_size": 300, "max_size": 1000},
    "At most 1,000 characters, overlap 100": {"max_size": 1000, "overlap": 100},
    "At most 200 tokens": {"max_size": 200, "size": "Xenova/all-MiniLM-L6-v2"},
    "At most 100 tokens": {"max_size": 100, "size": "Xenova/all-MiniLM-L6-v2"},
}


def segment_all(texts, **options):
    for text in texts:
        ta.segment(text, **options)


def tokenizer_work(texts, options):
    if "size" not in options:
        return lambda: None
    size, calls = size_function(options["size"]), []
    segment_all(texts, **options | {"size": lambda text: calls.append(text) or size(text)})
    return lambda: list(map(size, calls))


def measure(texts, options):
    """Medians of rounds. A ratio is taken within a round, whose runs a busy machine slows alike."""
    plain, limited = partial(segment_all, texts), partial(segment_all, texts, **options)
    works = (plain, limited, tokenizer_work(texts, options))
    rounds = [[cpu_seconds(work, repeats=1) for work in works] for _ in range(15)]
    without, within, tokenizer = np.transpose(rounds)
    return np.median([without, within, tokenizer, (within - tokenizer) / without], axis=1)


def main():
    texts = [(ROOT / name).read_text(encoding="utf-8")[:200_000] for name in TEXTS]
    print(f"{sum(map(len, texts)):,} characters\n")
    print_table(
        ["Limits", "Plain (s)", "With limits (s)", "Tokenizer (s)", "The rest, times plain"],
        ([name, *measure(texts, options)] for name, options in LIMITS.items()),
        digits=2,
    )


if __name__ == "__main__":
    main()
