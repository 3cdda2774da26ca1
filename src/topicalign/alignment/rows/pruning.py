"""Which subtopics stay, once their cells are known, and the topic that each goes under."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.embedders.static import TRAINED
from topicalign.results.grid import Cell, Grid, Row, Unmatched

# From this cosine two labels mostly mean the same, as "Price" and "Contract price" do.
_ALIKE = 0.75

# Where each document says it: the sentence that its cell shows.
_Places = Mapping[str, int]


def pruned(grid: Grid, ids: Sequence[str]) -> tuple[Grid, list[int]]:
    """Keeps a subtopic that tells something new of two or more of the documents `ids`.

    Also gives the places that the kept ones had among the subtopics. They are put in the order
    of their topics, and then of the text.
    """
    if not grid.subtopics:
        return grid, []
    labels = load_embedder(TRAINED).embed([row.label.lower() for row in grid.rows])
    are_alike = labels @ labels.T >= _ALIKE
    places = [_places(row.coverage, ids) for row in grid.rows]
    earlier, kept = list(range(len(grid.topics))), []
    for row in grid.subtopics:
        own = places[row.id]
        if len(own) < 2 or _is_common_form(row, ids):
            continue
        holders = Counter(_topic_at(grid, id, sentence) for id, sentence in own.items())
        sure = (id for id in own if not row.coverage[id].doubtful)
        votes = holders + Counter(_topic_at(grid, id, own[id]) for id in sure)
        if not any(
            2 * _agreeing(own, places[other]) > len(own)
            or (
                are_alike[row.id, other]
                and 2 * max(holders[other], _agreeing(own, places[other], 1)) >= len(own)
            )
            for other in earlier
        ):
            earlier.append(row.id)
            kept.append(replace(row, parent=_parent(votes)))
    kept.sort(key=lambda row: (row.parent is None, row.parent, _position(grid, row, ids)))
    rows = [replace(row, id=id) for id, row in enumerate(kept, len(grid.topics))]
    unmatched = tuple(_beside(rows, passage, grid) for passage in grid.unmatched)
    were = [row.id - len(grid.topics) for row in kept]
    return replace(grid, subtopics=tuple(rows), unmatched=unmatched), were


def _places(cells: Mapping[str, Cell], ids: Sequence[str]) -> _Places:
    present = ((id, cells[id]) for id in ids if cells[id].verdict != "missing")
    shown = ((id, cell.evidence[0] if cell.evidence else cell.nearest) for id, cell in present)
    return {id: passage.sentences[0] for id, passage in shown if passage}


def _agreeing(places: _Places, other: _Places, apart: int = 0) -> int:
    return sum(abs(other[id] - at) <= apart for id, at in places.items() if id in other)


def _is_common_form(row: Row, ids: Sequence[str]) -> bool:
    """Versions of one text share every sentence, and such a row tells nothing."""
    said = ([p.text.split() for p in row.coverage[id].evidence[:1]] for id in ids)
    return all(one == other for one, other in pairwise(said))


def _topic_at(grid: Grid, id: str, sentence: int) -> int | None:
    return next(s.topic for s in grid.document(id).segments if sentence < s.sentences[1])


def _parent(votes: Counter[int | None]) -> int | None:
    """The topic that holds most of the evidence, of which a sure cell's counts twice."""
    return min(votes, key=lambda topic: (-votes[topic], topic is None, topic))


def _position(grid: Grid, row: Row, ids: Sequence[str]) -> float:
    places = _places(row.coverage, ids).items()
    return sum(at / grid.document(id).segments[-1].sentences[1] for id, at in places) / len(places)


def _beside(subtopics: Sequence[Row], passage: Unmatched, grid: Grid) -> Unmatched:
    """A passage with no topic needs no row of its own where a subtopic is the same row."""
    first, end = grid.document(passage.document).segments[passage.segment].sentences
    others = _places(passage.coverage, list(passage.coverage)) if passage.coverage else {}
    for row in subtopics:
        places = _places(row.coverage, [passage.document, *others])
        if first <= places.get(passage.document, -1) < end and (
            end - first == 1
            or row.label.casefold() == passage.label.casefold()
            or (others and 2 * _agreeing(others, places) >= len(others))
        ):
            return replace(passage, subtopic=row.id)
    return passage
