"""What reading costs and loses: sentences, time by format, damaged PDFs, and growth with size.

Run: python benchmarks/reading.py. The last table needs LibreOffice, with Writer and Impress.
"""

import io
import plistlib
import random
import re
import subprocess
import tempfile
import textwrap
import time
import warnings
from collections import Counter
from email.message import EmailMessage
from functools import partial
from html import escape
from itertools import accumulate, chain, pairwise
from pathlib import Path

import docx
import nupunkt
import pikepdf
from corpora import ROOT, load, raw_text
from measuring import cpu_seconds, peak_megabytes, print_table
from reportlab.pdfgen.canvas import Canvas

import topicalign as ta
from topicalign.documents.given import as_document
from topicalign.text import sentences

# Corpora whose sentences came with them, and were not split by a regular expression.
WITH_GOLD_SENTENCES = {"single/choi-3-11": 100, "single/wiki50": 50}
SAMPLES = ("files/*", "review/pdf/*", "folders/*/docs/*")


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


def time_formats():
    found = [path for place in SAMPLES for path in sorted(ROOT.glob(place))]
    books = [path for path in found if path.suffix == ".pdf" and path.stat().st_size > 2e6]
    groups = {"A PDF of 619 pages": books} | {
        suffix: [path for path in found if path.suffix == suffix and path not in books]
        for suffix in (".pdf", ".docx", ".html", ".md")
    }
    rows = [
        (name, len(paths), cpu_seconds(partial(ta.read, paths, on_unreadable=id), 4))
        for name, paths in groups.items()
    ]
    print_table(("Files", "Number", "Seconds"), rows, 2)


def with_block_damaged(data, seeded):
    at = seeded.randrange(len(data) - 512)
    filling = seeded.choice([bytes(512), bytes(512), seeded.randbytes(512), b""])
    return data[:at] + filling + data[at + 512 :]


def with_bit_flipped(data, seeded):
    """Outside the streams, where no checksum shows it."""
    streams = [found.span() for found in re.finditer(rb"(?s)stream\r?\n.*?endstream", data)]
    edges = [0, *chain.from_iterable(streams), len(data)]
    at = seeded.choice(
        [x for a, b in zip(edges[::2], edges[1::2], strict=True) for x in range(a, b)]
    )
    return data[:at] + bytes([data[at] ^ 1 << seeded.randrange(8)]) + data[at + 1 :]


def cut_off(data, seeded):
    return data[: -seeded.randrange(1, seeded.choice([2000, len(data)]))]


def with_other_widths(data, seeded):
    """Other digits in 4 to 512 bytes of the table of one font."""
    with pikepdf.open(io.BytesIO(data)) as pdf:
        fonts = [x for x in pdf.objects if isinstance(x, pikepdf.Dictionary) and "/BaseFont" in x]
        fonts += [font.DescendantFonts[0] for font in fonts if "/DescendantFonts" in font]
        font, key = seeded.choice([(x, k) for x in fonts for k in ("/Widths", "/W") if k in x])
        table, length = font[key].unparse(resolved=True), seeded.choice([4, 12, 64, 512])
        at = seeded.randrange(max(1, len(table) - length))
        digits = re.sub(rb"\d", lambda _: b"%d" % seeded.randrange(10), table[at : at + length])
        font[key] = pikepdf.Object.parse(table[:at] + digits + table[at + length :])
        pdf.save(copy := io.BytesIO())
    return copy.getvalue()


def outcome(copy, whole):
    if not (found := ta.read(copy, on_unreadable=id)):
        return "Refused"
    is_told = found[0].is_partly_read or found[0].has_hidden_text > whole.has_hidden_text
    text = "Same" if found[0].text == whole.text else "Other"
    return f"{text} text, {'told' if is_told else 'untold'}"


def damage_pdfs(turns=20):
    """Damage real PDFs of under ten pages, and see whether each change to their text is told."""
    paths = sorted(x for place in SAMPLES[1:] for x in ROOT.glob(place) if x.suffix == ".pdf")
    sound = [(x.read_bytes(), whole) for x in paths if len((whole := ta.read(x)[0]).pages) < 10]
    outcomes = [
        "Refused",
        *(f"{a} text, {b}" for a in ("Other", "Same") for b in ("told", "untold")),
    ]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for damage in with_block_damaged, with_bit_flipped, cut_off, with_other_widths:
            copy, seeded, counts = Path(folder, "a.pdf"), random.Random(3), Counter()
            for data, whole in sound * turns:
                copy.write_bytes(damage(data, seeded))
                counts[outcome(copy, whole)] += 1
            rows.append((damage.__name__, *(counts[name] for name in outcomes)))
    print_table((f"Damage to {len(sound)} files", *outcomes), rows, 0)


