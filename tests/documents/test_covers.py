"""Words under a box or a picture, in formats that do not lay their pages out."""

from pathlib import Path

import pytest
from samples import RENT

import topicalign as ta

CASES = Path(__file__).parent / "cases"
FILL = "position: absolute; top: 0; left: 0; width: 100%; height: 100%;"
BOX = "position: absolute; background: #fff;"
BACK = "position: relative; top: -18px; width: 4em; height: 18px; background: #fff;"
PLACED = "<div class=a><i style=position:absolute;top:40px>950</i><b style=top:{top}px></b></div>"
PATCH = "background: #fff; width: 90px; height: 18px;"
GRID = ".g { display: grid } .g > * { grid-area: 1 / 1 }"
WORDS = "<div class=a>The fee is 950.{}</div>"


def read(tmp_path, html, css):
    page = f"<style>.a {{ position: relative }} {css}</style><h1>Lease</h1><p>{RENT}</p>{html}"
    (tmp_path / "a.html").write_text(page)
    return ta.read(tmp_path / "a.html")[0]


HIDDEN = [
    (WORDS.format(""), f".a::after {{ content: ''; {BOX} inset: 0 }}"),
    (WORDS.format(""), f"p, .a:before {{ content: '' }} .a:before {{ {FILL} background: red }}"),
    (WORDS.format(f"<i style='{FILL} background: silver'>Withheld</i>"), ""),
    (WORDS.format("<b></b>"), f"b {{ {BOX} }} .a b {{ top: 0; right: 0; bottom: 0; left: 0 }}"),
    ("<div class=a><p class=a>950</p><b></b></div>", f"b {{ {BOX} inset: -1px }}"),
]
DOUBTED = [
    ("<div>950</div><div class=b></div>", f".b {{ {BACK} }}"),
    (WORDS.format("<b></b>"), f"b {{ {BACK} top: 0; left: -4em; display: inline-block }}"),
    (WORDS.format("<b></b>"), f"b {{ {BOX} left: 60px; top: 0; width: 4em; height: 1em }}"),
    (WORDS.format(f"<img src=a.png style='{FILL}'>"), ""),
    (WORDS.format("<img src=a.png width=90 height=20>"), "img { position: absolute; left: 9px }"),
    (WORDS.format(""), f".a::after {{ content: ''; {FILL} background: url(a.png) }}"),
    ("<p>950</p><b></b>", f"b {{ {BOX} inset: 0 }}"),
    (PLACED.format(top=40), f"b {{ {BOX} width: 60px; height: 16px }}"),
    ("<p>950</p><b></b>", f"b {{ {PATCH} position: fixed; left: 8px; top: 110px }}"),
    ("<div>950</div><div class=b></div>", f".b {{ {PATCH} transform: translateY(-18px) }}"),
    (WORDS.format("<b></b>"), f"b {{ {BOX} {PATCH} top: 0; transform: translate(60px, 0) }}"),
    (WORDS.format("<b>Withheld</b>"), f"b {{ {BOX} {PATCH} left: 60px; top: 0 }}"),
    ("<div class=g><p>950</p><p class=b>Withheld</p></div>", f"{GRID} .b {{ background: #fff }}"),
    ("<div class=g><p>950</p><img src=a.png></div>", GRID),
    ("<p>950</p><b>Sign in</b>", "b { position: fixed; inset: 0; background: #fff }"),
    (WORDS.format("<b></b>"), f"b {{ {BOX} {PATCH} left: 9%; transform: translateX(-50%) }}"),
]
SHOWN = [
    ("<p>950</p><b>Shop</b>", "b { position: fixed; top: 0; width: 100%; background: #fff }"),
    ("<p>950</p><b></b>", f"b {{ {PATCH} position: fixed; right: 8px; bottom: 8px }}"),
    ("<div>950</div><div class=b></div>", f".b {{ {PATCH} transform: translateY(18px) }}"),
    ("<div class=g><img src=a.png><p>950</p></div>", GRID),
    ("<div class=g><p>950</p><img src=a.png></div>", f"{GRID} .g p {{ z-index: 1 }}"),
    ("<div class=g><p>950</p><img src=a.png></div>", f"{GRID} .g > img {{ grid-area: 1 / 2 }}"),
    ("<p>950</p><div class=b></div>", f"p {{ padding: 2em }} .b {{ {BACK} }}"),
    (PLACED.format(top=90), f"b {{ {BOX} width: 60px; height: 16px }}"),
    (WORDS.format(""), f".a::before {{ content: ''; {BOX} left: 0; width: 8px; height: 8px }}"),
    (WORDS.format(""), f".a::after {{ content: ''; {BOX} bottom: 0; width: 100%; height: 2px }}"),
    (WORDS.format(""), f".a::after {{ content: ''; {BOX} inset: 0; z-index: -1 }}"),
    (WORDS.format(""), f".a::after {{ content: ''; {BOX} inset: 0; opacity: .3 }}"),
    (WORDS.format(""), f".a::after {{ content: ''; {BOX} inset: 0; transform: scaleX(0) }}"),
    (WORDS.format(""), f".a::after {{ content: ''; {FILL} background: #0003 }}"),
    (WORDS.format(""), f".a:hover::after {{ content: ''; {BOX} inset: 0 }}"),
    (WORDS.format(""), f".a::after {{ {BOX} inset: 0 }}"),
    (WORDS.format("<b></b>"), f"b {{ {BOX} inset: 0; display: none }}"),
    (WORDS.format("<b>New</b>"), f"b {{ {BOX} right: 0; top: 0; width: 4em; height: 1em }}"),
    (
        WORDS.format("<b></b>"),
        f".a {{ padding: 0 60px }} b {{ {BOX} left: 0; top: 0; width: 48px; height: 48px }}",
    ),
    ("<div class=a><img src=a.png><p class=a>950</p></div>", f"img {{ {FILL} }}"),
    ("<div class=a><p class=a>950</p></div>", f"div::before {{ content: ''; {BOX} inset: 0 }}"),
]


