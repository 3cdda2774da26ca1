"""Which stems and pairs of stems get a row, and the rows from which training starts."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

import topicalign as ta
from topicalign.features.embedders.static import pieces
from topicalign.review.ngrams import Vocabulary, stems_of
from topicalign.review.runs import Runs
from training.wordllama_start import lower_case_model

# A word that few documents use may be a name, and would tell of them.
FEWEST_DOCUMENTS = 12
MOST_STEMS, MOST_PAIRS = 20_000, 26_000
_SAMPLED_CHARACTERS = 100_000


def choose_stems(documents: Sequence[ta.Document], legal: int) -> tuple[list[str], np.ndarray]:
    """The stems, commonest first, and wordllama's vector for each.

    The first `legal` documents count double in the ranking, since most reviews are of their kind.
    """
    stems_by_run: dict[str, list[str]] = {}
    uses, ranks, run_uses = Counter(), Counter(), Counter()
    for number, document in enumerate(documents):
        runs = set(document.body.lower().split())
        stems_by_run |= {run: stems_of(run) for run in runs if run not in stems_by_run}
        stems = {stem for run in runs for stem in stems_by_run[run]}
        run_uses.update(runs)
        uses.update(stems)
        if number < legal:
            ranks.update(stems)
    ranks += uses
    usual = (stem for stem, count in uses.items() if count >= FEWEST_DOCUMENTS and stem.isascii())
    kept = sorted(usual, key=lambda stem: (-ranks[stem], stem))[:MOST_STEMS]
    forms = defaultdict(dict)
    for run, count in run_uses.items():
        if run.isalpha() and len(stems_by_run[run]) == 1:
            forms[stems_by_run[run][0]][run] = count
    table, split = lower_case_model()[1], pieces
    rows = []
    for stem in kept:
        written = dict(sorted(forms[stem].items())) or {stem: 1}
        vectors = [table[split(form)].sum(0) for form in written]
        rows.append(np.average(vectors, 0, list(written.values())))
    return kept, np.array(rows, np.float32)


def choose_pairs(stems: list[str], documents: Sequence[ta.Document]) -> Vocabulary:
    """The pairs that the most documents use."""
    single = Vocabulary(stems, np.zeros(0, np.int64))
    keys = [
        np.unique(single.pair_keys(single.stem_ids(Runs([d.body[:_SAMPLED_CHARACTERS]]))[0]))
        for d in documents
    ]
    pairs, uses = np.unique(np.concatenate(keys), return_counts=True)
    usable = (pairs >= 0) & (uses >= FEWEST_DOCUMENTS)
    commonest = np.argsort(-uses[usable], kind="stable")[:MOST_PAIRS]
    return Vocabulary(stems, np.sort(pairs[usable][commonest]))
