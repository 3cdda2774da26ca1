"""`must_contain` and `must_not_contain`: words or phrases, matched by stem."""

import re
from collections.abc import Sequence

import numpy as np

from topicalign.checklists.topic import ListedTopic
from topicalign.numeric.arrays import Bools
from topicalign.review.ngrams import Vocabulary
from topicalign.review.passages import Passages
from topicalign.review.runs import Runs


def allowed_passages(
    passages: Passages, topics: Sequence[ListedTopic], language: str, vocabulary: Vocabulary
) -> Bools | None:
    """Passages by topics: which may be evidence. None if no topic restricts them."""
    if not any(topic.must_contain or topic.must_not_contain for topic in topics):
        return None
    texts = passages.texts[: len(passages)]
    ids, owners = vocabulary.stem_ids(Runs(texts), language)

    def having(phrases: Sequence[str]) -> Bools:
        found = np.zeros(len(texts), bool)
        for phrase in phrases:
            wanted = vocabulary.stem_ids(Runs([phrase]), language)[0]
            starts = np.arange(max(len(ids) - len(wanted) + 1, 0))
            for offset, stem in enumerate(wanted):
                at = starts + offset
                starts = starts[(ids[at] == stem) & (owners[at] == owners[starts])]
            figures = _figures(phrase)
            rows = np.unique(owners[starts]).tolist() if len(wanted) else []
            found[[row for row in rows if not figures or figures <= _figures(texts[row])]] = True
        return found

    everything = np.ones(len(texts), bool)
    columns = [
        (having(t.must_contain) if t.must_contain else everything) & ~having(t.must_not_contain)
        for t in topics
    ]
    return np.stack(columns, 1)


def _figures(text: str) -> set[str]:
    """All numbers share a stem, so a phrase's own must be sought apart."""
    return set(re.findall(r"\d+(?:\.\d+)?|[$£€]", text.replace(",", "")))
