"""The zip archives of XML parts that office files and e-books are."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from typing import TypeAlias
from urllib.parse import unquote

from lxml import etree

from topicalign.documents.decoding import check_unpacked
from topicalign.documents.limits import DEEPEST_XML
from topicalign.documents.refusals import ContentError

Element: TypeAlias = etree._Element

DAMAGED = "is damaged or cut off. Fetch it again, or open it and save it again."
# zipfile has no one error for a member that it cannot unpack.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Archive:
    """`size` is that of all parts unpacked. Letter case does not matter in their names."""

    def __init__(self, data: bytes, unpacked_already: int = 0) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS:
            raise ContentError(DAMAGED) from None
        self.size = sum(member.file_size for member in self._zip.infolist())
        check_unpacked(self.size + unpacked_already)
        self._names = {name.replace("\\", "/").lower(): name for name in self._zip.namelist()}

    def names(self) -> Iterable[str]:
        """In lower case."""
        return self._names

    def read(self, name: str) -> bytes | None:
        try:
            return self._zip.read(found) if (found := self._names.get(name.lower())) else None
        except _ZIP_ERRORS:
            raise ContentError(DAMAGED) from None

    def xml(self, name: str) -> Element:
        data = self.read(name)
        return self._parse(data) if data else etree.Element("absent")

    def packed_with(self, parts: Mapping[str, Element]) -> bytes:
        """A copy in which these parts are replaced."""
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as packed:
            for key, name in self._names.items():
                packed.writestr(
                    name, etree.tostring(parts[key]) if key in parts else self.read(key) or b""
                )
        return copy.getvalue()

    def _parse(self, data: bytes) -> Element:
        parser = etree.XMLParser(resolve_entities=False, collect_ids=False, remove_comments=True)
        try:
            return etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise ContentError(
                    f"nests over {DEEPEST_XML} elements deep. Save it as PDF."
                ) from None
            raise ContentError(DAMAGED) from None


def local_name(element: Element) -> str:
    """Its tag without the namespace."""
    return str(element.tag).rpartition("}")[2]


def beside(part: str, address: str) -> str:
    """The name of the part that another refers to."""
    path = posixpath.join("/", posixpath.dirname(part), unquote(address))
    return posixpath.normpath(path).lstrip("/")
