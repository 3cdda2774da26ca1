"""Seeded revisions of real contracts, with the truth about each edit. Benchmarks use them too.

Nothing here uses topicalign, so the truth owes nothing to how it reads a text. A rewritten clause
is the clause of the same title in another contract. A recast one keeps some of its own phrases, in
another order, among phrases from elsewhere in its contract.
"""

import random
import re
import textwrap
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from rapidfuzz.distance import Indel

IN_PLACE = (
    "figure",
    "modal",
    "negation",
    "words",
    "sentence added",
    "sentence removed",
    "retitled",
)
WHOLE = ("added", "removed", "replaced", "replaced by its neighbour")
TO_PAIR = ("moved", "moved and reworded", "split", "merged")
REWRITTEN = ("recast", "rewritten", "rewritten and moved", "rewritten and retitled")
KINDS = (*REWRITTEN, *TO_PAIR, *WHOLE, *IN_PLACE)

_CLAUSE = re.compile(
    r"(?P<label>(?:Section )?\d{1,2}(?:\.\d{1,2})*\.?\s+|\([a-z]\)\s+)?"
    r"(?:(?P<title>[A-Z][A-Za-z-]+(?:,? (?:[A-Z][A-Za-z-]+|of|and|to|on)){0,4})"
    r"(?P<joint>\.?\n\n|\.\s+))?"
    r"(?P<body>[A-Z\"“][^|]*[a-z)]\.)",
)
_ITEM = re.compile(r"\((?:[a-z]|[ivx]+|\d)\)")
_HEADING = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?\s+[A-Z][A-Za-z, -]{2,50}\.?")
_NUMBER = re.compile(r"(?:Section )?(\d{1,2}(?:\.\d{1,2})+|\d{1,2}(?=\.))\.?\s+[A-Z]")
_REFERENCE = re.compile(r"(?<=\b[Ss]ection )\d+(?:\.\d+)*+(?!\w| of (?!this))")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}\.)\s+(?=[A-Z][a-z])")
_FIGURE = re.compile(r"(?<=\$)\d[\d,]*\d|(?<=[( ])\d+(?=\)? (?:days|months|years))")
_PARTY = re.compile(r"(?<=[a-z] )[A-Z][a-z]{4,}(?= shall)")
# Two clauses of such a title need have nothing in common.
_VAGUE_TITLES = {"general", "generally", "miscellaneous", "other", "in general", "definitions"}
_NEW_TITLES = ("Further Terms", "Special Provisions", "Additional Undertakings")
_FEWEST_WORDS, _MOST_WORDS = 15, 200


@dataclass(frozen=True)
class Clause:
    label: str
    title: str
    body: str
    joint: str = ". "

    def text(self, **changed):
        label, title, body, joint = (vars(self) | changed).values()
        return f"{label}{title}{joint}{body}" if title else label + body


@dataclass
class Edit:
    """The spans of the paragraphs that it touched, and the words that it took out and put in."""

    kind: str
    old: list = field(default_factory=list)
    new: list = field(default_factory=list)
    gone: Counter = field(default_factory=Counter)
    come: Counter = field(default_factory=Counter)


@dataclass(frozen=True)
class Revision:
    old: str
    new: str
    edits: list[Edit]
    renamed: tuple[str, str] | None


def words(text):
    return re.findall(r"[a-z]+|\d+", _ITEM.sub("", text.lower()))


def paragraphs(text):
    """A numbered heading stays with the paragraph under it."""
    found = []
    for part in filter(None, map(str.strip, re.split(r"\n\s*\n", text))):
        if found and _HEADING.fullmatch(found[-1]) and part[0].isalpha():
            found[-1] += f"\n\n{part}"
        else:
            found.append(part)
    return found


def as_clause(paragraph):
    if _FEWEST_WORDS <= len(paragraph.split()) <= _MOST_WORDS and (
        m := _CLAUSE.fullmatch(paragraph)
    ):
        return Clause(
            m["label"] or "", m["title"] or "", " ".join(m["body"].split()), m["joint"] or ". "
        )
    return None


