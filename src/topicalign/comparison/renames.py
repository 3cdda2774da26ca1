"""Terms that were replaced throughout, such as Vendor by Supplier. Links are ranges of tokens."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from topicalign.comparison.highlights import turning_words
from topicalign.comparison.labels import REFERENCE
from topicalign.comparison.links import Link
from topicalign.comparison.version import Version
from topicalign.text.values import find_figures
from topicalign.text.words import stop_words

Words = tuple[str, ...]

_LONGEST_TERM = 5
_FEWEST_USES = 3
_DETERMINERS = {"the", "a", "an", "this", "any", "each", "such", "its", "le", "la", "el"}
# The share of the old term's uses that may remain, and of the new term's that may be older.
_STRAGGLERS = 0.25
# How many capitalised words before and after the replaced ones belong to the term: Covered Code.
_CONTEXTS = ((0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2))


@dataclass
class Rename:
    """`remaining` counts the old term's uses in the new version."""

    old: str
    new: str
    remaining: int
    edits: list[Link] = field(default_factory=list)


@dataclass(frozen=True)
class _Substitution:
    """The forms `old` became `new`, between the forms `before` and `after`."""

    old: Words
    new: Words
    before: Words
    after: Words

    def variants(self) -> Iterator["_Substitution"]:
        """Itself, its plural, and both in capitals, as a heading may have them."""
        plural = [(*words[:-1], _plural(words[-1])) for words in (self.old, self.new)]
        for old, new in (self.old, self.new), plural:
            yield _Substitution(old, new, self.before, self.after)
            parts = old, new, self.before, self.after
            capitals = _Substitution(*(tuple(map(str.upper, words)) for words in parts))
            yield from (capitals, replace(capitals, new=new))


