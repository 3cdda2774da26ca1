"""What the evidence states: the chosen figure, any second one in its role, and what is unclear."""

from collections.abc import Sequence
from dataclasses import dataclass

from topicalign.review.answers.asking import Asked
from topicalign.review.answers.candidates import ValueCandidate
from topicalign.review.answers.choice import Choice
from topicalign.review.answers.phrases import has, opens
from topicalign.review.answers.second_figures import differing, is_another_sum, picked, shares_role
from topicalign.review.answers.wording import Bound, Wording, picks_greater
from topicalign.text.values import Figure

# A value with less than two chances in three of being the right one is worth a person's look.
_SURE_CHANCE = 2 / 3
_FEW_WORDS = 8  # as in a form's "Governing law | Ohio"


@dataclass(frozen=True)
class Statement:
    """`others` hold as well as `figure`, or in its place: the other end of a range, a later step.

    With a `doubt`, no rule is decided. The figure is not surely the value if `is_unsure`.
    """

    figure: Figure
    others: tuple[Figure, ...] = ()
    bound: Bound | None = None
    doubt: str = ""
    is_unsure: bool = False
    hedge: str = ""
    """Words that may qualify the figure. They keep it from meeting a rule, and no more."""

    @property
    def caveat(self) -> str:
        """Why the value is worth a person's look, if it is."""
        figure, written = self.figure, as_written(self.figure)
        if self.doubt:
            return f"{written} {self.doubt}"
        if figure.flaw:
            return f"{written} may be misread: {figure.flaw}"
        if figure.rival:
            return f"{written} could be {figure.normal} or {figure.rival}"
        if self.others:
            return f"the text gives {as_written(self.others[0])} as well as {written}"
        if self.bound in ("more than", "less than"):
            return f"{written} is only a bound"
        return f"{written} may be the figure for something else" if self.is_unsure else ""


def as_written(figure: Figure) -> str:
    if figure.kind == "place":
        return figure.normal
    text = " ".join(figure.text.split())
    # A typed value's text holds its rate already.
    return f"{text} per {figure.per}" if figure.per and not figure.per_span else text


def statement_of(
    choice: Choice, candidates: Sequence[ValueCandidate], asked: Asked, following: str
) -> Statement:
    """`candidates` include those of the sentence `following` the first passage."""
    chosen = choice.candidate
    rest = differing(chosen, candidates)
    others = [other for other in rest if shares_role(other, chosen, asked)]
    if len(others) == 1 and (pick := picked(chosen, others[0], asked)):
        if picks_greater(chosen.sentence) is not None:
            return Statement(pick.figure)
        chosen, others = pick, [each for each in (chosen, *others) if each is not pick]
    # Figures that are plainly something else take from its chance, but are no reason for doubt.
    cited = [other for other in rest if not other.follows_evidence]
    is_named = asked.is_size and bool(cited) and (asked.is_floor or chosen.features["name_nearby"])
    is_alone = is_named and all(is_another_sum(other, chosen, asked) for other in cited)
    is_step = asked.is_size and not others and opens("later_step", following)
    wording = Wording(chosen, asked)
    return Statement(
        chosen.figure,
        tuple(other.figure for other in others),
        wording.bound,
        wording.doubt or ("may change with time" if is_step else _role_doubt(chosen, asked)),
        choice.chance < _SURE_CHANCE and not others and not is_alone,
        wording.hedge,
    )


def _role_doubt(chosen: ValueCandidate, asked: Asked) -> str:
    """A figure that won only for want of a better one is no answer to a rule."""
    if chosen.has_role or chosen.features.get("role_before"):
        return ""
    if chosen.features.get("other_role_only") and asked.kind in ("duration", "place"):
        return "seems to be the figure for something else"
    is_prose = len(words := chosen.sentence.split()) > _FEW_WORDS
    if asked.role_name != "notice":
        return "is not said to be the law" if asked.role_name == "law" and is_prose else ""
    if has("no_notice", " ".join(words)):
        return "stands where no notice is needed"
    is_unnamed = is_prose and not has("notice", chosen.sentence)
    return "is not said to be a period of notice" if is_unnamed else ""
