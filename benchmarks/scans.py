"""How well OCR reads contracts that are drawn as crooked scans, and how far `review` then agrees.

Run: python benchmarks/scans.py [--shortest N] [--cache FOLDER]
"""

import argparse
import json
import random
import re
import tempfile
import time
from pathlib import Path

import pypdfium2 as pdfium
from corpora import ROOT
from measuring import print_table
from PIL import Image
from rapidfuzz.distance import LCSseq, Levenshtein

import topicalign as ta

DOTS_AN_INCH = 200
MOST_CROOKED = 1.5  # degrees
JPEG_QUALITY = 60
PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


def draw_as_scan(original, path):
    chance, pages = random.Random(original.name), []
    for page in pdfium.PdfDocument(original):
        picture = page.render(DOTS_AN_INCH / 72).to_pil().convert("L")
        angle = chance.choice((-1, 1)) * chance.uniform(0.3, MOST_CROOKED)
        pages.append(picture.rotate(angle, Image.Resampling.BICUBIC, fillcolor=255))
    # With no dates in it, the file is the same each time, and so is found in the cache.
    options = {"quality": JPEG_QUALITY, "creationDate": None, "modDate": None}
    pages[0].save(path, save_all=True, append_images=pages[1:], resolution=DOTS_AN_INCH, **options)


def words(document):
    return re.findall(r"[^\W_]+", document.text)


def tokens(document):
    """Words with their punctuation."""
    return [x for x in document.text.translate(PLAIN_QUOTES).split() if x.strip("|_")]


def errors(split, text, scan):
    """Wrong, lost and added words, in order, and the number of words."""
    return Levenshtein.distance(split(text), split(scan)), len(split(text))


def differences(list_of, text, scan):
    first, second = list_of(text), list_of(scan)
    total = len(first) + len(second)
    return total - 2 * LCSseq.similarity(first, second), total


def per_cent_right(counts):
    wrong, total = map(sum, zip(*counts, strict=True))
    return 100 - 100 * wrong / total if total else 100.0


def verdicts(document, checklist):
    return [t.coverage[document.id].verdict for t in ta.review([document], checklist).topics]


def measure(text, scan, checklist):
    cells = list(zip(verdicts(text, checklist), verdicts(scan, checklist), strict=True))
    found = [pair for pair in cells if "covered" in pair]
    return [
        errors(words, text, scan),
        errors(tokens, text, scan),
        differences(lambda d: [heading.title for heading in d.headings], text, scan),
        differences(lambda d: [clause.number for clause in d.clauses], text, scan),
        (sum(a != b for a, b in cells), len(cells)),
        (sum(a != b for a, b in found), len(found)),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shortest", type=int, help="take only so many contracts")
    parser.add_argument("--cache", help="a folder that keeps what OCR read")
    options = parser.parse_args()
    checklist = json.loads((ROOT / "review/checklists.json").read_bytes())["contracts"]
    texts = sorted(ta.read(ROOT / "review/pdf"), key=lambda document: len(document.text))
    rows, measures, pages, seconds = [], [], 0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        for text in texts[: options.shortest]:
            path = Path(folder, Path(text.id).name)
            draw_as_scan(Path(text.id), path)
            start = time.process_time()
            (scan,) = ta.read(path, ocr=True, cache=options.cache)
            seconds += time.process_time() - start
            pages += len(scan.ocr_pages)
            measures.append(measure(text, scan, checklist))
            rows.append(
                (path.name, len(scan.ocr_pages), *(per_cent_right([m]) for m in measures[-1]))
            )
    rows.append(("All", pages, *map(per_cent_right, zip(*measures, strict=True))))
    header = "Words", "With punctuation", "Headings", "Clauses", "Verdicts", "Where covered"
    print_table(("Contract", "Pages", *header), rows)
    print(f"{seconds / pages:.1f} CPU seconds a page")


if __name__ == "__main__":
    main()
