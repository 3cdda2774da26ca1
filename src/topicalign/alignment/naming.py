"""Names for topics: the documents' headings where they agree, else shared keywords."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicalign.alignment.findings import Name, Run
from topicalign.alignment.titles import title_stems
from topicalign.documents.document import Document
from topicalign.documents.sections import find_sections
from topicalign.features.tokens.vocabulary import JointTerms
from topicalign.numeric.arrays import Ints
from topicalign.text.labels import distinct_label

KEYWORDS_IN_LABEL = 3
LONGEST_LABEL = 70
# A heading names a topic when, on average, this share of its words is echoed in other documents.
# An echo in the topic's keywords counts half, unless no other document has a heading for it.
AGREEMENT = 0.3


@dataclass(frozen=True)
class _Title:
    document: int
    text: str
    stems: frozenset[str]
    share: float  # of what its document says on the topic


def name_topics(
    documents: Sequence[Document], terms: JointTerms, topics: Ints, ranked: list[list[int]]
) -> list[Name]:
    """`topics` gives a topic, or a negative number, to each row of `terms`."""
    titles = _titles_by_topic(documents, terms.bounds, topics, len(ranked))
    names: list[Name] = []
    taken: set[str] = set()
    for stems, candidates in zip(ranked, titles, strict=True):
        keywords = tuple(terms.forms[stem] for stem in stems)
        heading = _agreed_title(candidates, {terms.stems[s] for s in stems}, len(documents) == 1)
        label = distinct_label(heading or keyword_label(keywords), keywords, taken)
        names.append(Name(label, keywords))
    return names


def _titles_by_topic(
    documents: Sequence[Document], bounds: Ints, topics: Ints, n_topics: int
) -> list[list[_Title]]:
    """Each heading, under the topic of its own sentence, with how much of the topic it governs."""
    titles: list[list[_Title]] = [[] for _ in range(n_topics)]
    for number, document in enumerate(documents):
        own = topics[bounds[number] : bounds[number + 1]]
        sections, sizes = find_sections(document), np.bincount(own[own >= 0])
        children = Counter(section.parent for section in sections)
        starts = {section.first for section in sections}
        for at, (heading, section) in enumerate(zip(document.headings, sections, strict=True)):
            if section.first + 1 in starts and children[at] < 2:
                continue  # a divider such as "End of terms", with no text of its own
            end = section.end
            topic = own[heading.sentence]
            inside = int((own[heading.sentence : end] == topic).sum())
            fits = 2 * inside >= end - heading.sentence and len(heading.title) <= LONGEST_LABEL
            if topic >= 0 and fits and (stems := title_stems(heading.title, document.language)):
                titles[topic].append(_Title(number, heading.title, stems, inside / sizes[topic]))
    return titles


def _agreed_title(titles: list[_Title], keywords: set[str], alone: bool) -> str | None:
    users = Counter(stem for _, stem in {(t.document, s) for t in titles for s in t.stems})
    repeats = Counter(title.stems for title in titles)

    is_unopposed = len({title.document for title in titles}) == 1

    def echo(title: _Title) -> float:
        weight = 2 if is_unopposed and title.share > 0.5 else 0.5
        return sum(users[s] - 1 + weight * (s in keywords) for s in title.stems) / len(title.stems)

    agreed = [title for title in titles if alone or echo(title) >= AGREEMENT]
    if not agreed:
        return None
    best = max(agreed, key=lambda t: (echo(t) + repeats[t.stems], not t.text.isupper(), t.share))
    return tidy(best.text)


def tidy(title: str) -> str:
    title = " ".join(title.split())
    if not title.isupper() or len(title) <= 3:
        return title
    words = (word if "." in word.strip(".") else word.lower() for word in title.split())  # U.S.
    lowered = " ".join(words)
    return lowered[0].upper() + lowered[1:]


def keyword_label(keywords: Sequence[str]) -> str:
    label = ", ".join(keywords[:KEYWORDS_IN_LABEL])[:LONGEST_LABEL] or "untitled"
    return label[0].upper() + label[1:]


def stray_label(document: Document, run: Run, keywords: Sequence[str]) -> str:
    """The heading that opens a run with no topic, or else its keywords."""
    opening = None
    position = run.first
    at = np.searchsorted([heading.sentence for heading in document.headings], position)
    for heading in document.headings[at:]:
        if heading.sentence != position or position >= run.end:
            break
        opening, position = heading.title or opening, position + 1
    return tidy(opening)[:LONGEST_LABEL] if opening else keyword_label(keywords)
