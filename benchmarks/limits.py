"""What size limits cost, beside plain `segment` on the same text."""

from functools import partial

from corpora import ROOT
from measuring import cpu_seconds, print_table

import topicalign as ta

TEXTS = ("retrieval/pubmed.md", "retrieval/finance.md", "files/2094-nll.md")
LIMITS = {
    "None": {},
    "At most 1,000 characters": {"max_size": 1000},
    "300 to 1,000 characters": {"min_size": 300, "max_size": 1000},
    "At most 1,000 characters, overlap 100": {"max_size": 1000, "overlap": 100},
    "At most 200 tokens": {"max_size": 200, "size": "Xenova/all-MiniLM-L6-v2"},
    "At most 100 tokens": {"max_size": 100, "size": "Xenova/all-MiniLM-L6-v2"},
}


def segment_all(texts, **options):
    for text in texts:
        ta.segment(text, **options)


def main():
    texts = [(ROOT / name).read_text(encoding="utf-8")[:200_000] for name in TEXTS]
    print(f"{sum(map(len, texts)):,} characters\n")
    print_table(
        ["Limits", "Seconds"],
        ([name, cpu_seconds(partial(segment_all, texts, **o))] for name, o in LIMITS.items()),
        digits=2,
    )


if __name__ == "__main__":
    main()
