"""Making a Word part's tree show what the final page shows, before it is read."""

import re
from collections.abc import Iterator

from topicalign.documents.formats.archives import Element, local_name
from topicalign.documents.formats.word.package import W, whole_number

_PARAGRAPH = f"{W}p"
_REMOVALS = (f"{W}del", f"{W}moveFrom")
_TEXT_BOX, _DELETED_CELL = f"{W}txbxContent", f"{W}cellDel"
# Earlier formatting, and pronunciation guides.
_UNSHOWN = (*(f"{W}{kind}PrChange" for kind in ("p", "r", "tr", "tc", "sect")), f"{W}rt")
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
# The namespaces of shapes, text boxes and charts, and Word's own.
_UNDERSTOOD = re.compile(r"/wordprocessing|/drawing|/word/2010/wordml|/2006/math|:vml")
_EMBEDDED = (
    "{*}OLEObject",
    f"{W}objectEmbed",
    f"{W}subDoc",
    "{*}relIds",
    "{*}chart",
    "{*}extent",
    f"{W}control",
)
_NAMES = {
    "subDoc": "a linked subdocument",
    "relIds": "a SmartArt diagram",
    "chart": "a chart",
    "control": "a form's control",
}
_PROGRAMS = {"Excel": "spreadsheet", "Acro": "PDF", "Word": "Word document"}
_INCH = 914_400  # in the units of a drawing
_SMALLEST_PAGE = (4 * _INCH, 6 * _INCH)


def accept_changes(root: Element) -> list[str]:
    """Accept tracked changes, and put text boxes after their paragraphs. Name what is not text."""
    for alternatives in list(root.iter(f"{_COMPATIBILITY}AlternateContent")):
        alternatives[:] = [branch for branch in alternatives if _is_understood(branch)][:1]
    joined, boxes, embedded = [], [], []
    for element in list(root.iter(*_REMOVALS, _TEXT_BOX, _DELETED_CELL, *_UNSHOWN, *_EMBEDDED)):
        parent = element.getparent()
        if parent is None or not any(above is root for above in element.iterancestors()):
            continue
        if element.tag == _TEXT_BOX:
            boxes.append(element)
        elif element.tag in _UNSHOWN:
            parent.remove(element)
        elif element.tag not in (*_REMOVALS, _DELETED_CELL):
            embedded.append(element)
        elif parent.tag in (f"{W}trPr", f"{W}tcPr"):
            _remove(parent.getparent())
        elif parent.tag != f"{W}rPr":
            parent.remove(element)
        elif (properties := parent.getparent()) is not None and properties.tag == f"{W}pPr":
            joined.append(properties.getparent())
    names = [name for element in embedded for name in _name(element)]
    for box in reversed(boxes):
        if (anchor := next(box.iterancestors(_PARAGRAPH), None)) is not None:
            anchor.addnext(box)
    for paragraph in joined:
        if paragraph is not None:
            _join_to_next(paragraph)
    return names


def _is_understood(branch: Element) -> bool:
    """The first such branch is shown. A fallback requires nothing, and comes last."""
    required = (branch.nsmap.get(prefix, "") for prefix in branch.get("Requires", "").split())
    is_last = branch.getnext() is None
    return is_last or all(map(_UNDERSTOOD.search, required))


def _remove(element: Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        parent.remove(element)


def _join_to_next(paragraph: Element) -> None:
    """A paragraph whose mark is deleted gives its words to the next, and takes no number."""
    following = next(paragraph.itersiblings(_PARAGRAPH, f"{W}tbl", f"{W}sdt"), None)
    if next(paragraph.iter(f"{W}t"), None) is None:
        _remove(paragraph)
    elif following is not None and following.tag == _PARAGRAPH:
        at = int(len(following) > 0 and following[0].tag == f"{W}pPr")
        following[at:at] = [child for child in paragraph if child.tag != f"{W}pPr"]
        _remove(paragraph)


def _name(element: Element) -> Iterator[str]:
    kind = local_name(element)
    if kind in _NAMES:
        yield _NAMES[kind]
    elif kind == "extent":  # logos and signatures are smaller
        width, height = sorted(whole_number(element.get(side), 0) for side in ("cx", "cy"))
        is_picture = any(next(s.iter("{*}blip"), None) is not None for s in element.itersiblings())
        if is_picture and width >= _SMALLEST_PAGE[0] and height >= _SMALLEST_PAGE[1]:
            yield "a picture as large as a page"
    else:
        program = element.get("ProgID") or element.get(f"{W}progId") or ""
        if not program.startswith(("Equation", "PBrush")):
            known = (name for start, name in _PROGRAMS.items() if program.startswith(start))
            yield f"an embedded {next(known, 'file')}"
