"""The documents' headings, minor titles and lead words, with the sentences that each is over."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from topicalign.alignment.titles import bare_title, is_catch_all, names_company
from topicalign.documents.document import Document
from topicalign.documents.sections import find_sections
from topicalign.numeric.arrays import Bools, Ints
from topicalign.numeric.vectors import summing

LONGEST_LABEL = 70
_FRONT_MATTER = 8  # sentences
# After any bullet or number: bold words, a few before a colon or dash, or a very short sentence.
_LEAD = re.compile(
    r"[-+•*\s]{0,8}?(?:\(?\w{1,3}[.)] +)?(?:(\*\*|__)(?P<bold>[^\W\d_][^*_\n]{2,60})\1"
    r"|(?P<plain>[^\W\d_][\w'’/-]*+(?: [\w'’/&-]++){0,3}+)(?:(?:: | [-–—] |—)\S|\.$))"
)
_MARKER = re.compile(
    r"^(?:\(\w{1,4}\) |(?:[A-Z]\.?)?\d{1,2}(?:\.\d+)*(?:\.? |\.)(?=[A-Z])"
    r"|[IVX]{1,5} [-–] |[A-Z]\. )"
)
# Signatures, greetings, a title's second line, a preamble's formulas, and more catch-alls.
_NO_SUBJECT = re.compile(
    r"/s/|^(?:and |dear |by:|whereas|witnesseth|now,? therefore"
    r"|others$|further (?:provisions|matters))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Headings:
    """`over` is sentences by headings, and `sizes` its sums. A sentence `is_title` or is text."""

    titles: list[str]
    documents: Ints
    is_minor: Bools
    sizes: Ints
    over: sparse.csr_array
    is_title: Bools

    def as_read(self, heading: int) -> str:
        """Capitals are evidence of a name, so a title that is all in capitals loses them."""
        title = self.titles[heading]
        if not title.isupper() or len(title) <= 3:
            return title
        words = (word if "." in word.strip(".") else word.lower() for word in title.split())  # U.S.
        lowered = " ".join(words)
        return lowered[0].upper() + lowered[1:]


def find_headings(documents: Sequence[Document], bounds: Ints) -> Headings:
    is_title, titles, places = np.zeros(bounds[-1], bool), [], []
    for number, (document, start) in enumerate(zip(documents, bounds.tolist(), strict=False)):
        major = {heading.sentence for heading in document.headings}
        is_title[[start + at for at in major | document.minor_titles]] = True
        sections = ((s.title, s.first, s.end, False) for s in find_sections(document))
        for title, first, end, is_minor in (*sections, *_minor(document, major)):
            # What stands over most of a document from its start names the document.
            is_whole = first < _FRONT_MATTER and end - first > 0.8 * len(document.sentences)
            if not is_whole and (title := _subject(title)):
                titles.append(title)
                places.append((number, start + first, start + end, is_minor))
    owners, firsts, ends, are_minor = np.array(places, int).reshape(-1, 4).T
    over = summing(firsts, ends, len(is_title)).T.tocsr()
    return Headings(titles, owners, are_minor > 0, ends - firsts, over, is_title)


def _minor(document: Document, major: set[int]) -> Iterator[tuple[str, int, int, bool]]:
    """A minor title is over all up to the next title, and lead words over their paragraph."""
    sentences, titles = document.sentences, major | document.minor_titles
    for first, end in pairwise([*sorted(titles), len(sentences)]):
        if first not in major and end > first + 1:
            yield document.body[slice(*sentences[first])], first, end, True
    for first, end in pairwise([*document.paragraph_starts, len(sentences)]):
        if first not in titles and (lead := _LEAD.match(document.text, *sentences[first])):
            title = lead["bold"] or lead["plain"]
            is_all = end == first + 1 and lead.end() == sentences[first][1]
            if not is_all and not title[0].islower():
                yield title, first, end, True


@lru_cache(maxsize=4096)
def _subject(title: str) -> str:
    """The title's own words, or "" if they cannot name a row."""
    title = _MARKER.sub("", title.strip(" \t-+•#*"))
    title = bare_title(re.sub('["“”]', "", title)).removesuffix(".")
    is_unfit = (
        len(title) > LONGEST_LABEL
        or is_catch_all(title)
        or _NO_SUBJECT.search(title)
        or names_company(title)
    )
    return "" if is_unfit else title
