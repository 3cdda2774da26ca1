"""The figures that could answer a topic, and the evidence for each. Training shares this."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from topicalign.checklists.topic import ListedTopic
from topicalign.documents.document import Span
from topicalign.review.answers.roles import Mention, Role, role_asked, roles_of
from topicalign.text.values import Conventions, Figure, Kind, find_figures
from topicalign.text.words import content_flags, find_words, stem_words

_CHARACTERS_BEFORE = 200
_CHARACTERS_AFTER = 100
# A topic's word counts half as much at this many words from the figure.
_HALF_DISTANCE = 4
_CLAUSE_END = re.compile(r";|\b(?:unless|provided|except|but)\b")


@dataclass(frozen=True)
class Candidate:
    figure: Figure
    passage: int
    features: dict[str, float]


@dataclass(frozen=True)
class _Question:
    kind: Kind
    role: Role | None
    name: frozenset[str]
    description: frozenset[str]


def candidates(
    topic: ListedTopic, kind: Kind, text: str, passages: Sequence[Span], conventions: Conventions
) -> list[Candidate]:
    """`passages` are best first. A blank is a candidate too, so that it can beat a wrong figure."""
    question = _question(topic, kind)
    is_signing = question.role is not None and question.role.name == "made"
    found = []
    for rank, passage in enumerate(passages):
        mentions = list(_mentions(text, passage, kind, conventions))
        latest = max((mention.figure.normal for mention in mentions), default="")
        for order, mention in enumerate(mentions):
            figure = mention.figure
            features = _role_features(question, mention) | {
                "figure": 1.0,
                "passage_rank": math.log1p(rank),
                "order_in_passage": math.log1p(order),
                "name_nearby": _nearness(question.name, mention),
                "description_nearby": _nearness(question.description, mention),
                "blank_of_unknown_kind": not figure.normal and figure.kind != kind,
                "signed_before_another": is_signing and figure.normal < latest,
                "partial_date": kind == "date" and len(figure.normal) < len("2026-03-01"),
                "rank_or_time": figure.unit in ("ordinal", "time"),
            }
            found.append(Candidate(figure, rank, {k: float(v) for k, v in features.items()}))
    return found


@lru_cache(maxsize=1024)
def _question(topic: ListedTopic, kind: Kind) -> _Question:
    role = role_asked(kind, (topic.name, topic.description))
    others = [other for other in roles_of(kind) if role and other is not role]

    def telling_stems(wording: str) -> frozenset[str]:
        # In "Renewal term", "term" would point to the first term.
        words = (w for w in wording.split() if not any(other.asked.search(w) for other in others))
        return frozenset(_stems(" ".join(words))) - {""}

    name = telling_stems(topic.name)
    description = telling_stems(" ".join((topic.description, *topic.examples)))
    return _Question(kind, role, name, description - name)


def _mentions(text: str, passage: Span, kind: Kind, conventions: Conventions) -> Iterator[Mention]:
    found = find_figures(text, *passage, conventions=conventions, kinds=[kind], blanks=True)
    figures = [f for f in found if f.kind == kind or (f.kind == "number" and kind != "place")]
    if kind == "place":  # a state or province says more than its country
        countries = {figure.unit for figure in figures}
        figures = [figure for figure in figures if figure.normal not in countries]
    edges = [passage[0], *(edge for figure in figures for edge in figure.span), passage[1]]
    gaps = [re.sub(r"\s+", " ", text[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    for figure, before, after in zip(figures, gaps, gaps[1:], strict=False):
        before = before[-_CHARACTERS_BEFORE:].rstrip(" (") + " "
        yield Mention(figure, before, after[:_CHARACTERS_AFTER].lstrip(" )-"))


def _role_features(question: _Question, mention: Mention) -> dict[str, float]:
    if (wanted := question.role) is None:
        return {"no_role_asked": 1}
    stated, confirmed = wanted.is_stated(mention), wanted.is_confirmed(mention)
    others = [role for role in roles_of(question.kind) if role is not wanted]
    other_stated = any(role.is_stated(mention) for role in others)
    other_confirmed = any(role.is_confirmed(mention) for role in others)
    return {
        "has_role": confirmed or (stated and not other_confirmed),
        "role_before": stated,
        "role_after": confirmed,
        "role_suggested": wanted.is_suggested(mention),
        "other_role_before": other_stated,
        "other_role_after": other_confirmed,
        "other_role_only": not confirmed and (other_confirmed or (other_stated and not stated)),
    }


def _nearness(stems: frozenset[str], mention: Mention) -> float:
    """How many of the stems stand near the figure, in its own clause. It grows ever more slowly."""
    if not stems:
        return 0
    before = _stems(_CLAUSE_END.split(mention.before)[-1])[::-1]
    after = _stems(re.split(r"[,;]|\b(?:and|or|plus|unless)\b", mention.after)[0])
    closeness: dict[str, float] = {}
    for side in before, after:
        for distance, stem in enumerate(side):
            if stem in stems:
                closeness[stem] = max(closeness.get(stem, 0), 1 / (1 + distance / _HALF_DISTANCE))
    return math.log1p(sum(closeness.values()))


@lru_cache(maxsize=256)
def _stems(text: str) -> tuple[str, ...]:
    """Each word's stem, or nothing for a word that carries no subject."""
    words = [word for _, _, word in find_words(text)]
    stems = zip(stem_words(words, "en"), content_flags(words, "en"), strict=True)
    return tuple(stem if is_content else "" for stem, is_content in stems)
