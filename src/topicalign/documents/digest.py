"""Knowing a document by its content, whatever its file is called."""

from hashlib import sha256


def content_digest(text: str) -> str:
    """White space does not count, so wrapping a file anew leaves it the same document.

    Corrections files hold this value, so it must never change.
    """
    return sha256("".join(text.split()).encode("utf-8", "surrogatepass")).hexdigest()[:32]
