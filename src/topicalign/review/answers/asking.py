"""What a topic's wording says about the figure that it asks for."""

import re
from dataclasses import dataclass
from functools import lru_cache

from topicalign.checklists.topic import ListedTopic
from topicalign.review.answers.roles import Role, role_asked, roles_of
from topicalign.text.values import Kind
from topicalign.text.words import content_flags, find_words, stem_words, title_stems

_FLOORS = re.compile(r"(?i)minim|least|floor|insur|cover|uptime|availab|commit")
_CEILINGS = re.compile(r"(?i)\bcap|maxim|ceiling|\bmost\b|\blimit|liabil")
_CHANGES = re.compile(
    r"(?i)increas|\bris(?:e|ing)|escalat|adjust|uplift|index|review|discount|reduc|exten|renew|roll"
)
_OWN_DATE = (
    "sign signed signature execute execution made enter date agreement contract lease document"
)


@dataclass(frozen=True)
class Asked:
    """`name` and `description` are stems. "At least" is how a floor is stated, and no hedge."""

    kind: Kind
    role: Role | None
    name: frozenset[str]
    description: frozenset[str]
    is_floor: bool
    is_ceiling: bool
    is_about_change: bool

    @property
    def is_size(self) -> bool:
        return self.kind in ("amount", "percent", "number")

    @property
    def is_own_date(self) -> bool:
        """Whether it asks for the date of the document itself, and not of something in it."""
        return self.role_name == "made" and self.name <= title_stems(_OWN_DATE, "en")

    @property
    def role_name(self) -> str:
        return self.role.name if self.role else ""


@lru_cache(maxsize=1024)
def asked_by(topic: ListedTopic, kind: Kind) -> Asked:
    role = role_asked(kind, (topic.name, topic.description))
    others = [other for other in roles_of(kind) if role and other is not role]

    def telling_stems(wording: str) -> frozenset[str]:
        # In "Renewal term", "term" would point to the first term.
        words = (w for w in wording.split() if not any(other.asked.search(w) for other in others))
        return title_stems(" ".join(words), "en")

    name = telling_stems(topic.name)
    description = telling_stems(" ".join((topic.description, *topic.examples)))
    role_name = role.name if role else ""
    return Asked(
        kind,
        role,
        name,
        description - name,
        is_floor=role_name in ("notice", "least") or bool(_FLOORS.search(topic.name)),
        is_ceiling=role_name in ("deadline", "cure", "most")
        or bool(_CEILINGS.search(topic.name) and not _FLOORS.search(topic.name)),
        is_about_change=role_name == "renewal"
        or bool(role_name != "notice" and _CHANGES.search(topic.name)),
    )


@lru_cache(maxsize=1024)
def stems_of(text: str) -> tuple[str, ...]:
    """Each word's stem, or nothing for a word that carries no subject."""
    words = [word for _, _, word in find_words(text)]
    stems = zip(stem_words(words, "en"), content_flags(words, "en"), strict=True)
    return tuple(stem if is_content else "" for stem, is_content in stems)
