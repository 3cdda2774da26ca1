"""Whether a document that has no passage on a topic mentions it, or lacks it."""

from dataclasses import dataclass

import numpy as np

from topicalign.alignment.auto.coverage.second_look import Search
from topicalign.alignment.auto.parameters import Parameters
from topicalign.alignment.findings import Absence
from topicalign.checklists.topic import ListedTopic
from topicalign.numeric.arrays import Floats, Ints
from topicalign.numeric.regression import Evidence
from topicalign.numeric.vectors import log_odds, logistic
from topicalign.review.scoring import Scorer

# Only a sentence with these log odds of speaking of a topic is worth the scorer's time, and at
# most so many in a document.
SCREENED_FROM, MOST_SCREENED = -1.5, 64


@dataclass(frozen=True)
class Shortlist:
    """Sentences that may speak of the wanted targets in `columns`, by `review`'s scorer."""

    sentences: Ints
    columns: Ints
    chances: Floats
    presence: Floats

    def evidence(self, search: Search) -> Evidence:
        yield "scorer", np.sqrt(self.chances)
        yield "present", self.presence
        yield from search.sentence_evidence(self.sentences, self.columns)


def absences(search: Search, parameters: Parameters) -> dict[int, Absence]:
    """The verdict on each wanted target, with the sentence to show."""
    sentences, odds = best_mentions(search, parameters)
    lacking = parameters.absence.odds(absence_evidence(search, odds))
    confidence = logistic(np.where(odds > 0, odds, lacking)).astype(float).round(3)
    columns = (search.wanted, odds > 0, confidence, sentences)
    return {
        target: Absence(is_mentioned, sure, (sentence, sentence + 1))
        for target, is_mentioned, sure, sentence in zip(*(c.tolist() for c in columns), strict=True)
    }


def screen_odds(search: Search, parameters: Parameters) -> Floats:
    everything = np.arange(len(search.wanted))
    return parameters.screen.odds(search.sentence_evidence(search.nearest, everything))


def best_mentions(search: Search, parameters: Parameters) -> tuple[Ints, Floats]:
    """For each wanted target: the best sentence, and the log odds that it speaks of the target."""
    sentences, odds = search.nearest.copy(), screen_odds(search, parameters)
    listed = shortlist(search, odds)
    odds = np.minimum(odds, 0)  # nothing is a mention that the scorer has not seen
    if listed:
        judged = parameters.mention.odds(listed.evidence(search))
        rising = np.argsort(judged, kind="stable")
        sentences[listed.columns[rising]] = listed.sentences[rising]
        odds[listed.columns[rising]] = judged[rising]
    return sentences, odds


def shortlist(search: Search, odds: Floats) -> Shortlist | None:
    """For the likeliest targets: the nearest sentence, and the scorer's own choice."""
    columns = np.argsort(-odds, kind="stable")[:MOST_SCREENED]
    if not len(columns := columns[odds[columns] > SCREENED_FROM]):
        return None
    names = (search.targets.names[target] for target in search.wanted[columns].tolist())
    scorer = Scorer(
        [ListedTopic(name.label, " ".join(name.keywords)) for name in names], experts_only=True
    )
    document = search.units.sentences.features[search.document].document
    rows = []
    for column, judgement in zip(columns.tolist(), scorer.judge(document), strict=True):
        chances = {c.sentence: c.chance for c in reversed(judgement.candidates)}
        offered = (int(search.nearest[column]), *(c.sentence for c in judgement.candidates[:1]))
        rows += [(s, column, chances.get(s, 0), 1 - judgement.absent) for s in sorted({*offered})]
    return Shortlist(*map(np.array, zip(*rows, strict=True)))


def absence_evidence(search: Search, mention_odds: Floats) -> Evidence:
    """That the document truly lacks each wanted target."""
    yield "mention", np.clip(mention_odds, log_odds(np.zeros(1)), 0)
    yield from search.document_evidence()
