"""Whether a sentence states a figure plainly, or bounds it, denies it or works from it."""

import re
from functools import cached_property
from typing import Literal

from topicalign.review.answers.asking import Asked, stems_of
from topicalign.review.answers.candidates import ValueCandidate
from topicalign.review.answers.phrases import has, opens, phrase

Bound = Literal["at least", "at most", "more than", "less than"]

_WINDOW = 600
_NEAR = 80


def picks_greater(words: str) -> bool | None:
    """For "the greater of" or "whichever is less". None if the words have neither or both."""
    words = _plain(words)
    return has("greater", words) if has("greater", words) != has("lesser", words) else None


class Wording:
    """The words around one figure."""

    def __init__(self, candidate: ValueCandidate, asked: Asked) -> None:
        mention, sentence = candidate.mention, candidate.sentence
        self._figure, self._asked = mention.figure, asked
        self._kind, self._role = asked.kind, asked.role_name
        self._is_amendment = mention.is_amendment
        start, stop = self._figure.span[0], self._figure.extent[1]
        before = mention.before if mention.is_amendment else sentence[:start][-_WINDOW:]
        self._before = _plain(before).rpartition(";")[2]
        self._after = _plain(sentence[stop : stop + _WINDOW])
        self._clause = f"{_last_clause(self._before)} {self._after.partition(';')[0]}"

    @property
    def doubt(self) -> str:
        """Why the figure may not be the value. A bound that is understood gives no doubt."""
        before, after = self._before, self._after
        if self._is_denied():
            return "is denied or set aside"
        if self._is_relative():
            return "is part of a formula"
        if self._kind != "place" and picks_greater(self._clause) is not None:
            return "" if self._is_capped_by_law else "is one side of a formula"
        if has("roughly", before):
            return "is an estimate or an example"
        if opens("or_else", after) and not (opens("or_more", after) or opens("or_less", after)):
            return "has an alternative"
        if self._is_stepped():
            return "may change with time"
        if self._role in ("notice", "cure", "deadline") and has("window_of_time", before):
            return f"says when, and may not be the {self._role} period"
        if self._figure.unit == "day" and has("uncounted", self._clause):
            return "leaves some days uncounted"
        is_range = self._kind == "date" and self._role != "made" and before.endswith("between ")
        return "is one end of a range" if is_range else ""

    @property
    def bound(self) -> Bound | None:
        """None also for the bound that the topic itself is: a cap is stated as "at most"."""
        if self._role == "deadline" and has("month_end", self._after[:_NEAR]):
            return "at least"
        if self._kind == "duration" and re.search(r"(?:earlier|sooner) than \Z", self._before):
            return "at most" if self._asked.is_floor else "at least"
        if self._role == "notice" and self._before.endswith("within "):
            return "at most"
        bound = "at most" if self._is_capped_by_law else self._stated_bound
        is_own = self._asked.is_ceiling if bound == "at most" else self._asked.is_floor
        return None if is_own and bound != "less than" else bound

    @property
    def hedge(self) -> str:
        """The first words after the figure that are not known to leave it as it is."""
        if self._kind == "place":
            return ""
        after = phrase("aside").sub("", self._after)
        may_end = self._role in ("renewal", "term", "end", "notice")
        for found in phrase("qualifier").finditer(after):
            rest = after[found.start() :]
            if not (opens("by_agreement", rest) or (may_end and opens("way_out", rest))):
                return found[0]
        if self._kind not in ("amount", "percent") or opens("plain_sequel", after):
            return ""
        word = re.search(r"[\w'’]+|\S", after)
        return "" if not word or self._asked.name.intersection(stems_of(word[0])) else word[0]

    @property
    def _is_capped_by_law(self) -> bool:
        """As in "the lesser of 1% and the most that the law allows"."""
        return picks_greater(self._clause) is False and has("lawful", self._clause)

    @cached_property
    def _stated_bound(self) -> Bound | None:
        before, after, is_date = self._before, self._after, self._kind == "date"
        if self._kind == "place":
            return None
        if has("at_least", before) or opens("or_more", after):
            return "at least"
        if has("at_most", before) or opens("or_less", after) or (is_date and before[-4:] == " by "):
            return "at most"
        if more := phrase("after_date" if is_date else "more").search(before):
            return "at most" if _has_negation(before[: more.start()]) else "more than"
        if less := phrase("before_date" if is_date else "less").search(before):
            return "at least" if _has_negation(before[: less.start()]) else "less than"
        return None

    def _is_denied(self) -> bool:
        before = self._before
        if opens("does_not_hold", self._after) or has("not_needed", _last_clause(before)[-_NEAR:]):
            return True
        if found := phrase("at_least").search(before) or phrase("at_most").search(before):
            lead = before[: found.start()]
            # "Is not limited to" denies the bound, and "shall not exceed a maximum of" sets it.
            is_set = has("more", lead) or has("less", lead)
            is_ban = self._kind == "duration" and self._stated_bound == "at least"
            return not is_set and not is_ban and _is_negated(lead)
        if self._stated_bound and not before.endswith(" by "):
            return False
        if found := phrase("ruled_out").search(before):
            # "May not end it without 90 days' notice" asks for that notice.
            is_exception = found[0].startswith(("without", "except", "save"))
            return not (is_exception and has("not", before[: found.start()]))
        # "Shall not compete for two years" is a ban that lasts that long.
        is_ban = self._kind == "duration" and self._role not in ("notice", "renewal", "deadline")
        return _is_negated(before) and (not is_ban or has("not_lasting", before[-_NEAR // 2 :]))

    def _is_relative(self) -> bool:
        before, after = self._before, self._after
        if self._kind == "place":
            return False
        if self._kind == "date":
            is_start = self._role != "end" and has("lasting_from", before)
            return (has("counted_from", before) and not is_start) or opens("date_plus", after)
        if has("worked_from", before) or opens("onward", after):
            return True
        if has("changed_by", before) and not self._asked.is_about_change:
            return True
        if self._kind == "percent":
            near = f"{before[-2 * _NEAR :]} {after[: 2 * _NEAR]}"
            return has("base_rate", near) or opens("over_a_rate", after)
        if self._kind == "duration":
            is_earned = opens("by_service", f"per {self._figure.per}{after}")
            return is_earned or (self._role == "term" and has("repeated", before))
        return has("instalments", before) and self._role != "recurring"

    def _is_stepped(self) -> bool:
        words = f"{self._before} {self._after}"
        if self._is_amendment or self._asked.is_about_change or self._kind in ("date", "place"):
            return False
        if self._kind == "duration":
            return self._role != "term" and has("first_and_later", words)
        if self._asked.is_floor:  # insurance is kept "for two years thereafter"
            words = re.sub(r"(?:year|month|day)s?\)? thereafter", "", words)
        return has("stepped", words)


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", text.lower())


def _last_clause(words: str) -> str:
    return phrase("clause_start").split(words)[-1]


def _has_negation(words: str) -> bool:
    return has("not", phrase("aside").sub("", words))


def _is_negated(before: str) -> bool:
    """Only the last verb before the figure counts: "if it is not paid, interest is 5%"."""
    clause = _last_clause(phrase("aside").sub("", before))
    if not (verbs := list(phrase("verb").finditer(clause))):
        return False
    subject, predicate = clause[: verbs[-1].start()], clause[verbs[-1].start() :]
    if has("subordinate", subject) and verbs[-1][0] not in ("shall", "will"):
        return False
    return opens("not_after_verb", predicate) or has("no_subject", subject)
