"""Peak memory and rate of the real command line on some documents, and on ten times as many.

Run: python benchmarks/streaming.py [COUNT]    (Linux or macOS)

By default `segment` starts from 5,000 documents and `apply`, which is slower, from 1,000.
"""

import json
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora
from measuring import TOPICALIGN, cost_of, print_table

SENTENCES = 10
WARM_UP_COUNT = 20
ESTIMATED_COUNT = 10_000_000


def write_documents(path, count, sentences=SENTENCES):
    """Runs of real sentences. Each gains a word of its own, so that the vocabulary never stops."""
    every = [record["sentences"] for name in corpora.ALIGNED for record in corpora.load(name)]
    runs = [
        " ".join(document[first : first + sentences])
        for document in every
        for first in range(0, len(document), sentences)
    ]
    with path.open("w", encoding="utf-8") as stream:
        for number, text in enumerate(islice(cycle(runs), count)):
            word = "".join("bakedomilu"[int(digit)] for digit in str(number))
            print(json.dumps({"id": number, "text": f"{text} Filed under {word}."}), file=stream)
    return path


def measure(folder, command, suffix, few):
    counts = WARM_UP_COUNT, few, 10 * few  # the first run only fills numba's cache
    paths = [write_documents(folder / f"{count}.jsonl", count) for count in counts]
    _, small, large = (
        cost_of(*TOPICALIGN, *command, path, "--output", folder / f"out.{suffix}") for path in paths
    )
    rate = 9 * few / (large.cpu - small.cpu)
    return [
        f"`{command[0]}` to .{suffix}",
        f"{few:,} and {10 * few:,}",
        f"{small.megabytes:.0f} and {large.megabytes:.0f}",
        large.megabytes / small.megabytes,
        round(paths[-1].stat().st_size / counts[-1]),
        round(rate),
        f"{ESTIMATED_COUNT / rate / 3600:.1f}",
    ]


def main(folder, count):
    model, sample = folder / "model", write_documents(folder / "sample.jsonl", WARM_UP_COUNT)
    cost_of(*TOPICALIGN, "align", sample, "--n-topics", "8", "--save-model", model)
    runs = (["segment"], "jsonl", count or 5000), (["apply", model], "parquet", count or 1000)
    header = ["Command", "Documents", "Peak MB", "Ratio", "Bytes each"]
    header += ["Documents a second", "Core-hours for ten million (estimate)"]
    print_table(header, (measure(folder, *run) for run in runs), 2)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else None)
