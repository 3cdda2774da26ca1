"""The table of speed, with the peers measured in the same run.

Run: python benchmarks/speed.py [ROW ...]    (Linux or macOS, and an idle machine)
Rows: segment align review apply many compare start cores memory long first

Times are processor seconds on one thread, from raw text, but for `cores`. Each contender has a new
process, warmed up on other text. So a race leaves out loading, and no one has seen the text before.
"""

import os
import resource
import sys
import time
import warnings
from functools import cache, partial
from itertools import chain, cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import corpora
import review_data
from loky import ProcessPoolExecutor
from measuring import MAXRSS_UNIT, ONE_THREAD, TOPICALIGN, cost_of, print_table

import topicalign as ta

REPEATS = 2
PEER_TOPICS = 10  # the peer cannot find the count, and its time hardly depends on it
PAGE_CHARACTERS = 3000
SIZES = range(4000, 30_001)
LEASES = Path(__file__).parents[1] / "examples/leases"
COPIES_OF_PDFS = 10
COMMERCIAL = "--checklist", "commercial"


def texts_of(name, first=None):
    return [corpora.raw_text(record) for record in corpora.load(name, first)]


def marked(name="contracts"):
    return [record["text"] for record in corpora.load_marked(name)]


@cache
def warm_up():
    return (
        texts_of("aligned/two-sections") + marked("terms")[:2] + texts_of("aligned/manpages-de", 1)
    )


def peer(name, *arguments):
    import peers  # only in its own process

    return getattr(peers, name)(*arguments)


SEGMENTING_PEER = partial(peer, "ruptures_segment")


def each(work, items):
    for item in items:
        work(item)


def one_pass(work, warming, batches):
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    work(warming)
    seconds = []
    for batch in batches:
        start = time.process_time()
        work(batch)
        seconds.append(time.process_time() - start)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_UNIT / 1e6


def in_new_process(work, warming, batches):
    """Seconds for each batch, and the process's peak megabytes."""
    with ProcessPoolExecutor(1, env=ONE_THREAD) as executor:
        return executor.submit(one_pass, work, warming, batches).result()


def race(*runs):
    """Each run's least seconds for each of its batches. They take turns, to share any noise."""
    rounds = [[in_new_process(*run)[0] for run in runs] for _ in range(REPEATS)]
    return [list(map(min, *times)) for times in zip(*rounds, strict=True)]


def row(measure, ours, other, most=None):
    """`most` is the target for our time over the other."""
    met = "" if most is None else f"{most:g}" + ("" if ours / other <= most else ", missed")
    return measure, f"{ours:.2f}", f"{other:.2f}", f"{ours / other:.2f}", met


def faster(measure, ours, other, least=None):
    """`least` is the target for the other's time over ours."""
    met = "" if least is None else f"1/{least:g}" + ("" if other / ours >= least else ", missed")
    return measure, f"{ours:.2f}", f"{other:.2f}", f"1/{other / ours:.2f}", met


def segment():
    names = "single/choi-3-11", "single/clinical", "aligned/cities", "aligned/elements"
    prose = [text for name in names for text in texts_of(name, corpora.SINGLE[name])]
    kinds = {"prose": prose, "NDAs with clauses": marked("ndas")}
    batches = [[text for text in texts if len(text) in SIZES] for texts in kinds.values()]
    works = ta.segment, SEGMENTING_PEER, partial(peer, "chonkie_segment")
    ours, ruptures, chonkie = race(*((partial(each, w), warm_up(), batches) for w in works))
    for kind, batch, *times in zip(kinds, batches, ours, ruptures, strict=True):
        yield faster(f"`segment`, {len(batch)} texts of {kind}, against ruptures", *times, 3)
    yield faster("`segment`, all those, against chonkie", sum(ours), sum(chonkie))


def align():
    every = [texts_of(name, first) for name, first in corpora.ALIGNED.items()]
    fours = [texts[at : at + 4] for texts in every for at in range(0, 20, 4)]
    warming = [warm_up()[:3], warm_up()[:100], warm_up()[100:102]]
    works = (
        partial(ta.align, rerank=False),
        lambda texts: peer("ruptures_ward", texts, min(PEER_TOPICS, len(texts))),
    )
    times = race(*((partial(each, work), warming, [fours, every]) for work in works))
    for name, *pair in zip(("four documents", "a corpus"), *times, strict=True):
        yield row(f"`align(rerank=False)`, {name} at a time, against ruptures and Ward", *pair, 1.2)


def against_segmenting(work, warming, texts):
    runs = (work, warming, [texts]), (partial(each, SEGMENTING_PEER), warming, [texts])
    return [seconds for (seconds,) in race(*runs)]


