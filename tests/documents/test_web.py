"""Web pages as a browser shows them, and files behind a URL."""

import io
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import PETS, RENT

import topicalign as ta
from topicalign.errors import without_secrets

CLAUSE = "You waive your right to a jury trial."
pytestmark = pytest.mark.filterwarnings("ignore:.*do not show")


@pytest.fixture
def read(tmp_path):
    def read(html, css="", encoding="utf-8"):
        page = f"<style>{css}</style><main><p>{RENT} {PETS}</p></main>{html}"
        (tmp_path / "a.html").write_bytes(page.encode(encoding))
        return ta.read(tmp_path / "a.html")[0]

    return read


@pytest.mark.parametrize(
    "css",
    [
        ".x { display: none }",
        "@media screen { body > div p.x { display: none !important } }",
        "div { visibility: hidden }",
        ".x { opacity: 0 }",
        "div { font-size: 0 }",
        ".x { position: absolute; left: -9999px }",
        "div { height: 0; overflow: hidden }",
        ".x { color: #fefefe }",
        ".x { color: transparent }",
        "div { background: rgb(0, 0, 128) } .x { color: navy }",
        ".x { background: black }",
        ".x { color: floralwhite; background: #fffaf0 }",
        ".x { position: absolute; clip: rect(0, 0, 0, 0) }",
        ".x { transform: scale(0) }",
    ],
)
def test_what_a_style_sheet_hides_is_left_out_and_told(read, css):
    document = read(f'<div><p class="x">{CLAUSE}</p></div>', css)
    assert "jury" not in document.text and document.has_hidden_text


@pytest.mark.parametrize(
    "css",
    [
        ".x { display: none } div .x { display: block }",
        ".x { display: none } @media (min-width: 700px) { .x { display: block } }",
        "@media print { .x { display: none } } @media (max-width: 500px) { .x { display: none } }",
        "div { visibility: hidden; font-size: 0 } .x { visibility: visible; font-size: 12px }",
        ".x { opacity: 0; transition: opacity 1s }",
        "div { background: #123 } .x { color: white }",
        ".x::before, .x:nonsense { display: none }",
    ],
)
def test_what_a_style_sheet_shows_is_kept(read, css):
    document = read(f'<div><p class="x">{CLAUSE}</p></div>', css)
    assert CLAUSE in document.body and not document.has_hidden_text


@pytest.mark.parametrize(
    ("html", "css"),
    [
        ("<p>{}", "body { color: white } main { color: black }"),
        ("<p class=x>{}", "html { background: navy } main { color: white } .x { color: navy }"),
        ("<table><tr><td bgcolor=black>{}</table>", ""),
        ("<table bgcolor=800000><tr><td><font color=maroon>{}</table>", ""),
    ],
)
def test_the_pages_own_colours_and_old_attributes_hide_too(read, html, css):
    document = read(html.format(CLAUSE), css)
    assert document.text == f"{RENT} {PETS}" and document.has_hidden_text


def test_white_words_on_a_picture_are_read_and_quoted(read):
    with pytest.warns(ta.TopicAlignWarning, match="white words, such as 'You waive"):
        css = "div { background: url(a.png) } .x { color: white }"
        assert CLAUSE in read(f'<div><p class="x">{CLAUSE}</p></div>', css).body


@pytest.mark.parametrize("tag", ["aside", "div class=share", "div id=sidebar", "p class=noprint"])
def test_a_clause_stays_where_a_menu_would_go(read, tag):
    end = f"</{tag.split()[0]}>"
    body = read(f'<{tag}>{CLAUSE}{end}<{tag}>Share on <a href="/x">Mastodon</a>{end}').body
    assert CLAUSE in body and "Mastodon" not in body


