"""Gives a cell its value, and says whether it meets its topic's rule."""

from dataclasses import replace
from functools import cached_property

from topicalign.checklists.questions import answer_asked
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document
from topicalign.numeric.weights import load_weights
from topicalign.results.grid import Cell, Value
from topicalign.review.answers.candidates import candidates
from topicalign.review.answers.choice import Choice, choose
from topicalign.review.rules import judge, judge_answer, rule_in_words
from topicalign.text.values import Conventions, Figure, conventions_of

# A value with less than two chances in three of being the right one is worth a person's look.
_SURE_CHANCE = 2 / 3


class Answerer:
    """Reads the values of one document."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def conventions(self) -> Conventions:
        return conventions_of(self._document.body)

    def answered(self, topic: ListedTopic, cell: Cell) -> Cell:
        """The cell with the value that its evidence gives, `meets` and `reason`."""
        if topic.answer == "yes/no":
            outcome = judge_answer(topic, cell.verdict, cell.value.normal if cell.value else None)
            return replace(cell, meets=outcome.meets, reason=outcome.reason)
        choice = self._choice(topic, cell)
        if choice is None and answer_asked(topic.name) == topic.answer == "date":
            # "When is it due?" may be answered by "within 30 days".
            choice = self._choice(replace(topic, answer="duration"), cell)
            if choice and rule_in_words(topic):
                choice = None
        if choice is None:
            return judged(topic, replace(cell, value=None), None)
        figure = choice.candidate.figure
        text = self._document.text[slice(*figure.span)]
        value = Value(figure.kind, text, figure.span, figure.normal, figure.per or None)
        is_unsure = figure.doubtful or (choice.chance < _SURE_CHANCE and not cell.corrected)
        return judged(
            topic, replace(cell, value=value, doubtful=cell.doubtful or is_unsure), figure
        )

    def _choice(self, topic: ListedTopic, cell: Cell) -> Choice | None:
        if topic.answer is None or topic.answer == "yes/no" or cell.verdict != "covered":
            return None
        spans, document = [passage.span for passage in cell.evidence], self._document
        found = candidates(topic, topic.answer, document.body, spans, self.conventions)
        weights = load_weights("topicalign.review.answers")["value"]
        if (choice := choose(found, weights)) or cell.corrected:
            return choice
        # "Such notice must be given ninety days before" completes the sentence before it.
        following = cell.evidence[0].sentences[1]
        if following == len(document.sentences) or following in document.paragraph_starts:
            return None
        spans.append(document.sentences[following])
        found = candidates(topic, topic.answer, document.body, spans, self.conventions)
        own = (c for c in found if c.passage < len(spans) - 1 or c.features.get("has_role"))
        return choose(list(own), weights)


def judged(topic: ListedTopic, cell: Cell, figure: Figure | None) -> Cell:
    """The cell with `meets` and `reason`, given the figure that is its value."""
    outcome = judge(topic, cell.verdict, figure)
    return replace(cell, meets=outcome.meets, reason=outcome.reason)
