"""Words under a box or a picture, in formats that do not lay their pages out."""

import zipfile
from pathlib import Path

import pytest
from samples import RENT

import topicalign as ta

CASES = Path(__file__).parent / "cases"
FILL = "position: absolute; top: 0; left: 0; width: 100%; height: 100%;"
BOX = "position: absolute; background: #fff;"
BACK = "position: relative; top: -18px; width: 4em; height: 18px; background: #fff;"
PLACED = "<div class=a><i style=position:absolute;top:40px>950</i><b style=top:{top}px></b></div>"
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
]
SHOWN = [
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
    with pytest.warns(ta.TopicAlignWarning, match="or a picture over its text"):
        assert "950" in read(tmp_path, html, css).text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("html", "css"), SHOWN, ids=lambda value: "")
def test_an_ornament_or_a_backdrop_covers_nothing(tmp_path, html, css):
    assert "950" in read(tmp_path, html, css).text


@pytest.mark.parametrize("suffix", ["doc", "docx", "odt", "rtf"])
def test_a_rectangle_over_a_word_processors_text_is_told(suffix):
    """LibreOffice saved the files."""
    with pytest.warns(ta.TopicAlignWarning, match="over its text"):
        assert ta.read(CASES / f"covered.{suffix}")[0].text == "Rent is 950."


AS_A_PICTURE = {
    "docx": {b"wps:wsp": b"a:pic"},
    "odt": {b"draw:custom-shape": b"draw:frame", b"<text:p/>": b"<draw:image/>"},
}
MOVED = {b"431800": b"4318000", b"0.472in": b"4.72in"}
SIGNED = {b"Rent is 950.": b"Signed for the tenant"}


@pytest.mark.parametrize("suffix", AS_A_PICTURE)
@pytest.mark.parametrize("change", [{}, MOVED, SIGNED], ids=["on", "beside", "signature"])
def test_a_picture_is_told_if_it_lies_on_a_sentence(tmp_path, recwarn, suffix, change):
    path = tmp_path / f"a.{suffix}"
    with zipfile.ZipFile(CASES / f"covered.{suffix}") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for before, after in (AS_A_PICTURE[suffix] | change).items():
                part = part.replace(before, after)
            new.writestr(name, part)
    ta.read(path)
    assert any("over its text" in str(x.message) for x in recwarn) == (not change)