def test_forms_links_footers_and_an_undeclared_encoding(read):
    document = read(
        "<p><input type=checkbox checked> Renew it for <select><option>1<option selected>2</select>"
        ' years at £9,500 by <a href="/pay">card</a>, as agreed.</p><footer>Account 4471</footer>',
        encoding="cp1252",
    )
    assert document.body.strip().endswith("☒ Renew it for 2 years at £9,500 by card, as agreed.")
    assert [(document.text[slice(*x.span)], x.target) for x in document.links] == [("card", "/pay")]
    assert [document.text[slice(*span)] for span in document.margins] == ["Account 4471"]


@pytest.mark.parametrize("tag", ["div class=footer", "div role=banner"])
def test_a_few_words_in_a_header_or_footer_are_a_margin(read, tag):
    document = read(f"<{tag}><nav>Home</nav>Account 4471</div>")
    assert [document.text[slice(*span)] for span in document.margins] == ["Account 4471"]


@pytest.fixture(scope="module")
def host():
    parquet = io.BytesIO()
    pq.write_table(pa.table({"text": [RENT]}), parquet)
    files = {
        "/terms": f'<html><p>{RENT} See <a href="/terms/privacy">this</a>.'.encode(),
        "/terms/privacy": PETS.encode(),
        "/docs/": b'<html><title>Index of /docs</title><a href="a.txt">a</a>',
        "/docs/a.txt": PETS.encode(),
        "/t.csv": f'id,text\na,"{RENT}"\nb,"{PETS}"\n'.encode(),
        "/t.parquet": parquet.getvalue(),
    }
    files["/pl.html"] = "<meta charset=utf-8><p>Ł950".encode("cp1250")
    files["/pl.txt"], files["/pl.csv"] = "Ł950".encode("cp1250"), "text\nŁ950".encode("cp1250")
    files["/terms/"] = files["/terms"]
    files["/export.php"], files["/a.md"] = files["/t.csv"], b"<p>Rent.<script>track()</script>"
    types = {"/export.php": "text/csv", "/a.md": "text/html", "/terms/privacy": "text/html"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = files.get(self.path.partition("?")[0])
            self.send_response(200 if content else 403)
            self.send_header("Content-Length", str(len(content or b"")))
            if self.path.startswith("/pl."):
                self.send_header("Content-Type", 'text/plain; charset="windows-1250"')
            elif self.path in types:
                self.send_header("Content-Type", types[self.path])
            self.end_headers()
            self.wfile.write(content or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_url_gives_the_page_that_it_names_and_a_table_its_rows(host):
    for path in "terms", "terms/":
        assert [d.text for d in ta.read(f"http://{host}/{path}")] == [f"{RENT} See this."]
    assert [d.id for d in ta.read(f"http://{host}/docs/")] == [f"http://{host}/docs/a.txt"]
    assert [d.id for d in ta.read(f"http://{host}/t.csv?sig=a.b")] == ["a", "b"]
    assert [d.text for d in ta.read(f"http://{host}/t.parquet?sig=x")] == [RENT]


def test_a_server_may_say_that_it_is_a_table_or_a_page(host):
    assert [d.id for d in ta.read(f"http://{host}/export.php")] == ["a", "b"]
    assert ta.read(f"http://{host}/a.md")[0].text == "Rent."


def test_a_servers_charset_is_heeded(host):
    urls = [f"http://{host}/pl.{suffix}" for suffix in ("html", "txt", "csv")]
    assert [document.text for document in ta.read(urls)] == ["Ł950"] * 3


def test_no_secret_reaches_an_id_or_an_error(host):
    errors = []
    urls = [
        f"http://ann:secret@{host}/{path}?id=7&sig=secret" for path in ("terms", "no", "no.csv")
    ]
    assert [d.id for d in ta.read(urls, on_unreadable=errors.append)] == [
        f"http://{host}/terms?id=7"
    ]
    assert ["403" in str(error) and "secret" not in str(error) for error in errors] == [True, True]


def test_no_secret_is_told_of_a_url_that_was_taken_for_a_path():
    with pytest.raises(ta.TopicAlignError, match=r"^http://localhost/a\.topics: No such"):
        ta.TopicModel.load("http://ann:secret@localhost/a.topics?sig=secret")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("sftp://ann:se/cr#et@host:22/a.txt", "sftp://host:22/a.txt"),
        ("https://token@host/a@b.txt#access_token=x", "https://host/a@b.txt"),
        ("https://host:8080/a@b.txt?X-Amz-Signature=x", "https://host:8080/a@b.txt"),
        ("zip://what?.txt::https://ann:p@ss@host/a.zip?k=x", "zip://what?.txt::https://host/a.zip"),
        ("abfs://box@account.net/a.txt?sig=x", "abfs://box@account.net/a.txt"),
        ("s3://bucket/a#1.txt", "s3://bucket/a#1.txt"),
    ],
)
def test_a_url_as_it_is_shown(url, shown):
    assert without_secrets(url) == shown


