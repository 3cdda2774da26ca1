"""The headings that many training documents use, and that foretell the text under them."""

import re
from collections import Counter, defaultdict

import numpy as np

from topicalign.alignment.titles import tidy
from topicalign.checklists.builtin import NAMES, builtin_checklist
from topicalign.features.embedders.resolve import Embedder
from topicalign.numeric.vectors import unit_length
from training.alignment.labelled import SUBJECTS
from training.corpora import GENERAL, LEGAL, examples
from training.sections import sections, sentence_text

FEWEST_DOCUMENTS, MOST_WORDS, LEAST_COSINE, SAMPLE = 12, 4, 0.3, 30
# A document's title, a figure, or the first words of a sentence.
_NO_LABEL = re.compile(
    r"[\d;,?’]|(?<!entire) agreement$| (plan|policy|of|to|and)$|^(the|this|in|for) "
)


def usual_headings(embedder: Embedder) -> dict[str, int]:
    """Each with its number of documents. The built-in checklists add the subjects of leases."""
    texts, spellings = defaultdict(list), defaultdict(Counter)
    for example in (example for corpus in (*LEGAL, *GENERAL) for example in examples(corpus)):
        document = example.document
        titles = {heading.sentence: tidy(heading.title) for heading in document.headings}
        own = {titles.get(s.sentences[0] - 1, ""): s.sentences[0] for s in sections(document)}
        for title, sentence in own.items():
            texts[title.lower()].append(sentence_text(document, sentence))
            spellings[title.lower()][title] += 1
    usual = {}
    for title, under in texts.items():
        is_label = 0 < len(title.split()) <= MOST_WORDS and not _NO_LABEL.search(title)
        # One company's many copies count once, and a name or a defined term is no subject.
        is_name = " " not in title and _uses(title.capitalize(), under) > _uses(title, under)
        if is_label and not is_name and len({text[:60] for text in under}) >= FEWEST_DOCUMENTS:
            vectors = embedder.embed([title, *under[:SAMPLE]])
            if unit_length(np.sum(vectors[1:], axis=0, keepdims=True)) @ vectors[0] > LEAST_COSINE:
                usual[_sentence_case(spellings[title].most_common(1)[0][0])] = len(under)
    listed = [topic.name for name in NAMES for topic in builtin_checklist(name).topics]
    listed += [subject for table in SUBJECTS.values() for subject in table]
    known = {title.lower() for title in usual}
    new = (name for name in listed if name.lower() not in known and len(name.split()) <= MOST_WORDS)
    return dict(sorted((dict.fromkeys(new, FEWEST_DOCUMENTS) | usual).items()))


def _uses(word: str, texts: list[str]) -> int:
    return sum(f" {word}" in text for text in texts)


def _sentence_case(title: str) -> str:
    words = " ".join(word if word.isupper() else word.lower() for word in title.split())
    return words[0].upper() + words[1:]
