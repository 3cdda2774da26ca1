"""What one fit may see. Each fold is kept from some documents, topics and wordings."""

from dataclasses import dataclass

from training.review.labelled import FOLDS, Labelled
from training.wordings import common_topics, marked_topics

# A title is a heading, which is never evidence.
MARKED = {name: ways for name, ways in marked_topics().items() if name != "Document Name"}
COMMON = {name: topic["wordings"] for name, topic in common_topics().items() if name not in MARKED}
WORDINGS = MARKED | COMMON
BY_PEOPLE = ("contracts", "ndas", "nda excerpts")
_PLACES = {name: at for at, name in enumerate(WORDINGS)}


@dataclass(frozen=True)
class Syllabus:
    """With no `fold`, the fit sees all that it can."""

    fold: int | None = None

    def has_document(self, document: Labelled) -> bool:
        if self.fold is None:
            return True
        return document.fold != self.fold if document.source in BY_PEOPLE else not document.held_out

    def has_topic(self, topic: str) -> bool:
        return topic in _PLACES and _PLACES[topic] % FOLDS != self.fold

    def wordings(self, topic: str, seen: bool = True) -> list[str]:
        """Those that the fit sees, or else the rest. It always sees a topic's own name."""
        ways = enumerate(WORDINGS[topic])
        return [
            way
            for at, way in ways
            if seen == (self.has_topic(topic) and (at == 0 or at % FOLDS != self.fold))
        ]
