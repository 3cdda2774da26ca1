"""Emails and web archives, which are both MIME messages."""

import copy
import email
import email.policy
import mimetypes
import quopri
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.errors import InvalidBase64LengthDefect
from email.message import EmailMessage
from functools import partial
from typing import Any
from urllib.parse import unquote

from topicalign.documents.decoding import decode
from topicalign.documents.formats import MAIL, Context, html, text
from topicalign.documents.limits import DEEPEST_NESTING
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft
from topicalign.documents.structure.writer import Run, Writer

_HEADERS = ("from", "to", "cc", "date", "subject")
_PADDED_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")  # the library misses these soft line breaks
_PICTURE = re.compile(rb"""cid:([^\s"'<>()]+)""")
_ENCODED = re.compile(r"\n(?:-----BEGIN PGP MESSAGE|begin [0-7]{3} .+\nM)")
_NO_DOCUMENT = (
    "signature",
    "calendar",
    "ics",
    "vcard",
    "delivery-status",
    "rfc822-headers",
    "keys",
)


def read(data: bytes, context: Context) -> Draft:
    writer = Writer()
    with _parsed(data) as message:
        headers = {key: _header(message, key, context.name) for key in _HEADERS if key in message}
        is_mail = "to" in headers or "@" in headers.get("from", "")
        if is_mail and "subject" in headers:
            writer.paragraph([Run(headers["subject"])], 1)
        files = partial(_file_at, _by_address(message))
        parts = _shown_parts(message)
        for part in filter(_is_body, parts):
            charset, address = part.get_content_charset(), _address(part) or _address(message)
            own = Context(context.name, charset=charset, address=address, files=files)
            reader = html if part.get_content_subtype() == "html" else text
            writer.include(reader.read(_unflowed(part), own))
        draft = writer.draft()
        if context.suffix != MAIL:
            draft.unread_parts += [f"the attachment {_name(x)}" for x in parts if not _is_body(x)]
        if _ENCODED.search(draft.text):
            draft.unread_parts.append("a part that is encrypted or uuencoded")
        if _is_damaged(message, parts) or _is_cut_off(message, data):
            draft.unread_parts.append("a part that is damaged or cut off")
    draft.metadata = headers if is_mail else {}
    return draft


def _unflowed(part: EmailMessage) -> bytes:
    """RFC 3676: with `delsp`, a space at a line's end only marks a break, perhaps within a word."""
    is_marked = str(part.get_param("delsp")).lower() == "yes"
    return re.sub(rb"(?<!\n--) \r?\n", b"", _content(part)) if is_marked else _content(part)


def _header(message: EmailMessage, name: str, file: str) -> str:
    """The library takes its bare bytes for UTF-8, which an old program's are not."""
    raw = next(value for key, value in message.raw_items() if key.lower() == name)
    if not raw.isascii():
        with suppress(ContentError):  # a garbled header must not cost the message
            data = raw.encode("ascii", "surrogateescape")
            raw = decode(data, file, message.get_content_charset())
    return str(message.policy.header_fetch_parse(name, raw))


def _address(part: EmailMessage) -> str:
    return "".join(str(part.get("content-location", "")).split())  # a long one is folded


def _by_address(message: EmailMessage) -> dict[str, EmailMessage]:
    parts = {f"cid:{_id(part)}": part for part in message.walk()}
    return parts | {unquote(_address(part)): part for part in message.walk()}


def _file_at(parts: Mapping[str, EmailMessage], address: str) -> bytes | None:
    return None if (part := parts.get(unquote(address))) is None else _content(part)


def _is_damaged(message: EmailMessage, parts: list[EmailMessage]) -> bool:
    for part in parts:
        _content(part)  # its defects show only now
    defects = (type(defect).__name__ for part in message.walk() for defect in part.defects)
    return any("Boundary" in name or "Base64" in name for name in defects)


def _is_cut_off(message: EmailMessage, data: bytes) -> bool:
    """A message of one part has no last boundary to miss."""
    *_, body = re.split(rb"\r?\n\r?\n", data.lstrip(), maxsplit=1)
    declared = re.fullmatch(r"[0-9]{1,12}", str(message.get("content-length", "")).strip())
    # It may have been counted with two bytes for a line's end.
    if declared and len(body) + body.count(b"\n") - body.count(b"\r") < int(declared[0]):
        return True
    encoding = str(message.get("content-transfer-encoding", "")).strip().lower()
    if message.is_multipart() or body.endswith((b"\n", b"\r")):
        return False
    if encoding == "base64":  # what wraps its lines also ends the last
        return b"\n" in body and not body.rstrip().endswith(b"=")
    return encoding == "quoted-printable" and b"=" in body[-2:]


