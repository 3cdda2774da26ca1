"""Markdown files. The marks stay in the text, so that spans index the file as it was written."""

from topicalign.documents.decoding import decode_document
from topicalign.documents.formats import Context
from topicalign.documents.formats.text import read_string
from topicalign.documents.structure.draft import Draft


def read(data: bytes, context: Context) -> Draft:
    return read_string(decode_document(data, context.charset), is_markdown=True)
