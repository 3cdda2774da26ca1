"""Office files, e-books, mail and filings read as their pages show."""

import io
import plistlib
import re
import warnings
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta

CASES = Path(__file__).with_name("cases")
pytestmark = pytest.mark.filterwarnings("ignore:.*(do not show|does not name its encoding)")


def read(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return ta.read(path)


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def parts_of(name):
    with zipfile.ZipFile(CASES / name) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    "name",
    [f"cleaning.{x}" for x in ("doc", "eml", "epub", "odt", "pptx", "rtf")]
    + ["submission.txt", "wiki-export.doc"],
)
def test_one_agreement_reads_alike_with_or_without_its_name(tmp_path, name):
    (document,) = ta.read(CASES / name)
    assert "£2,400 a month for cleaning the café and offices" in document.body
    assert [h.title for h in document.headings][-3:] == [
        "Insurance",
        "Termination",
        "Governing law",
    ]
    assert not set("<=\\") & set(document.text) and not document.is_partly_read
    assert read(tmp_path / "unnamed", (CASES / name).read_bytes())[0].text == document.text


@pytest.mark.parametrize("suffix", ["doc", "odt", "rtf"])
def test_hidden_white_deleted_and_commented_words_stay_out(suffix):
    """LibreOffice saved these from one Word file, which has a footer and a raised mark too."""
    (document,) = ta.read(CASES / f"concealed.{suffix}")
    body = "Lease\n\nShown one. Pay $9,500³\n\n1. First item is here.\n\n2. Second item."
    assert (document.body.strip(), document.text) == (body, f"{body}\n\nFooter words")
    assert document.has_hidden_text


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (r"A \v caf\'e9 \u8364? \{x\}\v0 B", "A B"),
        (r"A {\cf2 white} \cf2 white \cf1 B", "A B"),
        (r"\pard\cbpat1 {\cf2 White on black}\par", "White on black"),
        ("Café 🔧", "Café 🔧"),
        (r"A {\highlight1 secret} \\v B", r"A \v B"),
    ],
)
def test_rtf(tmp_path, content, text):
    colours = r"{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}"
    assert read(tmp_path / "a.doc", rf"{{\rtf1{colours}{content}}}")[0].text == text


def test_white_words_in_an_rtf_table_are_quoted(tmp_path):
    cell = r"\trowd\clcbpat1\cellx99\intbl\cf1 Caf\'e9 is free\cell\row"
    with pytest.warns(ta.TopicAlignWarning, match="white words, such as 'Café is free'"):
        read(tmp_path / "a.rtf", rf"{{\rtf1{{\colortbl;\red255\green255\blue255;}}{cell}}}")


def test_a_book_obeys_its_style_sheet_and_names_what_it_lacks(tmp_path):
    parts = parts_of("cleaning.epub")
    parts["OEBPS/styles/stylesheet.css"] = "p { display: none }"
    del parts["OEBPS/sections/section0002.xhtml"]
    with pytest.warns(ta.TopicAlignWarning, match="section0002"):
        assert "2,400" not in read(tmp_path / "a.epub", zipped(parts))[0].text


def mail(subject, text):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@example.org", "b@example.org", subject
    message.set_content(text)
    return message


def test_attachments_are_documents_of_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    message, forwarded = mail("Café", "Open this in a better program."), mail("Fire", FIRE)
    message.add_alternative(f"<p>{RENT}</p><img src=cid:logo>", subtype="html")
    message.get_payload(1).add_related(b"GIF89a", "image", "gif", cid="<logo>")
    message.add_attachment(PETS.encode("utf-16"), "text", "plain", filename="../pets.txt")
    message.add_attachment(forwarded)
    message.add_attachment(b"0", "application", "pkcs7-signature", filename="smime.p7s")
    found = read(Path("a.eml"), message.as_bytes())
    assert [(d.id, d.text.strip()) for d in found] == [
        ("a.eml", f"Café\n\n{RENT}"),
        ("a.eml/pets.txt", PETS),
        ("a.eml/attachment.eml", f"Fire\n\n{FIRE}"),
    ]
    assert found[0].metadata["from"] == "a@example.org"
    with pytest.warns(ta.TopicAlignWarning, match="the attachment pets.txt"):
        read(Path("unnamed"), message.as_bytes())