class Renames:
    def __init__(
        self, old: Version, new: Version, edits: Sequence[Link], partners: Sequence[int]
    ) -> None:
        self._old, self._new, self._partners = old, new, partners
        self._stops = stop_words(old.document.language)
        self.found: list[Rename] = []
        self._by_form: dict[str, list[tuple[_Substitution, Rename]]] = defaultdict(list)
        bare = map(self._without_article, edits)
        short = [e for e in bare if e.old and e.new and len(e.old) <= _LONGEST_TERM >= len(e.new)]
        if len(short) >= _FEWEST_USES:
            self._places = _places(old), _places(new)
            for before, after in _CONTEXTS:
                self._find(short, before, after)

    def take_from(self, edit: Link) -> Link | None:
        """What is left of an edit, once renamed terms at its ends have gone to their renames."""
        while True:
            bare = self._without_article(edit)
            if found := self._at_end(bare, first=True):
                rename, own = found
                rename.edits.append(Link(*(range(edit[s].start, own[s].stop) for s in (0, 1))))
                edit = Link(*(range(own[s].stop, edit[s].stop) for s in (0, 1)))
            elif found := self._at_end(bare, first=False):
                rename, own = found
                rename.edits.append(own)
                edit = Link(*(range(edit[s].start, own[s].start) for s in (0, 1)))
            else:
                return edit if edit.old or edit.new else None

    def _without_article(self, edit: Link) -> Link:
        """The "a" before Vendor is "an" before Operator."""
        firsts = {*self._old.keys_in(edit.old[:1]), *self._new.keys_in(edit.new[:1])}
        return Link(edit.old[1:], edit.new[1:]) if firsts == {"a", "an"} else edit

    def _substitution(self, edit: Link, before: int, after: int) -> _Substitution:
        forms, start, stop = self._old.forms, edit.old.start, edit.old.stop
        return _Substitution(
            tuple(forms[start:stop]),
            tuple(self._new.forms[edit.new.start : edit.new.stop]),
            tuple(forms[max(0, start - before) : start]),
            tuple(forms[stop : stop + after]),
        )

    def _at_end(self, edit: Link, first: bool) -> tuple[Rename, Link] | None:
        if not edit.old:
            return None
        for known, rename in self._by_form.get(self._old.forms[edit.old[0 if first else -1]], ()):
            a, b = len(known.old), len(known.new)
            own = Link(edit.old[:a], edit.new[:b]) if first else Link(edit.old[-a:], edit.new[-b:])
            if self._substitution(own, len(known.before), len(known.after)) == known:
                return rename, own
        return None

    def _find(self, edits: list[Link], before: int, after: int) -> None:
        uses: dict[_Substitution, list[Link]] = defaultdict(list)
        for edit in edits:
            found = self._substitution(edit, before, after)
            context = found.before + found.after
            wider = range(edit.new.start - before, edit.new.stop + after)
            is_inside = wider.start >= 0 and wider.stop <= len(self._new)
            if is_inside and sum(map(self._is_name, context)) == before + after:
                uses[found].append(edit)
        for found, own in sorted(uses.items(), key=lambda use: -len(use[1])):
            first = own[0]
            if len(own) < _FEWEST_USES or any(self._at_end(first, end) for end in (True, False)):
                continue
            if not (before or after) and self._share_a_neighbour(own):
                continue
            old, new = (
                version.quote(range(first[side].start - before, first[side].stop + after))
                for side, version in enumerate((self._old, self._new))
            )
            if self._is_term(found, own) and self._is_throughout(found):
                self.found.append(Rename(old, new, len(self._uses(1, found, found.old))))
                for variant in dict.fromkeys(found.variants()):
                    for form in {variant.old[0], variant.old[-1]}:
                        self._by_form[form].append((variant, self.found[-1]))

    def _is_name(self, word: str) -> bool:
        return word[0].isupper() and word.lower() not in self._stops

    def _share_a_neighbour(self, uses: list[Link]) -> bool:
        """Then it is part of the term, and a wider context will find that."""
        wider = [self._substitution(use, 1, 1) for use in uses]
        neighbours = {own.before for own in wider}, {own.after for own in wider}
        return any(len(own) == 1 and any(map(self._is_name, min(own))) for own in neighbours)

    def _is_term(self, found: _Substitution, uses: list[Link]) -> bool:
        """A name or a noun. Another verb, sign or unit throughout changes each clause."""
        turning = turning_words("modal") | turning_words("negation")
        for words in found.old, found.new:
            keys = [word.lower() for word in words]
            has_subject = any(key.isalpha() and key not in self._stops for key in keys)
            if not has_subject or not turning.isdisjoint(keys):
                return False
        before = [self._old.keys[use.old.start - 1] for use in uses]
        is_noun = not found.old[0].islower() or any(key in _DETERMINERS for key in before)
        is_unit = 2 * sum(key[-1].isdigit() for key in before) > len(uses)
        return is_noun and found.old != found.new and not (is_unit or self._is_figure(uses[0]))

    def _is_throughout(self, found: _Substitution) -> bool:
        had, remaining = (self._uses(side, found, found.old) for side in (0, 1))
        older, has = (len(self._uses(side, found, found.new)) for side in (0, 1))
        kept = sum(self._partners[at + len(found.before)] >= 0 for at in had)
        return not remaining or (kept <= _STRAGGLERS * len(had) and older <= _STRAGGLERS * has)

    def _uses(self, side: int, context: _Substitution, words: Words) -> list[int]:
        term, forms = [*context.before, *words, *context.after], (self._old, self._new)[side].forms
        starts = self._places[side].get(term[0], ())
        return [at for at in starts if forms[at : at + len(term)] == term]

    def _is_figure(self, edit: Link) -> bool:
        """A sum, a period or a place that changed in three clauses is three changes that matter."""
        for side, version in enumerate((self._old, self._new)):
            tokens, (start, end) = edit[side], version.span(edit[side])
            around = range(max(0, tokens.start - 3), min(len(version), tokens.stop + 3))
            figures = find_figures(version.body, *version.span(around))
            keys = version.keys_in(tokens)
            if any(key == REFERENCE or key[-1].isdigit() for key in keys) or any(
                figure.span[0] <= start and end <= figure.span[1] for figure in figures
            ):
                return True
        return False


def _plural(word: str) -> str:
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def _places(version: Version) -> dict[str, list[int]]:
    places: dict[str, list[int]] = defaultdict(list)
    for at, form in enumerate(version.forms):
        places[form].append(at)
    return places
