"""What reading costs: sentences against nupunkt, our share of each format, and growth with size.

Run: python benchmarks/reading.py
"""

import cProfile
import io
import pstats
import tempfile
import textwrap
import time
import warnings
import zipfile
from contextlib import ExitStack
from itertools import accumulate, pairwise
from pathlib import Path
from unittest import mock

import chardet
import docx
import markdown_it
import nupunkt
import pikepdf
import pypdfium2
import turbohtml.detect
from corpora import ROOT, load, raw_text
from lxml import etree
from measuring import cpu_seconds, peak_megabytes, print_table
from reportlab.pdfgen.canvas import Canvas

import topicalign as ta
from topicalign.documents.given import as_document
from topicalign.text import sentences

# Corpora whose sentences came with them, and were not split by a regular expression.
WITH_GOLD_SENTENCES = {"single/choi-3-11": 100, "single/wiki50": 50}
CLOCK_READINGS = 20_000  # to measure what the profiler adds to each call
LIBRARY_CALLS = [
    (etree, "fromstring"),
    (chardet, "detect"),
    (markdown_it.MarkdownIt, "parse"),
    (pikepdf, "open"),
    (pypdfium2.PdfPage, "get_textpage"),
    (pypdfium2.PdfDocument, "get_page"),
    (nupunkt.PunktSentenceTokenizer, "text_contains_sentbreak"),
    (turbohtml, "parse"),
    (turbohtml.detect, "detect_language"),
    (zipfile.ZipFile, "read"),
]


def forget_decisions():
    sentences._nupunkt_cuts.cache_clear()
    nupunkt.load("default").clear_decision_cache()


def megabytes_a_second(split, texts):
    def work():
        forget_decisions()
        for text in texts:
            split(text)

    return sum(map(len, texts)) / 1e6 / cpu_seconds(work, 5)


def f1(found, expected):
    return 200 * len(found & expected) / (len(found) + len(expected))


def compare_sentences():
    plain = nupunkt.load("default")
    rows = []
    for name, count in WITH_GOLD_SENTENCES.items():
        gold, ours, theirs = set(), set(), set()
        for index, record in enumerate(load(name, count)):
            text = raw_text(record)
            starts = accumulate((len(s) + 1 for s in record["sentences"][:-1]), initial=0)
            gold |= {(index, start) for start in starts}
            ours |= {(index, start) for start, _ in as_document(text).sentences}
            theirs |= {(index, start) for start, _ in plain.span_tokenize(text)}
        rows.append((name, f1(ours, gold), f1(theirs, gold), f1(ours, theirs)))
    print_table(("Corpus", "Our F1", "nupunkt's F1", "Agreement"), rows)


def paragraphs_of(record):
    edges = [*record["paragraph_starts"], len(record["sentences"])]
    return [" ".join(record["sentences"][a:b]) for a, b in pairwise(edges) if a < b]


def compare_speed():
    records = load("aligned/cities", 40)
    lines = [raw_text(record) for record in records]
    paragraphs = [paragraphs_of(record) for record in records]
    shapes = {
        "One line": lines,
        "One line, 5 KB each": [t[i : i + 5000] for t in lines for i in range(0, len(t), 5000)],
        "Paragraphs": ["\n\n".join(parts) for parts in paragraphs],
        "Hard-wrapped": ["\n\n".join(map(textwrap.fill, parts)) for parts in paragraphs],
    }
    plain = nupunkt.load("default")
    rows = [
        (name, megabytes_a_second(as_document, texts), megabytes_a_second(plain.spans, texts))
        for name, texts in shapes.items()
    ]
    print_table(("Text", "Sentences and structure, MB/s", "nupunkt's sentences, MB/s"), rows)


def read_afresh(paths):
    forget_decisions()
    ta.read(paths, on_unreadable=lambda _: None)