@pytest.mark.parametrize("name", ["cleaning.eml", "wiki-export.doc"])
@pytest.mark.parametrize("end", [b"  \r\n", b"\r"])
def test_other_line_ends_do_not_stop_a_messages_decoding(tmp_path, name, end):
    lines = (
        line + (end if line else end.lstrip(b" "))
        for line in (CASES / name).read_bytes().splitlines()
    )
    (document,) = read(tmp_path / "a.eml", b"".join(lines))
    assert document.text == ta.read(CASES / name)[0].text and not document.is_partly_read


def test_mail_nests_only_so_deep(tmp_path):
    message = mail("Rent", RENT)
    for _ in range(6):
        inner, message = message, mail("Again", RENT)
        message.add_attachment(inner)
    with pytest.raises(ta.UnreadableError, match="over 4 emails deep"):
        read(tmp_path / "a.eml", message.as_bytes())


def test_a_memo_that_looks_like_mail_is_still_its_text(tmp_path):
    memo = f"From: Ines\nReceived: 3 May\n\n{RENT}"
    assert read(tmp_path / "a.txt", memo)[0].text == read(tmp_path / "memo", memo)[0].text == memo


def test_safaris_archive_and_a_filing_in_plain_text(tmp_path):
    page = {"WebMainResource": {"WebResourceData": f"<p>{RENT}".encode()}}
    assert read(tmp_path / "a.webarchive", plistlib.dumps(page))[0].text == RENT
    filing = "".join(
        f"<DOCUMENT>\n<TYPE>EX-10\n<FILENAME>{name}\n<TEXT>\n{content}\n</TEXT>\n</DOCUMENT>\n"
        for name, content in (("a.txt", RENT), ("b.pdf", "<PDF>\nbegin 644 b.pdf\nM)5!$"))
    )
    with pytest.warns(ta.TopicAlignWarning, match="the encoded file b.pdf"):
        assert read(tmp_path / "a.txt", filing)[0].text.strip() == RENT


def test_what_a_style_hides_in_an_old_word_file_stays_out():
    with pytest.warns(ta.TopicAlignWarning, match="white words, such as 'White on a dark"):
        (document,) = ta.read(CASES / "hidden-by-style.doc")
    assert document.has_hidden_text
    assert document.text.split("\n\n") == [
        "The rent is £900 a month.",
        "Shown again by hand.",
        "White on a dark band.",
    ]


@pytest.mark.filterwarnings("ignore:.*could not read")
@pytest.mark.parametrize("encoding", ["base64", "8bit", "html"])
def test_a_cut_off_page_or_mail_of_one_part_is_partly_read(tmp_path, encoding):
    message, path = EmailMessage(), tmp_path / "terms.eml"
    message["To"] = "ann@example.org"
    message.set_content(f"{RENT}\n\n{PETS}\n\n{FIRE}", cte=encoding.replace("html", "8bit"))
    if encoding == "8bit":
        message["Content-Length"] = str(len(message.get_payload()))
    whole = message.as_bytes()
    if encoding == "html":
        path = path.with_suffix(".html")
        whole = f"<html><body><p>{RENT}</p><p>{PETS}</p><p>{FIRE}</p></body></html>".encode()
    assert not read(path, whole)[0].is_partly_read
    for lost in range(30, 35):
        (document,) = read(path, whole[:-lost])
        assert document.is_partly_read
        assert RENT[:20] in document.text


def test_a_page_that_leaves_out_its_end_tags_is_whole(tmp_path):
    page = f"<!doctype html><html><title>Terms</title><body><p>{RENT}<p>{PETS}"
    assert not read(tmp_path / "terms.html", page)[0].is_partly_read


def test_what_a_sheet_at_another_address_may_hide(tmp_path):
    path = tmp_path / "terms.html"
    page = f"<link rel=stylesheet href=//127.0.0.1/site.css?key=1><p>{RENT}<p {{}}>{PETS}"
    with pytest.warns(UserWarning, match="sheet //127.0.0.1/site.css, so"):
        assert PETS not in read(path, page.format("class=d-none"))[0].text
        for shown in 'class="hidden md:block"', "style=color:#fff":
            assert PETS in read(path, page.format(shown))[0].text


