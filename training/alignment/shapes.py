"""The shapes in which users bring documents, made from labelled ones by hiding or cutting."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, groupby
from random import Random

from topicalign.documents.document import Clause, Document, Heading
from training.alignment.labelled import UNLISTED, Line, Text, is_listed

Shape = Callable[[Text, Random], Text]
# Model-written ways in which a form or a list of questions leads into each of its parts.
_LEAD_INS = (
    "What is known about the {} of {}?",
    "This part gives the {} for {}.",
    "{} ({}):",
    "The {} of {} is as follows.",
)


def as_document(text: Text, id: str) -> Document:
    gaps = ["\n\n" if line.opens_paragraph else " " for line in text]
    pieces = [gap + line.text for gap, line in zip(["", *gaps[1:]], text, strict=True)]
    ends = accumulate(map(len, pieces))
    numbered = list(enumerate(text))
    return Document(
        id,
        "".join(pieces),
        tuple((end - len(line.text), end) for end, line in zip(ends, text, strict=True)),
        tuple(at for at, line in numbered if line.opens_paragraph or not at),
        tuple(replace(line.heading, sentence=at) for at, line in numbered if line.heading),
        tuple(Clause(at, line.clause) for at, line in numbered if line.clause),
    )


def parts(text: Text) -> list[Text]:
    return [list(run) for _, run in groupby(text, key=lambda line: line.label)]


def joined(pieces: list[Text]) -> Text:
    opened = ([replace(part[0], opens_paragraph=True), *part[1:]] for part in pieces if part)
    return [line for part in opened for line in part]


def _without_headings(text: Text, hidden: Callable[[Heading], bool]) -> Text:
    """The sentence after a hidden heading takes its place, and its number."""
    kept, gone = [], None
    for line in text:
        if line.heading and hidden(line.heading):
            gone = line
            continue
        if gone:
            line = replace(line, opens_paragraph=True, clause=line.clause or gone.clause)
        kept.append(line)
        gone = None
    return kept


def shown(text: Text, _: Random) -> Text:
    return text


def untitled(text: Text, _: Random) -> Text:
    """Clauses keep their numbers, and lose their titles."""
    return _without_headings(text, lambda _: True)


def inner_untitled(text: Text, chance: Random) -> Text:
    """Only the outer sections have titles. Some catch-all sections become one paragraph."""
    levels = sorted(line.heading.level for line in text if line.heading)
    outer = levels[min(3, len(levels) - 1)] if levels else 0
    kept = _without_headings(text, lambda heading: heading.level > outer)
    if chance.random() < 0.5:
        return kept
    inside, result = False, []
    for line in kept:
        inside = line.heading.title.lower().startswith("misc") if line.heading else inside
        runs_on = inside and not line.heading
        result.append(replace(line, opens_paragraph=False, clause=None) if runs_on else line)
    return result


def paragraphs(text: Text, chance: Random) -> Text:
    return [replace(line, clause=None) for line in untitled(text, chance)]


def short_paragraphs(text: Text, chance: Random) -> Text:
    """As in manuals and web pages."""
    return [
        replace(line, opens_paragraph=line.opens_paragraph or chance.random() < 0.45)
        for line in paragraphs(text, chance)
    ]


def one_line(text: Text, chance: Random) -> Text:
    return [replace(line, opens_paragraph=False) for line in paragraphs(text, chance)]


def numbered(text: Text, chance: Random) -> Text:
    """Each section has a heading that shows where it starts, and not what it is about."""
    return joined(
        [
            piece
            for n, part in enumerate(parts(paragraphs(text, chance)), 1)
            for piece in (
                [Line(f"Section {n}", part[0].label, True, Heading(0, 1, "", str(n)), str(n))],
                part,
            )
        ]
    )


def abridged(text: Text, chance: Random) -> Text:
    """The first few sentences of each section, under its heading."""
    return [line for part in parts(text) for line in part[: chance.randint(4, 12)]]


def brief(text: Text, chance: Random) -> Text:
    """Like a short contract: one paragraph a subject, some left out, loosely in order."""
    firsts = {part[0].label: part for part in reversed(parts(paragraphs(text, chance)))}
    kept = [
        [replace(line, opens_paragraph=False) for line in part[: chance.randint(2, 6)]]
        for label, part in reversed(firsts.items())
        if label and chance.random() < (0.88 if is_listed(label) else 0.2)
    ]
    return joined(_disordered(kept[:14], chance, chance.choice((0, 0.1, 0.3))))


def titled(text: Text, _: Random) -> Text:
    """Each section under its subject's name."""
    names = ((part[0].label.removeprefix(UNLISTED), part) for part in parts(text))
    return joined(
        [
            piece
            for name, part in names
            for piece in ([Line(name, part[0].label, True, Heading(0, 1, name))], part)
        ]
    )


