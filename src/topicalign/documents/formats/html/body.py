"""Telling a page's own text from the site around it. In doubt, text is kept."""

import re
from collections.abc import Iterator

from turbohtml import Element, Text

from topicalign.documents.formats.html.unseen import SENTENCE

_AROUND = (
    "button:not(:is(h1, h2, h3, h4, h5, h6, p) button), #cookie-banner, .cookie-banner, .sr-only, "
    "[role=dialog]:is([class*=cookie i], [id*=cookie i], [aria-label*=cookie i]), "
    ".visually-hidden, .skip-link, .headerlink, .hash-link, .mw-editsection, .mw-jump, "
    "sup.reference"
)
_NAVIGATION = (
    "nav, [role=navigation], [role=search], [role=menu], [role=dialog], [role=doc-toc], .navbox, "
    ".catlinks, .printfooter"
)
# Authors put clauses in these too, so they go only if they say nothing.
_MAY_BE_AROUND = (
    "aside:not(main aside, article aside, section aside), [role=complementary]:not(article *), "
    "[role=banner], header:has(nav):not(:has(h1)), footer:not(blockquote footer), "
    "[aria-hidden=true], #footer, #sidebar, #toc, #nav, #navigation, #menu, .footer, .sidebar, "
    ".toc, .nav, .navbar, .navigation, .menu, .breadcrumb, .breadcrumbs, .share, .noprint"
)
_MARGINS = (
    "footer:not(:is(blockquote, main, article, section) footer), [role=contentinfo], "
    "div[title=header], div[title=footer]"
)
_MAY_BE_MARGINS = "header, [role=banner], footer, #footer, .footer"
_COPYRIGHT = re.compile(r"(?:©|\(c\) \d|copyright\W{1,5}\d).{0,150}", re.IGNORECASE)
_FEWEST_WORDS = 12  # of wording that has no full stop
_FEWEST_ITEMS = 2  # of a list or a table, without links
_STATEMENT = re.compile(rf"{SENTENCE.pattern}|[$£€¥] ?\d|\d ?[%€]")  # a sentence, or an amount
_TEASERS = 'a[href]:not([href^="#"]):has(h2, h3, h4)'
_HEADLINES = 'a[href] :is(h2, h3, h4), :is(h2, h3, h4) a[href]:not([href^="#"])'
_LONGEST_TEASER = 300
_LONGEST_DATELINE = 40
_MOST_NODES_IN_A_BOX = 12
_MAIN = "main, [role=main]"
_LISTS_OF_LINKS = "ul:has(a), ol:has(a)"
_ANY = ", ".join((_AROUND, _NAVIGATION, _MAY_BE_AROUND, _MARGINS, _MAIN, _TEASERS, _LISTS_OF_LINKS))
# Whatever matches those has one of these, which are far quicker to rule out.
_NAMED = (
    "[class], [id], [role], [aria-hidden], [title], nav, button, aside, header, footer, main, a, "
    "ul, ol"
)
_SHARE_OF_THE_BODY = 0.5  # an element with more of the text is the body, whatever it is called
_SHARE_OF_LINKS = 0.9
_FEWEST_LINKS = 2
_FEWEST_LEADING_WORDS = 3  # of a sentence that a list completes, unlike "See also:"


