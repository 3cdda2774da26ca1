"""Fit the model that pairs wholly rewritten clauses: python -m training.comparison

It learns from seeded revisions of the training contracts that the vectors never saw.
"""

import json

import numpy as np
from sklearn.linear_model import LogisticRegression

from topicalign.comparison.pairing import pair_by_wording
from topicalign.comparison.rewritten import EVIDENCE, weigh_candidates
from topicalign.comparison.version import versions_of
from topicalign.documents.given import as_document
from training.corpora import ROOT, examples, held_out
from training.revisions import KINDS, REWRITTEN, WHOLE, Reviser, overlap

# A light revision, and a redrafting in which each clause has many rivals.
REVISIONS = (KINDS, ("replaced by its neighbour", "recast", *REWRITTEN[:2], *WHOLE[1:]) * 6)
LONGEST = 60_000


def labelled_candidates(revision):
    old, new = versions_of(as_document(revision.old), as_document(revision.new))
    pairing = pair_by_wording(old, new)
    links, evidence = weigh_candidates(pairing)
    labels = []
    for tokens in map(pairing.tokens, links):
        spans = old.span(tokens.old), new.span(tokens.new)
        labels.append(
            any(
                overlap(spans[0], edit.old) and overlap(spans[1], edit.new)
                for edit in revision.edits
                if edit.kind not in WHOLE
            )
        )
    return evidence, labels


def main():
    texts = [
        example.document.text
        for corpus in ("contracts-labelled", "agreements")
        for example in examples(corpus)
        if held_out(example)
    ]
    reviser = Reviser(texts)
    revisions = (
        reviser.revise(number, seed, kinds)
        for number, text in enumerate(texts)
        if len(text) <= LONGEST
        for seed, kinds in enumerate(REVISIONS)
    )
    found = [labelled_candidates(own) for own in revisions if len(own.edits) > 2]
    evidence, labels = (np.concatenate(part) for part in zip(*found, strict=True))
    model = LogisticRegression(C=100, fit_intercept=False, max_iter=1000).fit(evidence, labels)
    weights = dict(zip(EVIDENCE, model.coef_[0].round(2).tolist(), strict=True))
    path = ROOT / "src/topicalign/comparison/weights.json"
    path.write_text(json.dumps({"rewritten": weights}, indent=2) + "\n", encoding="utf-8")
    print(f"{len(found):,} revisions, {len(labels):,} pairs, {int(labels.sum()):,} true: {weights}")


if __name__ == "__main__":
    main()
