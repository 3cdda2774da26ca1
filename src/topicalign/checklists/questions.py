"""Topics that are worded as questions: the kind of answer that each asks for."""

import re

from topicalign.checklists.topic import Answer

_AUXILIARY = (
    r"(?:(?:is|are|was|were|do|does|did|has|have|had|could|would|should|must|need)(?:n['’]t)?"
    r"|am|can|cannot|can['’]t|may|might|will|won['’]t|shall)"
)
_PERIODS = r"(?:business |working |calendar )?(?:minutes|hours|days|weeks|months|years)"
_WHAT_IS = r"what(?:['’]s| is| are) the (?:\w+ )?"
_OPENINGS: tuple[tuple[str, Answer | None], ...] = (
    (rf"how (?:long|soon|quickly|many {_PERIODS})", "duration"),
    (r"how much (?:\w+ )?(?:notice|time|warning)", "duration"),
    (rf"{_WHAT_IS}(?:notice period|duration|time limit)", "duration"),
    (r"what (?:percent|percentage|share)|how much interest", "percent"),
    (rf"{_WHAT_IS}(?:interest rate|percentage)", "percent"),
    (r"how much|what does .* cost", "amount"),
    (rf"{_WHAT_IS}(?:price|fee|cost|rent|salary|deposit)s?(?=\W*$)", "amount"),
    (r"how many", "number"),
    (r"(?:by |until |from )?when(?![^?]*,)|(?:on |by )?(?:what|which) date", "date"),
    (rf"{_WHAT_IS}date", "date"),
    (r"(?:in |under )?(?:what|which) (?:country|state|laws?)", "place"),
    (r"(?:who|whom|whose|what|which|where|why|how)", None),
)  # fmt: skip
# "Do not sell" and "May payments" are headings, so without a question mark a subject must follow.
_UNMARKED = re.compile(rf"{_AUXILIARY} (?:i|we|you|they|he|she|it|there|the|an?|my|our|this)\b")
_STATEMENT = re.compile(rf"(?!.*\b(?:wh(?:o|om|at|ich|en|ere|y)|how)\b).+ {_AUXILIARY} \w")
_CLAUSE = re.compile(r"[,;:.]\s+(?:(?:and|but|so|then)\s+)?")


def yes_or_no(typed: str) -> str | None:
    word = typed.strip(" .!").casefold()
    return "yes" if word in ("yes", "y", "true") else "no" if word in ("no", "n", "false") else None


def answer_asked(name: str) -> Answer | None:
    """The question may follow a situation, as in "If I leave early, will I be charged?"."""
    wording = name.lower().lstrip("0123456789.)-•*\"'“ ")
    is_marked = "?" in wording
    clauses = [wording, *(wording[cut.end() :] for cut in _CLAUSE.finditer(wording) if is_marked)]
    for clause in clauses:
        if _UNMARKED.match(clause) or (is_marked and re.match(rf"{_AUXILIARY}\b", clause)):
            return "yes/no"
        for opening, answer in _OPENINGS:
            if is_marked and re.match(rf"(?:{opening})\b", clause):
                return answer
    return "yes/no" if is_marked and _STATEMENT.match(wording) else None
