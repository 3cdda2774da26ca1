"""Term coupling: quality, the paper's two stories, and speed. Name a part to run it alone."""

import sys
from functools import partial
from pathlib import Path

import corpora
from measuring import cpu_seconds, peak_megabytes, print_table

import topicalign as ta
from topicalign.coupling.methods import METHODS, Settings, cluster
from topicalign.coupling.similarity import own_similarity
from topicalign.coupling.terms import collect_terms
from topicalign.documents.given import as_document
from topicalign.features.embedders.resolve import load_embedder

sys.path.append(str(Path(__file__).parents[1]))
from training import word_links

TERMS_A_SIDE = 5000


def counts(a, b):
    """Words that begin alike are no feat."""
    return (a + b).isalpha() and min(len(a), len(b)) >= 4 and a[:4] != b[:4]


def coupled_words(left, right, **options):
    def words(text, terms):
        return {text[start:end].lower() for term in terms for start, end in term.spans}

    couples = ta.couple_terms(left, right, language="en", **options).couples
    return {(a, b) for c in couples for a in words(left, c.left) for b in words(right, c.right)}


def nearest_words(left, right):
    """The baseline: content words that are each other's nearest by the default vectors."""
    a, b = (
        sorted({word.form for s in text.sentences for word in s if word.lemma})
        for text in collect_terms((as_document(left), as_document(right)), phrases=set())
    )
    cosines = load_embedder().embed(a) @ load_embedder().embed(b).T
    return {(a[i], b[j]) for i, j in enumerate(cosines.argmax(1)) if cosines[:, j].argmax() == i}


def score(cases, couple):
    """F1, precision and recall, in percent."""
    right = found = true = 0
    for left_text, right_text, links in cases:
        guess, truth = (
            {link for link in side if counts(*link)}
            for side in (couple(left_text, right_text), links)
        )
        right, found, true = right + len(guess & truth), found + len(guess), true + len(truth)
    return 200 * right / (found + true), 100 * right / found, 100 * right / true


def quality():
    held_out = word_links.HELD_OUT
    sets = [word_links.paraphrases(held_out), word_links.paraphrases(held_out, reordered=True)]
    synonyms = list(word_links.with_synonyms(word_links.ROLE_TESTS))
    disguises = list(word_links.with_disguises(word_links.ROLE_TESTS))
    ways = {"mutually nearest words": nearest_words}
    ways |= {f"`{method}`": partial(coupled_words, method=method) for method in METHODS}
    print("Planted pairs:", *(sum(len(case[2]) for case in s) for s in (synonyms, disguises)))
    print_table(
        ["", "Paraphrases: F1", "precision", "Reordered: F1", "precision", "Synonyms", "Disguised"],
        (
            [name, *(figure for cases in sets for figure in score(cases, way)[:2])]
            + [score(cases, way)[2] for cases in (synonyms, disguises)]
            for name, way in ways.items()
        ),
    )


def stories():
    paths = [corpora.ROOT / f"terms/{name}.txt" for name in ("computer-memories", "messidor")]
    for alpha in (None, 0.6):
        result = ta.couple_terms(*paths, alpha=alpha)
        print(f"alpha {result.alpha:.2f}:", "; ".join(str(c) for c in result.couples if c.differs))
    print()


def long_document(records):
    """The fewest whole articles that have enough distinct terms."""
    terms, used = set(), []
    for record in records:
        used.append(corpora.raw_text(record))
        terms.update(t.term for t in ta.couple_terms(used[-1], "", language="en").uncoupled.left)
        if len(terms) >= TERMS_A_SIDE:
            return as_document("\n\n".join(used), language="en")
    raise SystemExit("The corpus is too small.")


def timing(name, documents):
    embedder = load_embedder()
    left, right = collect_terms(documents)
    graph = own_similarity(left, right, embedder)
    call = partial(ta.couple_terms, *documents)
    return [
        f"{name}, {len(left.names):,} and {len(right.names):,} terms",
        cpu_seconds(lambda: embedder.embed(left.names) @ embedder.embed(right.names).T),
        cpu_seconds(lambda: own_similarity(left, right, embedder), repeats=1),
        *(cpu_seconds(partial(cluster, graph, Settings(method)), repeats=1) for method in METHODS),
        cpu_seconds(call, repeats=1),
        round(peak_megabytes(call)),
    ]


def speed():
    cities = corpora.load("aligned/cities")
    prose = long_document(cities[::2]), long_document(cities[1::2])
    for method in METHODS:  # load the kernels
        ta.couple_terms("rent", "rent", method=method)
    lists = tuple(
        as_document(", ".join(name.replace(" ", "") for name in text.names), language="en")
        for text in collect_terms(prose)
    )
    print_table(
        ["", "Cosine matrix", "Our similarity", *(f"`{m}`" for m in METHODS), "Whole call", "MB"],
        [timing("Prose", prose), timing("Word lists", lists)],
        digits=2,
    )
    passages = [" ".join(record["sentences"][:4]) for record in cities[:2]]
    seconds = cpu_seconds(lambda: ta.couple_terms(*passages, language="en"), repeats=20)
    print(f"Two passages of four sentences: {1000 * seconds:.1f} ms")


if __name__ == "__main__":
    parts = {"quality": quality, "stories": stories, "speed": speed}
    for name in sys.argv[1:] or parts:
        parts[name]()
