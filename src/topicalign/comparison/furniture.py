"""Page furniture that a reader found in one version and missed in the other."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from topicalign.comparison.tokens import not_wording, one_style
from topicalign.documents.document import Document, Span
from topicalign.documents.structure.draft import merge_spans

_RUN = re.compile(r"\S+")
_MARKS_OF_STRIKING = ("~~", "<del", "<s>", "<strike")
# The runs before and after a footer, of which one side must recur with it. A number needs both.
_CONTEXT = 2
_REACH = 200

Runs = tuple[str, ...]


def ignored_alike(old: Document, new: Document) -> tuple[list[Span], list[Span]]:
    """What is not wording in each version: its own, and the other's where it recurs in place."""
    first, second = not_wording(old), not_wording(new)
    return (
        merge_spans([*first, *_recurring(new.text, second, old.text)]),
        merge_spans([*second, *_recurring(old.text, first, new.text)]),
    )


def _runs(text: str) -> Runs:
    return tuple(one_style(text).split())


def _recurring(source: str, spans: Sequence[Span], text: str) -> Iterator[Span]:
    after_context: dict[Runs, set[tuple[Runs, Runs]]] = defaultdict(set)
    before_context: dict[Runs, set[Runs]] = defaultdict(set)
    for start, end in spans:
        own, before = _runs(source[start:end]), source[max(0, start - _REACH) : start]
        is_apart = not (before[-1:].strip() or source[end : end + 1].strip())
        is_struck = any(mark in source[start:end] for mark in _MARKS_OF_STRIKING)
        if own and is_apart and not is_struck:
            after = _runs(source[end : end + _REACH])[:_CONTEXT]
            after_context[(*_runs(before)[-_CONTEXT:], own[0])].add((own, () if own[1:] else after))
            if own[1:]:
                before_context[(own[-1], *after)].add(own)
    if not after_context:
        return
    runs = _runs(text)
    found = []
    for at, window in enumerate(zip(*(runs[k:] for k in range(_CONTEXT + 1)), strict=False)):
        for own, after in after_context.get(window, ()):
            first, stop = at + _CONTEXT, at + _CONTEXT + len(own)
            if runs[first : stop + len(after)] == own + after:
                found.append((first, stop))
        for own in before_context.get(window, ()):
            if runs[max(0, at + 1 - len(own)) : at + 1] == own:
                found.append((at + 1 - len(own), at + 1))
    places = [run.span() for run in _RUN.finditer(text)] if found else []
    yield from ((places[first][0], places[stop - 1][1]) for first, stop in found)