@pytest.mark.filterwarnings("error:.*could not apply")
@pytest.mark.parametrize("suffix", ["html", "mhtml", "webarchive", "epub"])
def test_a_sheet_that_is_at_hand_hides_with_those_that_it_imports(tmp_path, suffix):
    files = {
        "text/a.html": "<html><link rel='Preload StyleSheet' href='../my%20css/a.css?v=2'>"
        "<link rel=stylesheet media=print href=print.css>"
        f"<p>{RENT}<p class=x>{PETS}<p class=y>{FIRE}</html>",
        "my css/a.css": "\ufeff.y { color: var(--ink) } /* p { display: none } */ @import 'b.css';",
        "my css/b.css": "@import url(a.css); :root { --ink: hsl(0 0% 100%) }"
        "@layer a { @media print { p { display: none } } @media screen { .x { display: none } } }",
    }
    urls = ["text/a.html", "my%20css/a.css?v=2", "my%20css/b.css"]
    saved = [
        (f"https://a.example/{x}", y.encode()) for x, y in zip(urls, files.values(), strict=True)
    ]
    saved.append(("https://a.example/my%20css/a.css", saved[1][1]))
    if suffix == "html":
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content, "utf-8")
        with pytest.warns(UserWarning, match="could not apply"):  # it is outside the page's folder
            assert PETS in ta.read(tmp_path / "text/a.html")[0].text
        (document,) = read(tmp_path / "text/../a.html", files["text/a.html"].replace("../", ""))
    else:
        (document,) = read(tmp_path / f"a.{suffix}", ARCHIVES[suffix](files, saved))
    assert (document.text, document.has_hidden_text) == (RENT, True)


def as_mhtml(_, saved):
    message = EmailMessage()
    for url, content in saved:
        kind = "html" if url.endswith("html") else "css"
        message.add_related(
            content, "text", kind, headers=[f"Content-Location: {url}"], disposition="inline"
        )
    return message.as_bytes()


def as_webarchive(_, saved):
    page, *rest = ({"WebResourceURL": url, "WebResourceData": data} for url, data in saved)
    return plistlib.dumps({"WebMainResource": page, "WebSubresources": rest})


def as_epub(files, _):
    package = '<p><item id="a" href="text/a.html"/><itemref idref="a"/></p>'
    return zipped(files | {"META-INF/container.xml": '<rootfile full-path="p"/>', "p": package})


ARCHIVES = {"mhtml": as_mhtml, "webarchive": as_webarchive, "epub": as_epub}


@pytest.mark.parametrize(
    "text", ["Rent: £950", "Fee: €20", "Café", "It’s “due”", "Czynsz to 950 zł miesięcznie"]
)
def test_one_short_line_in_a_windows_encoding(tmp_path, text):
    forms = {
        "txt": "{}",
        "csv": 'id,text\r\n1,"{}"\r\n',
        "eml": "To: ann@example.org\r\n\r\n{}",
        "mht": "To: ann@example.org\r\nSubject: {}\r\n\r\n",
        "htm": "<p>{}</p>",
        "html": "<html><body><p>{}</p></body></html>",
    }
    for suffix, form in forms.items():
        content = form.format(text).encode("cp1250" if "ł" in text else "cp1252")
        assert read(tmp_path / f"a.{suffix}", content)[0].text == text


@pytest.mark.parametrize("form", ["txt", "html", "csv", "jsonl", "srt", "eml"])
def test_a_guessed_code_page_is_told_unless_all_read_alike(tmp_path, form):
    around = {
        "html": "<p>{}</p>",
        "csv": "text\nFirst.\n{}\n",
        "jsonl": '{{"text": "{}"}}',
        "srt": "1\n00:00:01,000 --> 00:00:02,000\n{}\n",
        "eml": "To: ann@example.org\n\n{}",
    }.get(form, "{}")
    path = tmp_path / f"a.{form}"
    path.write_text(around.format("The rent is paid to Michał on the first day."), "cp1250")
    with pytest.warns(
        ta.TopicAlignWarning, match=rf"a.{form}: does not name its .*'Micha.'.*UTF-8"
    ):
        ta.read(path)
    certain = "The tenant’s “rent” is £950 – or £ 1000 – and £5 or 6 € for a key."
    for text, codec in (certain, "cp1252"), ("Michał", "utf-8"):
        path.write_text(around.format(text), codec)
        with warnings.catch_warnings(action="error"):
            assert ta.read(path)[-1].text == text


