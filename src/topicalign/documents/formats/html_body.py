"""Telling a page's own text from the site around it. In doubt, text is kept."""

from turbohtml import Document, Element

from topicalign.documents.formats.html_unseen import remove_unseen

_AROUND = (
    "nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=menu], "
    "[role=dialog], [role=doc-toc], [aria-hidden=true], div[title=header], div[title=footer], "
    "[role=complementary]:not(article *), "
    "footer:not(blockquote footer), header:has(nav):not(:has(h1)), "
    "aside:not(main aside, article aside, section aside), "
    "button:not(:is(h1, h2, h3, h4, h5, h6) button), "
    "#footer, #sidebar, #toc, #nav, #navigation, #menu, #cookie-banner, "
    ".footer, .sidebar, .toc, .nav, .navbar, .navigation, .menu, .breadcrumb, .breadcrumbs, "
    ".cookie-banner, .share, .noprint, .sr-only, .visually-hidden, .skip-link, .headerlink, "
    ".hash-link, .navbox, .catlinks, .printfooter, .mw-editsection, .mw-jump, sup.reference"
)
_TEASERS = 'a[href]:not([href^="#"]):has(h2, h3, h4)'
_LONGEST_TEASER = 300
_LONGEST_DATELINE = 40
_MOST_NODES_IN_A_BOX = 12
_MAIN = "main, [role=main]"
_SHARE_OF_THE_BODY = 0.5  # an element with more of the text is the body, whatever it is called
_SHARE_OF_LINKS = 0.9
_FEWEST_LINKS = 2


def find_body(page: Document) -> Element:
    """The element that holds the body, cleared of everything else."""
    body = page.select_one("body") or Element("body")
    remove_unseen(page, body)
    length = _length(body)
    for element in body.select(_AROUND):
        if _length(element) < _SHARE_OF_THE_BODY * length or element.tag == "nav":
            element.extract()
    mains = body.select(_MAIN)
    if len(mains) == 1 and _length(mains[0]) > _SHARE_OF_THE_BODY * _length(body):
        title = None if mains[0].select_one("h1") else body.select_one("h1")
        body = mains[0]
        if title:
            body.insert(0, title.extract())
    for teaser in body.select(_TEASERS):
        if _length(teaser) < _LONGEST_TEASER:
            _with_its_box(teaser, body, _LONGEST_DATELINE).extract()
    for menu in body.select("ul:has(a), ol:has(a)"):
        if _is_menu(menu):
            _with_its_box(menu, body, 0).extract()
    return body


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
    return len(links) >= _FEWEST_LINKS and linked >= _SHARE_OF_LINKS * _length(element)


def _length(element: Element) -> int:
    text = element.text
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
