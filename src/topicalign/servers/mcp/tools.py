"""The five tools. Their docstrings and their arguments' descriptions are what an agent reads."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from topicalign import align, compare, review_each
from topicalign.checklists.builtin import NAMES
from topicalign.checklists.details import listed_topic
from topicalign.checklists.topic import ListedTopic, without_text_answers
from topicalign.corrections.fields import CorrectionsError, Entry
from topicalign.corrections.quotes import sentences_of
from topicalign.documents.document import Document, Span
from topicalign.documents.refusals import page_list
from topicalign.documents.structure.draft import without
from topicalign.errors import TopicAlignError
from topicalign.report import compact
from topicalign.report.grid.cells import shown_rows
from topicalign.report.grid.terminal import rows_named
from topicalign.results.grid import Cell, Grid, GridDocument, Row
from topicalign.results.passages import Passage, Skipped, place
from topicalign.servers.folder import Contents, Folder
from topicalign.servers.mcp import replies
from topicalign.servers.mcp.replies import ChangesPage, CitedText, GridPage, Listed, Listing, Pager
from topicalign.servers.mcp.shelf import MOST_TOPICS, Shelf
from topicalign.text.plurals import counted
from topicalign.text.values import Kind

_REMEMBERED = 16
_ASKED = "topics"  # the source of a topic that is in no checklist

T = TypeVar("T")
_Placed = tuple[Row, Cell, GridDocument]
_Reviews = dict[str, tuple[Document, Grid]]

Name = Annotated[str, Field(min_length=1, max_length=2_000)]
Documents = Annotated[
    tuple[Name, ...], Field(description="Ids, subfolders or patterns such as *.pdf. Default: all.")
]
Cursor = Annotated[
    str, Field(description="The last reply's next_cursor. Keep the other arguments the same.")
]
Trait = Literal[
    "covered", "mentioned", "missing", "empty", "doubtful", "yes", "no",
    "meets", "breach", "undecided",
]  # fmt: skip
Only = Annotated[
    tuple[Trait, ...], Field(description="Give only the cells that are counted under one of these.")
]
QuoteLength = Annotated[
    int, Field(ge=0, le=2_000, description="Characters of each quote. 0 fits more cells a page.")
]


class Topic(BaseModel):
    """A topic with details. Limits are written as in a document: "30 days", "$2,000"."""

    model_config = ConfigDict(extra="forbid")

    name: Name
    description: str = ""
    examples: list[str] = Field(default=[], description="Sentences that would cover it.")
    answer: Literal[Kind, "yes/no"] | None = Field(
        default=None, description="The kind of value to extract."
    )
    at_least: str = ""
    at_most: str = ""
    forbidden: bool = False


class Tools:
    """One call at a time. Recent results are remembered, so that a further page costs no work."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._results: dict[Hashable, Any] = {}

    def list_documents(self, documents: Documents = (), cursor: Cursor = "") -> Listing:
        """List the folder's documents, with the ids that the other tools take, and the files that
        cannot be read, with the cause."""
        chosen = Shelf(self._folder).select(documents)
        items: list[Document | Skipped] = [*chosen.documents, *chosen.skipped]
        page, following = Pager(cursor, chosen.state).page(
            items, lambda item: _listed(item) if isinstance(item, Document) else item
        )
        return Listing(
            len(chosen.documents),
            len(chosen.skipped),
            tuple(item for item in page if isinstance(item, Listed)),
            tuple(item for item in page if isinstance(item, Skipped)),
            following,
        )

    def ask(
        self,
        topics: Annotated[
            tuple[Name | Topic, ...],
            Field(
                max_length=MOST_TOPICS,
                description='Names as a heading would have them ("Governing law"), or questions '
                '("Can the tenant sublet?", "How much is the rent?"), which also get a value.',
            ),
        ] = (),
        checklist: Annotated[
            str,
            Field(
                max_length=2_000,
                description=f"Built in ({', '.join(NAMES)}), or a checklist file in the folder. "
                "With neither this nor topics, the checklist that the user saved in the folder.",
            ),
        ] = "",
        documents: Documents = (),
        only: Only = (),
        quote_length: QuoteLength = compact.QUOTE_CHARACTERS,
        cursor: Cursor = "",
    ) -> GridPage:
        """Find what each document says on each topic or question, or that it says nothing. Gives
        counts a topic, then a cell a document and topic: covered or missing, the value, and the
        passage. Ask several topics in one call. Before you rely on a doubtful cell, read its ref.
        In a large folder, `pending` documents are worked out as you follow next_cursor."""
        shelf = Shelf(self._folder)
        listed = shelf.topics(checklist, list(map(_listed_topic, topics)))
        chosen, corrections = shelf.select(documents, but=checklist), shelf.corrections(listed)
        notes, request = _unread_notes(chosen), (listed, repr(corrections))
        pager = Pager(cursor, request, chosen.state, only)
        known: _Reviews = self._remembered(("ask", request), dict)
        due = [d for d in chosen.documents if d.id not in known or known[d.id][0] != d]
        if due:
            _review_in_time(due, listed, corrections, known, shelf)
        # With no holes, so that a cursor keeps its place.
        grids = [known[d.id][1] for d in takewhile(lambda d: d.id in known, chosen.documents)]
        placed = [
            _placed(topic, row, grid.documents[0])
            for grid in grids
            for topic, row in zip(listed, grid.topics, strict=True)
        ]
        pending = len(chosen.documents) - len(grids)
        cells, following = _page_of_cells(pager, placed, only, quote_length, pending > 0)
        if cursor and not due:
            return GridPage(len(chosen.documents), pending, (), cells, (), following)
        counts = tuple(
            compact.compact_topic(row, [(d.id, cell) for _, cell, d in placed[at :: len(listed)]])
            for at, (row, _, _) in enumerate(placed[: len(listed)])
        )
        notes += [self._folder.relative(note) for grid in grids for note in grid.notes]
        return GridPage(
            len(chosen.documents), pending, counts, cells, replies.few(notes), following
        )

    def align(
        self,
        documents: Documents = (),
        show: Annotated[
            tuple[Name, ...], Field(description="Topics of an earlier reply, to get their cells.")
        ] = (),
        n_topics: Annotated[int | None, Field(ge=1, description="The most topics.")] = None,
        only: Only = (),
        quote_length: QuoteLength = compact.QUOTE_CHARACTERS,
        cursor: Cursor = "",
    ) -> GridPage:
        """Discover the topics that documents of one kind share, and which documents lack each.
        Use it when you do not yet know what to ask. Gives the topics with counts, each before its
        finer subtopics; call it again with `show` and the same documents for each document's
        passage on either."""
        if only and not show:
            raise TopicAlignError("only chooses among cells. Name their topics in show.")
        chosen = Shelf(self._folder).select(documents)
        notes, request = _unread_notes(chosen), ("align", chosen.state, n_topics)
        pager = Pager(cursor, request, show, only)
        grid = self._remembered(request, lambda: align(chosen.documents, n_topics=n_topics))
        total, said = len(chosen.documents), () if cursor else replies.few([*notes, *grid.notes])
        if not show:
            topics, following = pager.page(shown_rows(grid), partial(compact.shown_topic, grid))
            return GridPage(total, 0, topics, (), said, following)
        rows = [row for name in dict.fromkeys(show) for row in rows_named(grid, name)]
        placed = [(row, c, grid.document(id)) for row in rows for id, c in row.coverage.items()]
        cells, following = _page_of_cells(pager, placed, only, quote_length)
        return GridPage(total, 0, (), cells, said, following)

    def compare(
        self,
        old: Annotated[Name, Field(description="The earlier version's id.")],
        new: Annotated[Name, Field(description="The later version's id.")],
        cursor: Cursor = "",
    ) -> ChangesPage:
        """List the clauses added, removed, reworded or moved between two versions of one document,
        with changed amounts, periods and negations picked out. For different documents, use ask
        or align."""
        shelf = Shelf(self._folder)
        versions = shelf.document(old), shelf.document(new)
        request = "compare", Contents(versions).state
        pager = Pager(cursor, request)
        whole = self._remembered(request, lambda: compact.compact_comparison(compare(*versions)))
        changes, following = pager.page(whole.changes, lambda change: change)
        notes = () if cursor else replies.few(whole.notes)
        return ChangesPage(whole.summary, whole.complete, changes, notes, following)

    def read(
        self,
        ref: Annotated[
            Name, Field(description="A ref as another tool gave it, or an id for a whole document.")
        ],
        context: Annotated[
            int, Field(ge=0, le=2_000, description="Characters to add before and after.")
        ] = 0,
    ) -> CitedText:
        """Read the exact text of a cited passage, with its clause and page. A long one comes in
        parts: read `rest` for the next."""
        document, (start, end) = _cited(Shelf(self._folder), ref)
        text, stop = document.text, min(end, start + replies.PAGE_CHARACTERS)
        first, last = sentences_of(document, (start, stop))
        if stop < end and last - first > 1:
            last -= 1
            stop = document.sentences[last][0]
        passage = Passage(**place(document, first, last, (start, stop)))
        return CitedText(
            compact.ref(document.id, text, (start, stop)),
            _visible(document, start, stop),
            passage.locator,
            compact.excerpt(passage.heading or ""),
            _visible(document, max(0, start - context), start),
            _visible(document, stop, stop + context),
            compact.ref(document.id, text, (stop, end)) if stop < end else "",
        )

    def _remembered(self, request: Hashable, work: Callable[[], T]) -> T:
        result: T = self._results.pop(request) if request in self._results else work()
        self._results[request] = result
        if len(self._results) > _REMEMBERED:
            del self._results[next(iter(self._results))]
        return result