@pytest.mark.parametrize("codec", ["cp1250", "iso8859-2"])
def test_polish_in_either_of_its_code_pages(tmp_path, codec):
    text = (
        "Najemca płaci czynsz co miesiąc. Właściciel może wypowiedzieć umowę, jeśli są zaległości."
    )
    assert read(tmp_path / "a.txt", text.encode(codec))[0].text == text


def test_a_page_saved_as_utf8_under_its_old_declaration(tmp_path):
    page = "<meta charset=iso-8859-1><p>The café costs £950."
    for codec in ("utf-8", "latin-1"):
        assert read(tmp_path / "a.html", page.encode(codec))[0].text == "The café costs £950."


def test_a_web_archive_may_list_a_file_that_did_not_load(tmp_path):
    page = {
        "WebResourceURL": "http://a.example/",
        "WebResourceData": b"<link rel=stylesheet href=s>Hi",
    }
    saved = {"WebMainResource": page, "WebSubresources": [{"WebResourceURL": "http://a.example/s"}]}
    (path := tmp_path / "a.webarchive").write_bytes(plistlib.dumps(saved, fmt=plistlib.FMT_BINARY))
    with pytest.warns(ta.TopicAlignWarning, match="could not apply the style sheet s,"):
        assert ta.read(path)[0].text == "Hi"


def test_an_email_gives_the_charset_of_each_part(tmp_path):
    message = mail("Rent", "")
    message.set_content("Ł950", charset="cp1250")
    message.add_attachment("text\nŁ950", "csv", "cp1250", filename="a.csv")
    message.add_attachment(
        "£950".encode(), "text", "plain", filename="a.txt", params={"charset": "us-ascii"}
    )
    texts = [x.text.strip() for x in read(tmp_path / "a.eml", message.as_bytes())]
    assert texts == ["Rent\n\nŁ950", "Ł950", "£950"]


@pytest.mark.parametrize("charset", [b"iso-2022-jp", b"shift_jis"])
def test_a_header_that_is_not_in_the_charset_does_not_cost_the_message(tmp_path, charset):
    head = b"To: a@example.com\nSubject: caf\xe9\nContent-Type: text/plain; charset=" + charset
    (path := tmp_path / "a.eml").write_bytes(head + b"\n\nRent is due.")
    assert ta.read(path)[0].text.endswith("Rent is due.")


@pytest.mark.filterwarnings("ignore::topicalign.TopicAlignWarning")
@pytest.mark.parametrize("suffix", ["doc", "odt", "rtf"])
def test_boxes_signs_and_forms_in_other_word_processors_files(suffix):
    """LibreOffice saved these from one text. Words that show start with V, and others with X."""
    (document,) = ta.read(CASES / f"forms.{suffix}")
    text = document.text
    assert "sym ≥ wing ☒ yes ☐ no" in text and text.count("VVAR") <= 1
    assert not re.search("XBLACK|XTINY|XSHADED|XOTHER|XRT", text) and "VDROP" in text
    assert all(0 < text.find(f"\n{x} text.\n") < text.find("Fields") for x in ("VFRAME", "VSHAPE"))
    assert ("Tick ☒" if suffix != "rtf" else "Form ☒") in text
    assert "VRUBY" in text or "words in an equation field" in document.unread_parts


@pytest.mark.parametrize(
    ("field", "shown"),
    [
        (r"FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1}}", "☒"),
        (r"FORMDROPDOWN {\*\formfield{\fftype2\ffres1{\*\ffl one}{\*\ffl two}}}", "two"),
        (r'SYMBOL 179 \\f "Symbol" \\s 12', "≥"),
    ],
)
def test_an_rtf_field_without_a_saved_result(tmp_path, field, shown):
    content = r"{\rtf1 A {\field{\*\fldinst{%s}}{\fldrslt\fs24}} B}".replace("%s", field)
    assert read(tmp_path / "a.rtf", content)[0].text == f"A {shown} B"


