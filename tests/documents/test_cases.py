"""One small model-written file for each kind of misreading, with its result in expected.json."""

import json
import re
from pathlib import Path

import pytest

import topicalign as ta

FOLDER = Path(__file__).with_name("cases")
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
NOT_YET_MENDED_PDF = set()


def flat(text):
    return " ".join(text.split())


def without_punctuation(numbers):
    return [re.findall(r"\w+", number) for number in numbers]


@pytest.mark.parametrize("name", sorted(set(EXPECTED) - set(NOT_YET_MENDED_PDF)))
def test_a_file_reads_as_its_page_shows(name):
    (document,), expected = ta.read(FOLDER / name), EXPECTED[name]
    body = flat(document.body)
    sentences = [flat(document.body[start:end]) for start, end in document.sentences]
    titles = [heading.title for heading in document.headings if heading.title]
    assert [text for text in expected.get("body_has", ()) if text not in body] == []
    assert [text for text in expected.get("body_lacks", ()) if text in body] == []
    for text in expected.get("sentence_has", ()):
        assert any(text in sentence for sentence in sentences)
    assert set(expected.get("headings_has", ())) <= set(titles)
    if "headings" in expected:  # the document's own title may stand above them
        assert expected["headings"] in (titles, titles[1:])
    if "clauses" in expected:
        numbers = [clause.number for clause in document.clauses]
        assert without_punctuation(numbers) == without_punctuation(expected["clauses"])
