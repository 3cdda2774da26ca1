"""Word's equations as one line of text, with the brackets that keep their meaning."""

import re

from lxml import etree

from topicalign.documents.formats.archives import Element, local_name
from topicalign.documents.formats.word.package import OFF, W

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_SIMPLE = re.compile(r"[\w.,%]*|\([^()]*\)")
_SCRIPTS = {"sub": "_", "sup": "^", "lim": "_"}


def write_out_equations(root: Element) -> None:
    for equation in list(root.iter(f"{_MATH}oMath")):
        text = _line(equation)
        equation[:] = []
        etree.SubElement(etree.SubElement(equation, f"{W}r"), f"{W}t").text = text


def _line(element: Element) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    parts = [_line(child) for child in element if not str(child.tag).endswith("Pr")]
    if name == "d":
        inner = _setting(element, "sepChr", "|").join(parts)
        return _setting(element, "begChr", "(") + inner + _setting(element, "endChr", ")")
    if name == "f":
        fraction = ("¦" if _setting(element, "type", "") == "noBar" else "/").join(
            map(_grouped, parts)
        )
        return fraction if len(element.getparent()) == 1 else f"({fraction})"
    if name == "rad" and parts:
        degree = parts[0] if len(parts) > 1 and _setting(element, "degHide", "0") in OFF else ""
        return f"√{f'[{degree}]' if degree else ''}{_grouped(parts[-1])}"
    if name == "nary" and parts:
        return f"{_setting(element, 'chr', '∫')}{''.join(parts[:-1])} {_grouped(parts[-1])}"
    if name in _SCRIPTS and (script := "".join(parts)):
        return _SCRIPTS[name] + _grouped(script)
    if name in ("sSup", "sSub", "sSubSup") and parts:
        return _grouped(parts[0]) + "".join(parts[1:])
    accent = {"acc": _setting(element, "chr", "\u0302"), "bar": "\u0305"}.get(name, "")
    return {"eqArr": "; ", "m": "; ", "mr": ", ", "func": " "}.get(name, "").join(parts) + accent


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"{element.tag}Pr/{_MATH}{name}")
    return default if found is None else found.get(f"{_MATH}val", "")


def _grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"
