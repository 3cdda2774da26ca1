"""A web page's own words are kept wherever they stand, and the site around them is not."""

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta

CLAUSE = "You waive your right to a jury trial."
OWN = f"{RENT} {PETS} {FIRE}"
LINKS = '<li><a href="/a">Data Processing Addendum</a><li><a href="/b">Acceptable Use Policy</a>'


@pytest.fixture(params=["main", "div"])
def read(tmp_path, request):
    def read(html):
        page = f"<{request.param}><h1>Lease</h1><p>{OWN} {OWN}</p></{request.param}>{html}"
        (tmp_path / "a.html").write_text(page, "utf-8")
        return ta.read(tmp_path / "a.html")[0]

    return read


def rest(text):
    return " ".join(text.rpartition(FIRE)[2].split())


@pytest.mark.parametrize(
    "place",
    [
        "{}",
        "<aside><h3><a href=/law>Disputes</a></h3><p>{}</aside>",
        "<div class=share><a href=/law><h3>Disputes</h3></a>{}</div>",
        "<a href=/law><h3>Disputes</h3><p>{}</p></a>",
        "<aside>© 2024 Oak Ltd. {}</aside>",
        "<aside><a href=/law>{}</a></aside>",
        "<nav><a href=/>Home</a><p>{}</nav>",
        "<header><nav><a href=/>Home</a></nav>{}</header>",
        "<footer><a href=/>Home</a><p>{}</footer>",
        "<div id=cookie-banner>We use cookies. {} <button>OK</button></div>",
        "<form><button>{}</button></form>",
        "<form><input type=SUBMIT value='{}'></form>",
        "<p class=sr-only>{}",
        "<ul><li><a href=/a>{}</a><li><a href=/b>Home</a></ul>",
        "<ul>" + LINKS * 9 + "<li>{}</ul>",
        "<a href=#t>Terms</a><div id=t class=modal hidden>{}</div>",
    ],
    ids=lambda value: value[:30],
)
def test_a_clause_is_kept_wherever_it_stands(read, place):
    for clause in CLAUSE, f"{CLAUSE[:-1]} and agree to binding arbitration":
        assert clause in read(place.format(clause)).body


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<aside>No refunds</aside>", "No refunds"),
        ("<nav><a href=/>Home</a><p>No refunds after ten days</nav>", "after ten days"),
        ("<form><button>I agree that sales are final</button></form>", "sales are final"),
        ("<aside>不得转租房屋</aside>", "不得转租房屋"),
        ("<nav>No refunds.</nav><nav>Law: England</nav>", "No refunds. Law: England"),
        ("<div role=dialog>Late fee $50 <button>Close</button></div>", "Late fee $50 Close"),
        ("<h2>Pets</h2><p>Cats only", "Pets Cats only"),
        ("<div><a href=/p><h3>Pets</h3></a>Cats only</div>", "Pets Cats only"),
        ("You <b>must</b> pay", "You must pay"),
        ("<p>You may <span aria-hidden=true>not</span> keep pets.", "You may not keep pets."),
        ("<div>Press <button>Stop</button> to end it.</div>", "Press Stop to end it."),
        ("<h2 id=menu>Menu</h2><p>We serve fish.", "Menu We serve fish."),
        ("<table><tr><td>Ann Roe<td class=share>60<tr><td>Bo Li<td>40</table>", "Roe | 60"),
        (f"<div><p>These are part of it.</p><ul>{LINKS}</ul></div>", "Acceptable Use Policy"),
        (f"<div><h2>9. Other terms</h2><ul>{LINKS}</ul></div>", "Acceptable Use Policy"),
        ("<div role=tabpanel hidden><p>No pets<p>No smoking</div>", "No pets No smoking"),
        ("<svg><text>Late fee: $50</text></svg>", "Late fee: $50"),
        (
            "<form><div><input id=a type=checkbox checked></div><label for=a>Renew it</label>",
            "☒ Renew it",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_few_words_are_kept_too(read, html, shown):
    assert shown in rest(read(html).body)


@pytest.mark.filterwarnings("error")
def test_the_site_around_the_page_goes_without_a_warning(read):
    document = read(
        f"<nav>Places to go<ul>{LINKS}</ul></nav><aside><h3>Follow us</h3><a href=/m>Mastodon</a>"
        "</aside><div class=cookie-banner>We use cookies to count visits. <button>OK</button></div>"
        "<div><h2>Latest</h2><div><a href=/n><h3>Will rents rise in spring?</h3></a>"
        f"<time>Monday</time></div></div><div><h2>More</h2><ul>{LINKS}</ul></div>"
        f"<div class=modal hidden><ul>{LINKS}</ul></div><button>Back to top</button>"
        "<footer>© 2024 Oak Ltd. All rights reserved.<p>020 7946 0000</footer>"
    )
    assert rest(document.body) == ""
    assert rest(document.text) == "© 2024 Oak Ltd. All rights reserved. 020 7946 0000"


@pytest.mark.parametrize("tag", ["dialog", "div class=modal hidden", "nav hidden"])
def test_a_clause_in_a_box_that_nothing_opens_is_told(read, tag):
    with pytest.warns(ta.TopicAlignWarning, match="do not show"):
        assert "jury" not in read(f"<{tag}>{CLAUSE}").text