def _listed(document: Document) -> Listed:
    pages = [page_list(document.unread_pages)] if document.unread_pages else []
    return Listed(
        document.id,
        len(document.text),
        document.language,
        compact.excerpt(" ".join(document.body[slice(*s)] for s in document.sentences[:3])),
        max((*(page.number for page in document.pages), *document.unread_pages), default=0),
        (*pages, *document.unread_parts),
    )


def _listed_topic(topic: str | Topic) -> ListedTopic:
    if isinstance(topic, str):
        return listed_topic(topic, None, _ASKED)
    details = topic.model_dump(exclude={"name"}, exclude_defaults=True)
    return listed_topic(topic.name, details, _ASKED)


def _unread_notes(chosen: Contents) -> list[str]:
    """A file that was left out must not pass for one that was searched."""
    causes = [f"{file.path}: {file.cause}" for file in chosen.skipped[:3]]
    if not chosen.documents:
        raise TopicAlignError(" ".join(["There is no document that can be read.", *causes]))
    left_out = f"{counted(len(chosen.skipped), 'file')} left out; list_documents has them all."
    return [left_out, *causes] if causes else []


def _review_in_time(
    due: Sequence[Document],
    topics: Sequence[ListedTopic],
    corrections: Sequence[Entry],
    known: _Reviews,
    shelf: Shelf,
) -> None:
    """Add to `known` until time is up. A correction whose quote is gone becomes a note."""
    for document in due:
        known.pop(document.id, None)
    # A text answer needs a language model. Here the agent is one, and reads the passage.
    reviews = review_each(due, without_text_answers(topics), corrections=corrections)
    try:
        for grid, document in zip(reviews, due, strict=True):
            known[document.id] = document, grid
            if shelf.is_late and document is not due[-1]:
                break
    except CorrectionsError as error:
        known[document.id] = document, replace(grid, notes=(*grid.notes, *error.problems))


