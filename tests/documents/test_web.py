"""Web pages as a browser shows them, and files behind a URL."""

import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = files.get(self.path.partition("?")[0])
            self.send_response(200 if content else 403)
            self.send_header("Content-Length", str(len(content or b"")))
            if self.path.startswith("/pl."):
                self.send_header("Content-Type", 'text/plain; charset="windows-1250"')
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


def test_the_parts_of_a_saved_page_are_no_documents(tmp_path):
    kept = ["a.html", "a_files/annex.md", "b_files/c.txt", "node.js/d.txt"]
    for name in (*kept, "a_files/ad.html", "a_files/app.js.download", "a-Dateien/f.txt", "s.css"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Rent is due.")
    assert {x.id for x in ta.read(tmp_path)} == {(tmp_path / name).as_posix() for name in kept}
    assert len(ta.read([tmp_path / "a_files", tmp_path / "s.css"])) == 4