def tree_seconds(paths):
    """Seconds in the HTML parser's tree methods. They are C, so only a profiler sees them."""
    profile = cProfile.Profile(time.process_time)
    profile.runcall(read_afresh, paths)
    idle = cProfile.Profile(time.process_time)
    idle.runcall(lambda: [len("") for _ in range(CLOCK_READINGS)])
    overhead = own_seconds(idle, "builtins.len")[0] / CLOCK_READINGS
    seconds, calls = own_seconds(profile, "of 'turbohtml.")
    return seconds - calls * overhead


def own_seconds(profile, name):
    """The time in the functions whose names hold `name`, and how often they were called."""
    rows = [row for (*_, function), row in pstats.Stats(profile).stats.items() if name in function]
    return sum(row[2] for row in rows), sum(row[1] for row in rows)


def split_time(paths):
    """Seconds in the formats' libraries, and in everything else."""
    inside = []

    def timed(function):
        def call(*args, **kwargs):
            start = time.process_time()
            try:
                return function(*args, **kwargs)
            finally:
                inside.append(time.process_time() - start)

        return call

    with ExitStack() as stack:
        for owner, name in LIBRARY_CALLS:
            stack.enter_context(mock.patch.object(owner, name, timed(getattr(owner, name))))
        total = cpu_seconds(lambda: read_afresh(paths), 1)
    return sum(inside), total - sum(inside)


def compare_shares():
    files = sorted([*(ROOT / "files").iterdir(), *(ROOT / "licences").iterdir()])
    ta.read([file for file in files if file.stat().st_size < 200_000], on_unreadable=lambda _: None)
    rows = []
    for suffixes in (".pdf", ".docx", ".html", ".md", ".srt .vtt", ".txt"):
        paths = [file for file in files if file.suffix in suffixes.split()]
        runs = [split_time(paths) for _ in range(1 if suffixes == ".pdf" else 7)]
        library, ours = min(runs, key=sum)
        if suffixes == ".html":
            tree = min(tree_seconds(paths) for _ in runs)
            library, ours = library + tree, ours - tree
        rows.append((suffixes, len(paths), library * 1000, ours * 1000))
    rows.append(("All", *(sum(row[column] for row in rows) for column in (1, 2, 3))))
    print_table(("Format", "Files", "Library, ms", "Ours, ms"), rows, 0)


def as_docx(parts):
    document, data = docx.Document(), io.BytesIO()
    for part in parts:
        document.add_paragraph(part)
    document.save(data)
    return data.getvalue()


def as_pdf(parts):
    data = io.BytesIO()
    canvas, lines = Canvas(data), [line for part in parts for line in [*textwrap.wrap(part), ""]]
    for start in range(0, len(lines), 50):
        page = canvas.beginText(72, 780)
        page.textLines(lines[start : start + 50])
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def as_srt(parts):
    lines = [line for part in parts for line in textwrap.wrap(part)]
    clock = [time.strftime("%H:%M:%S,000", time.gmtime(second)) for second in range(len(lines) + 1)]
    cues = (f"{n + 1}\n{clock[n]} --> {clock[n + 1]}\n{line}" for n, line in enumerate(lines))
    return "\n\n".join(cues).encode()


WRITERS = {
    "txt": lambda parts: "\n\n".join(map(textwrap.fill, parts)).encode(),
    "md": lambda parts: "\n\n".join(f"## Part\n\n{part}" for part in parts).encode(),
    "html": lambda parts: "".join(f"<p>{part}</p>" for part in parts).encode(),
    "docx": as_docx,
    "pdf": as_pdf,
    "srt": as_srt,
}


def compare_sizes():
    parts = [part for record in load("aligned/cities", 40) for part in paragraphs_of(record)][:250]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write in WRITERS.items():
            costs = []
            for times in (1, 10):
                path = Path(folder, f"{times}.{suffix}")
                path.write_bytes(write(parts * times))

                def work(path=path):
                    return ta.read(path)

                costs.append((cpu_seconds(work, 5), peak_megabytes(work)))
            rows.append((suffix, *(large / small for small, large in zip(*costs, strict=True))))
    print_table(("Ten times the size", "Time", "Memory (Python's)"), rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    compare_sentences()
    compare_speed()
    compare_shares()
    compare_sizes()
