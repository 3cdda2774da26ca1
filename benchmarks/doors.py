"""What is added to the work itself by reports, adapters, `serve` and reranking.

Run: python benchmarks/doors.py [reports] [adapters] [serve] [reranking]

Times are processor seconds, on a small input and on a large one, after a first run on the small.
"""

import io
import json
import sys
import time
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import review_data
from measuring import cpu_seconds, print_table
from rich.console import Console
from speed import LEASES, PAGE_CHARACTERS, marked, texts_of
from threadpoolctl import threadpool_limits

import topicalign as ta
from topicalign.options import thread_count

CHUNK = 1000
once = partial(cpu_seconds, repeats=1)


def ways_out(result, folder):
    from topicalign.report.grid.terminal import overview

    yield "JSON", lambda: json.dumps(result.to_dict())
    for kind in "html", "xlsx", "csv", "docx":
        if write := getattr(result, f"write_{kind}", None):
            yield kind, partial(write, Path(folder, f"{time.time_ns()}.{kind}"))
    if isinstance(result, ta.Review | ta.Alignment):
        yield "terminal", lambda: Console(file=io.StringIO()).print(*overview(result, 100))


def timed(make, folder):
    start = time.process_time()
    result = make()
    seconds = {"": time.process_time() - start}
    return seconds | {kind: once(write) for kind, write in ways_out(result, folder)}


def reports(folder):
    from training.revisions import Reviser

    leases, contracts = [path.read_text("utf-8") for path in sorted(LEASES.iterdir())], marked()
    books = ["\n\n".join(contracts[at:])[: 100 * PAGE_CHARACTERS] for at in range(0, 65, 13)]
    reviser, checklist = Reviser(contracts), review_data.load("contracts")[1]
    revisions = [reviser.revise(number, 0) for number in range(12)]
    versions = ["\n\n".join(getattr(r, side) for r in revisions) for side in ("old", "new")]
    align, review = partial(ta.align, rerank=False), partial(ta.review, checklist=checklist)
    runs = {
        "`review`, 5 leases": partial(review, leases),
        "`review`, 73 contracts": partial(review, contracts),
        "`align`, 5 leases": partial(align, leases),
        "`align`, 12 policies": partial(align, texts_of("aligned/privacy", 12)),
        "`align`, 5 texts of 100 pages": partial(align, books),
        "`align`, 300 short texts": partial(align, texts_of("aligned/genetics", 300)),
        "`compare`, 2 leases": partial(ta.compare, *leases[:2]),
        f"`compare`, {len(versions[0]) // PAGE_CHARACTERS} pages": partial(ta.compare, *versions),
        "`segment`, a lease": partial(ta.segment, leases[0]),
        "`segment`, 1,400 pages": partial(ta.segment, "\n\n".join(contracts)),
    }
    for name in filter(lambda name: "lease" in name, runs):
        timed(runs[name], folder)
    kinds = "JSON", "terminal", "html", "xlsx", "csv", "docx"
    times = ((name, timed(make, folder)) for name, make in runs.items())
    rows = ([name, *(seconds.get(kind, "") for kind in ("", *kinds))] for name, seconds in times)
    print_table(["Work", "Itself", *kinds], rows, 2)


def adapters(_):
    import haystack
    from llama_index.core import Document

    from topicalign.integrations.haystack import TopicDocumentSplitter
    from topicalign.integrations.langchain import TopicTextSplitter
    from topicalign.integrations.llamaindex import TopicNodeParser

    def by_haystack(texts):
        TopicDocumentSplitter(max_size=CHUNK).run([haystack.Document(content=t) for t in texts])

    doors = {
        "`segment`": lambda texts: [ta.segment(text, max_size=CHUNK) for text in texts],
        "LangChain": TopicTextSplitter(CHUNK).create_documents,
        "LlamaIndex": lambda texts: TopicNodeParser(max_size=CHUNK)(
            [Document(text=text) for text in texts]
        ),
        "Haystack": by_haystack,
    }
    inputs = {
        "300 short texts": texts_of("aligned/genetics", 300),
        "One text of 2 MB": ["\n\n".join(marked())[:2_000_000]],
    }
    rows = (
        [name, *(cpu_seconds(partial(door, texts), 2) for door in doors.values())]
        for name, texts in inputs.items()
    )
    print_table([f"Chunks of {CHUNK:,} characters", *doors], rows, 2)


def served(folder):
    """From opening a folder to its whole grid. workspace.py times the page."""
    from topicalign.servers.folder import Folder
    from topicalign.servers.workspace.session import Session

    session = Session(Folder(folder))
    session.start()
    while not (session.documents and session.rows) or any(r.due for r in session.rows.values()):
        time.sleep(0.05)
    session.close()


def serve(scratch):
    from topicalign.servers.folder import CHECKLIST

    topics, rows = list(review_data.load("contracts")[1]), []
    inputs = {"5 NDAs": marked("ndas")[:5], "134 contracts and NDAs": marked() + marked("ndas")}
    for name, texts in inputs.items():
        (folder := Path(scratch, name)).mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number}.txt").write_text(text, "utf-8")
        (folder / CHECKLIST).write_text("".join(f'["{topic}"]\n' for topic in topics), "utf-8")
        works = partial(ta.review, folder, topics), partial(served, folder)
        rows.append([name, *(cpu_seconds(work, 2) for work in works)])
    print_table([f"{len(topics)} trained topics", "`review`", "`serve`"], rows, 2)


def reranking(_):
    """The pairs that `commercial` makes of ten contracts, each timed alone and then in threads."""
    from topicalign.review.cross_encoder import CrossEncoder, load_cross_encoder, windows

    with patch.object(CrossEncoder, "score", wraps=load_cross_encoder().score) as score:
        ta.review(marked()[:10], "commercial")
    asked = [pair for call in score.call_args_list for pair in call.args[0]]
    pairs, model = list(dict.fromkeys(asked)), CrossEncoder()
    tokens = [sum(len(ids) for ids, _ in windows(pair)) for pair in pairs]
    clock = [time.process_time()]
    for pair in pairs:
        model.score([pair])
        clock.append(time.process_time())
    times = np.diff(clock)
    _, fixed = np.polyfit(tokens, times, 1)
    model, start = CrossEncoder(), time.perf_counter()
    model.score(pairs)
    figures = {
        "Pairs": len(asked),
        "Repeated, %": 100 - 100 * len(pairs) / len(asked),
        "Tokens each": np.mean(tokens),
        "ms each": 1000 * np.mean(times),
        "Of which fixed": 1000 * fixed,
        f"ms each by the clock, on {thread_count()} threads": 1000
        * (time.perf_counter() - start)
        / len(pairs),
    }
    print_table(list(figures), [figures.values()])


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    parts = {part.__name__: part for part in (reports, adapters, serve, reranking)}
    for part in sys.argv[1:] or parts:
        with TemporaryDirectory() as scratch, threadpool_limits(1):
            parts[part](scratch)