def _placed(topic: ListedTopic, row: Row, document: GridDocument) -> _Placed:
    """A checklist's question must be answered yes. To an agent's own question, no is no breach."""
    cell = row.coverage[document.id]
    if topic.source == _ASKED and topic.answer == "yes/no" and not topic.forbidden:
        reason = cell.reason if cell.meets is None else None
        return replace(row, rule=None), replace(cell, meets=None, reason=reason), document
    return row, cell, document


def _page_of_cells(
    pager: Pager,
    placed: Sequence[_Placed],
    only: Sequence[str],
    quote_length: int,
    more_coming: bool = False,
) -> tuple[tuple[compact.CompactCell, ...], str]:
    wanted = [own for own in placed if not only or set(only) & set(compact.traits(*own[:2]))]
    return pager.page(wanted, lambda own: compact.compact_cell(*own, quote_length), more_coming)


def _cited(shelf: Shelf, ref: str) -> tuple[Document, Span]:
    found = compact.REF.fullmatch(ref)
    if not found or ref in shelf:  # a table's row may have such an id
        document = shelf.document(ref)
        return document, (0, len(document.text))
    document, start, end = shelf.document(found["id"]), int(found["start"]), int(found["end"])
    if found["mark"] not in (None, compact.text_mark(document.text)):
        raise TopicAlignError(f"{document.id} has changed since it was cited. Ask again.")
    if not start <= end <= len(document.text):
        raise TopicAlignError(
            f"{document.id} has characters 0-{len(document.text)}, and no span {start}-{end}."
        )
    return document, (start, end)


def _visible(document: Document, start: int, end: int) -> str:
    """A comment that no reader of the page sees is not for the agent either."""
    return "".join(document.text[a:b] for a, b in without([(start, end)], document.comments))