def test_an_office_file_in_plain_xml_is_refused(tmp_path):
    with pytest.raises(ta.UnreadableError, match="plain XML"):
        read(
            tmp_path / "a.doc", '<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?>'
        )


def multipart(kind, *parts):
    inner = "".join(f"--b\n{part}\n" for part in parts)
    return f"To: a@example.org\nContent-Type: multipart/{kind}; boundary=b\n\n{inner}--b--\n"


PAGE = "Content-Type: text/html\nContent-ID: <page>\n\n<p>See it.<img src=cid:logo>"
LEASE = "Content-Type: text/plain\nContent-Disposition: %s; filename=lease.txt\n\nRent."
PICTURE = "Content-Type: image/png\nContent-ID: <%s>\n\nnot read"


@pytest.mark.parametrize(
    ("message", "texts", "refused"),
    [
        (multipart("alternative", "\nPlain.", PAGE, LEASE % "attachment"), ["See it.", "Rent."], 0),
        (multipart("related", PAGE, LEASE % "inline"), ["See it.", "Rent."], 0),
        (multipart('related; start="<page>"', PICTURE % "logo", PAGE), ["See it."], 0),
        (multipart("mixed", PAGE, PICTURE % "logo", PICTURE % "scan"), ["See it."], 1),
        (
            "Content-Type: text/plain; format=flowed; delsp=yes\n\nRe \nnt is  \ndue.",
            ["Rent is due."],
            0,
        ),
    ],
    ids=lambda value: "",
)
def test_no_part_of_an_email_is_lost(tmp_path, message, texts, refused):
    (path := tmp_path / "a.eml").write_text(message)
    errors = []
    assert [x.text for x in ta.read(path, on_unreadable=errors.append)] == texts
    assert len(errors) == refused


@pytest.mark.parametrize(
    ("name", "content", "part"),
    [
        ("a.html", "<div>Loading...</div><script src=a.js></script>", "scripts"),
        ("a.html", "<meta http-equiv=refresh content='0;url=b.html'>One moment", "leads on"),
        ("a.eml", "To: a@example.org\n\nHi\n-----BEGIN PGP MESSAGE-----\nabc\n", "encrypted"),
        (
            "a.mhtml",
            multipart(
                "related",
                f"Content-Type: text/html\n\n<p>{RENT * 20}<iframe src=cid:f></iframe>",
                f"Content-Type: text/html\nContent-ID: <f>\n\n<p>{PETS}",
            ),
            "the frame cid:f",
        ),
    ],
    ids=lambda value: "",
)
def test_a_stand_in_for_the_text_is_named(tmp_path, name, content, part):
    with pytest.warns(ta.TopicAlignWarning, match=part):
        assert read(tmp_path / name, content)[0].is_partly_read


def test_spaces_after_an_equals_sign_are_padding_only_in_quoted_printable(tmp_path):
    head = "From: ann@example.org\nContent-Type: multipart/mixed; boundary=b\n"
    part = "\n--b\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: "
    body = f"{part}quoted-printable\n\nThe café's de=  \nposit is =C2=A3900."
    attached = f"{part}8bit\nContent-Disposition: attachment; filename=a.txt\n\nRent =  \n£900"
    mail, attachment = read(tmp_path / "a.eml", f"{head}{body}{attached}\n--b--\n")
    assert (mail.text, attachment.text) == ("The café's deposit is £900.", "Rent =  \n£900")


def test_a_mailbox_is_refused(tmp_path):
    with pytest.raises(ta.UnreadableError, match=r"Save its messages as \.eml"):
        read(tmp_path / "Inbox", "From ann@example.org Mon Jan  6 09:00:00 2025\nFrom: Ann\n\nHi")


def test_a_symbol_field_with_half_a_letter_is_a_gap(tmp_path):
    field = r'{\field{\*\fldinst SYMBOL 55357 \\f "Arial"}{\fldrslt}}'
    (document,) = read(tmp_path / "a.rtf", rf"{{\rtf1 {RENT}{field}{PETS}\par}}")
    assert document.text == f"{RENT} {PETS}"
