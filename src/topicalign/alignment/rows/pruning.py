"""Which subtopics stay, once their cells are known, and the topic that each goes under."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import mean

from topicalign.alignment.findings import NO_TOPIC, Name, Outline
from topicalign.alignment.rows.repeats import Shown, Sketch, are_repeats
from topicalign.results.grid import Cell, Grid, Unmatched
from topicalign.results.passages import Passage

MOST_SUBTOPICS = 20

# For each document, the sentence that its cell shows.
_Places = Sequence[int | None]


def pruned(
    topics: Sequence[Name], subtopics: Sequence[Name], outlines: Sequence[Outline]
) -> dict[int, Name]:
    """The subtopics that tell something new of two documents or more, by their places among them.

    The best attested are chosen first. They are given their parents, and put in the order of those
    and then of the text. The `outlines` have been asked about all the rows.
    """
    names, first = [*topics, *subtopics], len(topics)
    cells = list(zip(*(outline.cells for outline in outlines), strict=True))
    rows = zip(*map(_column, outlines), strict=True)
    sketches = [Sketch(name.label, shown) for name, shown in zip(names, rows, strict=True)]
    places = [[cell and cell.sentence for cell in sketch.cells] for sketch in sketches]
    earlier, repeats = list(range(first)), are_repeats(sketches, first)
    for row in sorted(range(first, len(names)), key=lambda row: -_found(cells[row])):
        count = sum(cell is not None for cell in sketches[row].cells)
        if (
            count > 1
            and not repeats[row - first, earlier].any()
            and not _is_common_form(sketches[row])
            and all(2 * _agreeing(places[row], places[other]) <= count for other in earlier)
        ):
            earlier.append(row)
    parents = {row: _parent(sketches[row], cells[row]) for row in earlier[first:][:MOST_SUBTOPICS]}

    def order(row: int) -> tuple[bool, int | None, float]:
        shown = zip(sketches[row].cells, outlines, strict=True)
        position = mean(one.sentence / own.extents[-1].end for one, own in shown if one)
        return parents[row] is None, parents[row], position

    return {r - first: replace(names[r], parent=parents[r]) for r in sorted(parents, key=order)}


def _found(cells: Sequence[Cell]) -> float:
    """The number of documents in which a subtopic can be expected to show the right sentence."""
    return sum(cell.confidence or 0 for cell in cells if cell.verdict == "covered")


def _column(outline: Outline) -> list[Shown | None]:
    topics = [None if topic == NO_TOPIC else topic for topic in outline.by_sentence().tolist()]
    return [
        Shown(shown.text, at := shown.sentences[0], topics[at]) if (shown := _shown(cell)) else None
        for cell in outline.cells
    ]


def _shown(cell: Cell) -> Passage | None:
    return None if cell.verdict == "missing" else (*cell.evidence, cell.nearest)[0]


def _agreeing(places: _Places, other: _Places) -> int:
    return sum(at is not None and at == there for at, there in zip(places, other, strict=True))


def _is_common_form(sketch: Sketch) -> bool:
    """Versions of one text share every sentence, and such a row tells nothing."""
    said = (cell and cell.text.split() for cell in sketch.cells)
    return all(one == other for one, other in pairwise(said))


def _parent(sketch: Sketch, cells: Sequence[Cell]) -> int | None:
    """The topic that holds most of the evidence, of which a sure cell's counts twice."""
    votes = Counter[int | None]()
    for shown, cell in zip(sketch.cells, cells, strict=True):
        if shown:
            votes[shown.topic] += 1 if cell.doubtful else 2
    return min(votes, key=lambda topic: (-votes[topic], topic is None, topic))


def beside_its_subtopic(passage: Unmatched, grid: Grid) -> Unmatched:
    """A passage with no topic needs no row of its own where a subtopic is the same row."""

    def places(cells: Sequence[Cell]) -> _Places:
        return [shown.sentences[0] if shown else None for shown in map(_shown, cells)]

    first, end = grid.document(passage.document).segments[passage.segment].sentences
    found = {id: cell for id, cell in (passage.coverage or {}).items() if _shown(cell)}
    for row in grid.subtopics:
        own, *others = places([row.coverage[id] for id in (passage.document, *found)])
        if (
            own is not None
            and first <= own < end
            and (
                end - first == 1
                or row.label.casefold() == passage.label.casefold()
                or (found and 2 * _agreeing(others, places([*found.values()])) >= len(found))
            )
        ):
            return replace(passage, subtopic=row.id)
    return passage
