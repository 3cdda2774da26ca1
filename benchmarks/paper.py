"""Sun et al.'s tables beside ours, the effect of each setting, and the time of a round.

python benchmarks/paper.py [table1] [table3] [table4] [settings] [scaling]
table4 also draws docs/sun-2007.png.
"""

import random
import sys
from pathlib import Path
from statistics import mean

import corpora
from matplotlib.figure import Figure
from measuring import cpu_seconds, print_table

import topicalign as ta
from topicalign.alignment.sun.fit import fit_topics
from topicalign.evaluation import evaluate
from topicalign.features.tokens.counts import count_terms

PLOT = Path(__file__).parents[1] / "docs/sun-2007.png"

# Published errors, in per cent.
CHOI_LENGTHS = ("3-11", "3-5", "6-8", "9-11")
TABLE_1 = {
    ("mi", None): (4.68, 5.57, 2.59, 1.59),
    ("wmi", None): (4.94, 6.33, 2.76, 1.62),
    ("mi", 100): (9.62, 12.92, 8.66, 6.67),
}
NEWS_GROUPS = (10, 20, 40, 80)
TABLE_3 = {"mi": (4.17, 1.71, 1.47, 0.0), "wmi": (18.6, 3.16, 1.92, 0.0)}
REPORT_GROUPS = (1, 2, 5, 10, 20, 34, 51, 102)
TABLE_4 = {
    "mi": (23.90, 25.90, 15.77, 10.38, 7.08, 5.06, 4.17, 3.14),
    "wmi": (24.82, 23.18, 11.64, 7.89, 5.42, 4.12, 3.63, 2.78),
}


def read(name):
    return ta.read(corpora.ROOT / f"{name}.jsonl")


def percent(gold, **options):
    return {name: 100 * score for name, score in evaluate(gold, **options).scores.items()}


def table1():
    print("Table 1: one document, Choi's data\n")
    samples, rows = [read(f"single/choi-{lengths}") for lengths in CHOI_LENGTHS], []
    for (method, clusters), published in TABLE_1.items():
        name = f"{method}, {clusters} term clusters" if clusters else method
        paper = ta.PaperSettings(term_clusters=clusters)
        ours = [percent(gold, task="segment", method=method, paper=paper) for gold in samples]
        rows.append([name, "published", *published])
        rows.append(["", "word-pair error", *(scores["word_pair_error"] for scores in ours)])
        rows.append(["", "Pk", *(scores["pk"] for scores in ours)])
    print_table(["Method", "Figure", *CHOI_LENGTHS], rows, digits=2)


def table3():
    print("Table 3: shared topics, by documents in a group\n")
    draws = [random.Random(0).sample(read(f"news/news-{draw}"), 80) for draw in (1, 2, 3)]
    rows = []
    for method, published in TABLE_3.items():
        ours = [
            [percent(gold, task="shared", method=method, group_size=size) for gold in draws]
            for size in NEWS_GROUPS
        ]
        rows.append([method, "published error", *published])
        for title, name in (("our error", "document_pair_error"), ("our F1", "document_pair_f1")):
            rows.append(["", title, *(mean(draw[name] for draw in group) for group in ours)])
    print_table(["Method", "Figure", *map(str, NEWS_GROUPS)], rows, digits=2)


def table4():
    print("Table 4: mislabelled sentences, by documents in a group\n")
    gold, rows, ours = read("aligned/two-sections"), [], {}
    for method, published in TABLE_4.items():
        ours[method] = [
            percent(gold, task="align", method=method, order="same", group_size=size)["label_error"]
            for size in REPORT_GROUPS
        ]
        rows += [[method, "published", *published], ["", "ours", *ours[method]]]
    print_table(["Method", "Figure", *map(str, REPORT_GROUPS)], rows, digits=2)
    plot(ours)


def plot(ours):
    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    for (method, errors), colour in zip(ours.items(), ("#0072b2", "#d55e00"), strict=True):
        axes.plot(REPORT_GROUPS, errors, "o-", color=colour, label=f"{method}, ours (cities)")
        label = f"{method}, published (lab reports)"
        axes.plot(REPORT_GROUPS, TABLE_4[method], ":", color=colour, label=label)
    axes.set(xscale="log", xlabel="Documents aligned together", ylabel="Mislabelled sentences, %")
    axes.set_xticks(REPORT_GROUPS, map(str, REPORT_GROUPS))
    axes.minorticks_off()
    axes.set_ylim(bottom=0)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(PLOT, dpi=100)


def settings():
    print("Settings: two sections, and the mean of the eight aligned corpora\n")
    two_sections = read("aligned/two-sections")
    aligned = [read(name)[:first] for name, first in corpora.ALIGNED.items()]
    runs = [
        ("wmi", "same", {}),
        ("wmi", "free", {}),
        ("mi", "same", {}),
        ("wmi", "same", {"a": 0}),
        ("wmi", "same", {"b": 0}),
        ("wmi", "same", {"a": 2, "b": 2}),
        ("wmi", "same", {"start": "best"}),
        ("wmi", "same", {"term_clusters": 100}),
    ]

    def row(method, order, changed):
        paper = ta.PaperSettings(**changed)
        options = {"task": "align", "method": method, "order": order, "paper": paper}
        return [
            method,
            order,
            ", ".join(f"{name}={value}" for name, value in changed.items()),
            percent(two_sections, **options)["label_error"],
            mean(percent(gold, **options)["nmi"] for gold in aligned),
        ]

    header = ["Method", "Order", "Settings", "Two sections: error", "Eight corpora: NMI"]
    print_table(header, (row(*run) for run in runs))


def seconds_a_round(terms, order):
    """The difference between runs of three rounds and of one leaves the setting up out."""

    def fit(rounds):
        paper = ta.PaperSettings(max_rounds=rounds)
        return fit_topics(terms, 4, weighted=True, order=order, settings=paper)

    extra_rounds = len(fit(3).trace.rounds) - 2  # the start, and the first round
    return (cpu_seconds(lambda: fit(3)) - cpu_seconds(lambda: fit(1))) / extra_rounds


def scaling():
    print("Milliseconds a round: wmi, 4 topics, the genetics corpus\n")
    terms = [count_terms(document) for document in read("aligned/genetics")[:1000]]
    rows = []
    for order in ("same", "free"):
        small = mean(seconds_a_round(terms[tenth::10], order) for tenth in range(10))
        large = seconds_a_round(terms, order)
        rows.append([order, 1000 * small, 1000 * large, large / small])
    print_table(["Order", "100 documents", "1,000 documents", "Ratio"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (table1, table3, table4, settings, scaling)}
    if set(sys.argv[1:]) - set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
