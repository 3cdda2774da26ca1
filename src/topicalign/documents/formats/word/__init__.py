"""Word documents, read from their XML as the page shows them with all changes accepted."""

from collections.abc import Iterable, Iterator

from topicalign.documents.formats import Context
from topicalign.documents.formats.archives import Element
from topicalign.documents.formats.colours import Unseen
from topicalign.documents.formats.word.bindings import Bindings
from topicalign.documents.formats.word.concealment import has_cover, remove_concealed
from topicalign.documents.formats.word.equations import write_out_equations
from topicalign.documents.formats.word.numbering import Numbering
from topicalign.documents.formats.word.package import (
    OFF,
    VALUE,
    Package,
    W,
    relationship_id,
    value_of,
    whole_number,
)
from topicalign.documents.formats.word.revisions import accept_changes
from topicalign.documents.formats.word.runs import Shown, read_paragraphs
from topicalign.documents.formats.word.styles import Styles
from topicalign.documents.limits import DEEPEST_EMBEDDING
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.furniture import without_page_label
from topicalign.documents.structure.tables import WIDEST_SPAN, Grid, write_prose_table
from topicalign.documents.structure.writer import Run, Writer, list_marker

_PARAGRAPH, _TABLE, _ROW, _CELL, _CHUNK = (W + tag for tag in ("p", "tbl", "tr", "tc", "altChunk"))


def read(data: bytes, context: Context) -> Draft:
    return _Reader(data, Context(context.name), [], 0).read()


