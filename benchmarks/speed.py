"""The table of speed, with the peers measured in the same run.

Run: python benchmarks/speed.py [ROW ...]    (Linux or macOS, and an idle machine)
Rows: memory segment align review apply many compare start cores first

Times are processor seconds on one thread, from raw text, but for `cores`. Each contender has a new
process, warmed up on other text. So a race leaves out loading, and no one has seen the text before.
"""

import os
import sys
import time
import warnings
from functools import cache, partial
from importlib.metadata import version
from itertools import chain, cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import corpora
import numpy as np
import review_data
from loky import ProcessPoolExecutor
from measuring import ONE_THREAD, TOPICALIGN, cost_of, print_table

import topicalign as ta

REPEATS = 2  # for the whole table in under eight minutes
PEER_TOPICS = 10  # the peer cannot find the count, and its time hardly depends on it
PAGE_CHARACTERS = 3000
SIZES = range(4000, 30_001)
LEASES = Path(__file__).parents[1] / "examples/leases"
COPIES_OF_PDFS = 10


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
ALIGN = partial(ta.align, rerank=False)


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
    return seconds


def in_new_process(work, warming, batches):
    """Seconds for each batch."""
    with ProcessPoolExecutor(1, env=ONE_THREAD) as executor:
        return executor.submit(one_pass, work, warming, batches).result()


def race(*runs):
    """Each run's least seconds for each of its batches. They take turns, to share any noise."""
    rounds = [[in_new_process(*run) for run in runs] for _ in range(REPEATS)]
    return np.min(rounds, axis=0).tolist()


def row(measure, ours, other, most=None):
    """`most` is the target for our time over the other."""
    met = "" if most is None else f"{most:g}" + ("" if ours / other <= most else ", missed")
    return measure, f"{ours:.2f}", f"{other:.2f}", f"{ours / other:.2f}", met


def faster(measure, ours, other, least=None):
    """`least` is the target for the other's time over ours."""
    met = "" if least is None else f"1/{least:g}" + ("" if other / ours >= least else ", missed")
    return measure, f"{ours:.2f}", f"{other:.2f}", f"1/{other / ours:.2f}", met


def checklists(folder):
    """The arguments for a checklist that needs no cross-encoder, and for one that does."""
    topics = review_data.load("contracts")[1]
    (path := Path(folder, "trained.txt")).write_text("\n".join(topics), "utf-8")
    yield f"{len(topics)} trained topics", ["--checklist", path]
    yield "`commercial`", ["--checklist", "commercial"]


def segment(_):
    names = "single/choi-3-11", "single/clinical", "aligned/cities", "aligned/elements"
    prose = [text for name in names for text in texts_of(name, corpora.SINGLE[name])]
    kinds = {"prose": prose, "NDAs with clauses": marked("ndas")}
    batches = [[text for text in texts if len(text) in SIZES] for texts in kinds.values()]
    works = ta.segment, SEGMENTING_PEER, partial(peer, "chonkie_segment")
    ours, ruptures, chonkie = race(*((partial(each, w), warm_up(), batches) for w in works))
    for kind, batch, *times in zip(kinds, batches, ours, ruptures, strict=True):
        yield faster(f"`segment`, {len(batch)} texts of {kind}, against ruptures", *times, 3)
    yield faster("`segment`, all those, against chonkie", sum(ours), sum(chonkie))


def align(_):
    every = [texts_of(name, first) for name, first in corpora.ALIGNED.items()]
    fours = [texts[at : at + 4] for texts in every for at in range(0, 8, 4)]
    warming = [warm_up()[:3], warm_up()[:30], warm_up()[100:102]]
    works = (
        ALIGN,
        lambda texts: peer("ruptures_ward", texts, min(PEER_TOPICS, len(texts))),
    )
    times = race(*((partial(each, work), warming, [fours, every]) for work in works))
    for name, *pair in zip(("four documents", "a corpus"), *times, strict=True):
        yield row(f"`align(rerank=False)`, {name} at a time, against ruptures and Ward", *pair, 1.2)


