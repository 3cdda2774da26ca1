"""Gives a cell its value, and says whether it meets its topic's rule."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from topicalign.checklists.questions import answer_asked
from topicalign.checklists.topic import ListedTopic, figure_kind
from topicalign.documents.document import Document, Span
from topicalign.results.grid import Cell, Value
from topicalign.results.passages import Passage, place
from topicalign.review.answers.amendments import amends, find_amendments
from topicalign.review.answers.asking import Asked, asked_by
from topicalign.review.answers.candidates import ValueCandidate, candidates
from topicalign.review.answers.choice import Choice, choose, log_odds
from topicalign.review.answers.denial import denies
from topicalign.review.answers.second_figures import differing
from topicalign.review.answers.statement import Statement, statement_of
from topicalign.review.rules import judge, judge_answer, rule_in_words
from topicalign.text.values import Conventions, Kind, conventions_of

_DATE_IN_DIGITS = re.compile(r"\d ?[/.-] ?\d\d? ?[/.-] ?\d")
_AS_LONG_AGAIN = re.compile(
    r"\b(?:(?:like|same|equal|identical|similar|equivalent)\s+(?:\w+\s+)?(?:term|period|length|duration)"
    r"s?\b(?!\s*(?:and|&)\s)|(?:periods?|terms?)\s+equal\s+(?:in\s+\w+\s+)?to\s+the\s+(?:initial|original))",
    re.IGNORECASE,
)
_FIRST_TERM = ListedTopic("Initial term")
_SENTENCES_BACK = 3
_SENTENCES_OF_A_BLOCK = 12  # of signatures, or of the title and the parties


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
        if cell.verdict != "covered":
            return judged(topic, replace(cell, value=None), None)
        kind = figure_kind(topic)
        statement = self._statement(topic, kind, cell) if kind else None
        if not statement and _may_be_a_period(topic):
            statement = self._statement(topic, "duration", cell)
        if not statement and kind == "date" and (dated := self._dated_elsewhere(topic, cell)):
            cell, statement = dated
        if not cell.corrected and denies(topic, self._text(cell.evidence[0].span)):
            caveat = "the passage seems to deny it"
            statement = statement and replace(statement, doubt="stands in a passage that denies it")
        else:
            caveat = statement.caveat if statement else ""
        return self._stated(topic, cell, statement, caveat)

    def _dated_elsewhere(self, topic: ListedTopic, cell: Cell) -> tuple[Cell, Statement] | None:
        """The words of signing often have no date. It is by the signatures, or at the top."""
        asked, sentences = asked_by(topic, "date"), self._document.sentences
        if cell.corrected or not asked.is_own_date:
            return None
        after = cell.evidence[0].sentences[1]
        for first in after, 0:
            spans = sentences[first : first + _SENTENCES_OF_A_BLOCK]
            found = [
                c
                for c in self._candidates(asked, spans)
                if c.figure.normal
                and (c.has_role or (not first and c.mention.is_start))
                and not c.features["cited_agreement"]
            ]
            if found:
                best = max(found, key=lambda c: c.figure.normal) if first else found[0]
                at = first + best.passage
                passage = Passage(**place(self._document, at, at + 1, sentences[at]))
                cell = replace(cell, evidence=(passage, cell.evidence[0]))
                return cell, Statement(best.figure, doubt="stands apart from the words of signing")
        return None

    def quoted(self, topic: ListedTopic, cell: Cell, quote: Span | None) -> Cell:
        """The cell with the value that a language model pointed to in its evidence, or none."""
        if quote and topic.answer == "text":
            return judged(topic, replace(cell, value=text_value(self._document, quote)), None)
        kind = figure_kind(topic)
        if not (kind and quote):
            return self._stated(topic, cell, None, "")
        statement = self._pointed_to(asked_by(topic, kind), cell, quote)
        if not statement and _may_be_a_period(topic):
            statement = self._pointed_to(asked_by(topic, "duration"), cell, quote)
        return self._stated(topic, cell, statement, statement.caveat if statement else "")

    def _pointed_to(self, asked: Asked, cell: Cell, quote: Span) -> Statement | None:
        """Which figure is meant is the model's word. How it reads is still ours."""
        stated = self._candidates(asked, [passage.span for passage in cell.evidence])
        found = [c for c in stated if c.figure.normal and _overlap(c.figure.span, quote)]
        if not found:
            return None
        statement = statement_of(Choice(max(found, key=log_odds), 1.0), found, asked, "")
        return replace(statement, doubt="", is_unsure=False)

    def _stated(
        self, topic: ListedTopic, cell: Cell, statement: Statement | None, caveat: str
    ) -> Cell:
        value = None
        if statement:
            figure = statement.figure
            text = self._document.text[slice(*figure.span)]
            value = Value(figure.kind, text, figure.span, figure.normal, figure.per or None)
        cell = judged(topic, replace(cell, value=value), statement)
        return replace(cell, doubtful=True, reason=cell.reason or caveat) if caveat else cell

    def _statement(self, topic: ListedTopic, kind: Kind, cell: Cell) -> Statement | None:
        asked, spans = asked_by(topic, kind), [passage.span for passage in cell.evidence]
        # The next sentence may complete the first passage, or add a step to it.
        at, after = cell.evidence[0].sentences
        is_cited = any(passage.sentences[0] == after for passage in cell.evidence)
        following = (
            () if is_cited or cell.corrected else self._document.sentences[after : after + 1]
        )
        found = [
            replace(candidate, follows_evidence=candidate.passage >= len(spans))
            for candidate in self._candidates(asked, [*spans, *following])
        ]
        choice = choose([c for c in found if not c.follows_evidence])
        if not choice and after not in self._document.paragraph_starts:
            choice = choose([c for c in found if not c.follows_evidence or c.has_role])
        is_open = asked.role_name == "renewal" and not (choice and choice.candidate.has_role)
        if is_open and any(_AS_LONG_AGAIN.search(self._text(s)) for s in (*spans, *following)):
            # "It renews for a like term" points back to the first term.
            asked = asked_by(_FIRST_TERM, kind)
            earlier = self._document.sentences[max(0, at - _SENTENCES_BACK) : at + 1]
            found = [c for c in self._candidates(asked, earlier[::-1]) if c.has_role]
            choice = choose(found)
        next_text = "".join(map(self._text, self._document.sentences[after : after + 1]))
        statement = statement_of(choice, found, asked, next_text) if choice else None
        if statement and cell.corrected:
            return replace(statement, is_unsure=False)
        if choice and statement and not statement.doubt and self._is_amended(choice, asked, cell):
            return replace(statement, doubt="may be amended elsewhere in the document")
        return statement

    @cached_property
    def _amendments(self) -> list[Span]:
        return find_amendments(self._document)

    def _is_amended(self, choice: Choice, asked: Asked, cell: Cell) -> bool:
        if asked.role_name == "made":  # an amendment has a date of its own
            return False
        chosen = choice.candidate.figure.span
        own = next((p for p in cell.evidence if _overlap(p.span, chosen)), cell.evidence[0])
        for span in (span for span in self._amendments if not _overlap(span, chosen)):
            figures = differing(choice.candidate, self._candidates(asked, [span]))
            if amends(self._text(span), figures, asked, own.clause or ""):
                return True
        return False

    def _candidates(self, asked: Asked, spans: Sequence[Span]) -> list[ValueCandidate]:
        # The whole document is read for its conventions only if they can matter.
        has_digits = asked.kind == "date" and any(
            _DATE_IN_DIGITS.search(self._text(s)) for s in spans
        )
        conventions = self.conventions if has_digits or asked.kind == "amount" else Conventions()
        return candidates(asked, self._document.body, spans, conventions)

    def _text(self, span: Span) -> str:
        return self._document.body[slice(*span)]


def _may_be_a_period(topic: ListedTopic) -> bool:
    """The answer to "When is it due?" may be "within 30 days"."""
    return answer_asked(topic.name) == topic.answer == "date" and not rule_in_words(topic)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def text_value(document: Document, span: Span) -> Value:
    phrase = document.text[slice(*span)]
    return Value("text", phrase, span, phrase)


def judged(topic: ListedTopic, cell: Cell, value: Statement | None) -> Cell:
    """The cell with `meets` and `reason`, given what states its value."""
    outcome = judge(topic, cell.verdict, value)
    return replace(cell, meets=outcome.meets, reason=outcome.reason)