@pytest.mark.parametrize(("html", "css"), HIDDEN, ids=lambda value: "")
def test_words_under_a_box_that_fills_their_parent_are_left_out(tmp_path, html, css):
    with pytest.warns(ta.TopicAlignWarning, match="do not show"):
        text = read(tmp_path, html, css).text
    assert "950" not in text and RENT in text


@pytest.mark.parametrize(("html", "css"), DOUBTED, ids=lambda value: "")
def test_another_box_or_a_picture_over_words_is_told(tmp_path, html, css):
    with pytest.warns(ta.TopicAlignWarning, match="a picture in front of its text"):
        assert "950" in read(tmp_path, html, css).text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("html", "css"), SHOWN, ids=lambda value: "")
def test_an_ornament_or_a_backdrop_covers_nothing(tmp_path, html, css):
    assert "950" in read(tmp_path, html, css).text


@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "rtf"])
def test_a_rectangle_over_a_word_processors_text_is_told(suffix):
    """LibreOffice saved the files."""
    with pytest.warns(ta.TopicAlignWarning, match="in front of its text"):
        assert ta.read(CASES / f"covered.{suffix}")[0].text == "Rent is 950."


@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "rtf"])
def test_a_picture_in_front_is_told_wherever_it_is_anchored(suffix):
    """It is placed from the page's corner, and anchored in another paragraph than it covers."""
    with pytest.warns(ta.TopicAlignWarning, match="in front of its text"):
        assert "Rent is 950." in ta.read(CASES / f"pictured.{suffix}")[0].text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "rtf"])
def test_a_picture_in_line_wrapped_or_behind_covers_nothing(suffix):
    """All but the RTF file have such ovals too, and an outline and a clear box in front."""
    assert "Rent is 950." in ta.read(CASES / f"uncovered.{suffix}")[0].text
