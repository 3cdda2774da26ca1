"""The figures that could answer a topic, and the evidence for each. Training shares this."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from topicalign.documents.document import Span
from topicalign.review.answers.asking import Asked, stems_of
from topicalign.review.answers.mentions import Mention, mentions_in
from topicalign.review.answers.phrases import has
from topicalign.text.values import Conventions, Figure

# A topic's word counts half as much at this many words from the figure.
_HALF_DISTANCE = 4
_CLAUSE_END = re.compile(r";|\b(?:unless|provided|except|but)\b")


@dataclass(frozen=True)
class ValueCandidate:
    """`passage` is its rank, `sentence` its text, and `start` where that is in the document."""

    mention: Mention
    passage: int
    sentence: str
    start: int
    features: dict[str, float]
    follows_evidence: bool = False

    @property
    def has_role(self) -> bool:
        return bool(self.features.get("has_role"))

    @property
    def figure(self) -> Figure:
        """With its span in the document."""
        figure = self.mention.figure
        span = figure.span[0] + self.start, figure.span[1] + self.start
        return replace(figure, span=span, per_span=None)


def candidates(
    asked: Asked, text: str, passages: Sequence[Span], conventions: Conventions
) -> list[ValueCandidate]:
    """`passages` are best first. A blank is a candidate too, so that it can beat a wrong figure."""
    found, kind = [], asked.kind
    for rank, (start, end) in enumerate(passages):
        sentence = text[start:end]
        mentions = mentions_in(sentence, kind, conventions)
        # The last signature dates a contract, but the day that it takes effect may be later still.
        latest = max((m.figure.normal for m in mentions if not m.is_start), default="")
        for order, mention in enumerate(mentions):
            figure = mention.figure
            features = _role_features(asked, mention) | {
                "figure": 1.0,
                "passage_rank": math.log1p(rank),
                "order_in_passage": math.log1p(order),
                "name_nearby": _nearness(asked.name, mention),
                "description_nearby": _nearness(asked.description, mention),
                "blank_of_unknown_kind": not figure.normal and figure.kind != kind,
                "signed_before_another": asked.role_name == "made" and figure.normal < latest,
                "start_beside_signing": asked.role_name == "made"
                and mention.is_start
                and latest != "",
                "cited_agreement": asked.role_name == "made" and has("cited", mention.before),
                "partial_date": kind == "date" and len(figure.normal) < len("2026-03-01"),
                "rank_or_time": figure.unit in ("ordinal", "time"),
            }
            numbers = {name: float(value) for name, value in features.items()}
            found.append(ValueCandidate(mention, rank, sentence, start, numbers))
    return found


def _role_features(asked: Asked, mention: Mention) -> dict[str, float]:
    if (wanted := asked.role) is None:
        return {"no_role_asked": 1}
    stated, confirmed = wanted.name in mention.roles_before, wanted.name in mention.roles_after
    other_stated = bool(mention.roles_before - {wanted.name})
    other_confirmed = bool(mention.roles_after - {wanted.name})
    return {
        "has_role": confirmed or (stated and not other_confirmed),
        "role_before": stated,
        "role_after": confirmed,
        "role_suggested": bool(wanted.near.search(mention.before)),
        "other_role_before": other_stated,
        "other_role_after": other_confirmed,
        "other_role_only": not confirmed and (other_confirmed or (other_stated and not stated)),
    }


def _nearness(stems: frozenset[str], mention: Mention) -> float:
    """How many of the stems stand near the figure, in its own clause. It grows ever more slowly."""
    if not stems:
        return 0
    before = stems_of(_CLAUSE_END.split(mention.before)[-1])[::-1]
    after = stems_of(re.split(r"[,;]|\b(?:and|or|plus|unless)\b", mention.after)[0])
    closeness: dict[str, float] = {}
    for side in before, after:
        for distance, stem in enumerate(side):
            if stem in stems:
                closeness[stem] = max(closeness.get(stem, 0), 1 / (1 + distance / _HALF_DISTANCE))
    return math.log1p(sum(closeness.values()))
