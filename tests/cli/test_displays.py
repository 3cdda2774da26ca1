"""The displays of results that are built here, so that no method's quality is in question."""

import pytest
from rich.cells import cell_len

from topicalign.api.grids import Alignment
from topicalign.cli.console import show
from topicalign.documents.citation import Pages, Times
from topicalign.report.grid.terminal import overview
from topicalign.results.grid import AlignedSegment, Cell, GridDocument, Row, Unmatched
from topicalign.results.passages import Passage

COVERED, MISSING = Cell("covered", 0.9), Cell("missing", 0.9)
PLACE = {"span": (0, 1), "sentences": (0, 1)}


def segment(topic, words=1, **citation):
    return AlignedSegment(**PLACE, text="word " * words, topic=topic, **citation)


@pytest.fixture
def drawn(capsys):
    def drawn(alignment):
        show(overview(alignment, 80))
        lines = capsys.readouterr().out.splitlines()
        assert all(cell_len(line) <= 80 and line == line.rstrip() for line in lines)
        return [" ".join(line.split()) for line in lines]

    return drawn


def test_what_a_document_lacks_of_the_template_is_listed_with_its_doubt(drawn):
    documents = (
        GridDocument("whole", segments=(segment(0, clause="1"),)),
        GridDocument("scan", segments=(segment(None),), unread_pages=(2,)),
    )
    topic = Row(0, "Rent", {"whole": COVERED, "scan": Cell("missing", 0.5, True)})
    lines = drawn(Alignment((topic,), documents, template="whole"))
    assert {"0 Rent §1 -?", "scan lacks: Rent (doubtful)"} <= set(lines)


def test_cells_cite_and_mark_doubt(drawn):
    mention = Cell("mentioned", 0.3, True, nearest=Passage(**PLACE, text="x", times=Times(65, 70)))
    alignment = Alignment(
        (Row(0, "Rent", {"x.pdf": COVERED, "y.vtt": mention}, group="Money"),),
        (
            GridDocument(
                "x.pdf", segments=(segment(0, clause="4.2", pages=Pages(3, 4)), segment(0))
            ),
            GridDocument("y.vtt", segments=(segment(None),)),
        ),
        unmatched=(Unmatched("y.vtt", 0, "Pets", {"x.pdf": MISSING}),),
        notes=("Fitted on a sample.",),
    )
    lines = drawn(alignment)
    assert lines.index("Money") < lines.index("0 Rent §4.2 p.3+ ~1:05?") < lines.index("Pets - ✓")
    assert "✓ or citation: covered + and elsewhere ~ mentioned - missing ? doubtful" in lines
    assert lines[-1] == "Note: Fitted on a sample."


@pytest.mark.parametrize("count", [2, 5, 8, 12])
@pytest.mark.parametrize(
    "name", ["d{}", "master-services-{}", "租赁合同的最终版本第{}号", "x" * 70 + "{}"]
)
def test_the_grid_fits_and_loses_no_label_name_or_cell(drawn, count, name):
    ids = [name.format(number) for number in range(count)]
    label = "Limitation of liability for indirect and consequential loss"
    cited = (segment(0, clause="12.3", pages=Pages(10, 10)),)
    documents = tuple(GridDocument(id, segments=cited) for id in ids)
    lines = drawn(Alignment((Row(0, label, dict.fromkeys(ids, COVERED)),), documents))
    (row,) = (line for line in lines if line.startswith("0 Limitation"))
    assert row.count("§12.3 p.10") + row.count("✓") == count
    assert set(label.split()) <= set(" ".join(lines).split())
    assert all(id.split("-")[-1] in " ".join(lines) for id in ids)


def test_many_documents_get_a_summary_that_leaves_out_blank_ones(drawn):
    rent, other = (segment(0, words=3),), (segment(None, words=1),)
    documents = [GridDocument(str(n), segments=rent if n < 15 else other) for n in range(20)]
    coverage = {str(n): COVERED if n < 15 else Cell("mentioned", None) for n in range(20)}
    lines = drawn(
        Alignment(
            (Row(0, "Rent", coverage | {"blank": Cell("empty")}),),
            (*documents, GridDocument("blank", segments=())),
            unmatched=tuple(Unmatched(str(n), 0, "Other", None) for n in range(15, 20)),
        )
    )
    assert "0 Rent 15 5 90%" in lines
    assert "No topic 10%" in lines
    assert "Note: Empty: blank." in lines


def test_no_shared_topic_is_said_plainly(drawn):
    documents = tuple(GridDocument(id, segments=(segment(None),)) for id in "xy")
    unmatched = Unmatched("x", 0, "Rent", {"y": MISSING}), Unmatched("y", 0, "Pets", {"x": MISSING})
    lines = drawn(Alignment((), documents, unmatched=unmatched))
    assert lines[0] == "2 documents, no shared topic"
    assert {"Rent ✓ -", "Pets - ✓"} <= set(lines)
