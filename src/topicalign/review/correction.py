"""A cell as its reviewer left it."""

from dataclasses import replace

from topicalign.checklists.questions import yes_or_no
from topicalign.checklists.topic import ListedTopic
from topicalign.corrections.anchoring import Anchor
from topicalign.corrections.quotes import sentences_of
from topicalign.corrections.record import NO_VALUE, Correction
from topicalign.documents.document import Document
from topicalign.errors import TopicAlignError
from topicalign.results.grid import Cell, Value
from topicalign.results.passages import Passage, place
from topicalign.review.answers.statement import Statement
from topicalign.review.value import Answerer, judged
from topicalign.text.values import find_figures, parse_figure


def value_fault(topic: ListedTopic, correction: Correction) -> str | None:
    """Why a corrected value cannot be used, if it cannot."""
    if correction.value is None or _says_none(correction.value):
        return None
    if topic.answer is None:
        return f"{topic.name!r} takes no value. Remove the value, or give the topic an answer."
    if topic.answer == "yes/no":
        return None if yes_or_no(correction.value) else f"{correction.value!r} is not yes or no."
    if topic.answer == "text":
        return None
    try:
        parse_figure(correction.value, topic.answer)
    except TopicAlignError as error:
        return f'the value {error} For no value, write "{NO_VALUE}".'
    return None


def _says_none(value: str) -> bool:
    return value.strip().casefold() == NO_VALUE


def corrected_cell(
    topic: ListedTopic, found: Cell, anchor: Anchor, document: Document, answerer: Answerer
) -> Cell:
    """`found` is the cell without its correction. With no typed value, the quote gives one."""
    correction, span = anchor.correction, anchor.span
    cell = Cell(
        "covered" if correction.verdict == "covered" else "missing",
        corrected=True,
        note=correction.note,
        reviewer=correction.reviewer,
    )
    if span is None:
        nearest = found.evidence[0] if found.evidence else found.nearest
        return judged(topic, replace(cell, nearest=nearest), None)
    cell = replace(
        cell, evidence=(Passage(**place(document, *sentences_of(document, span), span)),)
    )
    if topic.answer == "yes/no":
        answer = yes_or_no(correction.value or "")
        value = Value("yes/no", answer, span, answer) if answer else None
        return answerer.answered(topic, replace(cell, value=value))
    if correction.value is None:
        return answerer.answered(topic, cell)
    if topic.answer is None or _says_none(correction.value):
        return judged(topic, cell, None)
    if topic.answer == "text":
        phrase = correction.value.strip()
        start = document.text.find(phrase, *span)
        value = Value("text", phrase, None if start < 0 else (start, start + len(phrase)), phrase)
        return judged(topic, replace(cell, value=value), None)
    typed = parse_figure(correction.value, topic.answer, answerer.conventions)
    quoted = find_figures(document.body, *span, conventions=answerer.conventions)
    if same := next((f for f in quoted if typed.key in (f.key, f.size_key)), None):
        text = document.text[slice(*same.span)]
        value = Value(same.kind, text, same.span, same.normal, same.per or None)
    else:
        value = Value(typed.kind, typed.text, None, typed.normal, typed.per or None)
    statement = Statement(replace(typed, per=value.per or ""))
    cell = judged(topic, replace(cell, value=value, doubtful=typed.doubtful), statement)
    return replace(cell, reason=cell.reason or statement.caveat or None)