class _Reader:
    """`unpacked` has the size of each archive opened so far, and `depth` counts those around it."""

    def __init__(self, data: bytes, context: Context, unpacked: list[int], depth: int) -> None:
        self._package = Package(data, sum(unpacked))
        unpacked.append(self._package.size)
        self._context, self._unpacked, self._depth = context, unpacked, depth
        self._styles = Styles(self._package.related_xml("styles"))
        self._numbering = Numbering(self._package.related_xml("numbering"), self._styles)
        self._paragraphs: dict[Element, Shown] = {}
        self._notes: dict[str, dict[str | None, Element]] = {}
        self._pending_notes: list[tuple[str, str]] = []
        self._chunks_read: set[str] = set()
        self._unread: list[str] = []
        self._bindings = Bindings(self._package)
        self._unseen = Unseen()

    def read(self) -> Draft:
        body, writer = self._package.body(), Writer()
        self._take_in(body, self._package.main)
        self._write(body, writer)
        draft = writer.draft()
        draft.unread_parts += self._unread
        if not self._depth:
            draft.add_margins(
                line for name in self._margin_parts(body) for line in self._lines(name)
            )
        self._unseen.tell(draft)
        return draft

    def _take_in(self, root: Element, name: str, *, is_margin: bool = False) -> None:
        self._unseen.has_cover |= has_cover(root)
        self._unread += accept_changes(root)
        self._bindings.fill(root)
        write_out_equations(root)
        remove_concealed(root, self._styles, self._unseen)
        addresses = self._package.addresses(name)
        self._paragraphs |= read_paragraphs(root, self._styles, addresses, is_margin=is_margin)

    def _margin_parts(self, body: Element) -> Iterable[str]:
        """The headers and footers that some page shows."""
        settings = [x for section in body.iter(f"{W}sectPr") for x in section]
        references = [
            x for x in settings if x.tag in (f"{W}headerReference", f"{W}footerReference")
        ]
        switches = {
            "first": (x for x in settings if x.tag == f"{W}titlePg"),
            "even": self._package.related_xml("settings").iter(f"{W}evenAndOddHeaders"),
        }
        off = [kind for kind, found in switches.items() if all(x.get(VALUE) in OFF for x in found)]
        used = (relationship_id(x) for x in references if x.get(f"{W}type") not in off)
        return dict.fromkeys(map(self._package.name_of, used))

    def _lines(self, name: str) -> Iterator[str]:
        root, writer = self._package.xml(name), Writer()
        self._take_in(root, name, is_margin=True)
        self._write(root, writer, in_cell=True)
        return map(without_page_label, writer.draft().text.splitlines())

    def _write(self, container: Element, writer: Writer, in_cell: bool = False) -> None:
        for block in _within(container, _PARAGRAPH, _TABLE, _CHUNK):
            if (tag := block.tag) == _PARAGRAPH:
                self._write_paragraph(block, writer, in_cell)
            elif tag == _TABLE:
                self._write_table(block, writer, in_cell)
            elif draft := self._embedded(relationship_id(block)):
                writer.include(draft)
            if self._pending_notes and not in_cell:
                self._write_notes(writer)

    def _write_paragraph(self, paragraph: Element, writer: Writer, in_cell: bool) -> None:
        shown = self._paragraphs.pop(paragraph)
        self._pending_notes += shown.notes
        self._unseen.has_hidden_text |= shown.has_hidden_words
        if shown.is_contents or (shown.is_hidden and not shown.runs):
            return
        runs, list_id = shown.runs, shown.list_id or shown.style.list_id
        if list_id and (number := self._numbering.count(list_id, shown.depth, shown.style)):
            label, writer.depth = number.label, number.depth + 1
            if any(run.text.strip() for run in runs):
                writer.marker = list_marker(None, 0) if label is None else label and f"{label} "
            elif label and (in_cell or " " in label):  # its words are in the next cell or line
                runs = [Run(label)]
        for words, target in shown.links:
            writer.link(words, target)
        if runs:
            writer.paragraph(runs, shown.level)
        writer.depth, writer.marker = 0, ""

    def _write_notes(self, writer: Writer) -> None:
        """A note follows the paragraph or table that refers to it, and is cited with that."""
        while self._pending_notes:
            part, id = self._pending_notes.pop(0)
            if part not in self._notes:
                root = self._package.related_xml(part)
                self._take_in(root, self._package.name_of(part))
                self._notes[part] = {note.get(f"{W}id"): note for note in root}
            if (note := self._notes[part].pop(id, None)) is not None:
                self._write(note, writer, in_cell=True)

    def _write_table(self, table: Element, writer: Writer, in_cell: bool) -> None:
        grid: Grid[Draft] = Grid()
        has_header = has_sections = False
        notes: dict[int, list[tuple[str, str]]] = {}
        earlier, self._pending_notes = self._pending_notes, []
        for row in _within(table, _ROW):
            if not grid.texts:
                has_header = value_of(row, "trPr", "tblHeader") not in (None, *OFF)
            grid.add_row(min(whole_number(value_of(row, "trPr", "gridBefore"), 0), WIDEST_SPAN))
            for cell in _within(row, _CELL):
                inner = Writer()
                self._write(cell, inner, in_cell=True)
                draft = inner.draft()
                notes[id(draft)], self._pending_notes = self._pending_notes, []
                has_sections |= any(p.kind in ("heading", "table") for p in draft.paragraphs)
                columns = whole_number(value_of(cell, "tcPr", "gridSpan"), 1)
                if not draft.text and value_of(cell, "tcPr", "vMerge") in ("", "continue"):
                    grid.repeat_above(columns)
                else:
                    grid.add_cell(draft, " ".join(draft.text.split()), columns)

        def write_cell(cell: Draft) -> None:
            writer.include(cell)
            if not in_cell:
                self._pending_notes = notes.pop(id(cell), [])
                self._write_notes(writer)

        if not write_prose_table(grid, writer, write_cell, has_sections):
            writer.table_of(
                grid.texts, has_header, (x for row in grid.contents for x in row.values())
            )
        self._pending_notes = [*earlier, *(note for left in notes.values() for note in left)]

    def _embedded(self, key: str) -> Draft | None:
        """A web page, a text or another Word file that Word shows in place."""
        from topicalign.documents.formats import html, mail, office, text

        name = self._package.name_of(key)
        if name and name in self._chunks_read:
            return None
        self._chunks_read.add(name)
        data, suffix = self._package.related(key) or b"", name.rpartition(".")[2].lower()
        try:
            if data.startswith(b"PK") and self._depth < DEEPEST_EMBEDDING:
                return _Reader(data, self._context, self._unpacked, self._depth + 1).read()
            if suffix in ("mht", "mhtml") or data.lstrip().startswith(b"MIME-Version"):
                return mail.read(data, self._context)
            if data.startswith(rb"{\rtf"):
                return office.read(data, self._context)
            if data and suffix == "txt":
                return text.read(data, self._context)
            if data and (suffix in ("htm", "html", "xhtml") or b"<html" in data[:1024].lower()):
                return html.read(data, self._context)
        except ContentError:
            pass  # named below, like a format that we do not read
        self._unread.append(f"the embedded part {name}" if name else "an embedded part")
        return None


def _within(container: Element, *tags: str) -> Iterator[Element]:
    """The children with these tags, also where content controls or the like wrap them."""
    for child in container:
        if (tag := child.tag) in tags:
            yield child
        elif len(child) and not str(tag).endswith("Pr"):
            yield from _within(child, *tags)
