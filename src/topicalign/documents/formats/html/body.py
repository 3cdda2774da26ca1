"""Telling a page's own text from the site around it.

A name or a place only makes a part suspect. It goes if it also says nothing.
"""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice

from turbohtml import Element, Node, Text

from topicalign.documents.formats.html.statements import (
    AMOUNT,
    DATELINE,
    has_sentence,
    has_statement,
    has_wording,
)
from topicalign.documents.formats.html.styles import ANY_HEADING, BLOCKS, HEADINGS
from topicalign.documents.structure.labels import sure_label
from topicalign.documents.structure.page_breaks import is_page_number
from topicalign.documents.structure.wording import has_words

_COOKIE_BOXES = (
    "#cookie-banner, .cookie-banner, "
    "[role=dialog]:is([class*=cookie i], [id*=cookie i], [aria-label*=cookie i])"
)
_OF_COOKIES = re.compile(
    r"cookie|consent|accept|preference|setting|experience|more\b|privacy", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\n")
_FEWEST_WORDS = 3  # of a sentence, unlike "See also:" or "Got it"
# These stand within the text.
_MARKS = (
    ".sr-only, .visually-hidden, .skip-link, .headerlink, .hash-link, .mw-editsection, .mw-jump, "
    "sup:is(.reference, .noprint), [aria-hidden=true]:is(i, [class*=icon], [class*=symbols])"
)
_NAVIGATION = (
    "nav, button, [role=navigation], [role=search], [role=menu], [role=doc-toc], .navbox, "
    ".catlinks, .printfooter"
)
_BOXES = (
    "aside:not(main aside, article aside, section aside), [role=complementary]:not(article *), "
    "[role=dialog], [role=banner], header:has(nav):not(:has(h1)), footer:not(blockquote footer), "
    "[aria-hidden=true], #footer, #sidebar, #toc, #nav, #navigation, #menu, .footer, .sidebar, "
    ".toc, .nav, .navbar, .navigation, .menu, .breadcrumb, .breadcrumbs, .share, .noprint"
)
_RUNNING = "div[title=header], div[title=footer]"  # as a word processor saves them
_MARGINS = (
    "footer:not(:is(blockquote, main, article, section) footer), [role=contentinfo], "
    "[role=banner], header:has(nav):not(:has(h1)), #footer, .footer"
)
_TEASERS = 'a[href]:not([href^="#"]):has(h2, h3, h4)'
_MAIN = "main, [role=main]"
_LISTS_OF_LINKS = "ul:has(a), ol:has(a)"
_CLASSES, _IDS = (
    ", ".join(re.findall(rf"{mark}[\w-]+", f"{_COOKIE_BOXES} {_MARKS} {_NAVIGATION} {_BOXES}"))
    for mark in (r"\.", "#")
)
# Whatever matches those above matches this, which is far quicker to search for.
_CANDIDATES = (
    f"[class]:is({_CLASSES}), [id]:is({_IDS}), [role], [aria-hidden], div[title], "
    f":is(nav, button, aside, header, footer, main, ul, ol), {_TEASERS}"
)
_PARTS_OF_TEXT = f"{ANY_HEADING}, td, th, tr, dt, dd, li:not(:has(a))"
_FEWEST_TEASERS = 3  # in a series
_MOST_NODES_IN_A_BOX = 12
_FARTHEST_WORDING = 50  # nodes from its heading
_SHARE_OF_THE_BODY = 0.5  # an element with more of the text is the body, whatever it is called
_SHARE_OF_LINKS = 0.9
_FEWEST_LINKS = 2


def keep_the_body(body: Element) -> list[str]:
    """Clear `body` of everything else. Return the lines of its headers and footers."""
    candidates = body.select(_CANDIDATES)
    most = cache(lambda: _SHARE_OF_THE_BODY * _length(body))

    def select(selector: str) -> list[Element]:
        return [x for x in candidates if x.matches(selector) and x.closest("body")]

    def minor(selector: str) -> list[Element]:
        found = (x for x in select(selector) if not _is_part_of_the_text(x))
        return [x for x in found if _length(x) < most() or x.tag == "nav"]

    mains, boxes, margins = select(_MAIN), minor(_BOXES), minor(f"{_RUNNING}, {_MARGINS}")
    for box in filter(is_about_cookies, minor(_COOKIE_BOXES)):
        box.extract()
    for element in (*select(_MARKS), *minor(_NAVIGATION)):
        if element.closest("body") and not has_statement(element):
            element.extract()
    for menu in (menu for margin in margins for menu in margin.select("ul:has(a)")):
        if not has_wording(menu):
            menu.extract()
    margins = [  # which are not reviewed, so a footer with a sentence stays in the body
        margin.extract()
        for margin in margins
        if margin.closest("body") and (margin.matches(_RUNNING) or not has_sentence(margin))
    ]
    for box in boxes:
        if box.closest("body") and not has_wording(box):
            box.extract()
    if len(mains) == 1 and _length(mains[0]) > _SHARE_OF_THE_BODY * _length(body):
        _clear_around(mains[0], body)
    links = select(_TEASERS)
    for link in [x for x in links if _is_headline(x, len(links) >= _FEWEST_TEASERS)]:
        if not _heads_wording(box := _with_its_box(link, body)):
            box.extract()
    for menu in filter(_is_menu, select(_LISTS_OF_LINKS)):
        _with_its_box(menu, body).extract()
    lines = (" ".join(x.split()) for margin in margins for x in margin.to_text().splitlines())
    return [line for line in lines if has_words(line) and not is_page_number(line)]


def is_about_cookies(box: Element) -> bool:
    """Whether it is a site's notice and no more, unlike a policy's section on that notice."""
    if box.matches(":is(main, article, section) :not([role=dialog], :has(button))"):
        return False
    sentences = (x for x in _SENTENCE_END.split(box.to_text()) if len(x.split()) > _FEWEST_WORDS)
    return all(map(_OF_COOKIES.search, sentences))


def _is_part_of_the_text(element: Element) -> bool:
    """A heading, a cell or some words of a sentence, which would leave a gap."""
    if element.matches(_PARTS_OF_TEXT):
        return True
    if element.tag in BLOCKS or (outer := element.parent) is None:
        return False
    beside = element.previous_sibling, element.next_sibling
    return outer.matches(f"{ANY_HEADING}, p, td, th") or _has_bare_words(beside)


def _has_bare_words(nodes: Iterable[Node | None]) -> bool:
    return any(isinstance(node, Text) and has_words(node.data) for node in nodes)


def _clear_around(main: Element, body: Element) -> None:
    if not main.select_one("h1") and (title := body.select_one("h1")):
        main.insert(0, title.extract())
    inner = main
    while inner != body and isinstance(outer := inner.parent, Element):
        is_prose = _has_bare_words(outer)
        for node in outer.children[::-1]:  # so that a heading sees what is left under it
            if isinstance(node, Element) and node != inner and (node.tag in BLOCKS or not is_prose):
                is_title = node.matches(f"{ANY_HEADING}, :has({ANY_HEADING})")
                if not (has_wording(node) or (is_title and _heads_wording(node))):
                    node.extract()
        inner = outer


def _is_headline(link: Element, is_in_series: bool) -> bool:
    """Whether it only names another page. One of a series may add a few words about that."""
    if has_sentence(link) or AMOUNT.search(link.text) or sure_label(link.text.strip()):
        return False
    return is_in_series or not any(_is_worded(node, ANY_HEADING) for node in link.descendants)


def _heads_wording(heading: Element) -> bool:
    for node in islice(heading.following, _FARTHEST_WORDING):
        if isinstance(node, Element) and node.matches(f"{ANY_HEADING}, footer, [role=contentinfo]"):
            break
        if _is_worded(node, "a[href], button"):
            return True
    return False


def _is_worded(node: Node, outside: str) -> bool:
    """Whether it is words that are no teaser's date, nor within what the selector matches."""
    if not isinstance(node, Text) or DATELINE.fullmatch(node.data) or node.parent is None:
        return False
    return has_words(node.data) and not node.parent.closest(f"{outside}, time")


def _with_its_box(links: Element, body: Element) -> Element:
    """The box around links that adds only a heading, such as "More", or a date."""
    for box in links.ancestors:
        if not isinstance(box, Element) or box == body or len(box) > _MOST_NODES_IN_A_BOX:
            break
        others = (node for node in box if node != links and isinstance(node, Element | Text))
        if not all(_is_caption(node) for node in others if node.text.strip()):
            break
        links = box
    return links


def _is_caption(node: Element | Text) -> bool:
    if not isinstance(node, Element):
        return DATELINE.fullmatch(node.data) is not None
    title = node if node.matches("h2, h3, h4, time") else node.select_one("h2, h3, h4, time")
    is_title = title is not None and _length(title) == _length(node)
    is_dated = any(map(DATELINE.fullmatch, islice(node.stripped_strings, 1)))
    return (is_title or is_dated) and not has_wording(node)


def _is_menu(element: Element) -> bool:
    """A list of nothing but links within the site: navigation, or a table of contents."""
    links = element.select('a[href]:not([href^="http"], [href^="mailto"])')
    linked = sum(map(_length, links))
    if len(links) < _FEWEST_LINKS or linked < _SHARE_OF_LINKS * _length(element):
        return False
    if all(link.matches('[href^="#"]') for link in links):  # the page has those words again
        return not any(has_statement(x) for x in element.select("li:not(:has(a))"))
    before = next((x for x in element.previous_siblings if x.text.strip()), None)
    return not (has_wording(element) or (before is not None and _leads_in(before)))


def _leads_in(node: Node) -> bool:
    """Whether a list after it belongs to the text: under a clause's heading, or a sentence."""
    text = node.text.strip()
    if isinstance(node, Element) and node.tag in HEADINGS:
        return sure_label(text) is not None
    is_paragraph = not isinstance(node, Element) or node.tag == "p" or text.endswith(":")
    return is_paragraph and len(text.split()) >= _FEWEST_WORDS


def _length(element: Element) -> int:
    text = element.text
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