@pytest.mark.filterwarnings("ignore:.*in front of its text")
@pytest.mark.parametrize("css", ["p + div { transform: translateZ(0) }", "i { max-height: 2px }"])
def test_a_box_that_is_kept_from_filling_its_frame_hides_nothing(read, css):
    html = f"<section><p>{CLAUSE}</p><div><i></i></div></section>"
    cover = "section { position: relative } i { position: absolute; inset: 0; background: red }"
    assert CLAUSE not in read(html, cover).text
    assert CLAUSE in read(html, cover + css).text


def test_a_presentation_among_the_parts_of_a_saved_page_is_read(tmp_path):
    (tmp_path / "a.html").write_text(RENT)
    (tmp_path / "a_files").mkdir()
    shutil.copy(Path(__file__).with_name("cases") / "concealed.odp", tmp_path / "a_files")
    assert len(ta.read(tmp_path)) == 2


def test_the_parts_of_a_saved_page_are_no_documents(tmp_path):
    kept = ["a.html", "a_files/annex.md", "b_files/c.txt", "node.js/d.txt"]
    for name in (*kept, "a_files/ad.html", "a_files/app.js.download", "a-Dateien/f.txt", "s.css"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Rent is due.")
    assert {x.id for x in ta.read(tmp_path)} == {(tmp_path / name).as_posix() for name in kept}
    assert len(ta.read([tmp_path / "a_files", tmp_path / "s.css"])) == 4


@pytest.mark.parametrize(
    ("css", "is_hidden"),
    [
        ("<!-- .x { display: none } -->", True),
        ("div { color: red; & .x { display: none } }", True),
        (
            "@media screen { div { p { top: 0 } .x { @media (width > 9px) { opacity: .01 } } } }",
            True,
        ),
        ("@media print { div { color: red; .x { display: none } } }", False),
        ("@media not print { .x { display: none } }", True),
        ("@media (40em <= width <= 200em) { .x { display: none } }", True),
        ("@media (min-width: 200em), (pointer: coarse) { .x { display: none } }", False),
        ("@scope (div) { .x { font-size: .01em } }", True),
        (".x { width: 1px; overflow: clip }", True),
        (".x { transform: translateX(-9999px) }", True),
        (".x { transform: translateX(-1200px) }", False),
        (".x { color: rgb(0 0 0 / 1%) }", True),
        (".x { color: rgb(9, 9, 0) }", False),
        (".x { color: oklch(1 0 0); background: #fff none repeat }", True),
        (".x { color: red; background: currentColor }", True),
        (".x { -webkit-text-fill-color: transparent }", True),
        ("div { .x { opacity: 0; transition: opacity 1s } }", False),
        ("div { .x { background: url(a.png); -webkit-text-fill-color: transparent } }", False),
        (".x { color: rgb(-1e999, 0, 0) }", False),
        (".x { font-family: Symbola }", False),
    ],
)
def test_newer_and_rarer_ways_to_hide(read, css, is_hidden):
    document = read(f'<div><p class="x">{CLAUSE}</p></div>', css)
    assert ("jury" not in document.text, document.has_hidden_text) == (is_hidden, is_hidden)


@pytest.mark.parametrize(
    ("html", "css", "shown"),
    [
        (
            "<div><template shadowrootmode=open>Pay <slot name=a>nothing</slot> <slot>now</slot> or"
            " lose the flat.</template><i slot=a>rent</i></div>",
            "",
            "Pay rent now or lose the flat.",
        ),
        (f"<div><template shadowmode=open>{CLAUSE}</template></div>", "", CLAUSE),
        (f"<svg><text>{CLAUSE}</text></svg><svg><text>Logo</text></svg>", "", CLAUSE),
        (f"<div role=dialog>{CLAUSE}</div><div role=dialog>Close</div>", "", CLAUSE),
        ("<p>Pay <s class=a>$5</s><s>$6</s>", ".a { text-decoration: none }", "Pay $5"),
        ("<p>Pay $5 <mark>or $6</mark>", "mark { color: yellow }", "Pay $5"),
        ("<aside>Late fee: $50</aside>", "", "Late fee: $50"),
        ("<aside>(c) 30 days of notice are due.</aside>", "", "(c) 30 days of notice are due."),
        (f"<p style='mso-bidi-font-family:Symbol'>{CLAUSE}", "", CLAUSE),
        ("<ul><li>No pets<li>No smoking</ul>", "", "- No pets\n\n- No smoking"),
        (
            f"<p style='display :  none'>{CLAUSE}<p style='color: var(--c)'>{CLAUSE}",
            "a{--c:#fff}",
            "",
        ),
        ("<p><span>$12</span><span>50 days</span>", "p { display: flex }", "$12 50 days"),
        (
            "<p><span>$12</span><span>50</span>",
            "p span { display: inline } span { display: block }",
            "$1250",
        ),
        (
            "<p>$5 <font face=Symbol>&#179;</font> <i class=w>&#254;</i>",
            ".w { font-family: Wingdings }",
            "$5 ≥ ☒",
        ),
        (
            "<p>$5 <math><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>x</annotation></math>",
            "",
            "$5 1/2",
        ),
        (
            f"<ol><li>{CLAUSE}<ol><li>Or</ol></ol>",
            "ol ol { list-style: lower-roman } ol { list-style: upper-alpha }",
            f"A. {CLAUSE}\n\ni. Or",
        ),
        (
            f"<ol><li>{CLAUSE}</ol>",
            "li::before { content: counter(n, lower-alpha) }",
            f"a. {CLAUSE}",
        ),
        (f"<ol><li>{CLAUSE}</ol>", "ol { list-style: none }", f"- {CLAUSE}"),
        (f"<ol reversed><li>{CLAUSE}<li type=a>Or</ol>", "", f"2. {CLAUSE}\n\na. Or"),
    ],
    ids=lambda value: "",
)
def test_what_the_page_shows_beside_its_main_part(read, html, css, shown):
    assert read(html, css).text.removeprefix(f"{RENT} {PETS}").strip() == shown


@pytest.mark.parametrize(
    ("html", "css", "name"),
    [
        (f"<p>{CLAUSE}", f'p::after {{ content: "{CLAUSE}" }}', "words that a style sheet adds"),
        (f"<p>{CLAUSE}<img src=a.png width=800 height=1100>", "", "a picture"),
        (f"<p>{CLAUSE * 20}<iframe src=/legal/4></iframe>", "", "the frame /legal/4"),
        (f"<p>{CLAUSE * 20}<iframe src=/page?id=4></iframe>", "", "the frame /page"),
        (f"<p>{CLAUSE * 20}<iframe src=//a.example/4 title=Terms></iframe>", "", "the frame //a"),
    ],
)
def test_words_that_are_not_in_the_page_are_named(read, html, css, name):
    with pytest.warns(ta.TopicAlignWarning, match=name):
        assert read(html, css).is_partly_read
