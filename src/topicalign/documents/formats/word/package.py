"""A Word file is a zip archive of XML parts, which name each other through relationships."""

import posixpath
import re
from functools import cache

from topicalign.documents.formats.archives import DAMAGED, Archive, Element, beside
from topicalign.documents.refusals import ContentError

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VALUE = f"{W}val"
OFF = frozenset(("0", "false", "off", "none"))

# "Strict" files differ from the usual ones in their namespaces.
_STRICT = {
    b"purl.oclc.org/ooxml/%s/%s" % pair: b"schemas.openxmlformats.org/%s/2006/%s" % pair
    for pair in ((b"wordprocessingml", b"main"), (b"officeDocument", b"math"))
}
# Most elements only set type. Cutting them out first costs a third of what parsing them does.
_TYPOGRAPHY = rb"rtl|szCs|lang|spacing|ind|jc|tab(?= w:)|[bi]Cs|proofErr|top|left|bottom|right|tcW"
_TYPOGRAPHY += rb"|noProof|widowControl|keepNext|keepLines|sz(?! w:val=.[012]\b)"
_TYPOGRAPHY += rb"|shd(?= w:val=.clear. w:color=.auto. w:fill=.auto)"
# So do the marks of editing sessions, of which each paragraph and run may have several.
_SESSIONS = re.compile(rb' w:rsid\w*+="\w*+"(?: w(?::rsid|14:para|14:text)\w*+="\w*+")*+(?=/?>)')
_HEAD = 4096


class Package(Archive):
    """`main` names the part that holds the body."""

    def __init__(self, data: bytes, unpacked_already: int = 0) -> None:
        super().__init__(data, unpacked_already)
        self._has_symbol_styles = False
        self.main = self._relationships("").get("officeDocument", "word/document.xml")
        self._check_format()
        self._targets = self._relationships(self.main)

    def related(self, key: str) -> bytes | None:
        """The part that the body refers to by an id, or by a type such as "styles"."""
        return self.read(self._targets.get(key, f"word/{key}.xml"))

    def name_of(self, key: str) -> str:
        return self._targets.get(key, "")

    def related_xml(self, key: str) -> Element:
        return self.xml(self._targets.get(key, f"word/{key}.xml"))

    def body(self) -> Element:
        body = self.xml(self.main).find(f"{W}body")
        if body is None:
            raise ContentError(DAMAGED)
        return body

    def addresses(self, part: str) -> dict[str, str]:
        """The targets of a part's links, by id."""
        links = (link for link in self._links(part) if link.get("TargetMode") == "External")
        return {link.get("Id", ""): link.get("Target", "") for link in links}

    def _check_format(self) -> None:
        if self.main.lower() in self._names and not self.main.startswith("xl/"):
            return
        if self.main.startswith("xl/"):
            raise ContentError("is in the .xlsx format. Save it as CSV or PDF.")
        if "[content_types].xml" in self._names:
            raise ContentError(DAMAGED)
        raise ContentError("is a zip archive, not a Word document. Unpack it, and give the folder.")

    def _links(self, part: str) -> Element:
        folder, name = posixpath.split(part)
        return self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))

    def _parse(self, data: bytes) -> Element:
        if b"purl.oclc.org" in data[:_HEAD]:
            for strict, usual in _STRICT.items():
                data = data.replace(strict, usual)
        if b"<w:styles" in data[:_HEAD]:  # which are read first
            self._has_symbol_styles = b'="Symbol"' in data or b"dings" in data
        data = _typography(self._has_symbol_styles).sub(b"", data)
        return super()._parse(_SESSIONS.sub(b"", data))

    def _relationships(self, part: str) -> dict[str, str]:
        targets: dict[str, str] = {}
        for link in self._links(part):
            for key in (link.get("Id", ""), link.get("Type", "").rpartition("/")[2]):
                targets[key] = beside(part, link.get("Target", ""))
        return targets


@cache
def _typography(keeps_fonts: bool) -> re.Pattern[bytes]:
    """An ordinary font matters only where it overrules a style's symbol font."""
    names = _TYPOGRAPHY + (b"" if keeps_fonts else rb"|rFonts(?![^<>]*(?:Symbol|dings))")
    return re.compile(rb"<w:%s(?:<w:%s)*+" % ((rb"(?:%s)\b[^>]*+(?<=/)>" % names,) * 2))


def value_of(element: Element, *path: str) -> str | None:
    """The w:val of the descendant with these names."""
    found: Element | None = element
    for name in path:
        if found is None:
            break
        found = next(found.iterchildren(W + name), None)
    return None if found is None else found.get(VALUE, "")


def whole_number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default


def relationship_id(element: Element) -> str:
    return next((str(value) for key, value in element.items() if str(key).endswith("}id")), "")
