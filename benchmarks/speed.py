"""One table of speed, with peers measured in the same run.

Run: python benchmarks/speed.py [long] [many] [start] [segment] [align] [cores]
It needs Linux or macOS, and for `cores` an idle machine.

Times are processor seconds on one thread, but for `cores`. Races have a new process each, warmed up
on other text. So they leave out loading, and no contender has seen the text's words before.
"""

import os
import resource
import sys
import time
import warnings
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import corpora
from loky import ProcessPoolExecutor
from measuring import cpu_seconds, print_table
from streaming import MAXRSS_UNIT, ONE_THREAD, TOPICALIGN, cost_of

import topicalign as ta

REPEATS = 2
WARM_UP = "aligned/two-sections"
PEER_TOPICS = 10  # the peer cannot find the count, and its time hardly depends on it
PAGE_CHARACTERS = 3000
LEASES = Path(__file__).parents[1] / "examples/leases"
COPIES_OF_PDFS = 10


def texts_of(name, first=None):
    return [corpora.raw_text(record) for record in corpora.load(name, first)]


def contracts():
    return [record["text"] for record in corpora.load_marked("contracts")]


def peers():
    import peers

    return peers


def one_pass(work, warm_up, items):
    for item in warm_up:
        work(item)
    start = time.process_time()
    for item in items:
        work(item)
    seconds = time.process_time() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_UNIT / 1e6


def in_new_process(work, warm_up, items):
    """Seconds, and the process's peak megabytes."""
    with ProcessPoolExecutor(1, env=ONE_THREAD) as executor:
        return executor.submit(one_pass, work, warm_up, items).result()


def race(contenders, warm_up, items):
    """Each contender's least seconds. They take turns, to share any noise."""
    rounds = [[in_new_process(c, warm_up, items)[0] for c in contenders] for _ in range(REPEATS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def long():
    """Contracts laid end to end, in another order in each document."""
    texts, warm_up = contracts(), [texts_of(WARM_UP, 100)]
    books = ["\n\n".join((texts[at:] + texts[:at])[:: (-1) ** at]) for at in range(0, 65, 13)]
    for pages in 100, 1000:
        cut = [book[: pages * PAGE_CHARACTERS] for book in books]
        seconds, peak = in_new_process(ta.align, warm_up, [cut])
        yield f"`align`, five documents of {pages:,} pages (peak {peak:,.0f} MB)", seconds


def many():
    texts = texts_of("aligned/genetics", 1000)
    for count in 100, 1000:
        seconds = cpu_seconds(partial(ta.align, texts[:count]), REPEATS)
        yield f"`align`, {count:,} short documents", seconds


def start():
    with TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        first, *later = (cost_of(*TOPICALIGN, "align", LEASES).cpu for _ in range(3))
    yield "`topicalign align examples/leases`, the first time", first
    yield "The same, later", min(later)
    yield "`topicalign --help`", cost_of(*TOPICALIGN, "--help").cpu


def segment():
    texts = [text for name, first in corpora.SINGLE.items() for text in texts_of(name, first)]
    contenders = (
        lambda text: ta.segment(text),
        lambda text: peers().ruptures_segment(text),
        lambda text: peers().chonkie_segment(text),
    )
    times = race(contenders, texts_of(WARM_UP, 100), texts)
    size = sum(len(text.encode()) for text in texts) / 1e6
    for name, seconds in zip(("`segment`", "ruptures", "chonkie"), times, strict=True):
        yield f"{name}, on {size:.1f} MB", seconds


def align():
    every = [texts_of(name, first) for name, first in corpora.ALIGNED.items()]
    warm_up = [texts_of(WARM_UP, 3), texts_of(WARM_UP, 100), contracts()[:2]]
    contenders = (
        lambda texts: ta.align(texts),
        lambda texts: peers().ruptures_ward(texts, min(PEER_TOPICS, len(texts))),
    )
    for size in (4, None):
        groups = [t[at : at + size] for t in every for at in range(0, 20, size)] if size else every
        name = f"{size} documents" if size else "a corpus"
        ours, theirs = race(contenders, warm_up, groups)
        yield f"`align`, {name} at a time", ours
        yield f"ruptures and Ward, {name} at a time", theirs


def cores():
    """Wall-clock time of the whole command, start-up included."""
    pdfs = sorted((corpora.ROOT / "review/pdf").glob("*.pdf"))
    with TemporaryDirectory() as folder:
        for copy, pdf in product(range(COPIES_OF_PDFS), pdfs):
            Path(folder, f"{copy}-{pdf.name}").write_bytes(pdf.read_bytes())
        command = *TOPICALIGN, "review", folder, "--checklist", "commercial", "--jobs"
        for jobs in "12":
            name = f"`review` of {COPIES_OF_PDFS * len(pdfs)} PDFs, `--jobs {jobs}`"
            yield name, cost_of(*command, jobs).wall


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    parts = {part.__name__: part for part in (long, many, start, segment, align, cores)}
    rows = (row for name in sys.argv[1:] or parts for row in parts[name]())
    print_table(["Measure", "Seconds"], rows, 2)
