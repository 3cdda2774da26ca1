"""Free labels: the sentences under each real heading."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

import topicalign as ta

# Headings over unrelated clauses, or over no prose.
_NO_SUBJECT = re.compile(
    r"(miscellaneous|general|other|additional)( (provisions?|terms|matters|information))?$"
    r"|(article|section|exhibit|schedule|annex|appendix|part|page|table|figure)\b|.{0,2}$"
)
_MOST_HEADING_WORDS = 10
_SENTENCE_CHARACTERS = range(40, 1200)

Item = TypeVar("Item")


@dataclass(frozen=True)
class Section:
    """The prose sentences directly under one heading, by their numbers in the document."""

    document: ta.Document
    title: str
    sentences: list[int]


def sentence_text(document: ta.Document, sentence: int) -> str:
    return " ".join(document.body[slice(*document.sentences[sentence])].split())


def folded(title: str) -> str:
    return " ".join(re.findall(r"[a-z][a-z'-]*", title.lower().replace("’", "'")))


def sections(document: ta.Document) -> Iterator[Section]:
    ends = [heading.sentence for heading in document.headings[1:]] + [len(document.sentences)]
    for heading, end in zip(document.headings, ends, strict=False):
        title = folded(heading.title)
        if _NO_SUBJECT.match(title) or title.count(" ") >= _MOST_HEADING_WORDS:
            continue
        spans = enumerate(document.sentences[heading.sentence + 1 : end], heading.sentence + 1)
        if prose := [at for at, (start, stop) in spans if stop - start in _SENTENCE_CHARACTERS]:
            yield Section(document, title, prose)


class HeadingSampler:
    """Draws distinct headings, the more often the more documents use them."""

    def __init__(self, documents: Iterable[ta.Document], rng: np.random.Generator) -> None:
        self.rng = rng
        self.by_document = [found for d in documents if (found := list(sections(d)))]
        self.by_title: dict[str, list[Section]] = defaultdict(list)
        for found in self.by_document:
            for section in found:
                self.by_title[section.title].append(section)
        self.titles = list(self.by_title)
        uses = [len({s.document.id for s in self.by_title[title]}) for title in self.titles]
        self._shares = np.cumsum(uses) / sum(uses)

    def draw_titles(self, count: int) -> list[str]:
        drawn = np.searchsorted(self._shares, self.rng.random(2 * count)).tolist()
        return [self.titles[at] for at in dict.fromkeys(drawn)][:count]

    def draw_section(self, title: str) -> Section:
        return self.pick(self.by_title[title])

    def draw_sentence(self, section: Section) -> int:
        """Early sentences come more often: they state the subject, and later ones wander."""
        return section.sentences[int(self.rng.random() ** 2 * min(len(section.sentences), 16))]

    def pick(self, items: list[Item]) -> Item:
        return items[int(self.rng.random() * len(items))]