def as_docx(parts):
    document, data = docx.Document(), io.BytesIO()
    for number, part in enumerate(parts, 1):
        paragraph = document.add_paragraph()
        paragraph.add_run(f"{number}. Part. ").bold = True
        paragraph.add_run(part)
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


def as_html(parts):
    return (
        f"<html><body>{''.join(f'<p>{escape(part)}</p>' for part in parts)}</body></html>".encode()
    )


def as_mail(parts, is_archive=False):
    message = EmailMessage()
    if is_archive:
        message.add_related(
            as_html(parts).decode(), "html", cte="quoted-printable", disposition="inline"
        )
    else:
        message["To"] = "ann@example.org"
        message.set_content("\n\n".join(parts))
        message.add_alternative(as_html(parts).decode(), "html")
    return message.as_bytes()


def as_filing(parts):
    form = b"<DOCUMENT>\n<TYPE>EX-10\n<TEXT>\n%s\n</TEXT>\n</DOCUMENT>\n"
    return b"".join(form % as_html(parts[at : at + 25]) for at in range(0, len(parts), 25))


def as_flat_slides(parts):
    names = ("office", "office"), ("text", "text"), ("draw", "drawing")
    spaces = (f'xmlns:{a}="urn:oasis:names:tc:opendocument:xmlns:{b}:1.0"' for a, b in names)
    slide = "<draw:page><draw:frame><draw:text-box>{}</draw:text-box></draw:frame></draw:page>"
    texts = [f"<text:p>{escape(part)}</text:p>" for part in parts]
    slides = "".join(slide.format("".join(texts[at : at + 5])) for at in range(0, len(texts), 5))
    return (
        f'<?xml version="1.0"?><office:document {" ".join(spaces)} office:mimetype='
        '"application/vnd.oasis.opendocument.presentation"><office:body><office:presentation>'
        f"{slides}</office:presentation></office:body></office:document>"
    ).encode()


WRITERS = {
    "txt": lambda parts: "\n\n".join(map(textwrap.fill, parts)).encode(),
    "md": lambda parts: "\n\n".join(f"## Part\n\n{part}" for part in parts).encode(),
    "html": as_html,
    "docx": as_docx,
    "pdf": as_pdf,
    "srt": as_srt,
    "eml": as_mail,
    "mhtml": partial(as_mail, is_archive=True),
    "webarchive": lambda parts: plistlib.dumps(
        {"WebMainResource": {"WebResourceData": as_html(parts)}}, fmt=plistlib.FMT_BINARY
    ),
    "edgar": as_filing,
    "fodp": as_flat_slides,
}
SAVED_FROM = {"doc": "docx", "rtf": "docx", "odt": "docx", "epub": "docx"}
SAVED_FROM |= {"pptx": "fodp", "odp": "fodp"}


def write_in_each_format(folder):
    parts = [part for record in load("aligned/cities", 40) for part in paragraphs_of(record)][:250]
    for suffix, write in WRITERS.items():
        for times in (1, 10):
            Path(folder, f"{times}.{suffix}").write_bytes(write(parts * times))
    for suffix, source in SAVED_FROM.items():
        command = ["soffice", "--headless", "--convert-to", suffix, f"1.{source}", f"10.{source}"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    print(f"The shorter text has {sum(map(len, parts)):,} characters.")


def compare_sizes(folder):
    rows = []
    for suffix in [x for x in (*WRITERS, *SAVED_FROM) if x != "fodp"]:
        works = [partial(ta.read, Path(folder, f"{times}.{suffix}")) for times in (1, 10)]
        small, large = (1000 * cpu_seconds(work, 4) for work in works)
        least, most = map(peak_megabytes, works)
        rows.append((suffix, small, large, large / small, most / least))
    print_table(("Format", "ms", "Ten times the text", "Ratio", "Of memory (Python's)"), rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    compare_sentences()
    compare_speed()
    time_formats()
    damage_pdfs()
    with tempfile.TemporaryDirectory() as folder:
        write_in_each_format(folder)
        compare_sizes(folder)
