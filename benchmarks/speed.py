"""One table of speed: each figure is a ratio to a peer or a baseline, measured in the same run.

Run: python benchmarks/speed.py [long] [many] [page] [start] [segment] [align] [cores]
It needs Linux or macOS, and for `cores` an idle machine.

Times are processor seconds on one thread, but for `cores`. Races have a new process each, warmed up
on other text. So they leave out loading, and no contender has seen the text's words before.
"""

import os
import resource
import sys
import time
import warnings
from dataclasses import replace
from functools import partial
from itertools import cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import corpora
from loky import ProcessPoolExecutor
from measuring import cpu_seconds, print_table
from streaming import MAXRSS_UNIT, ONE_THREAD, TOPICALIGN, cost_of

import topicalign as ta
from topicalign.checklists.builtin import builtin_checklist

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
    short, lengthy = (
        in_new_process(ta.align, warm_up, [[book[: pages * PAGE_CHARACTERS] for book in books]])
        for pages in (100, 1000)
    )
    name = "`align`, five documents of 1,000 pages against 100"
    yield f"{name}, s", lengthy[0], short[0]
    yield f"{name}, peak MB", lengthy[1], short[1]


def many():
    texts, leases = texts_of("aligned/genetics", 1000), ta.read(LEASES)
    names = [topic.name for topic in builtin_checklist("commercial").topics]
    checklist = [f"{one} and {other}" for other, one in product(names, names)][:1000]
    review = ta.review(contracts()[:20], "commercial")
    with TemporaryDirectory() as folder:
        works = {
            "`align`, 1,000 short documents against 100": lambda n: ta.align(texts[:n]),
            "`review`, the same": lambda n: ta.review(texts[:n], "commercial"),
            "`align`, a checklist of 1,000 against 100": lambda n: ta.align(
                leases, checklist=checklist[:n]
            ),
            "`review`, the same checklists": lambda n: ta.review(leases, checklist[:n]),
            "The workbook of 1,000 reviewed contracts against 100": lambda n: multiplied(
                review, n
            ).write_xlsx(Path(folder, "grid.xlsx")),
        }
        for name, work in works.items():
            yield f"{name}, s", *(cpu_seconds(partial(work, n), REPEATS) for n in (1000, 100))


def multiplied(review, count):
    originals = {str(n): d for n, d in zip(range(count), cycle(review.documents))}
    topics = [
        replace(topic, coverage={id: topic.coverage[d.id] for id, d in originals.items()})
        for topic in review.topics
    ]
    documents = (replace(document, id=id) for id, document in originals.items())
    return replace(review, topics=tuple(topics), documents=tuple(documents))


def page():
    policies = corpora.unlabelled(corpora.load("aligned/privacy", 52), paragraphs=True)
    with TemporaryDirectory() as folder:
        write = partial(ta.align(policies).write_html, Path(folder, "page.html"))
        times = map(cpu_seconds, (write, partial(ta.align, policies)))
        yield "The page for 52 policies against aligning them, s", *times


def start():
    def seconds(*arguments):
        return min(cost_of(*TOPICALIGN, *arguments).cpu for _ in range(3))

    with TemporaryDirectory() as folder:
        for command in ("align", LEASES), ("review", LEASES, "--checklist", "lease"):
            with patch.dict(os.environ, NUMBA_CACHE_DIR=str(Path(folder, command[0]))):
                first = cost_of(*TOPICALIGN, *command).cpu
                yield (
                    f"A first `{command[0]}` of the example against a later, s",
                    first,
                    seconds(*command),
                )
        contract = Path(folder, "contract.txt")
        texts = sorted(contracts(), key=len)
        contract.write_text(texts[len(texts) // 2], encoding="utf-8")
        review = seconds("review", contract, "--checklist", "commercial")
        yield "`review` of one contract against `--help`, s", review, seconds("--help")


def segment():
    texts = [text for name, first in corpora.SINGLE.items() for text in texts_of(name, first)]
    contenders = (
        lambda text: ta.segment(text),
        lambda text: peers().ruptures_segment(text),
        lambda text: peers().chonkie_segment(text),
    )
    ours, *theirs = race(contenders, texts_of(WARM_UP, 100), texts)
    size = sum(len(text.encode()) for text in texts) / 1e6
    for name, seconds in zip(("ruptures", "chonkie"), theirs, strict=True):
        yield f"{name} against `segment`, on {size:.1f} MB, s", seconds, ours


def align():
    every = [texts_of(name, first) for name, first in corpora.ALIGNED.items()]
    warm_up = [texts_of(WARM_UP, 3), texts_of(WARM_UP, 100), contracts()[:2]]
    contenders = (
        lambda texts: ta.align(texts),
        lambda texts: peers().ruptures_ward(texts, min(PEER_TOPICS, len(texts))),
    )
    for size in (2, 4, None):
        groups = [t[at : at + size] for t in every for at in range(0, 20, size)] if size else every
        name = f"{size} documents" if size else "a corpus"
        times = race(contenders, warm_up, groups)
        yield f"`align` against ruptures and Ward, {name} at a time, s", *times


def cores():
    """Wall-clock time of the whole command, start-up included."""
    pdfs = sorted((corpora.ROOT / "review/pdf").glob("*.pdf"))
    with TemporaryDirectory() as folder:
        for copy, pdf in product(range(COPIES_OF_PDFS), pdfs):
            Path(folder, f"{copy}-{pdf.name}").write_bytes(pdf.read_bytes())
        command = *TOPICALIGN, "review", folder, "--checklist", "commercial", "--jobs"
        times = (cost_of(*command, jobs).wall for jobs in "12")
        yield f"`review` of {COPIES_OF_PDFS * len(pdfs)} PDFs on one core against two, s", *times


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    parts = {part.__name__: part for part in (long, many, page, start, segment, align, cores)}
    rows = (row for name in sys.argv[1:] or parts for row in parts[name]())
    print_table(["Measure", "First", "Second", "Ratio"], ([*r, r[1] / r[2]] for r in rows), 2)