def review(_):
    checklist = review_data.load("contracts")[1]
    batches = [
        [text for text in marked() if (len(text) in SIZES) == fits] for fits in (True, False)
    ]
    work, warming = partial(ta.review, checklist=checklist), marked("ndas")[:20]
    times = race((work, warming, batches), (partial(each, SEGMENTING_PEER), warming, batches))
    names = f"{len(batches[0])} contracts of 4 to 30 KB", f"the other {len(batches[1])}"
    for name, *pair in zip(names, *times, strict=True):
        yield row(
            f"`review`, {len(checklist)} trained topics, {name}, against ruptures", *pair, 1.5
        )


def apply(folder):
    texts = texts_of("aligned/privacy", 50)
    ALIGN(texts[:10]).model.save(path := Path(folder, "model"))
    works = (
        lambda texts: ta.TopicModel.load(path).apply(texts, rerank=False),
        partial(each, SEGMENTING_PEER),
    )
    (ours,), (theirs,) = race(*((work, warm_up()[-20:], [texts[10:]]) for work in works))
    yield row(
        f"`apply(rerank=False)`, {len(texts) - 10} policies, against ruptures", ours, theirs, 2
    )


def many(_):
    texts = texts_of("aligned/genetics", 1000)
    (large,), (small,) = race(*((ALIGN, warm_up()[-50:], [texts[:n]]) for n in (1000, 100)))
    yield row("`align(rerank=False)`, 1,000 short documents against 100", large, small, 11)


def compare(_):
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


def start(folder):
    text = sorted(marked(), key=len)[len(marked()) // 2]
    (path := Path(folder, "contract.txt")).write_text(text, "utf-8")
    for name, checklist in checklists(folder):
        commands = ["review", path, *checklist], ["--help"]
        rounds = [[cost_of(*TOPICALIGN, *words).cpu for words in commands] for _ in range(3)]
        yield row(f"Command: one contract, {name}, against `--help`", *map(min, *rounds), 2.5)


def cores(folder):
    """By the clock, start-up included. The cross-encoder would remember the copies."""
    pdfs = sorted((corpora.ROOT / "review/pdf").glob("*.pdf"))
    (source := Path(folder, "pdfs")).mkdir()
    for copy, pdf in product(range(COPIES_OF_PDFS), pdfs):
        Path(source, f"{copy}-{pdf.name}").write_bytes(pdf.read_bytes())
    name, checklist = next(checklists(folder))
    command = *TOPICALIGN, "review", source, *checklist
    both, one = cost_of(*command, threads={}), cost_of(*command, "--jobs", "1")
    name = f"Command: {COPIES_OF_PDFS * len(pdfs)} PDFs, {name}, {os.cpu_count()} cores against one"
    yield faster(name, both.wall, one.wall, 1.7)


def memory(folder):
    text = "\n\n".join(islice(cycle(marked() + marked("ndas") + marked("terms")), 600))
    (path := Path(folder, "long.txt")).write_text(text[:20_000_000], "utf-8")
    for name, checklist in checklists(folder):
        _, seconds, peak = cost_of(*TOPICALIGN, "review", path, *checklist)
        met = "400 MB" + ("" if peak <= 400 else ", missed")
        yield f"Command: one text of 20 MB, {name}", f"{seconds:.2f}", "", f"{peak:,.0f} MB", met


def first(folder):
    with patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        cold, later = (cost_of(*TOPICALIGN, "segment", LEASES).cpu for _ in range(2))
    yield row("Command: `segment examples/leases`, compiling, against later", cold, later)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    # Memory comes first, since on Linux a child's peak is never below its parent's size.
    parts = memory, segment, align, review, apply, many, compare, start, cores, first
    named = {part.__name__: part for part in parts}
    print("With", ", ".join(f"{n} {version(n)}" for n in ("tokenizers", "numba", "numpy")), "\n")
    with TemporaryDirectory() as scratch:
        rows = (row for name in sys.argv[1:] or named for row in named[name](scratch))
        print_table(["Measure", "Seconds", "The other", "Ratio", "Target"], rows)