def attachments(data: bytes) -> list[tuple[str, bytes, str | None]]:
    """The name, the content and the charset of each."""
    with _parsed(data) as message:
        parts = (part for part in _shown_parts(message) if not _is_body(part))
        return [(_name(part), _content(part), part.get_content_charset()) for part in parts]


@contextmanager
def _parsed(data: bytes) -> Iterator[EmailMessage]:
    try:
        start = data.removeprefix(BOM_UTF8).lstrip()
        start = start if b"\n" in start else start.replace(b"\r", b"\n")
        yield email.message_from_bytes(start, policy=email.policy.default)
    except RecursionError:
        raise ContentError(f"nests over {DEEPEST_NESTING} parts deep. Save it as PDF.") from None


def _shown_parts(message: EmailMessage) -> list[EmailMessage]:
    """What a mail program shows: the richest of alternatives, and a page without its pictures."""
    pages = (part for part in message.walk() if part.get_content_type() == "text/html")
    ids = (id for page in pages for id in _PICTURE.findall(_content(page)))
    return list(_parts(message, {unquote(id) for id in ids}, 0))


def _parts(part: Any, shown: set[str], depth: int) -> Iterator[EmailMessage]:
    """`shown` has the ids of the pictures that stand within a page."""
    kind = part.get_content_type()
    if depth > DEEPEST_NESTING:
        raise RecursionError
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise ContentError("is encrypted or sealed. Save its text from your mail program.")
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        is_ornament = kind.startswith("image/") and _id(part) in shown and not part.is_attachment()
        if not (is_ornament or kind.endswith(_NO_DOCUMENT)):
            yield part
        return
    children = list(part.iter_parts())
    inner = [list(_parts(child, shown, depth + 1)) for child in children]
    main = None
    if kind == "multipart/alternative":
        filled = (at for at, parts in enumerate(inner) if any(map(_has_text, parts)))
        main = max(filled, default=-1)
    elif kind == "multipart/related":
        start = str(part.get_param("start")).strip("<> ")
        main = next((at for at, child in enumerate(children) if _id(child) == start), 0)
    for at, parts in enumerate(inner):
        yield from parts if main in (None, at) else filter(_is_enclosed_document, parts)


def _id(part: EmailMessage) -> str | None:
    return None if part["content-id"] is None else str(part["content-id"]).strip("<> ")


def _has_text(part: EmailMessage) -> bool:
    return _is_body(part) and bool(_content(part).strip())


def _is_enclosed_document(part: EmailMessage) -> bool:
    """Unlike a page's picture, font or style sheet."""
    kind = part.get_content_type()
    is_named = part.is_attachment() or (part.get_filename() and "content-location" not in part)
    return bool(is_named) and not kind.startswith(("image/", "font/", "text/css"))


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return (is_text or part.get_content_maintype() == "multipart") and not (
        part.is_attachment() or part.get_filename()
    )


def _name(part: EmailMessage) -> str:
    suffix = mimetypes.guess_extension(part.get_content_type()) or ""
    name = (part.get_filename() or f"attachment{suffix}").replace("\\", "/").rpartition("/")[2]
    is_mail = part.get_content_type() == "message/rfc822" and not name.lower().endswith(".eml")
    return f"{name}.eml" if is_mail else name


def _content(part: Any) -> bytes:
    if (encoding := part["content-transfer-encoding"]) and encoding != encoding.strip():
        part.replace_header("content-transfer-encoding", encoding.strip())  # or it is not undone
    if str(encoding).strip().lower() == "base64" and not part.is_multipart():
        letters = "".join(part.get_payload().split())
        if len(letters) % 4 == 1:  # cut off here, it would be given back undecoded
            letters = letters[:-1]
            part.defects.append(InvalidBase64LengthDefect())
        part.set_payload(letters)
    if str(encoding).strip().lower() == "quoted-printable" and not part.is_multipart():
        encoded = copy.copy(part)
        del encoded["content-transfer-encoding"]  # so that it gives its bytes as they are
        return quopri.decodestring(_PADDED_BREAK.sub(b"=", encoded.get_payload(decode=True) or b""))
    content = (
        part.get_payload(0).as_bytes() if part.is_multipart() else part.get_payload(decode=True)
    )
    return bytes(content or b"")
