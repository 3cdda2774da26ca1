"""A page's style sheets as a wide screen has them, with those that it links to or imports."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from urllib.parse import urldefrag, urljoin

from turbohtml import Document, Element

from topicalign.documents.decoding import decode
from topicalign.documents.formats import Context
from topicalign.documents.formats.html.media import holds
from topicalign.documents.formats.html.parsing import indexed
from topicalign.documents.refusals import ContentError
from topicalign.errors import without_secrets

Rule = tuple[str, str]  # its selector, and its declarations in lower case

_SHEETS = "style, link[rel~=stylesheet i][href]:not([rel~=alternate i], [disabled])"
_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/|\Z)|<!--|-->")
_IMPORT = re.compile(
    r"""@import\s*+(?:url\(\s*+)?(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s"');]++))\s*+\)?([^;{}@]*+);?""",
    re.IGNORECASE,
)
_INNERMOST_AT_RULE = re.compile(
    r"@([\w-]++)([^{};@]*+)\{((?:\s*+(?!@)[^{}]*+\{[^{}]*+\})*+[^{}]*+)\}"
)
_NAME, _SCOPE = re.compile(r"^[\w-]+ "), re.compile(r"\(([^()]+)\)")
_NESTED = re.compile(r"\{[^{}\"']*+\{")
_STATEMENT = re.compile(r"""((?:[^{};"']++|"[^"\n]*+"|'[^'\n]*+'|["'])*+)([{};]|\Z)""")
_AT_RULE, _NO_ELEMENT = re.compile(r"@([\w-]*)(.*)", re.DOTALL), ":not(*)"
_LONGEST_SELECTOR = 1000  # characters
_DEEPEST = 4  # at-rules in at-rules, or variables in variables
_VARIABLE = re.compile(r"(--[\w-]{1,100}+)\s*+:([^;{}!]{1,100}+)")
_USE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,([^()]*+))?\)")
_SHORTHAND = re.compile(r"background(?<![\w-]background)\s*:")  # the cascade does not expand it
_ONLY_FONTS = re.compile(r"//(?:fonts\.\w+\.\w+|use\.typekit\.net)/")
_CLASS_OR_ID, _HARD_TO_TELL = re.compile(r"[.#]([\w-]+)"), re.compile(r"[()\[\]\\]")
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
        for sheet in page.select(_SHEETS) if indexed(page, "style, link") else ():
            if holds(sheet.attr("media") or "") and not sheet.closest("noscript, template"):
                link = sheet.attr("href") if sheet.tag == "link" else None
                parts.append(
                    self._linked(link, address) if link else self._own(sheet.text, address)
                )
            sheet.extract()
        css = "\n".join(parts)
        self._variables: dict[str, set[str]] = defaultdict(set)
        for name, value in _VARIABLE.findall(css) if "--" in css else ():
            self._variables[name].add(value.strip())
        css = _SHORTHAND.sub("background-color:", self.with_variables(css))
        self.css = re.sub(r"list-style\s*:", "list-style-type:", css)

    def with_variables(self, css: str) -> str:
        """Those with one value throughout are written out, unless they would multiply."""

        def value_of(use: re.Match[str]) -> str:
            only, *others = self._variables.get(use[1]) or [use[2] or use[0]]
            return use[0] if others or only.count("var(") > 1 else only

        for _ in range(_DEEPEST):
            css = _USE.sub(value_of, css)
        return css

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
            return self._linked(link, address) if link and holds(rule[4]) else ""

        css = _COMMENT.sub("", css)
        for _ in range(_DEEPEST):  # the cascade passes over at-rules
            css = _INNERMOST_AT_RULE.sub(_unwrapped, css)
        parts = _IMPORT.sub(imported, css)
        return _flattened(parts) if _NESTED.search(parts) else parts


def selected(body: Element, selector: str) -> list[Element]:
    try:
        return body.select(selector)
    except (ValueError, RecursionError):  # a browser too passes over what it does not know
        return []


def names_of(elements: Iterable[Element]) -> set[str]:
    """Their classes and ids."""
    named = {f"{x.attr('class')} {x.attr('id')}" for x in elements}
    return set(" ".join(named).lower().split())


def names_in(selectors: str) -> list[str]:
    return _CLASS_OR_ID.findall(selectors)


def may_select(selectors: str, names: set[str]) -> bool:
    """False if each asks for a class or an id that is not among the names."""
    if _HARD_TO_TELL.search(selectors):
        return True
    return any(names.issuperset(names_in(x)) for x in selectors.lower().split(","))


def _joined(base: str, link: str) -> str:
    try:
        return urldefrag(urljoin(base, link.strip())).url
    except ValueError:
        return ""


def _applies(kind: str, condition: str) -> bool:
    """Of an at-rule. A container is taken to be as wide as the screen."""
    kind, condition = kind.lower(), condition.strip()
    if kind in ("media", "container"):
        return holds(condition if kind == "media" else _NAME.sub("", condition))
    return kind == "layer" or (kind == "supports" and not condition.startswith("not"))


def _unwrapped(rule: re.Match[str]) -> str:
    if rule[1].lower() == "scope" and (root := _SCOPE.fullmatch(rule[2].strip())):
        return f"{root[1]}{{{rule[3]}}}"
    return rule[3] if _applies(rule[1], rule[2]) else ""


def _flattened(css: str) -> str:
    """The cascade passes over a rule within a rule. Declarations in a row stay together."""
    declared: list[tuple[str, str]] = []
    around: list[str] = []
    for text, end in _STATEMENT.findall(css):
        text = text.strip()
        outer = around[-1] if around else ""
        if end == "{" and (rule := _AT_RULE.match(text)):
            around.append(outer if _applies(rule[1], rule[2]) else _NO_ELEMENT)
        elif end == "{":
            own = text if "&" in text or not outer else f"& :is({text})"
            around.append(own.replace("&", f":is({outer})")[:_LONGEST_SELECTOR])
        elif outer and text:
            declared.append((outer, text))
        if end == "}" and around:
            around.pop()
    rules = groupby(declared, itemgetter(0))
    return "".join(f"{name}{{{';'.join(text for _, text in own)}}}" for name, own in rules)