def review():
    records, checklist = review_data.load("contracts")
    texts, work = [record["text"] for record in records], partial(ta.review, checklist=checklist)
    times = against_segmenting(work, marked("ndas")[:20], texts)
    name = f"`review`, {len(texts)} contracts and {len(checklist)} trained topics"
    yield row(f"{name}, against ruptures", *times, 1.5)


def apply():
    texts = texts_of("aligned/privacy", 50)
    with TemporaryDirectory() as folder:
        ta.align(texts[:10]).model.save(path := Path(folder, "model"))
        times = against_segmenting(
            lambda texts: ta.TopicModel.load(path).apply(texts), warm_up(), texts[10:]
        )
    yield row(f"`apply`, {len(texts) - 10} policies, against ruptures", *times, 2)


def many():
    texts = texts_of("aligned/genetics", 1000)
    (large,), (small,) = race(*((ta.align, warm_up(), [texts[:n]]) for n in (1000, 100)))
    yield row("`align`, 1,000 short documents against 100", large, small, 11)


def compare():
    """The same revised contracts, laid end to end as one pair and as ten."""
    from training.revisions import Reviser

    reviser = Reviser(marked())
    revisions = [reviser.revise(number, 0) for number in range(len(reviser.texts))]
    tenths = [[] for _ in range(10)]
    for revision in sorted(revisions[2:], key=lambda revision: -len(revision.old)):
        min(tenths, key=lambda tenth: sum(len(each.old) for each in tenth)).append(revision)

    def pair(parts):
        return ["\n\n".join(getattr(part, side) for part in parts) for side in ("old", "new")]

    whole, work = pair([*chain(*tenths)]), partial(each, lambda pair: ta.compare(*pair))
    runs = [whole], [pair(tenth) for tenth in tenths]
    (long,), (short,) = race(*((work, [pair(revisions[:2])], [pairs]) for pairs in runs))
    pages = len(whole[0]) // PAGE_CHARACTERS
    yield row(f"`compare`, {pages:,} pages against a tenth of them", long, short / 10, 11)


def start():
    with TemporaryDirectory() as folder:
        text = sorted(marked(), key=len)[len(marked()) // 2]
        (path := Path(folder, "contract.txt")).write_text(text, "utf-8")
        commands = ["review", path, *COMMERCIAL], ["--help"]
        rounds = [[cost_of(*TOPICALIGN, *words).cpu for words in commands] for _ in range(5)]
    yield row("The command `review`, one contract, against `--help`", *map(min, *rounds), 2.5)


def cores():
    """Wall-clock time of the whole command, start-up included."""
    pdfs = sorted((corpora.ROOT / "review/pdf").glob("*.pdf"))
    with TemporaryDirectory() as folder:
        for copy, pdf in product(range(COPIES_OF_PDFS), pdfs):
            Path(folder, f"{copy}-{pdf.name}").write_bytes(pdf.read_bytes())
        command = *TOPICALIGN, "review", folder, *COMMERCIAL
        both, one = cost_of(*command, threads={}), cost_of(*command, "--jobs", "1")
    name = f"The command `review`, {COPIES_OF_PDFS * len(pdfs)} PDFs, by the clock"
    yield faster(f"{name}: {os.cpu_count()} cores against one", both.wall, one.wall, 1.7)


def memory():
    text = "\n\n".join(islice(cycle(marked() + marked("ndas") + marked("terms")), 600))
    with TemporaryDirectory() as folder:
        (path := Path(folder, "long.txt")).write_text(text[:20_000_000], "utf-8")
        cost = cost_of(*TOPICALIGN, "review", path, *COMMERCIAL)
    met = "400 MB" + ("" if cost.megabytes <= 400 else ", missed")
    name = "The command `review`, one text of 20 MB"
    yield name, f"{cost.cpu:.2f}", "", f"peak {cost.megabytes:,.0f} MB", met


def long():
    """Contracts laid end to end, in another order in each document."""
    texts = marked()
    books = ["\n\n".join((texts[at:] + texts[:at])[:: (-1) ** at]) for at in range(0, 65, 13)]
    ((large,), peak), ((small,), _) = (
        in_new_process(ta.align, warm_up(), [[book[: pages * PAGE_CHARACTERS] for book in books]])
        for pages in (1000, 100)
    )
    yield row(f"`align`, five texts of 1,000 pages (peak {peak:,.0f} MB) against 100", large, small)


def first():
    with TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        cold, *later = (cost_of(*TOPICALIGN, "align", LEASES).cpu for _ in range(3))
    yield row("`topicalign align examples/leases`, the first time against later", cold, min(later))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    parts = segment, align, review, apply, many, compare, start, cores, memory, long, first
    named = {part.__name__: part for part in parts}
    rows = (row for name in sys.argv[1:] or named for row in named[name]())
    print_table(["Measure", "Seconds", "The other", "Ratio", "Target"], rows)
