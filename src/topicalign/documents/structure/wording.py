"""What the words at a break say: whether a sentence stops there, and whether they make a title."""

import re
from typing import Literal

from topicalign.text.sentences import CLOSERS, STOPS

Case = Literal["capitals", "title", "sentence"]

# Title case leaves these in lower case, and no title or sentence ends with one.
LINKING_WORDS = (
    "a|an|and|as|at|between|by|for|from|in|into|its|of|on|or|our|per|that|the|their|this|these|to"
    "|under|upon|with|without|your|der|des|die|und|von|de|des|du|et|la|le|del|el|y"
)
_LINKING = frozenset(LINKING_WORDS.split("|"))
# But a verb may keep its particle: "Moving in", "What you pay for".
_PHRASAL = re.compile(r"(?:Wh(?:at|en|ere|o)|How|[A-Z][a-z]++(?<=ing))[a-z ]{0,40} (?:in|on|for)")
_VERBS = frozenset(("are", "has", "have", "is", "may", "means", "must", "shall", "was", "will"))
_NOT_IN_TITLES = re.compile(
    r"""[=@{}|<>:/.!?,;_]  # the search is fast only if it starts with one set of characters
    (?: (?<=[=@{}|<>]) | (?<=:)// | (?<=/)\d\. | (?<=\.)(?:com|org|net)\b  # code and addresses
      | (?<=\w{2}[.!?])\s+[A-Z][a-z]+\ [a-z] | (?<=[,;])$                  # prose
      | (?<=_)__ | (?<=:)\ \W?(?:\d|$)                                     # a form's field
    )""",
    re.VERBOSE,
)
_SPEAKER = re.compile(r"[A-Z]++: [A-Z][a-z]")
# What opens an aside, a form's field or a letter's formula. It names no topic and no speaker.
ASIDE = re.compile(
    r"(?:note|nb|tip|warning|caution|important|(?:for )?example|source|fig(?:ure)?|table"
    r"|by|sincerely|regards|signed|name|date|title|yes|no|okay|thanks)"
    r"\b\s*[\d.]*(?:$|:|(?<=[\d.]))"
    r"|(?:action|decision|present|attendees|apologies|dated|its|attention|signature):"
    r"|version \d|copyright [(©\[\d]|last (?:updated|modified|revised)|sent from "
    r"|(?:dear|hi|hello|yours|sehr geehrter?|hallo|chère|cher|bonjour)(?: |$)",
    re.IGNORECASE,
)
_ITEM_ENDS = (":", ";", "; and", "; or", ", and", ", or")
_LOWER_CASE_WORD = re.compile(r"(?!o\s|[ivx]++(?:\.|$))[a-zß-ÿ]++(?:[\s,;'’-]|(?<=[a-z]{2})\.)")
_UNCAPITALISED = re.compile(r"\b(?!(?:of|and|or|to|the|for|in|on|by|with|upon|a)\b)[a-z]{2}")
_FIGURE = re.compile(r"[A-Za-z]{3}.*(?:[$£€%]|\d{3}|:\s*\S)|\d{4}")
_LETTERS = re.compile(r"[A-Za-z]{2}")
_LONGEST_NAME = 70
_LONGEST_UNSPACED_TITLE = 25
_LONGEST_TITLE = 100
_SHORTEST_BROKEN_LINE = 30  # characters; a shorter one may be a title or a form's field


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def ends_with_stop(text: str) -> bool:
    bare = text.rstrip(CLOSERS)
    return bool(bare) and bare[-1] in STOPS


def ends_item(text: str) -> bool:
    return text.endswith(_ITEM_ENDS)


def runs_on(before: str, after: str) -> bool:
    """Whether the words on the two sides of a break plainly belong to one sentence."""
    if ends_with_stop(before):
        return False
    return after[0].islower() or before[-1] in ",-(" or _dangles(before)


def resumes(line: str) -> bool:
    """Whether a line opens with a word in lower case, which is not a list's "a)" or "o"."""
    return line[:1].islower() and bool(_LOWER_CASE_WORD.match(line))


def breaks_off_before(before: str, after: str) -> bool:
    """Like `runs_on`, but sure enough to overrule a blank line."""
    if len(before) < _SHORTEST_BROKEN_LINE or not (before[-1].isalnum() or before[-1] in ',)”"'):
        return False
    if ends_with_stop(before) or ends_item(before):
        return False
    if resumes(after):
        return len(before) > _LONGEST_TITLE or title_case(before) != "title"
    return before.endswith((" the", " a", " an", " of", " any", " such")) and after[0].isalpha()


def _dangles(text: str) -> bool:
    return text[text.rfind(" ") + 1 :] in _LINKING and not _PHRASAL.fullmatch(text)


def only_names(sentence: str) -> bool:
    """Whether it is a few capitalised words that state no figure."""
    return (
        len(sentence) <= _LONGEST_NAME
        and sentence.isascii()
        and bool(_LETTERS.search(sentence))
        and not _UNCAPITALISED.search(sentence)
        and not _FIGURE.search(sentence)
    )


def title_case(title: str) -> Case | None:
    """How a possible title is capitalised, or None if it does not read like a title."""
    first = title.lstrip("(")[:1]
    if not first.isalpha() or first.islower() or len(title) < 2:
        return None
    if _dangles(title) or _NOT_IN_TITLES.search(title) or _SPEAKER.match(title):
        return None
    words = title.split()
    if not first.isupper():  # a script without capitals
        return "sentence" if len(title) <= _LONGEST_UNSPACED_TITLE * len(words) else None
    if title.isupper():
        return "capitals"
    lower = [word for word in words if word[0].islower() and word not in _LINKING]
    if not lower:
        return "title"
    return "sentence" if words[0].startswith(("Wh", "How")) or _VERBS.isdisjoint(lower) else None
