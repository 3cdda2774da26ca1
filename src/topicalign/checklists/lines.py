"""A checklist typed as a list: a name a line."""

import re
from collections.abc import Iterable, Sequence

# A backslash at the start of a line keeps the rest as it stands.
_ESCAPE = "\\"

_BULLETS = re.compile(
    r"(?:[-*+–—>]\s+|[-*](?=[^\W\d][^*]*$)|o\t|\[[ xX✓]?\]\s*"
    r"|[•◦▪▫‣⁃·●○■□☐☑☒✓✔✅➢\uf0a7\uf0b7]\s*)+"
)
_NUMBER = re.compile(r"\(?\d{1,4}(?:\.\d{1,3})*(?:[.):](?!\d)|\s+[-–]\s|\t)\s*")
# These may be part of a name ("E. coli", "1.5 times pay"), so one alone is no numbering.
_MAYBE_NUMBER = re.compile(r"(?i)(?:\(?(?:[a-z]|[ivx]{2,5})[.)]|\d{1,3}(?:\.\d{1,3})+)\s+")
_EMPHASIS = re.compile(r'(\*\*|__|")(?P<name>[^*"]+)\1')


def names_in_lines(lines: Iterable[str]) -> dict[int, str]:
    """By line number. Leave out markers, blank lines, rules, # lines, and a list's lead-in."""
    numbered = {n: line for n, line in enumerate(map(str.strip, lines), 1) if _has_content(line)}
    kept = list(numbered.values())
    names = without_markers(kept)
    marked = [name != _plain(line) for name, line in zip(names, kept, strict=True)]
    title_lines = marked.index(True) if any(marked) else 0
    if not all(marked[title_lines:]) or 2 * title_lines >= len(kept):
        title_lines = 0

    def leads_in(number: int) -> bool:
        if marked[number] or number + 1 == len(kept) or not _has_colon(kept[number]):
            return False
        return marked[number + 1] or (number == 0 and not _has_colon(kept[1]))

    return {
        line: name
        for n, (line, name) in enumerate(zip(numbered, names, strict=True))
        if name and n >= title_lines and not leads_in(n)
    }


def without_markers(lines: Sequence[str]) -> list[str]:
    """Take bullets, checkboxes and numbers off the start of each line."""
    names = [_after(_NUMBER, _after(_BULLETS, line)) for line in lines]
    if sum(bool(_MAYBE_NUMBER.match(name)) for name in names) > 1:
        names = [_after(_MAYBE_NUMBER, name) for name in names]
    if len(names) > 1 and all(name.startswith(f"{n} ") for n, name in enumerate(names, 1)):
        names = [name.partition(" ")[2] for name in names]
    return [_plain(_after(_BULLETS, name).strip()) for name in names]


def as_line(name: str) -> str:
    """The line that reads back as this name."""
    is_plain = name[0].isalpha() and not _MAYBE_NUMBER.match(name) and not name.endswith(":")
    return name if is_plain else _ESCAPE + name


def _has_content(line: str) -> bool:
    return line.startswith(_ESCAPE) or (any(map(str.isalnum, line)) and not line.startswith("#"))


def _has_colon(line: str) -> bool:
    return line.endswith(":") and not line.startswith(_ESCAPE)


def _after(marker: re.Pattern[str], line: str) -> str:
    return line[found.end() :] if (found := marker.match(line)) else line


def _plain(name: str) -> str:
    if name.startswith(_ESCAPE):
        return name[1:]
    return found["name"] if (found := _EMPHASIS.fullmatch(name)) else name
