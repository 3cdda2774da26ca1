"""Content controls that Word fills from the file's own data when it opens (ECMA-376 17.5.2.6)."""

import re
from collections.abc import Mapping
from functools import cached_property

from lxml import etree

from topicalign.documents.formats.archives import Element
from topicalign.documents.formats.word.package import VALUE, Package, W

_BUILT_IN = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "docprops/core.xml",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "docprops/app.xml",
}
_PROPERTIES = re.compile(r"(.*/item)props(\d+\.xml)")
_PREFIX = re.compile(r"""xmlns:(\w+)\s*=\s*["']([^"']+)""")
# Word writes plain paths. XPath's other powers could keep us busy for ever.
_PLAIN_PATH = re.compile(r"/?(?:/?@?[\w.:-]++(?:\[[^\[\]/()]*+\])*+)++")
_NOT_TEXT = ("picture", "repeatingSection", "docPartObj")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Bindings:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._stores: dict[str, Element] = {}

    @cached_property
    def _names(self) -> Mapping[str, str]:
        names = dict(_BUILT_IN)
        for match in filter(None, map(_PROPERTIES.fullmatch, self._package.names())):
            for key, id in self._package.xml(match[0]).items():
                if str(key).endswith("itemID"):
                    names[str(id).upper()] = match[1] + match[2]
        return names

    def fill(self, root: Element) -> None:
        for binding in list(root.iter("{*}dataBinding")):
            properties = binding.getparent()
            content = next(properties.itersiblings(f"{W}sdtContent"), None)
            value = self._value(binding)
            is_text = all(_find(properties, name) is None for name in _NOT_TEXT)
            shown = _shown(value, properties) if is_text and value is not None else None
            if content is not None and shown is not None:
                _replace_text(content, shown)

    def _value(self, binding: Element) -> str | None:
        path, id = binding.get(f"{W}xpath", ""), binding.get(f"{W}storeItemID", "").upper()
        prefixes = dict(_PREFIX.findall(binding.get(f"{W}prefixMappings", "")))
        if not _PLAIN_PATH.fullmatch(path):
            return None
        for name in [self._names[id]] if id in self._names else self._names.values():
            if name not in self._stores:
                self._stores[name] = self._package.xml(name)
            try:
                found = self._stores[name].xpath(path, namespaces=prefixes)
            except etree.XPathError:
                return None
            if isinstance(found, list) and found:
                return found[0] if isinstance(found[0], str) else "".join(found[0].itertext())
        return None


def _find(properties: Element, name: str) -> Element | None:
    return properties.find(f"{{*}}{name}")


def _shown(value: str, properties: Element) -> str | None:
    """None where the text that was saved with the control stands."""
    if "<pkg:package" in value or (not value and _find(properties, "showingPlcHdr") is not None):
        return None
    if _find(properties, "checkbox") is not None:
        return "☒" if value.strip() in ("true", "1") else "☐"
    if (date := _find(properties, "date")) is not None and (day := _DAY.match(value)):
        return None if date.get(f"{W}fullDate", "").startswith(day[0]) else day[0]
    items = (item for item in properties.iter(f"{W}listItem") if item.get(f"{W}value") == value)
    return next((item.get(f"{W}displayText") or item.get(VALUE) or value for item in items), value)


def _replace_text(content: Element, value: str) -> None:
    texts = list(content.iter(f"{W}t"))
    if "".join("".join(text.text or "" for text in texts).split()) == "".join(value.split()):
        return
    if not texts:
        run = etree.SubElement(next(content.iter(f"{W}p"), content), f"{W}r")
        texts = [etree.SubElement(run, f"{W}t")]
    for text in texts:
        text.text = ""
    texts[0].text = value
