"""What each of alignment's regressions is fitted on: its evidence, and the right answers."""

import random
from functools import cached_property, partial
from itertools import pairwise

import alignment_data as data
import corpora
import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from topicalign.alignment.auto import (
    affinity,
    cohesion,
    discovery,
    named,
    outlines,
    second_look,
    verdicts,
)
from topicalign.alignment.auto.anchored import align_to
from topicalign.alignment.auto.passages import choose_passages
from topicalign.alignment.auto.refinement import refine
from topicalign.alignment.auto.seeds import find_seeds, match_passages
from topicalign.alignment.auto.similarity import compare
from topicalign.alignment.auto.units import make_units
from topicalign.alignment.breaks import Break
from topicalign.alignment.checklist_anchor import checklist_anchor
from topicalign.checklists.checklist import as_checklist
from topicalign.documents.given import as_documents
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.extract import extract

EMBEDDER = load_embedder()
PAIRS = 200


class Case:
    """A group of documents, with what does not change between fits worked out once."""

    def __init__(self, corpus, name, records, weight, count=None):
        self.corpus, self.name, self.records, self.weight = corpus, name, records, weight
        self.goal = discovery.Goal(count)
        documents = as_documents(corpora.unlabelled(records, paragraphs=True), language="en")
        self.features = [extract(document, EMBEDDER) for document in documents]
        self.units = make_units(self.features, EMBEDDER)
        self.passages = choose_passages(self.units, 1.0)
        self.labels = [str(label) for record in records for label in corpora.gold_labels(record)]
        self.gold = np.unique(self.labels, return_inverse=True)[1]

    @cached_property
    def matches(self):
        return match_passages(self.units, 1.0)

    def rematch(self):
        vars(self).pop("matches", None)

    def gold_of(self, units):
        return self.gold[(units.starts[:-1] + units.starts[1:]) // 2]

    def seeds(self):
        return find_seeds(self.units, self.matches, self.goal.n_topics, 1.0)

    def assignment(self):
        alone = np.zeros(len(self.records), bool)
        return discovery.assign(self.units, self.seeds(), alone, self.goal)

    def scores(self):
        topics = self.assignment()[0].by_sentence
        parts = np.split(topics, self.units.sentences.terms.bounds[1:-1])
        return data.scores(self.records, [part.tolist() for part in parts])

    def meanings(self, topics, count):
        """The gold label that most of each topic's sentences have."""
        return np.array(
            [np.bincount(self.gold[topics == k], minlength=1).argmax() for k in range(count)]
        )


def logistic(rows):
    """Each row is (evidence by name, answers, the weight of them all)."""
    names = list(rows[0][0])
    evidence = np.vstack([np.column_stack(list(row[0].values())) for row in rows]).astype(float)
    answers = np.concatenate([row[1] for row in rows])
    weights = np.concatenate([np.full(len(row[1]), row[2] / len(row[1])) for row in rows])
    scale = evidence.std(axis=0) + 1e-6
    fitted = LogisticRegression(solver="newton-cholesky")
    fitted.fit(evidence / scale, answers, sample_weight=weights / weights.mean())
    values = [*(fitted.coef_[0] / scale), fitted.intercept_[0]]
    return {name: round(float(v), 2) for name, v in zip([*names, "bias"], values, strict=True)}


def picked(evidence, where, answers, weight):
    return (
        ({name: values[where] for name, values in evidence}, answers, weight)
        if len(answers)
        else None
    )


def continuation_rows(case):
    passages, gold = case.passages, case.gold_of(case.passages)
    at = np.flatnonzero(passages.breaks <= Break.PARAGRAPH)
    evidence = cohesion.continuation_evidence(passages, compare(passages))
    weight = case.weight * len(at) ** 0.3 * (len(case.records) <= 4)
    return picked(evidence, at, gold[at] == gold[at - 1], weight) if weight else None


def pair_rows(case, across):
    if len(case.records) > 4:
        return None
    around, gold = affinity.surroundings(case.passages), case.gold_of(case.passages)
    left, right = np.nonzero(np.triu(around.similarity.across == across, 1))
    if not len(left):
        return None
    chance = (case.passages.sizes[left] * case.passages.sizes[right]).astype(float) ** 0.75
    drawn = np.random.default_rng(len(left)).choice(len(left), PAIRS, p=chance / chance.sum())
    where = left[drawn], right[drawn]
    if across:
        evidence = affinity.across_evidence(around)
    else:
        evidence = affinity.within_evidence(around, affinity.across_documents(around))
    return picked(evidence, where, gold[where[0]] == gold[where[1]], case.weight)


def confidence_rows(case):
    """A unit is right if it has its topic's gold label or, with no topic, a label of none."""
    units, seeds = case.units, case.seeds()
    if not (count := seeds.members.shape[1]):
        return None
    refined, gold = refine(units, seeds, same_order=False), case.gold_of(units)
    meanings = case.meanings(np.repeat(refined.topics, np.diff(units.starts)), count)
    right = np.append(meanings, -1)[refined.topics] == gold
    right |= (refined.topics == count) & ~np.isin(gold, meanings)
    evidence = outlines.confidence_evidence(units, refined.labelling, refined.topics)
    return picked(evidence, slice(None), right, case.weight)


def oversight_rows(case):
    """For each topic and stray that a document has no run on: whether it has the gold label."""
    found, seen = case.assignment()
    search, targets, lacking, has_label = second_look_at(case, found, seen)
    sizes = verdicts.usual_passage_sizes(case.units, found.topics)
    # A small group's topics are often parts of one gold label, which makes its answers noisy.
    weight = case.weight * len(has_label) / len(case.records) * (15 if len(case.records) > 4 else 1)
    return picked(verdicts.oversight_evidence(search, targets, sizes), lacking, has_label, weight)


def mention_rows(case):
    """The same with gold topics, where each second document has one put under another."""
    if case.name not in ("clauses", "two, clauses", "headed", "digests"):
        return None
    units, topics = case.units, case.gold_of(case.units)
    chance = np.random.default_rng(len(units))
    for first, end in list(pairwise(units.bounds))[::2]:
        own = topics[first:end]
        hidden = own == chance.choice(own)
        own[hidden] = own[~hidden][0] if not hidden.all() else own[0]
    topics = np.unique(topics, return_inverse=True)[1]
    found = outlines.Assignment(units, topics, np.ones(len(units)))
    search, _, lacking, has_label = second_look_at(case, found, discovery.fresh_view(found))
    return picked(verdicts.mention_evidence(search), lacking, has_label, case.weight)


def second_look_at(case, found, seen):
    topics = discovery.named_solution(found, seen, case.goal).topics
    sentences, is_small = case.units.sentences, len(case.records) <= 4
    targets, homes, _ = outlines.all_targets(found, topics.targets(sentences.terms.stems))
    count = len(targets.sizes) if is_small else len(topics.names)
    search = second_look.search(sentences, targets, homes, count, len(topics.names))
    meanings = case.meanings(homes, count)
    golds = np.split(case.gold, sentences.terms.bounds[1:-1])
    lacking = ~search.covered & (is_small or search.covered.mean(axis=0) >= 0.5)
    return search, targets, lacking, np.array([np.isin(meanings, own) for own in golds])[lacking]


class NamedCase(Case):
    """`plain` cases list the corpus's own topics by bare name."""

    def __init__(self, corpus, records, checklist, weight, plain=False):
        super().__init__(corpus, "named", records, weight)
        self.names, self.plain = list(checklist), plain
        self.anchor = checklist_anchor(as_checklist(checklist), "en", EMBEDDER)
        self.anchored = self.anchor.units(self.features, EMBEDDER)

    def accuracy(self):
        prior = named.checklist_prior(self.anchored, self.units, EMBEDDER)
        found = align_to(self.anchor, self.anchored, prior, same_order=False).outlines[1:]
        topics = [
            [r.topic for r in outline.runs for _ in range(r.first, r.end)] for outline in found
        ]
        return data.named_accuracy(self.records, self.names, topics)


def named_cases():
    """Checklists as users write them: some topics unlisted, and some that nobody covers."""
    chance, cases = random.Random(0), []
    loaded = {corpus: corpora.load(corpus, first) for corpus, first in corpora.ALIGNED.items()}
    labels = {corpus: data.common_labels(records) for corpus, records in loaded.items()}
    for corpus, records in loaded.items():
        names = labels[corpus]
        foreign = sorted({n for other in labels.values() for n in other} - set(names))
        cases.append(NamedCase(corpus, records, names, 1.5, plain=True))
        some = chance.sample(names, len(names) // 2) + chance.sample(foreign, 2)
        cases.append(NamedCase(corpus, records[:20], some, 0.5))
        for number, size in enumerate((1, 2, 4, 4, 6, 6)):
            group = records[3 * number : 3 * number + size]
            group = [data.clauses(record, chance) for record in group] if number % 2 else group
            listed = chance.sample(names, len(names) - 1) + chance.sample(foreign, 2)
            few = chance.sample(names, max(1, len(names) // 3)) + foreign[number :: len(foreign)]
            cases += [NamedCase(corpus, group, listed, 0.3), NamedCase(corpus, group, few, 0.3)]
            cases.append(NamedCase(corpus, group, data.with_examples(listed, records[::-1]), 0.15))
    return cases


def named_rows(case):
    evidence = dict(
        named.naming_evidence(case.anchored, named.unnamed_groups(case.units), EMBEDDER)
    )
    middles = (case.units.starts[:-1] + case.units.starts[1:]) // 2
    listed = [case.labels[at] for at in middles]
    answers = [case.names.index(label) if label in case.names else -1 for label in listed]
    return evidence, np.array(answers), case.weight * case.units.sizes / case.units.sizes.sum()


def choice_model(rows):
    """A softmax over each unit's topics and no topic, which scores 0."""
    names = [*rows[0][0], "bias"]
    stacks = [np.array([*row[0].values(), np.ones_like(row[0]["meaning"])]) for row in rows]

    def loss(values):
        total, slope = 0.001 * values @ values, 0.002 * values
        for stack, (_, answers, weights) in zip(stacks, rows, strict=True):
            logs = log_softmax(np.pad(np.tensordot(values, stack, 1), ((0, 0), (0, 1))), axis=1)
            errors = np.exp(logs)
            errors[np.arange(len(answers)), answers] -= 1
            total -= weights @ logs[np.arange(len(answers)), answers]
            slope += np.tensordot(stack, errors[:, :-1] * weights[:, None], 2)
        return total, slope

    values = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(value), 2) for name, value in zip(names, values, strict=True)}


# For each model: how it is fitted, its rows from a case, and whether the cases have checklists.
REGRESSIONS = {
    "continuation": (logistic, continuation_rows, False),
    "across": (logistic, partial(pair_rows, across=True), False),
    "within": (logistic, partial(pair_rows, across=False), False),
    "confidence": (logistic, confidence_rows, False),
    "mention": (logistic, mention_rows, False),
    "oversight": (logistic, oversight_rows, False),
    "named": (choice_model, named_rows, True),
}
