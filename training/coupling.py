"""Fits the weights of coupling's two models. Usage: python -m training.coupling"""

from importlib.resources import files

import numpy as np
from scipy.optimize import minimize

from topicalign.coupling import context, roles
from topicalign.coupling.lexicon import build_lexicon
from topicalign.coupling.links import Links, competing_odds, joined
from topicalign.coupling.terms import collect_terms, lemma_of
from topicalign.documents.given import as_document
from topicalign.features.embedders.resolve import load_embedder
from topicalign.numeric.weights import write_weights
from training import word_links

RIDGE = 0.1
# Equal words are the easy majority. Disguised words are only some of the true pairs of roles.
SAME_WORD_WEIGHT, TRUE_ROLE_WEIGHT = 0.1, 3.0
# Keeps the ends of one pair of texts from meeting those of the next.
STRIDE = 10_000


def examples(model, cases):
    """For each pair of texts: its candidate links, which are true, and how much each counts."""
    for number, (*texts, links) in enumerate(cases):
        left, right = collect_terms(tuple(as_document(text, language="en") for text in texts))
        lexicon = build_lexicon(left, right, load_embedder())
        found = joined(model.candidates(lexicon))
        if not len(found.left):
            continue
        ends = found.left, found.right
        if model is context:
            ends = lexicon.left.term_at[found.left], lexicon.right.term_at[found.right]
        pairs = [(left.names[i], right.names[j]) for i, j in zip(*ends, strict=True)]
        lemmas = {(lemma_of(a, "en"), lemma_of(b, "en")) for a, b in links}
        same = np.array([a == b for a, b in pairs])
        true = same | [pair in lemmas for pair in pairs]
        weight = np.where(same, SAME_WORD_WEIGHT, 1)
        if model is roles:
            weight[true] = TRUE_ROLE_WEIGHT
        shift = number * STRIDE
        yield Links(found.left + shift, found.right + shift, found.values), true, weight


def fit(model, cases):
    parts, true, weight = zip(*examples(model, cases), strict=True)
    links, true, weight = joined(parts), np.concatenate(true), np.concatenate(weight)
    features = links.values.astype(float)

    def loss(weights):
        odds = np.exp(features @ weights)
        rivals = competing_odds(Links(links.left, links.right, odds))
        chance = np.clip(odds / rivals, 1e-12, 1 - 1e-12)
        slope = weight * np.where(true, -1, chance / (1 - chance))
        slope -= odds * (competing_odds(Links(links.left, links.right, slope / rivals)) - 1)
        value = -weight @ np.log(np.where(true, chance, 1 - chance)) + RIDGE / 2 * weights @ weights
        return value, features.T @ slope + RIDGE * weights

    # Start where links are rare: with a high bias, the loss hardly feels the bias at all.
    start = np.append(-9.0, np.ones(features.shape[1] - 1))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-12)
    return dict(zip(model.WEIGHTS, found.x.round(2).tolist(), strict=True))


def main():
    paraphrases = word_links.paraphrases(word_links.FITTED)
    paraphrases += word_links.paraphrases(word_links.FITTED, reordered=True)
    disguised = word_links.with_disguises(word_links.ROLE_FITS)
    fitted = {"context": fit(context, paraphrases), "roles": fit(roles, disguised)}
    write_weights(fitted, files("topicalign.coupling"))


if __name__ == "__main__":
    main()
