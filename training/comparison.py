"""Fit the model that pairs wholly rewritten clauses: python -m training.comparison

It learns from seeded revisions of the training contracts that the vectors never saw.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from topicalign.comparison.pairing import pair_by_wording
from topicalign.comparison.rewritten import EVIDENCE, is_certain, weigh_candidates
from topicalign.comparison.version import Version
from topicalign.documents.given import as_document
from topicalign.numeric.weights import write_weights
from training.corpora import ROOT, examples, held_out
from training.revisions import KINDS, REWRITTEN, WHOLE, Reviser, overlap

# A light revision, and a redrafting in which each clause has many rivals.
REVISIONS = (KINDS, ("replaced by its neighbour", "recast", *REWRITTEN[:2], *WHOLE[1:]) * 6)
LONGEST = 45_000
# A free fit learns quirks of the seeded edits, such as that like meaning speaks against a pair.
AGAINST = ("typicality", "other_term")
RIDGE = 0.005


def labelled_candidates(revision):
    """Each candidate's evidence, and the kind of the edit that both its pieces belong to, or ""."""
    old, new = (Version.of(as_document(text)) for text in (revision.old, revision.new))
    pairing = pair_by_wording(old, new)
    links, evidence = weigh_candidates(pairing)
    kinds = []
    for tokens in map(pairing.tokens, links):
        before, after = old.span(tokens.old), new.span(tokens.new)
        own = (e for e in revision.edits if overlap(before, e.old) and overlap(after, e.new))
        kinds.append(next((edit.kind for edit in own), ""))
    return evidence, np.array(kinds, dtype=str)


def row_weights(evidence, kinds):
    """Each kind of edit counts alike, however many texts had room for it."""
    column = dict(zip(EVIDENCE, evidence.T, strict=True))
    seeded = [kind for kind in (*REWRITTEN, *WHOLE) if kind in kinds]
    weights = np.ones(len(kinds))
    for kind in seeded:
        weights[kinds == kind] = np.isin(kinds, seeded).sum() / len(seeded) / (kinds == kind).sum()
    # A reader could take these for rewritings too: a clause on a neighbouring subject that is alone
    # in the old one's place, and any clause under the old one's heading.
    is_neighbour = (kinds == "replaced by its neighbour") & (column["same_gap"] > 0.7)
    is_unclear = is_neighbour | (np.isin(kinds, WHOLE) & (column["same_title"] > 0))
    return weights * ~(is_unclear | is_certain(evidence))


def fit_monotone(evidence, labels, weights):
    """A logistic regression in which each kind of evidence can count in one direction only."""

    def loss(coefficients):
        odds = evidence @ coefficients
        value = weights @ (np.logaddexp(0, odds) - labels * odds)
        slope = (weights * (expit(odds) - labels)) @ evidence
        return value + RIDGE * coefficients @ coefficients, slope + 2 * RIDGE * coefficients

    bounds = [(None, 0) if name in ("bias", *AGAINST) else (0, None) for name in EVIDENCE]
    return minimize(loss, np.zeros(len(EVIDENCE)), jac=True, bounds=bounds).x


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
    evidence, kinds = (np.concatenate(part) for part in zip(*found, strict=True))
    labels = ~np.isin(kinds, ["", *WHOLE])
    fitted = fit_monotone(evidence, labels, row_weights(evidence, kinds))
    weights = dict(zip(EVIDENCE, fitted.round(2).tolist(), strict=True))
    write_weights({"rewritten": weights}, ROOT / "src/topicalign/comparison")
    print(f"{len(found):,} revisions, {len(labels):,} pairs, {int(labels.sum()):,} true: {weights}")


if __name__ == "__main__":
    main()
