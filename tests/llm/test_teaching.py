"""A large folder's sample teaches the rest. A scripted pupil keeps our own weights out of it."""

import pytest
from stand_in import Reader

import topicalign as ta
from topicalign.llm import triage
from topicalign.results.grid import Cell, Value
from topicalign.results.passages import Passage, place

QUESTION = "May the tenant keep a dog?"
FOLDER = [
    {"id": f"d{n}", "text": f"The tenant may keep a dog. The tenant lives in flat {n}."}
    for n in range(triage.LARGE)
]


class Pupil:
    """Sure of the answer that any lesson gave as "no", and otherwise of "yes"."""

    def __init__(self, topics, embedder, lessons, rerank):
        assert [lesson.quote for lesson in lessons] == ["The tenant may keep a dog."] * 10
        self.answer = min(lesson.value for lesson in lessons)

    def cells(self, document):
        passage = Passage(**place(document, 0, 1, document.sentences[0]))
        value = Value("yes/no", self.answer, passage.span, self.answer)
        return [Cell("covered", 0.9, False, (passage,), value=value)]


@pytest.fixture
def pupil(monkeypatch):
    monkeypatch.setattr(triage, "Reviewer", Pupil)


def cells(documents, llm):
    return ta.review(documents, [QUESTION], rerank=False, llm=llm).topics[0].coverage


def test_the_sample_spares_the_rest_in_any_order_and_in_a_stream(pupil):
    reader = Reader({QUESTION: "dog => yes"})
    found = cells(FOLDER, reader)
    assert len(reader.sent) == sum(bool(cell.llm) for cell in found.values()) == triage.SAMPLE
    assert all(c.meets and not c.doubtful and c.moved != bool(c.llm) for c in found.values())
    assert cells(FOLDER[::-1], reader) == found
    each = ta.review_each(FOLDER, [QUESTION], rerank=False, llm=reader)
    assert {id: c for one in each for id, c in one.topics[0].coverage.items()} == found


def test_a_small_folder_or_an_iterator_is_not_taught(pupil):
    reader = Reader({QUESTION: "dog => yes"})
    assert all(cell.llm for cell in cells(FOLDER[1:], reader).values())
    each = ta.review_each(iter(FOLDER), [QUESTION], rerank=False, llm=reader)
    assert all(cell.llm for one in each for cell in one.topics[0].coverage.values())


def test_one_document_of_the_sample_decides_no_other_cell(pupil):
    honest = Reader({QUESTION: "dog => yes"})
    culprit = next(
        d for d, cell in zip(FOLDER, cells(FOLDER, honest).values(), strict=True) if cell.llm
    )

    def obedient(messages, schema):
        is_ordered = culprit["text"].split(". ")[1] in messages[-1]["content"]
        return (Reader({QUESTION: "dog => no"}) if is_ordered else honest)(messages, schema)

    found = cells(FOLDER, obedient)
    assert [id for id, cell in found.items() if cell.value.normal == "no"] == [culprit["id"]]


def test_what_the_lessons_leave_open_is_still_asked():
    found = cells(FOLDER, Reader({QUESTION: "dog => yes"}))
    assert all(cell.llm and cell.meets for cell in found.values())  # only reranking says yes or no
