"""Which subtopics stay, once their cells are known, and the topic that each goes under."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from topicalign.results.grid import Cell, Grid, Row, Unmatched

# Where each document says it: the first sentence of the passage shown.
_Places = Mapping[str, int]


def pruned(grid: Grid, ids: Sequence[str]) -> tuple[Grid, list[int]]:
    """Keeps a subtopic that two of the documents `ids` have, and no earlier row shows as well.

    Also gives the places that the kept ones had among the subtopics. They are put in the order
    of their topics, and then of the text.
    """
    shown = [_places(topic.coverage, ids) for topic in grid.topics]
    kept = []
    for at, row in enumerate(grid.subtopics):
        places = _places(row.coverage, ids)
        if len(places) > 1 and not any(_repeats(places, other) for other in shown):
            shown.append(places)
            parent = _parent(grid, places)
            order = len(grid.topics) if parent is None else parent, _position(grid, row, places)
            kept.append((order, at, replace(row, parent=parent)))
    kept.sort(key=lambda each: each[:2])
    rows = [replace(row, id=id) for id, (_, _, row) in enumerate(kept, len(grid.topics))]
    unmatched = tuple(_beside(rows, passage, grid) for passage in grid.unmatched)
    return replace(grid, subtopics=tuple(rows), unmatched=unmatched), [at for _, at, _ in kept]


def _places(cells: Mapping[str, Cell], ids: Sequence[str]) -> _Places:
    present = ((id, cells[id]) for id in ids if cells[id].verdict != "missing")
    shown = ((id, cell.evidence[0] if cell.evidence else cell.nearest) for id, cell in present)
    return {id: passage.sentences[0] for id, passage in shown if passage}


def _repeats(places: _Places, other: _Places) -> bool:
    return 2 * sum(other.get(id) == sentence for id, sentence in places.items()) > len(places)


def _parent(grid: Grid, places: _Places) -> int | None:
    """The topic that holds most of the evidence."""
    holders = Counter(
        segment.topic
        for id, sentence in places.items()
        for segment in grid.document(id).segments
        if segment.sentences[0] <= sentence < segment.sentences[1]
    )
    return max(holders, key=lambda topic: (holders[topic], topic is not None))


def _position(grid: Grid, row: Row, places: _Places) -> float:
    starts = (row.coverage[id].evidence[0].span[0] / len(grid.document(id).text) for id in places)
    return sum(starts) / len(places)


def _beside(subtopics: Sequence[Row], passage: Unmatched, grid: Grid) -> Unmatched:
    """A passage with no topic needs no row of its own where a subtopic is the same row."""
    first, end = grid.document(passage.document).segments[passage.segment].sentences
    others = _places(passage.coverage, list(passage.coverage)) if passage.coverage else {}
    for row in subtopics:
        places = _places(row.coverage, [passage.document, *others])
        if first <= (own := places.get(passage.document, -1)) < end and (
            end - first == 1
            or row.label.casefold() == passage.label.casefold()
            or (others and _repeats({**others, passage.document: own}, places))
        ):
            return replace(passage, subtopic=row.id)
    return passage
