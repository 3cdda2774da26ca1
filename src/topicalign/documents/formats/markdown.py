"""Markdown files. The marks stay in the text, so that spans index the file as it was written."""

from topicalign.documents.decoding import decode
from topicalign.documents.formats.text import read_string
from topicalign.documents.structure.draft import Draft


def read(data: bytes) -> Draft:
    return read_string(decode(data), is_markdown=True)