class Reviser:
    """The texts lend each other their clauses."""

    def __init__(self, texts):
        self.texts = texts
        self._by_title = defaultdict(list)
        for number, text in enumerate(texts):
            for clause in filter(None, map(as_clause, paragraphs(text))):
                if clause.title and clause.title.lower() not in _VAGUE_TITLES:
                    self._by_title[clause.title.lower()].append((number, clause))

    def revise(self, number, seed, kinds=KINDS):
        """One edit of each kind that the text has room for, and then what is no change."""
        return _Draft(self, number, random.Random(f"{number} {seed}")).revise(kinds)

    def counterparts(self, number, clause):
        return [
            other
            for owner, other in self._by_title.get(clause.title.lower(), ())
            if owner != number
            and Indel.normalized_similarity(words(clause.body), words(other.body)) < 0.5
        ]

    def stranger(self, number, chance, titles):
        """A clause whose title has no word of the given ones."""
        taken = {word[:5] for title in titles for word in words(title) if len(word) > 3}
        free = [t for t in self._by_title if taken.isdisjoint(word[:5] for word in words(t))]
        while True:
            owner, clause = chance.choice(self._by_title[chance.choice(free)])
            if owner != number and clause.body[:60] not in self.texts[number]:
                return clause


class _Draft:
    def __init__(self, reviser, number, chance):
        self.reviser, self.number, self.chance = reviser, number, chance
        self.old = paragraphs(reviser.texts[number])
        self.renamed = None
        self.base = self._renamed(self._renumbered(self.old))
        # What stands in each old paragraph's place: texts, each with its edit or None.
        self.slots = [[(text, None)] for text in self.base]
        uses = Counter(" ".join(words(text)[-12:]) for text in self.old)
        self.free = {
            at: clause
            for at, text in enumerate(self.base)
            if (clause := as_clause(text)) and uses[" ".join(words(self.old[at])[-12:])] == 1
        }
        self.titles = [clause.title for clause in self.free.values()]
        self.edits = []

    def revise(self, kinds):
        for kind in kinds:
            for at in self.chance.sample(list(self.free), len(self.free)):
                if (texts := self._edited(kind, at, self.free[at])) is not None:
                    self._apply(kind, at, texts)
                    break
        old, starts = _joined(self.old)
        for edit in self.edits:
            edit.old = [(starts[at], starts[at] + len(self.old[at])) for at in edit.old]
        placed = [entry for slot in self.slots for entry in slot]
        texts = self._restyled([text for text, _ in placed])
        new, starts = _joined(texts)
        for start, text, (_, edit) in zip(starts, texts, placed, strict=True):
            if edit:
                edit.new.append((start, start + len(text)))
        return Revision(old, new, self.edits, self.renamed)

    def _apply(self, kind, at, texts):
        if kind == "replaced by its neighbour":  # which the old version then never had
            self.old[at + 1], self.slots[at + 1] = "", []
            del self.free[at + 1]
        taken = {"added": [], "merged": [at, at + 1]}.get(kind, [at])
        before = Counter(word for own in taken for word in words(_unlabelled(self.base[own])))
        after = Counter(word for text in texts for word in words(_unlabelled(text)))
        written = Counter(word for own in taken for word in words(self.old[own]))
        edit = Edit(kind, taken, [], (before - after) & written, after - (before | written))
        self.edits.append(edit)
        for own in taken:
            self.slots[own] = []
        target = self._far_from(at) if "moved" in kind.split() else at
        self.slots[target][:0] = [(text, edit) for text in texts]
        for own in {at, target, *taken}:
            self.free.pop(own, None)

    def _far_from(self, at):
        """Past more text than the clause has, and text that stays: else that is what has moved."""
        places = [own for own in self.free if abs(own - at) > 6]
        return self.chance.choice(places) if places else None

    def _edited(self, kind, at, clause):
        """The paragraphs that take the clause's place, or None if it does not suit the edit."""
        chance, body = self.chance, clause.body
        sentences = _SENTENCE_END.split(body)
        if "moved" in kind.split() and self._far_from(at) is None:
            return None
        match kind:
            case "figure" if found := _FIGURE.search(body):
                return [clause.text(body=f"{body[: found.start()]}7{body[found.start() :]}")]
            case "modal" if " shall " in body:
                return [clause.text(body=body.replace(" shall ", " may ", 1))]
            case "negation" if found := re.search(r" (?:shall|will|may|is) (?!not)", body):
                return [clause.text(body=f"{body[: found.end()]}not {body[found.end() :]}")]
            case "words" | "moved and reworded":
                return [clause.text(body=self._reworded(body))]
            case "sentence added":
                sentence = _SENTENCE_END.split(self._stranger().body)[0]
                sentences.insert(chance.randint(1, len(sentences)), sentence)
                return [clause.text(body=" ".join(sentences))]
            case "sentence removed" if len(sentences) > 2:
                del sentences[chance.randrange(1, len(sentences))]
                return [clause.text(body=" ".join(sentences))]
            case "retitled" if clause.title:
                return [clause.text(title=chance.choice(_NEW_TITLES))]
            case "added" | "replaced":
                other = self._stranger()
                label = clause.label if kind == "replaced" else ""
                return [
                    clause.text(label=label, title=clause.title and other.title, body=other.body)
                ]
            case "removed" if not self._is_referred_to(clause):
                return []
            case "replaced by its neighbour" if self._may_follow(at, clause):
                return [self.base[at + 1]]
            case "recast":
                return [clause.text(body=self._recast(body))]
            case "moved":
                return [clause.text()]
            case "split" if len(sentences) > 1:
                cut = chance.randrange(1, len(sentences))
                rest = Clause("", chance.choice(_NEW_TITLES), " ".join(sentences[cut:]))
                return [clause.text(body=self._reworded(" ".join(sentences[:cut]))), rest.text()]
            case "merged" if (following := self.free.get(at + 1)) and not self._is_referred_to(
                following
            ):
                return [clause.text(body=f"{body[:-1]}; and furthermore {following.body}")]
            case _ if kind in REWRITTEN and (
                others := self.reviser.counterparts(self.number, clause)
            ):
                title = chance.choice(_NEW_TITLES) if "retitled" in kind else clause.title
                return [clause.text(title=title, body=chance.choice(others).body)]
        return None

    def _is_referred_to(self, clause):
        """A reference to a number that has gone would have nothing to follow."""
        number = _NUMBER.match(clause.text())
        return number and any(number[1] in _REFERENCE.findall(text) for text in self.base)

    def _may_follow(self, at, clause):
        following = self.free.get(at + 1)
        return following and not (self._is_referred_to(clause) or self._is_referred_to(following))

    def _recast(self, body):
        def phrases(text):
            own = [word.strip(".") for word in text.split() if word.strip(".,").isalpha()]
            return [" ".join(own[at : at + 3]) for at in range(0, len(own), 3)]

        own, others = phrases(body), phrases(" ".join(self.chance.choices(self.base, k=9)))
        kept = self.chance.sample(own, round(len(own) * self.chance.uniform(0.3, 0.7)))
        kept += self.chance.choices(
            others or own, k=round(len(own) * self.chance.uniform(0.1, 0.5))
        )
        text = " ".join(self.chance.sample(kept, len(kept)))
        return f"{text[:1].upper()}{text[1:].rstrip(',')}."

    def _stranger(self):
        other = self.reviser.stranger(self.number, self.chance, self.titles)
        self.titles.append(other.title)
        return other

    def _reworded(self, body):
        own = body.split(" ")
        for new in self.chance.sample(["reasonably", "in good faith", "promptly and fully", ""], 2):
            plain = [at for at, word in enumerate(own) if at and word.isalpha() and word.islower()]
            if plain:
                own[self.chance.choice(plain)] = new
        return " ".join(filter(None, own))

    def _renumbered(self, texts):
        """Half the time, every clause's first number is one higher, and references follow."""
        numbers = {found[1] for text in texts if (found := _NUMBER.match(text))}
        if self.chance.random() < 0.5:
            return texts

        def raised(number):
            first, dot, rest = number.partition(".")
            return f"{int(first) + 1}{dot}{rest}" if number in numbers else number

        def renumbered(text):
            found = _NUMBER.match(text)
            head = text[: found.start(1)] + raised(found[1]) if found else ""
            return head + _REFERENCE.sub(
                lambda m: raised(m[0]), text[found.end(1) if found else 0 :]
            )

        return list(map(renumbered, texts))

    def _renamed(self, texts):
        """A third of the time, a party has another name throughout."""
        parties = Counter(party for text in texts for party in _PARTY.findall(text))
        if self.chance.random() > 1 / 3 or not parties or parties.most_common(1)[0][1] < 3:
            return texts
        self.renamed = party, name = parties.most_common(1)[0][0], "Obligant"
        return [re.sub(rf"\b{party}\b", name, text) for text in texts]

    def _restyled(self, texts):
        """Half the time other line wraps, and half the time other quotes."""
        if self.chance.random() < 0.5:
            options = {"break_long_words": False, "break_on_hyphens": False}
            texts = [textwrap.fill(t, 78, **options) if "\n" not in t else t for t in texts]
        if self.chance.random() < 0.5:
            texts = [re.sub(r'"(?=\w)', "“", t).replace('"', "”").replace("'", "’") for t in texts]
        return texts


def _unlabelled(text):
    found = _CLAUSE.fullmatch(text)
    return text[len(found["label"] or "") :] if found else text


def _joined(texts):
    starts, position = [], 0
    for text in texts:
        starts.append(position)
        position += len(text) + 2 if text else 0
    return "\n\n".join(filter(None, texts)), starts


def overlap(span, spans):
    return sum(max(0, min(span[1], end) - max(span[0], start)) for start, end in spans)
