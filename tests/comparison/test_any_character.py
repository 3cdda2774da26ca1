"""Change any one character that the reader sees, in any format, and it is reported."""

import html
import random
import re
import textwrap

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

import topicalign as ta

PARTS = [
    ("header", "Oakfield Supply - Ref. B/77"),
    ("footer", "Pay to account 1234 5678"),
    ("heading", "1. Fees"),
    ("text", 'The Buyer (the "Firm") pays $1,450.50 a week, at SOFR + 2% & costs * 3, by 1/3/26.'),
    ("text", "(a) Pipes are 6' long and < 2.5 kg; see Section 2."),
    ("text", "(b) Write to sales_desk@oak.example or see https://oak.example/a?b=1 first."),
    ("heading", "2. Prices"),
    *(("cell", text) for text in ("Item", "Buyer", "Seller", "Setup", "$500", "-5")),
    *(("cell", text) for text in ("1.5 t", "X", "n/a")),
    ("heading", "3. Term"),
    ("text", "It isn't renewed [unless agreed] after 31 May: NO EXCEPTIONS apply to order #4!"),
]
CHARACTERS = "aZq0179+-*/%$&<>=()[].,:;'\"_#!?|²€"


def pages(parts):
    """The header, the footer, and the blocks of each page. A table is its rows."""
    (_, header), (_, footer), *rest = parts
    cells = [text for kind, text in rest if kind == "cell"]
    found = []
    for kind, text in rest:
        if kind == "heading":
            found.append([])
        if kind != "cell":
            found[-1].append((kind, text))
    found[1].append(("table", [cells[at : at + 3] for at in (0, 3, 6)]))
    return header, footer, found


def write_txt(path, parts):
    def block(kind, text):
        rows = ("".join(cell.ljust(12) for cell in row).rstrip() for row in text)
        return "\n".join(rows) if kind == "table" else textwrap.fill(text, 60)

    header, footer, content = pages(parts)
    bodies = ("\n\n".join(block(*own) for own in page) for page in content)
    printed = (f"{header}\n\n{body}\n\n{footer}\nPage {n}\n" for n, body in enumerate(bodies, 1))
    path.write_text("\f".join(printed), "utf-8")


def write_md(path, parts):
    def escaped(text):
        return re.sub(r"[*_|#<>\[\]]", r"\\\g<0>", text)

    def block(kind, text):
        if kind != "table":
            return "## " * (kind == "heading") + escaped(text)
        rows = [f"| {' | '.join(map(escaped, row))} |" for row in text]
        return "\n".join([rows[0], "|---|---|---|", *rows[1:]])

    header, footer, content = pages(parts)
    blocks = (block(*own) for page in content for own in page)
    path.write_text("\n\n".join([escaped(header), *blocks, escaped(footer)]), "utf-8")


def write_html(path, parts):
    def block(kind, text):
        if kind != "table":
            return "<{0}>{1}</{0}>".format("h2" if kind == "heading" else "p", html.escape(text))
        rows = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in text)
        return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"

    header, footer, content = pages(parts)
    blocks = "".join(block(*own) for page in content for own in page)
    body = f"<header>{html.escape(header)}</header>{blocks}<footer>{html.escape(footer)}</footer>"
    path.write_text(f"<meta charset=utf-8><body>{body}</body>", "utf-8")


def write_docx(path, parts):
    header, footer, content = pages(parts)
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = header
    word.sections[0].footer.paragraphs[0].text = footer
    for kind, text in (own for page in content for own in page):
        if kind == "table":
            for row, texts in zip(word.add_table(3, 3).rows, text, strict=True):
                for cell, own in zip(row.cells, texts, strict=True):
                    cell.text = own
        else:
            word.add_paragraph(text, "Heading 2" if kind == "heading" else None)
    word.save(path)


def write_pdf(path, parts):
    def block(kind, text):
        if kind == "table":
            return Table(text, 90, style=[("GRID", (0, 0), (-1, -1), 1, "black")])
        return Paragraph(html.escape(text), styles["Heading3" if kind == "heading" else "Normal"])

    def margins(canvas, _):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 810, header)
        canvas.drawString(72, 40, footer)
        canvas.drawString(280, 25, f"Page {canvas.getPageNumber()}")

    header, footer, content = pages(parts)
    styles = getSampleStyleSheet()
    flow = [own for page in content for own in (*(block(*b) for b in page), PageBreak())]
    SimpleDocTemplate(str(path)).build(flow[:-1], onFirstPage=margins, onLaterPages=margins)


WRITERS = {"txt": write_txt, "md": write_md, "html": write_html, "docx": write_docx}
WRITERS["pdf"] = write_pdf


def altered(chance, text):
    """With one character replaced, taken out or put in."""
    at = chance.choice([at for at, character in enumerate(text) if character != " "])
    other = chance.choice(CHARACTERS.replace(text[at], ""))
    return text[:at] + chance.choice([other, other, "", other + text[at]]) + text[at + 1 :]


def unreported(folder, suffix, seeds):
    old, new = folder / f"old.{suffix}", folder / f"new.{suffix}"
    WRITERS[suffix](old, PARTS)
    (before,) = ta.read(old)
    assert ta.compare(before, old).changes == ()
    for seed in seeds:
        parts, at = list(PARTS), seed % len(PARTS)
        kind, text = PARTS[at]
        parts[at] = kind, altered(random.Random(f"{suffix} {seed}"), text)
        WRITERS[suffix](new, parts)
        if not ta.compare(before, new).changes:
            yield text, parts[at][1]


@pytest.mark.parametrize("suffix", WRITERS)
def test_one_changed_character_is_always_reported(tmp_path, suffix):
    rounds = 1 if suffix == "docx" else 2  # python-docx is slow
    assert list(unreported(tmp_path, suffix, range(rounds * len(PARTS)))) == []


@pytest.mark.parametrize(
    ("suffix", "old", "new", "is_change"),
    [
        ("txt", "in logs.old", r"in logs\.old", True),
        ("html", "in logs.old", r"in logs\.old", True),
        ("txt", "in logs\nand", "in logs\\\nand", True),
        ("md", "in logs.old", r"in logs\.old", False),
        ("md", "in logs\nand", "in logs\\\nand", False),
        ("md", r"in logs\.old", r"in logs\\.old", True),
        ("md", "in `logs.old`", r"in `logs\.old`", True),
    ],
)
def test_a_backslash_is_an_escape_only_in_markdowns_prose(tmp_path, suffix, old, new, is_change):
    paths = [tmp_path / f"{name}.{suffix}" for name in ("old", "new")]
    for path, words in zip(paths, (old, new), strict=True):
        text = f"The supplier keeps its records {words} for six years."
        path.write_text(f"<p>{text}</p>" if suffix == "html" else text, "utf-8")
    assert bool(ta.compare(*paths).changes) == is_change
