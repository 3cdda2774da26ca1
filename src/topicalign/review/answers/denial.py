"""A passage that names a topic only to say that there is none of it."""

import re

from topicalign.checklists.topic import ListedTopic
from topicalign.review.answers.asking import stems_of
from topicalign.review.answers.phrases import phrase
from topicalign.text.words import title_stems

_WORDS_NEAR = 6


def denies(topic: ListedTopic, passage: str) -> bool:
    """A denial under a condition, as in "if it has no insurance", is none."""
    passage = " ".join(passage.split())
    if phrase("asks_for_denial").search(topic.name):
        return False
    near: list[str] = []
    for found in phrase("denies_next").finditer(passage):
        if not phrase("condition").search(passage[: found.start()]):
            near += stems_of(re.split("[,;.]", passage[found.end() :])[0])[:_WORDS_NEAR]
    for found in phrase("denies_last").finditer(passage):
        near += stems_of(re.split("[,;]", passage[: found.start()])[-1])[-_WORDS_NEAR:]
    return not title_stems(topic.name, "en").isdisjoint(near)
