"""The numbers that Word puts before paragraphs, counted as ECMA-376 part 1, 17.9 lays down."""

import re
from typing import NamedTuple

from topicalign.documents.formats.archives import Element
from topicalign.documents.formats.word.package import OFF, W, value_of, whole_number
from topicalign.documents.formats.word.styles import Style, Styles
from topicalign.documents.structure.numerals import numeral

_PLACEHOLDER = re.compile(r"%([1-9])")
_LEVELS = 9
_NUMERALS = {
    "decimalZero": "01",
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "ordinal": "1st",
    "cardinalText": "One",
    "ordinalText": "First",
    "chineseCounting": "一",
    "chineseCountingThousand": "一",
    "japaneseCounting": "一",
    "taiwaneseCountingThousand": "一",
}


class _Level(NamedTuple):
    format: str = "decimal"
    pattern: str = ""
    start: int = 1
    is_legal: bool = False  # shows every level in digits: "1.01" under "Article I"
    restarts_after: int = _LEVELS  # the deepest level, from 1, that sets its count back
    style: str | None = None


class _List(NamedTuple):
    """Lists of one definition share their `counts`. `restarts` are used up as they are met."""

    levels: dict[int, _Level]
    counts: dict[int, int]
    restarts: dict[int, int]


class Number(NamedTuple):
    """`label` is None for a bullet."""

    label: str | None
    depth: int


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {
            element.get(f"{W}abstractNumId"): element
            for element in root.iterchildren(f"{W}abstractNum")
        }
        self._instances = {num.get(f"{W}numId"): num for num in root.iterchildren(f"{W}num")}
        self._lists: dict[str, _List] = {}
        self._counts: dict[str | None, dict[int, int]] = {}

    def count(self, list_id: str, depth: int | None, style: Style) -> Number | None:
        """The number of the next paragraph in a list."""
        if list_id not in self._instances:
            return None
        if list_id not in self._lists:
            self._lists[list_id] = self._list(self._instances[list_id])
        levels, counts, restarts = self._lists[list_id]
        if depth is None:
            linked = (at for at, level in levels.items() if level.style == style.id)
            depth = next(linked, style.list_level or 0)
        if (level := levels.get(depth)) is None:
            return None
        for outer in range(depth):  # a level that was skipped counts as begun
            counts.setdefault(outer, levels.get(outer, _Level()).start)
        counts[depth] = restarts.pop(depth, counts.get(depth, level.start - 1) + 1)
        for inner in [at for at in counts if at > depth]:
            if depth < levels.get(inner, _Level()).restarts_after:
                del counts[inner]
        if level.format == "bullet":
            return Number(None, depth)

        def written(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            shown = levels.get(at, _Level())
            kind = _NUMERALS.get(shown.format, "1")
            if shown.format in ("none", "bullet"):
                return ""
            in_digits = level.is_legal and kind != "01"
            return numeral("1" if in_digits else kind, counts.get(at, shown.start))

        return Number(" ".join(_PLACEHOLDER.sub(written, level.pattern).split()), depth)

    def _list(self, instance: Element) -> _List:
        key = value_of(instance, "abstractNumId")
        definition = self._definitions.get(key)
        if definition is not None and (link := value_of(definition, "numStyleLink")):
            linked = self._instances.get(self._styles.get(link).list_id)
            key = key if linked is None else value_of(linked, "abstractNumId")
            definition = self._definitions.get(key)
        elements = [] if definition is None else list(definition.iterchildren(f"{W}lvl"))
        levels = {_depth(level): _level(level) for level in (*elements, *instance.iter(f"{W}lvl"))}
        restarts = {
            _depth(override): whole_number(start, 1)
            for override in instance.iterchildren(f"{W}lvlOverride")
            if (start := value_of(override, "startOverride"))
        }
        for depth in restarts.keys() & levels.keys():
            levels[depth] = levels[depth]._replace(start=restarts[depth])
        return _List(levels, self._counts.setdefault(key, {}), restarts)


def _depth(element: Element) -> int:
    return min(whole_number(element.get(f"{W}ilvl"), 0), _LEVELS)


def _level(element: Element) -> _Level:
    is_legal = value_of(element, "isLgl")
    # A custom format comes first, and a plain one after it for older programs.
    formats = [form.get(f"{W}val", "") for form in element.iter(f"{W}numFmt")]
    return _Level(
        formats[-1] if formats else "decimal",
        value_of(element, "lvlText") or "",
        whole_number(value_of(element, "start"), 1),
        is_legal is not None and is_legal not in OFF,
        whole_number(value_of(element, "lvlRestart"), _LEVELS),
        value_of(element, "pStyle"),
    )
