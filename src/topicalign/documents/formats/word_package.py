"""A Word file is a zip archive of XML parts, which name each other through relationships."""

import io
import posixpath
import re
import zipfile
import zlib
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from topicalign.documents.limits import DEEPEST_XML, LARGEST_UNPACKED, MEGABYTE
from topicalign.documents.refusals import ContentError

Element: TypeAlias = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VALUE = f"{W}val"
OFF = frozenset(("0", "false", "off", "none"))
DAMAGED = "is damaged or cut off. Fetch it again, or open it in Word and save it again."

# "Strict" files differ from the usual ones in their namespaces.
_STRICT = {
    b"purl.oclc.org/ooxml/%s/%s" % pair: b"schemas.openxmlformats.org/%s/2006/%s" % pair
    for pair in ((b"wordprocessingml", b"main"), (b"officeDocument", b"math"))
}
# Most elements only set type. Cutting them out first costs a third of what parsing them does.
_TYPOGRAPHY = re.compile(
    rb"<w:(?:rFonts|rtl|sz|szCs|lang|color|spacing|ind|jc|tab(?= w:)|[bi]Cs|shd|proofErr|top|left"
    rb"|bottom|right|tcW|noProof|widowControl|keepNext|keepLines)\b[^<>]*+(?<=/)>"
)
_OTHER_FORMATS = {"xl/": "xlsx", "ppt/": "pptx", "content.xml": "odt", "META-INF/container": "epub"}
# zipfile has no one error for a member that it cannot unpack.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Package:
    """`main` names the part that holds the body, and `size` is that of all parts unpacked."""

    def __init__(self, data: bytes, unpacked_already: int = 0) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise ContentError(DAMAGED) from None
        self.size = sum(member.file_size for member in self._archive.infolist())
        if self.size + unpacked_already > LARGEST_UNPACKED:
            raise ContentError(
                f"unpacks to over the limit of {LARGEST_UNPACKED // MEGABYTE} MB. "
                "Split it, or remove pictures."
            )
        self._names = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        self.main = self._relationships("").get("officeDocument", "word/document.xml")
        self._check_format()
        self._targets = self._relationships(self.main)

    def related(self, key: str) -> bytes | None:
        """The part that the body refers to by an id, or by a type such as "styles"."""
        return self._read(self._targets.get(key, f"word/{key}.xml"))

    def name_of(self, key: str) -> str:
        return self._targets.get(key, "")

    def related_xml(self, key: str) -> Element:
        data = self.related(key)
        return _parse(data) if data else etree.Element("absent")

    def body(self) -> Element:
        body = _parse(self._read(self.main) or b"").find(f"{W}body")
        if body is None:
            raise ContentError(DAMAGED)
        return body

    def _check_format(self) -> None:
        if self.main.lower() in self._names and not self.main.startswith(("xl/", "ppt/")):
            return
        for start, kind in _OTHER_FORMATS.items():
            if any(name.startswith(start.lower()) for name in self._names):
                raise ContentError(f"is in the .{kind} format. Save it as .docx, PDF or CSV.")
        if "[content_types].xml" in self._names:
            raise ContentError(DAMAGED)
        raise ContentError("is a zip archive, not a Word document. Unpack it, and give the folder.")

    def _read(self, name: str) -> bytes | None:
        try:
            return self._archive.read(found) if (found := self._names.get(name.lower())) else None
        except _ZIP_ERRORS:
            raise ContentError(DAMAGED) from None

    def _relationships(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        data = self._read(posixpath.join(folder, "_rels", f"{name}.rels"))
        targets: dict[str, str] = {}
        for link in _parse(data) if data else ():
            path = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))
            for key in (link.get("Id", ""), link.get("Type", "").rpartition("/")[2]):
                targets[key] = path.lstrip("/")
        return targets


def _parse(data: bytes) -> Element:
    if b"purl.oclc.org" in data[:4096]:
        for strict, usual in _STRICT.items():
            data = data.replace(strict, usual)
    parser = etree.XMLParser(resolve_entities=False, collect_ids=False, remove_comments=True)
    try:
        return etree.fromstring(_TYPOGRAPHY.sub(b"", data), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise ContentError(f"nests over {DEEPEST_XML} elements deep. Save it as PDF.") from None
        raise ContentError(DAMAGED) from None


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