def keep_the_body(body: Element) -> list[str]:
    """Clear `body` of everything else. Return the wording of its headers and footers."""
    candidates = body.select(f":is({_NAMED}):is({_ANY})")
    length = _length(body) if candidates else 0

    def select(selector: str) -> list[Element]:
        return [x for x in candidates if x.matches(selector) and x.closest("body")]

    mains = select(_MAIN)

    def minor(selector: str) -> list[Element]:
        found = select(selector)
        return [x for x in found if _length(x) < _SHARE_OF_THE_BODY * length or x.tag == "nav"]

    boxes = minor(_MAY_BE_AROUND)
    for element in minor(_AROUND):
        element.extract()
    for element in minor(_NAVIGATION):
        if not _has_sentence(element):
            element.extract()
    margins = [element.extract() for element in minor(_MARGINS)]
    for element in boxes:
        if not _has_wording(element):
            is_inner = any(outer in margins for outer in (element, *element.ancestors))
            if not is_inner and element.extract().matches(_MAY_BE_MARGINS):
                margins.append(element)
    if len(mains) == 1 and _length(mains[0]) > _SHARE_OF_THE_BODY * _length(body):
        _clear_around(mains[0], body)
    for teaser in select(_TEASERS):
        if _length(teaser) < _LONGEST_TEASER:
            _with_its_box(teaser, body, _LONGEST_DATELINE).extract()
    for menu in select(_LISTS_OF_LINKS):
        if _is_menu(menu):
            _with_its_box(menu, body, 0).extract()
    for menu in (menu for margin in margins for menu in margin.select("ul:has(a)")):
        if not _has_wording(menu):
            menu.extract()
    lines = (line for element in margins for line in element.to_text().splitlines())
    return [" ".join(line.split()) for line in lines if any(map(str.isalpha, line))]


def _clear_around(main: Element, body: Element) -> None:
    if not main.select_one("h1") and (title := body.select_one("h1")):
        main.insert(0, title.extract())
    inner = main
    while inner != body and isinstance(outer := inner.parent, Element):
        for node in list(outer):
            is_text = isinstance(node, Element) and node.tag != "title" and _has_wording(node)
            if node != inner and not is_text:
                node.extract()
        inner = outer


def _has_wording(element: Element) -> bool:
    """Whether it says something beside its links and a notice of copyright, and is no teaser."""
    if element.select_one(_HEADLINES):
        return False
    items = 0
    for block, text, words, linked in _blocks(element):
        if words >= _FEWEST_WORDS or (words > linked and _STATEMENT.search(text)):
            return True
        items += words > 1 and not linked and block.tag in ("li", "td", "dd")
    return items >= _FEWEST_ITEMS


def _has_sentence(element: Element) -> bool:
    """Navigation has many words, and must show a full stop."""
    if "." not in element.text:
        return False
    return any(n > linked and SENTENCE.search(text) for _, text, n, linked in _blocks(element))


def _blocks(element: Element) -> Iterator[tuple[Element, str, int, int]]:
    """Each that has words of its own: its text, and how many words are outside and in links."""
    for block in (element, *element.select("*:not(a, a *)")):
        if any(isinstance(node, Text) and node.data.strip() for node in block):
            words = len(_COPYRIGHT.sub("", " ".join(block.text.split())).split())
            linked = sum(len(link.text.split()) for link in block.select("a"))
            spaced = " ".join(" ".join(block.strings).split())  # an inner block may follow a stop
            yield block, _COPYRIGHT.sub("", spaced), words - linked, linked


def _with_its_box(links: Element, body: Element, spare: int) -> Element:
    """The box around links that adds only a heading, such as "More", and `spare` characters."""
    for box in links.ancestors:
        if not isinstance(box, Element) or box == body or len(box) > _MOST_NODES_IN_A_BOX:
            break
        headings = sum(
            _length(title) for title in box.select("h2, h3, h4") if links not in title.ancestors
        )
        if _length(box) - _length(links) - headings > spare or box.select_one("h1"):
            break
        links = box
    return links


def _is_menu(element: Element) -> bool:
    """A list of nothing but links within the site: navigation, or a table of contents."""
    links = element.select('a[href]:not([href^="http"], [href^="mailto"])')
    linked = sum(map(_length, links))
    if len(links) < _FEWEST_LINKS or linked < _SHARE_OF_LINKS * _length(element):
        return False
    before = next((x for x in element.previous_siblings if x.text.strip()), None)
    lead = "" if before is None or element.select_one('a[href^="#"]') else before.text.strip()
    return not (lead.endswith(":") and len(lead.split()) >= _FEWEST_LEADING_WORDS)


def _length(element: Element) -> int:
    text = element.text
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
