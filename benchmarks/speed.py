"""Speed beside the peers, from raw text to result; where the time goes; start-up; two cores.

Run: python benchmarks/speed.py [segment] [align] [stages] [start] [jobs]    (Linux or macOS)

Each measurement has a new process, warmed up on other text. So the time leaves out imports and
loading, but no contender has seen the text's words before, and peak memory is its own.
"""

import filecmp
import resource
import sys
import time
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import corpora
from loky import ProcessPoolExecutor
from measuring import print_table
from streaming import MAXRSS_UNIT, ONE_THREAD, TOPICALIGN, cost_of, write_documents

import topicalign as ta

REPEATS = 2
WARM_UP = "aligned/two-sections"
GROUP_SIZES = (4, None)
PEER_TOPICS = 10  # the peer cannot find the count, and its time hardly depends on it
JOBS_DOCUMENTS, JOBS_SENTENCES = 10_000, 100
STAGES = {
    "Structure": "documents.formats.text:read_string",
    "Sentences and language": "documents.structure.assembly:assemble",
    "Words and vectors": "features.extract:extract",
    "Cuts": "segmentation.auto:find_starts",
}


def texts_of(name, first=None):
    return [corpora.raw_text(record) for record in corpora.load(name, first)]


def single_texts():
    return [text for name, first in corpora.SINGLE.items() for text in texts_of(name, first)]


def groups_of(size):
    every = [texts_of(name, first) for name, first in corpora.ALIGNED.items()]
    return (
        [texts[at : at + size] for texts in every for at in range(0, 20, size)] if size else every
    )


def peers():
    import peers

    return peers


SEGMENTERS = {
    "topicalign": lambda text: ta.segment(text),
    "nupunkt, the same vectors, ruptures": lambda text: peers().ruptures_segment(text),
    "chonkie's semantic chunker": lambda text: peers().chonkie_segment(text),
}
ALIGNERS = {
    "topicalign": lambda texts: ta.align(texts),
    "ruptures and Ward": lambda texts: peers().ruptures_ward(texts, PEER_TOPICS),
}


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, env=ONE_THREAD) as executor:
        return executor.submit(function, *arguments).result()


def one_pass(work, warm_up, items):
    for item in warm_up:
        work(item)
    start = time.process_time()
    for item in items:
        work(item)
    seconds = time.process_time() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_UNIT / 1e6


def race(contenders, warm_up, items):
    """Each contender's least seconds, and its peak memory. They take turns, to share any noise."""
    rounds = [
        [in_new_process(one_pass, work, warm_up, items) for work in contenders.values()]
        for _ in range(REPEATS)
    ]
    return [min(results) for results in zip(*rounds, strict=True)]


def segment():
    texts = single_texts()
    size = sum(len(text.encode()) for text in texts) / 1e6
    results = race(SEGMENTERS, texts_of(WARM_UP, 3), texts)
    print(f"segment: {len(texts)} documents, {size:.1f} MB\n")
    rows = [
        [name, size / seconds, round(memory), seconds / results[0][0], target]
        for name, (seconds, memory), target in zip(SEGMENTERS, results, ("", 1.5, 5.0), strict=True)
    ]
    print_table(["Segmenter", "MB/s", "Peak MB", "Times our time", "Target"], rows, 2)


def align():
    rows, warm_up = [], [texts_of(WARM_UP, 3), texts_of(WARM_UP, 30)]
    for size in GROUP_SIZES:
        (ours, our_peak), (theirs, their_peak) = race(ALIGNERS, warm_up, groups_of(size))
        name = f"{size} at a time" if size else "A corpus at a time"
        rows.append([name, ours, theirs, ours / theirs, f"{our_peak:.0f} and {their_peak:.0f}"])
    header = ["Documents", "`align`, s", "ruptures and Ward, s", "Ratio (at most 2)", "Peak MB"]
    print_table(header, rows, 2)


def seconds_by_stage(work, warm_up, items):
    """Time the functions of `STAGES` wherever the package has imported them."""
    for item in warm_up:
        work(item)
    spent = dict.fromkeys(STAGES, 0.0)

    def timed(function, stage):
        def call(*arguments, **options):
            start = time.process_time()
            result = function(*arguments, **options)
            spent[stage] += time.process_time() - start
            return result

        return call

    modules = [module for name, module in sys.modules.items() if name.startswith("topicalign")]
    for stage, path in STAGES.items():
        function = resolve_name(f"topicalign.{path}")
        for module in modules:
            if vars(module).get(function.__name__) is function:
                setattr(module, function.__name__, timed(function, stage))
    total, _ = one_pass(work, [], items)
    return {stage: f"{seconds / total:.0%}" for stage, seconds in spent.items()} | {
        "The rest": f"{1 - sum(spent.values()) / total:.0%}"
    }


def stages():
    warm_up = texts_of(WARM_UP, 30)
    shares = {
        "`segment`": (SEGMENTERS["topicalign"], warm_up[:3], single_texts()),
        "`align`, 4 at a time": (ALIGNERS["topicalign"], [warm_up[:3]], groups_of(4)),
        "`align`, a corpus": (ALIGNERS["topicalign"], [warm_up], groups_of(None)),
    }
    found = {name: in_new_process(seconds_by_stage, *run) for name, run in shares.items()}
    rows = [[name, *row.values()] for name, row in found.items()]
    print_table(["Share of time", *found["`segment`"]], rows)


def start():
    lease = min((Path(__file__).parents[1] / "examples/leases").iterdir())
    commands = {
        "`import topicalign`": [sys.executable, "-c", "import topicalign"],
        "`topicalign --help`": [*TOPICALIGN, "--help"],
        "`topicalign segment`, one lease": [*TOPICALIGN, "segment", lease],
    }
    rows = [
        [name, min(cost_of(*run).cpu for _ in range(REPEATS))] for name, run in commands.items()
    ]
    print_table(["A new process", "Seconds"], rows, 2)


def jobs():
    """Wall-clock time of the whole command, start-up included. It needs a quiet machine."""
    with TemporaryDirectory() as scratch:
        path = write_documents(Path(scratch, "in.jsonl"), JOBS_DOCUMENTS, JOBS_SENTENCES)
        outputs = {count: Path(scratch, f"{count}.jsonl") for count in "12"}
        one, two = (
            cost_of(*TOPICALIGN, "segment", path, "--jobs", count, "--output", output)
            for count, output in outputs.items()
        )
        same = filecmp.cmp(*outputs.values(), shallow=False)
        name = f"{JOBS_DOCUMENTS:,} documents, {path.stat().st_size / 1e6:.0f} MB"
    header = ["`segment --output`", "1 job, s", "2 jobs, s", "Ratio (at least 1.6)"]
    row = [name, one.wall, two.wall, one.wall / two.wall, f"{one.cpu:.1f} and {two.cpu:.1f}"]
    print_table([*header, "Processor s", "Same result"], [[*row, "yes" if same else "NO"]], 2)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (segment, align, stages, start, jobs)}
    for name in sys.argv[1:] or parts:
        parts[name]()
