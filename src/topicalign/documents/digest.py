"""Knowing a document by its content, whatever its file is called."""

from hashlib import sha256

# Raised by a release whose readers make other text of the same PDF, Word file or web page.
EDITION = 1

_AT_ONCE = 1 << 16  # characters. As a list of words, a text takes ten times its size


def content_digest(text: str, edition: int = 0) -> str:
    """White space does not count, so wrapping a file anew leaves it the same document.

    Corrections files hold this value, so the hash must never change.
    """
    hashed = sha256()
    for at in range(0, len(text), _AT_ONCE):
        hashed.update("".join(text[at : at + _AT_ONCE].split()).encode("utf-8", "surrogatepass"))
    digest = hashed.hexdigest()[:32]
    return f"{digest}r{edition}" if edition else digest


def hash_of(digest: str) -> str:
    return digest.partition("r")[0]


def is_older(digest: str, edition: int) -> bool:
    """Whether the digest is of the text that an earlier edition of the readers made."""
    number = digest.partition("r")[2] or "0"
    return number.isdecimal() and int(number) < edition
