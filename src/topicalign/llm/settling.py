"""From a reply to its cells. Nothing is taken from it that the document does not bear out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from topicalign.checklists.details import one_line
from topicalign.checklists.questions import yes_or_no
from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Document, Span
from topicalign.llm.asking import OFF_SCHEMA
from topicalign.llm.prompt import LONGEST_ANSWER, LONGEST_REASON, Prompt, defused
from topicalign.llm.server import UnansweredError
from topicalign.results.grid import DOUBTFUL_BELOW, Cell, Value
from topicalign.results.passages import Passage, place
from topicalign.review.passages import Passages
from topicalign.review.value import Answerer, text_value

_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True)
class Case:
    """One document's cells, and the prompts for those that are open. It pickles."""

    document: Document
    cells: Sequence[Cell]
    prompts: Sequence[Prompt] = ()
    passages: Passages | None = None

    @cached_property
    def answerer(self) -> Answerer:
        return Answerer(self.document)

    def passage(self, row: int) -> Passage:
        assert self.passages is not None
        at = self.passages.sentences[row]
        return Passage(**place(self.document, at, at + 1, self.passages.spans[row]))


def settled(
    case: Case, prompt: Prompt, reply: object, topics: Sequence[ListedTopic], model: str
) -> dict[int, Cell]:
    """The prompt's cells by their places. One that the reply fails stays as it was."""
    cells = {}
    for letter, at in prompt.topics.items():
        try:
            number, answer, reason = _fields(reply, letter, prompt.choices[letter], topics[at])
            cell = _cell(case, prompt, topics[at], case.cells[at], number, answer)
            cells[at] = replace(cell, llm=model, llm_reason=reason)
        except UnansweredError as error:
            cells[at] = replace(case.cells[at], llm_error=str(error))
    return cells


def _fields(
    reply: object, letter: str, choices: Sequence[int], topic: ListedTopic
) -> tuple[int, str, str]:
    if isinstance(reply, UnansweredError):
        raise UnansweredError(str(reply))
    match reply.get(letter) if isinstance(reply, Mapping) else None:
        case {"passage": int(number), "reason": str(reason), **rest} if number in choices:
            answer = rest.get("answer") if topic.answer and number else ""
            if isinstance(answer, str) and not isinstance(number, bool):
                line = "".join(filter(str.isprintable, one_line(reason)))
                return number, answer, line[:LONGEST_REASON]
    raise UnansweredError(OFF_SCHEMA)


def _cell(
    case: Case, prompt: Prompt, topic: ListedTopic, was: Cell, number: int, answer: str
) -> Cell:
    document = case.document
    if was.corrected:  # a person chose the passage, and left its phrase to be found
        is_stated = number and answer.strip()
        span = _quoted(document, was.evidence, answer)[1] if is_stated else None
        return replace(was, value=span and text_value(document, span))
    if not number:
        nearest = was.evidence[0] if was.evidence else was.nearest
        cell = Cell("missing", _confidence(was, None), document.is_partly_read, nearest=nearest)
        return case.answerer.answered(topic, cell)
    row = prompt.rows[number - 1]
    passage = case.passage(row)
    cell = Cell("covered", _confidence(was, passage), False, (passage,))
    if topic.answer is None:
        return case.answerer.quoted(topic, cell, None)
    if topic.answer == "yes/no":
        if not (word := yes_or_no(answer)):
            raise UnansweredError("it chose a passage, and said neither yes nor no")
        value = Value("yes/no", word, passage.span, word)
        return case.answerer.answered(topic, replace(cell, value=value))
    if not answer.strip():
        return case.answerer.quoted(topic, cell, None)
    beside = [case.passage(r) for r in (row + 1, row - 1) if r in prompt.rows]
    holder, span = _quoted(document, [passage, *beside], answer)
    evidence = (passage,) if holder is passage else (passage, holder)
    return case.answerer.quoted(topic, replace(cell, evidence=evidence), span)


def _is_within(passage: Passage, other: Passage) -> bool:
    return other.span[0] <= passage.span[0] < other.span[1]


def _confidence(was: Cell, chosen: Passage | None) -> float:
    """Nobody has measured the user's model, so it earns only the least that is not doubtful."""
    agrees = was.verdict == "missing"
    if chosen:
        agrees = any(_is_within(chosen, first) for first in was.evidence[:1])
    return max(DOUBTFUL_BELOW, (was.confidence or 0) * agrees)


def _quoted(document: Document, passages: Sequence[Passage], answer: str) -> tuple[Passage, Span]:
    """Where the answer stands word for word, whatever its case, spacing and quotation marks."""
    words = defused(answer).translate(_PLAIN_MARKS).strip().strip('"').rstrip(".,;").split()
    if words and len(answer) <= 2 * LONGEST_ANSWER:
        body = r"\s+".join(map(re.escape, words))
        # "30" does not stand in "300" or "1,300". Scripts without spaces have no such edges.
        edge = r"[0-9A-Za-zÀ-ɏ]"
        start = rf"(?<!{edge})(?<!\d[.,](?=\d))" if re.match(edge, words[0]) else ""
        end = rf"(?!{edge}|(?<=\d)[.,]\d)" if re.match(edge, words[-1][-1]) else ""
        for passage in passages:
            text = defused(document.body[slice(*passage.span)]).translate(_PLAIN_MARKS)
            if found := re.search(start + body + end, text, re.IGNORECASE):
                return passage, (passage.span[0] + found.start(), passage.span[0] + found.end())
    raise UnansweredError("its answer does not stand in the passage that it chose")
