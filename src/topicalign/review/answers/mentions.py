"""A passage's figures of one kind, each with the words around it and the roles that they give."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from topicalign.review.answers.phrases import phrase
from topicalign.review.answers.roles import roles_of
from topicalign.text.values import KINDS, Conventions, Figure, Kind, find_figures

_CHARACTERS_BEFORE = 200
_CHARACTERS_AFTER = 100
# Enough for the shortlists of one document, so that each of its passages is read once.
_REMEMBERED = 1024


@dataclass(frozen=True)
class Mention:
    """A figure, and the words between it and its neighbours of the same kind, on one line.

    The figure's spans count from the start of its passage.
    """

    figure: Figure
    before: str
    after: str
    kind: Kind
    """The kind that was asked for, which a blank may lack."""
    is_amendment: bool = False

    @property
    def is_start(self) -> bool:
        return "start" in self.roles_before | self.roles_after

    @cached_property
    def roles_before(self) -> frozenset[str]:
        return frozenset(
            role.name
            for role in roles_of(self.kind)
            if role.before.search(self.before)
            or (role.earlier.search(self.before) and not role.after.match(self.after))
        )

    @cached_property
    def roles_after(self) -> frozenset[str]:
        names = {
            role.name
            for role in roles_of(self.kind)
            if role.after.match(self.after) or role.within.search(self.figure.text)
        }
        # "An additional one-year term" and "within 30 days from" do not give the first term.
        others = self.roles_before - {"term"}
        is_other = "renewal" in others or (others and "term" not in self.roles_before)
        return frozenset(
            names - {"term"} if is_other and not phrase("first").search(self.before) else names
        )


@lru_cache(maxsize=_REMEMBERED)
def mentions_in(passage: str, kind: Kind, conventions: Conventions) -> tuple[Mention, ...]:
    """Blanks are among them, and figures that an amendment replaces are not."""
    found = _figures(passage, conventions, kind == "place")
    figures = [f for f in found if f.kind == kind or (f.kind == "number" and not f.normal)]
    if kind == "place":  # a state or province says more than its country
        countries = {figure.unit for figure in figures}
        figures = [figure for figure in figures if figure.normal not in countries]
    edges = [0, *(edge for figure in figures for edge in figure.span), len(passage)]
    gaps = [re.sub(r"\s+", " ", passage[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    mentions: list[Mention] = []
    for figure, gap, after in zip(figures, gaps, gaps[1:], strict=False):
        before = gap[-_CHARACTERS_BEFORE:].rstrip(" (") + " "
        mention = Mention(figure, before, after[:_CHARACTERS_AFTER].lstrip(" )-"), kind)
        if mentions and (amended := _amended(mentions[-1], gap, mention)):
            mentions[-1] = amended
        else:
            mentions.append(mention)
    return tuple(mentions)


@lru_cache(maxsize=_REMEMBERED)
def _figures(passage: str, conventions: Conventions, are_places: bool) -> list[Figure]:
    kinds = [kind for kind in KINDS if (kind == "place") == are_places]
    return find_figures(passage, conventions=conventions, kinds=kinds, blanks=not are_places)


def _amended(first: Mention, gap: str, second: Mention) -> Mention | None:
    """The one of two neighbours that replaces the other, in the place of both."""
    changed = phrase("to").fullmatch(gap) and phrase("changed_from").search(first.before)
    replacing = phrase("replaced_with").fullmatch(gap) and phrase("replacing").search(first.before)
    if changed or replacing or phrase("changed_to").fullmatch(gap):
        # "Shall be increased to $2,500 after a year" is a step: both figures hold in their time.
        is_future = re.search(
            r"(?i)\b(?:shall|will|may|can) (?:\w+ )?be\b", first.before[-50:] + gap
        )
        is_step = is_future or re.search(
            r"(?i)\b(?:then|thereafter|and|which|but|if)\b|,(?! (?:is|are) now)", gap
        )
        if (is_step and not replacing and "replaced" not in gap) or (
            second.kind != "date"
            and re.search(r"(?i)\b(?:after|if|year \w+|thereafter)\b", second.after[:30])
        ):
            return None
        kept, other = second.figure, first.figure
    elif phrase("formerly").fullmatch(gap):
        kept, other = first.figure, second.figure
    else:
        return None
    before = (
        first.before[: cut.start()].rstrip() + " "
        if (cut := changed or replacing)
        else first.before
    )
    before = re.sub(r"(?i)\b(?:previously|formerly|originally) \Z", "", before)
    after = second.after if kept is second.figure else first.after
    return Mention(replace(kept, per=kept.per or other.per), before, after, first.kind, True)