def shuffled(text: Text, chance: Random) -> Text:
    return joined(_disordered(parts(text), chance, 1.0))


def _disordered(pieces: list[Text], chance: Random, disorder: float) -> list[Text]:
    places = [at + chance.gauss(0, disorder * len(pieces)) for at in range(len(pieces))]
    return [pieces[at] for at in sorted(range(len(pieces)), key=places.__getitem__)]


def led_in(text: Text, chance: Random) -> Text:
    """Most sections open with a set phrase, as in a form whose headings are not marked."""
    subject = max(re.findall(r"\w+", " ".join(line.text for line in text[:3])) or [""], key=len)
    pieces = []
    for part in parts(paragraphs(text, chance)):
        label = part[0].label
        if is_listed(label) and chance.random() < 0.8:
            phrase = _LEAD_INS[len(label) % len(_LEAD_INS)].format(label.lower(), subject)
            part = [Line(phrase, label), replace(part[0], opens_paragraph=False), *part[1:]]
        pieces.append(part)
    return joined(pieces)


def reworded(line: Line, chance: Random, share: float) -> Line:
    """With about `share` of its words lost or turned into figures."""
    words = [
        word if chance.random() > share else chance.choice(("", str(chance.randrange(99))))
        for word in line.text.split()
    ]
    return line if line.heading else replace(line, text=" ".join(filter(None, words)) or line.text)


def repetitive(text: Text, chance: Random) -> Text:
    """Each section says one thing many times, as schedules and logs do."""
    longest = (max(part, key=lambda line: len(line.text)) for part in parts(text))
    return joined(
        [
            [reworded(Line(line.text, line.label), chance, 0.06) for _ in range(count)]
            for line in longest
            for count in [chance.randint(3, 10)]
        ]
    )


def clauses(text: Text) -> Text:
    """Each innermost section, or each paragraph where there are no headings, is its own label."""
    has_headings, count, result = any(line.heading for line in text), 0, []
    for before, line in zip([None, *text], text, strict=False):
        opens = line.heading if has_headings else line.opens_paragraph
        count += bool(opens and not (before and before.heading))
        result.append(replace(line, label=f"clause {count}"))
    return result


def revised(text: Text, chance: Random) -> Text:
    """A version of a text: clauses dropped, one moved, and some words changed."""
    kept = [part for part in parts(text) if chance.random() > 0.1] or parts(text)
    if kept:
        kept.insert(chance.randrange(len(kept)), kept.pop(chance.randrange(len(kept))))
    share = chance.choice((0, 0.03, 0.1, 0.25))
    return [reworded(line, chance, share) for line in joined(kept)]


def chain(*shapes: Shape) -> Shape:
    def chained(text: Text, chance: Random) -> Text:
        for shape in shapes:
            text = shape(text, chance)
        return text

    return chained


def tucked(text: Text, chance: Random) -> Text:
    """Some subjects lose their section, and keep a paragraph of it under another's heading."""
    pieces = parts(text)
    for _ in range(1 + len(pieces) // 6 if len(pieces) > 3 else 0):
        gone = pieces.pop(chance.randrange(len(pieces)))
        host = max(chance.sample(pieces, 2), key=len)
        prose = [Line(x.text, x.label) for x in gone if not x.heading and len(x.text) > 40]
        places = [at for at in range(2, len(host)) if host[at].opens_paragraph] + [len(host)]
        at = chance.choice([at for at in places if not host[at - 1].heading] or [len(host)])
        host[at:at] = joined([prose[: chance.randint(1, 3)]])
    return joined(pieces)
