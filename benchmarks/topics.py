"""Checklists, templates and saved topics.

Run: python benchmarks/topics.py [contracts] [named] [minilm] [saved] [template]

`minilm` runs only when named. It embeds 35,000 sentences, and keeps them in the temporary folder.
"""

import re
import sys
from pathlib import Path
from statistics import mean
from tempfile import gettempdir

import alignment_contracts
import alignment_data as data
import corpora
from measuring import print_table
from threadpoolctl import threadpool_limits

import topicalign as ta

MINILM = {"embedder": "Xenova/all-MiniLM-L6-v2", "cache": Path(gettempdir(), "topicalign-vectors")}
SPARE = 8


def accuracies(corpus, first, **options):
    """From bare names, and with one example a topic from documents that are not scored."""
    loaded = corpora.load(corpus)
    records, spare = loaded[: min(first, len(loaded) - SPARE)], loaded[-SPARE:]
    names = data.common_labels(records)
    for checklist in (names, data.with_examples(names, spare)):
        result = ta.align(
            corpora.unlabelled(records, True), checklist=checklist, rerank=False, **options
        )
        yield data.named_accuracy(records, names, data.found_labels(result))


def with_mean(rows):
    return [*rows, ["mean", *(mean(column) for column in list(zip(*rows, strict=True))[1:])]]


def named(**options):
    rows = [
        [corpus.split("/")[1], *accuracies(corpus, first, **options)]
        for corpus, first in corpora.ALIGNED.items()
    ]
    print_table([options.get("embedder", "Corpus"), "Names", "One example"], with_mean(rows))


def contracts():
    print(f"Cells right, on contracts: {alignment_contracts.listed():.1f}%\n")


def minilm():
    named(**MINILM)


def saved_figures(records):
    fitted, held_out = records[: len(records) // 2], records[len(records) // 2 :]
    model = ta.align(corpora.unlabelled(fitted, True)).model
    documents = corpora.unlabelled(held_out, True)
    for result in (model.apply(documents), ta.align(documents)):
        yield data.scores(held_out, data.found_labels(result))[0]


def saved():
    rows = [
        [corpus.split("/")[1], *saved_figures(corpora.load(corpus, 2 * first))]
        for corpus, first in corpora.ALIGNED.items()
    ]
    print_table(["Corpus", "NMI, applied", "NMI, joint"], with_mean(rows))


def edited_copies(template):
    """For each titled subclause: its title, and a text without it and with another one moved."""
    starts = [
        template.text.rfind("\n", 0, template.sentences[h.sentence][0] + 1) + 1
        for h in template.headings
    ]
    pieces = [template.text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]
    subclauses = [at for at, h in enumerate(template.headings[:-1]) if h.level == 3]
    for number, gone in enumerate(subclauses):
        moved, place = (subclauses[(number + step) % len(subclauses)] for step in (17, 31))
        order = [at for at in range(len(pieces)) if at not in (gone, moved)]
        order.insert(order.index(place), moved)
        yield template.headings[gone].title, "".join(pieces[at] for at in order)


def template():
    (form,) = ta.read(corpora.ROOT / "files/CSA.md")
    exact, wrong = 0, []
    for title, text in edited_copies(form):
        result = ta.align([text], template=form)
        lacking = [
            (re.sub(r" \(.*\)$", "", topic.label), topic.coverage["0"].verdict)
            for topic in result.topics
            if topic.coverage["0"].verdict != "covered"
        ]
        if lacking == [(title, "missing")] and not result.unmatched:
            exact += 1
        else:
            wrong.append([title, lacking, len(result.unmatched)])
    print(
        f"Just the removed subclause is reported, as missing, in {exact} of {exact + len(wrong)}.\n"
    )
    print_table(["Removed", "Reported", "Passages with no topic"], wrong)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (contracts, named, saved, template, minilm)}
    with threadpool_limits(1):
        for part in sys.argv[1:] or list(parts)[:-1]:
            parts[part]()
