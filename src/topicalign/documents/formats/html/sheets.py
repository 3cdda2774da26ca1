"""A page's style sheets as a wide screen has them, with those that it links to or imports."""

import re
from collections import defaultdict
from contextlib import suppress
from urllib.parse import urldefrag, urljoin

from turbohtml import Document

from topicalign.documents.decoding import decode
from topicalign.documents.formats import Context
from topicalign.documents.refusals import ContentError
from topicalign.errors import without_secrets

_SHEETS = "style, link[rel~=stylesheet i][href]:not([rel~=alternate i], [disabled])"
_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)")
_IMPORT = re.compile(
    r"""@import\s*+(?:url\(\s*+)?(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s"');]++))\s*+\)?([^;{}@]*+);?""",
    re.IGNORECASE,
)
_INNERMOST_AT_RULE = re.compile(
    r"@([\w-]++)([^{};@]*+)\{((?:\s*+(?!@)[^{}]*+\{[^{}]*+\})*+[^{}]*+)\}"
)
_OTHER_MEDIUM = re.compile(
    r"max-|print|speech|aural|handheld|prefers|forced|portrait|\bnot\b|width ?<"
    r"|min-width: ?[2-9]\d{3}",
    re.IGNORECASE,
)
_DEEPEST = 4  # at-rules in at-rules, or variables in variables
_VARIABLE = re.compile(r"(--[\w-]{1,100}+)\s*+:([^;{}!]{1,100}+)")
_USE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,([^()]*+))?\)")
_SHORTHAND = re.compile(r"background(?<![\w-]background)\s*:")  # the cascade does not expand it
_ONLY_FONTS = re.compile(r"//(?:fonts\.\w+\.\w+|use\.typekit\.net)/")
_MOST_SHEETS = 100


class Sheets:
    """`css` has the rules of all. `missing` names one that is not at hand: none is fetched."""

    def __init__(self, page: Document, context: Context) -> None:
        self.missing = ""
        self._files = context.files
        self._seen: set[str] = set()
        base = page.select_one("base")
        address = _joined(context.address, "" if base is None else base.attr("href") or "")
        parts = []
        for sheet in page.select(_SHEETS):
            if _holds(sheet.attr("media") or "") and not sheet.closest("noscript, template"):
                link = sheet.attr("href") if sheet.tag == "link" else None
                parts.append(
                    self._linked(link, address) if link else self._own(sheet.text, address)
                )
            sheet.extract()
        self.css = _SHORTHAND.sub("background-color:", _with_variables("\n".join(parts)))

    def _linked(self, link: str, base: str) -> str:
        address = _joined(base, link)
        if address in self._seen or _ONLY_FONTS.search(address):
            return ""
        self._seen.add(address)
        with suppress(ContentError):
            if len(self._seen) <= _MOST_SHEETS and (data := self._files(address)) is not None:
                return self._own(decode(data, None), address)
        self.missing = self.missing or without_secrets(link.partition("?")[0])[:80]
        return ""

    def _own(self, css: str, address: str) -> str:
        def imported(rule: re.Match[str]) -> str:
            link = rule[1] or rule[2] or rule[3]
            return self._linked(link, address) if link and _holds(rule[4]) else ""

        css = _COMMENT.sub("", css)
        for _ in range(_DEEPEST):  # the cascade passes over at-rules
            css = _INNERMOST_AT_RULE.sub(_unwrapped, css)
        return _IMPORT.sub(imported, css)


def _joined(base: str, link: str) -> str:
    try:
        return urldefrag(urljoin(base, link.strip())).url
    except ValueError:
        return ""


def _holds(media: str) -> bool:
    return not all(map(_OTHER_MEDIUM.search, media.split(",")))


def _unwrapped(rule: re.Match[str]) -> str:
    return rule[3] if rule[1].lower() in ("media", "layer", "supports") and _holds(rule[2]) else ""


def _with_variables(css: str) -> str:
    """Those with one value throughout are written out, unless they would multiply."""
    values: dict[str, set[str]] = defaultdict(set)
    for name, value in _VARIABLE.findall(css) if "var(" in css else ():
        values[name].add(value.strip())

    def value_of(use: re.Match[str]) -> str:
        only, *others = values.get(use[1]) or [use[2] or use[0]]
        return use[0] if others or only.count("var(") > 1 else only

    for _ in range(_DEEPEST):
        css = _USE.sub(value_of, css)
    return css
