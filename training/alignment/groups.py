"""The groups of documents that alignment is fitted on, drawn from the families with a seed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from training.alignment import shapes as s
from training.alignment.labelled import Family, Text, is_listed

_PROSE = {
    "shown": (s.shown, 2),
    "paragraphs": (s.paragraphs, 5),
    "short paragraphs": (s.short_paragraphs, 3),
    "numbered": (s.numbered, 3),
    "numbered, short": (s.chain(s.short_paragraphs, s.numbered), 1),
    "one line": (s.one_line, 2),
    "one line, short": (s.chain(s.abridged, s.one_line), 1),
    "brief": (s.brief, 2),
    "form": (s.chain(s.brief, s.led_in), 2),
    "form, long": (s.led_in, 1),
    "form, one line": (s.chain(s.brief, s.led_in, s.one_line), 1),
    "shuffled": (s.chain(s.paragraphs, s.shuffled), 1),
}
_LEGAL = {
    "shown": (s.shown, 10),
    "inner untitled": (s.inner_untitled, 4),
    "untitled": (s.untitled, 3),
    "paragraphs": (s.paragraphs, 2),
    "brief": (s.brief, 3),
    "brief, titled": (s.chain(s.brief, s.titled), 1),
    "one line": (s.chain(s.brief, s.one_line), 1),
}
# For each genre: its shapes with how often each is drawn, and its share of the groups.
_GENRES = {
    "article": (_PROSE, 0.33),
    "paper": (_PROSE, 0.18),
    "policy": (_PROSE | {"shown": (s.shown, 4)}, 0.12),
    "contract": (_LEGAL, 0.24),
    "folder": ({"shown": (s.shown, 4), "paragraphs": (s.paragraphs, 1)}, 0.1),
}
_SMALL = (2, 2, 2, 3, 4, 4, 4, 6)
_LARGE = (10, 12, 20, 30, 40)


@dataclass(frozen=True)
class Group:
    genre: str
    shape: str
    texts: list[Text]


def draw_groups(families: list[Family], n_small: int, n_large: int, seed: int) -> list[Group]:
    chance, headed = Random(seed), [family for family in families if family.genre != "folder"]
    drawn = [
        *_of_one_kind(families, n_small, _SMALL, chance),
        *_of_one_kind(families, n_large, _LARGE, chance),
        *(_versions(families, chance) for _ in range(n_small // 8)),
        *(_digests(headed, chance) for _ in range(n_small // 6)),
        *(_unrelated(families, chance) for _ in range(n_small // 24)),
    ]
    return [group for group in drawn if all(group.texts)]


def _of_one_kind(
    families: list[Family], count: int, sizes: tuple[int, ...], chance: Random
) -> Iterator[Group]:
    for genre, (shapes, share) in _GENRES.items():
        if sizes is _LARGE and "one line, short" in shapes:  # where rounds have most to learn
            shapes = shapes | {"one line": (s.one_line, 8)}
        own = [f for f in families if f.genre == genre and len(f.texts) >= min(sizes)]
        for _ in range(round(count * share) if own else 0):
            (family,) = chance.choices(own, [len(f.texts) ** 0.5 for f in own])
            (name,) = chance.choices(list(shapes), [weight for _, weight in shapes.values()])
            size = min(chance.choice(sizes), len(family.texts), 12 if genre == "contract" else 99)
            texts = chance.sample(family.texts, size)
            if genre not in ("contract", "folder") and chance.random() < 0.5:
                texts = _of_one_form(texts, chance)
                texts = _with_boilerplate(texts, chance) if chance.random() < 0.3 else texts
            texts = [shapes[name][0](text, chance) for text in texts]
            if name == "brief" and chance.random() < 0.5:
                texts = [s.titled(t, chance) if chance.random() < 0.5 else t for t in texts]
            if 2 < size < min(_LARGE) and chance.random() < 0.2:
                texts += [s.revised(text, chance) for text in texts[: chance.randint(1, 2)]]
            yield Group(genre, name, texts)


def _of_one_form(texts: list[Text], chance: Random) -> list[Text]:
    """Only the few commonest subjects, each at a length of its own, as a house style has them."""
    uses = Counter(label for text in texts for label in dict.fromkeys(x.label for x in text))
    common = [label for label, _ in uses.most_common() if is_listed(label)][: chance.randint(4, 7)]
    most = {label: chance.choice((3, 6, 12, 40, 80)) for label in common}
    return [
        s.joined([part[: most.get(part[0].label, 0)] for part in s.parts(text)]) for text in texts
    ]


def _with_boilerplate(texts: list[Text], chance: Random) -> list[Text]:
    """Half the subjects also have standard sentences, of which most documents repeat many."""
    longest = sorted((part for text in texts for part in s.parts(text)), key=len)
    standard = {part[0].label: [x for x in part if not x.heading][:24] for part in longest}
    standard = {label: lines for label, lines in standard.items() if chance.random() < 0.5}

    def padded(part: Text) -> Text:
        lines = standard.get(part[0].label, [])
        blocks = [lines[at : at + 4] for at in range(0, len(lines), 4) if chance.random() < 0.6]
        own = [line for line in part[1:] if line not in lines]
        return s.joined([part[:1] + own[:2], *blocks, own[2:]]) if lines else part

    return [s.joined([padded(part) for part in s.parts(text)]) for text in texts]


def _versions(families: list[Family], chance: Random) -> Group:
    family = chance.choice([f for f in families if f.genre in ("contract", "policy")])
    shape = chance.choice(
        (s.shown, s.paragraphs, s.paragraphs, s.brief, s.chain(s.brief, s.titled))
    )
    text = s.clauses(shape(chance.choice(family.texts), chance))
    return Group("versions", "versions", [s.revised(text, chance) for _ in range(_few(chance))])


def _few(chance: Random) -> int:
    return chance.choice((2, 2, 3, 4))


def _digests(families: list[Family], chance: Random) -> Group:
    """Short documents on a few unrelated subjects, of which they share some or none."""
    is_repetitive, count = chance.random() < 0.6, _few(chance)
    sources = []
    pool = [f for f in families if f.genre == "contract"] if chance.random() < 0.3 else families
    for family in chance.sample(pool, min(chance.randint(3, 6), len(pool))):
        sections = s.parts(s.paragraphs(chance.choice(family.texts), chance))
        part = max(sections, key=lambda part: min(len(part), 24) + chance.random())
        sources.append([replace(line, label=f"story {len(sources)}") for line in part])
    texts, are_single = [], chance.random() < 0.35
    for number in range(count):
        own = chance.sample(sources, 1 if are_single else chance.randint(1, len(sources)))
        pieces = [p[:3] if is_repetitive else p[number::count][:6] for p in own]
        text = s.joined([[replace(line, opens_paragraph=False) for line in p] for p in pieces])
        texts.append(s.repetitive(text, chance) if is_repetitive else text)
    if chance.random() < 0.5:
        texts = [s.one_line(text, chance) for text in texts]
    return Group("digests", "digests", texts)


def _unrelated(families: list[Family], chance: Random) -> Group:
    """Contracts or papers, and among them a document of another genre."""
    one = chance.choice([family for family in families if family.genre in ("contract", "paper")])
    other = chance.choice([family for family in families if family.genre == "article"])
    shape = chance.choice((s.shown, s.paragraphs, s.brief))
    odd = [
        replace(line, label=f"other {line.label}" if is_listed(line.label) else line.label)
        for line in shape(chance.choice(other.texts), chance)
    ]
    texts = [shape(text, chance) for text in chance.sample(one.texts, _few(chance) - 1)]
    return Group("unrelated", "unrelated", [*texts, odd])
