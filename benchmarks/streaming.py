"""Peak memory and rate of the real command line on 5,000 and 50,000 documents.

Run: python benchmarks/streaming.py [SMALL_COUNT]    (Linux or macOS)
"""

import json
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import corpora
from measuring import print_table

TOPICALIGN = [sys.executable, "-m", "topicalign"]
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "RAYON")}
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
SENTENCES = 10
ESTIMATED_COUNT = 10_000_000


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def cost_of(*command):
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | ONE_THREAD, **quiet) as process:
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages.decode())
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, cpu, usage.ru_maxrss * MAXRSS_UNIT / 1e6)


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


def main(folder, small):
    large = 10 * small
    inputs = {n: write_documents(folder / f"{n}.jsonl", n) for n in (20, small, large)}
    model = folder / "model"
    cost_of(*TOPICALIGN, "align", inputs[20], "--n-topics", "8", "--save-model", model)
    rows = []
    for command, suffix in (["segment"], "jsonl"), (["apply", model], "parquet"):
        # The first run only fills numba's cache.
        _, few, many = (
            cost_of(*TOPICALIGN, *command, path, "--output", folder / f"out.{suffix}")
            for path in inputs.values()
        )
        rate = (large - small) / (many.cpu - few.cpu)
        memory = round(few.megabytes), round(many.megabytes), many.megabytes / few.megabytes
        hours = f"{ESTIMATED_COUNT / rate / 3600:.1f}"
        rows.append([f"`{command[0]}` to .{suffix}", *memory, round(rate), hours])
    print(f"Documents of {inputs[large].stat().st_size / large:,.0f} bytes on average.\n")
    header = ["Command", f"MB for {small:,}", f"MB for {large:,}", "Ratio (at most 1.5)"]
    print_table([*header, "Documents a second", "Core-hours for ten million (estimate)"], rows, 2)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 5000)
