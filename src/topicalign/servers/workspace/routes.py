"""What the page may ask of its session, and what it is given."""

from collections.abc import Awaitable, Callable, Sequence
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import Any, TypeVar

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from topicalign import compare
from topicalign.checklists.checklist import ListedTopic, as_checklist
from topicalign.documents.limits import MEGABYTE
from topicalign.errors import TopicAlignError
from topicalign.report.grid.live import LivePage
from topicalign.servers.folder import CHECKLIST, CORRECTIONS
from topicalign.servers.workspace.files import StateFiles, form_of, without_place
from topicalign.servers.workspace.session import Session
from topicalign.servers.workspace.uploads import receive, scratch
from topicalign.text.json_lines import json_line

Body = TypeVar("Body")

_LARGEST_BODY = 20 * MEGABYTE
_LONGEST_NAME = 1_000


class Names(msgspec.Struct):
    names: list[str]


class Builtin(msgspec.Struct):
    name: str


class Edit(msgspec.Struct):
    was: dict[str, str | bool]
    now: dict[str, str | bool]


class Correcting(msgspec.Struct):
    document: str
    topic: str
    seen: list[dict[str, Any]]
    made: list[dict[str, Any]]


class View:
    """A session as its page is given it: the documents once, then the rows that have changed."""

    def __init__(self, session: Session) -> None:
        self._session, self._run = session, token_hex(4)
        self._edition, self._page = 0, LivePage(())

    def html(self) -> str:
        session = self._session
        with session.lock:
            page, edition = self._current()
        root = session.folder.root
        return page.html(
            root.name,
            has_llm=session.llm is not None,
            files=(CHECKLIST, CORRECTIONS),
            data={"edition": edition, "folder": sha256(bytes(root)).hexdigest()[:16]},
        )

    def changes(self, since: int) -> dict[str, Any]:
        """Every row's name, and the whole of each row that has changed after that version."""
        session = self._session
        with session.lock:
            session.refresh()
            page, edition = self._current()
            rows, ids = list(session.rows.values()), [d.id for d in session.documents]
            changed = [(r.topic, r.row(n, ids)) for n, r in enumerate(rows) if r.version > since]
            problems = [*session.state.problems, *session.failures.values()]
            status = {
                "edition": edition,
                "version": session.version,
                "labels": list(session.rows),
                "tasks": dict(session.tasks),
                "due": sum(len(row.due) for row in rows if not row.is_stopped),
                "stopped": sum(len(row.due) for row in rows if row.is_stopped),
                "open": sum(r.is_open(each.cell) for r in rows for each in r.found.values()),
                "isSuggested": session.state.topics is None and bool(rows),
                "problems": problems + list(dict.fromkeys(r.problem for r in rows if r.problem)),
                "skipped": [[file.path, file.cause] for file in session.contents.skipped],
                "notes": session.notes(),
            }
            if since >= session.version:
                return status
            corrections, given = session.corrections(), session.state.corrections
        update = page.update([row for _, row in changed], corrections, given)
        for (topic, _), packed in zip(changed, update["rows"], strict=True):
            packed["form"] = form_of(topic)
        return status | update

    def _current(self) -> tuple[LivePage, str]:
        session = self._session
        if self._edition != session.edition:
            self._edition, self._page = session.edition, LivePage(session.documents)
        return self._page, f"{self._run}-{self._edition}"


def application(session: Session) -> Starlette:
    view = View(session)

    def changes(request: Request) -> Response:
        since = request.query_params.get("since", "")
        return _json(view.changes(int(since) if since.isdecimal() and len(since) < 20 else -1))

    async def upload(request: Request) -> Response:
        name = request.query_params.get("name", "")
        return _json({"name": await receive(session.folder, name, request.stream())})

    def written(name: str, write: Callable[[Path], None]) -> bytes:
        with scratch(session.folder, name) as place:
            write(place / name)
            return (place / name).read_bytes()

    def download(name: str, write: Callable[[Path], None]) -> Response:
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(written(name, write), 200, headers, "application/octet-stream")

    def comparison(request: Request) -> Response:
        documents = {document.id: document for document in session.contents.documents}
        old, new = (documents.get(request.query_params.get(side, "")) for side in ("old", "new"))
        if old is None or new is None:
            raise TopicAlignError("Choose two of the folder's documents.")
        return HTMLResponse(written("changes.html", compare(old, new).write_html))

    def posted(path: str, kind: type[Body], act: Callable[[Body], None]) -> Route:
        async def endpoint(request: Request) -> Response:
            await run_in_threadpool(act, msgspec.json.decode(await _body(request), type=kind))
            return _json({"version": session.version})

        return Route(path, endpoint, methods=["POST"])

    def changing(path: str, kind: type[Body], change: Callable[[StateFiles, Body], None]) -> Route:
        def act(body: Body) -> None:
            with session.changing() as files:
                change(files, body)

        return posted(path, kind, act)

    routes = [
        Route("/", lambda _: HTMLResponse(view.html().encode(errors="replace"))),
        Route("/changes", changes),
        Route("/grid.xlsx", lambda _: download("grid.xlsx", session.review().write_xlsx)),
        Route("/grid.html", lambda _: download("grid.html", session.review().write_html)),
        Route("/comparison", comparison),
        Route("/upload", upload, methods=["POST"]),
        changing("/add", Names, lambda files, body: files.add(_questions(body.names))),
        changing("/builtin", Builtin, lambda files, body: files.add(as_checklist(body.name))),
        changing("/remove", Names, lambda files, body: files.remove(body.names)),
        changing("/edit", Edit, lambda files, body: files.edit(body.was, body.now)),
        posted(
            "/correct", Correcting, lambda b: session.correct(b.document, b.topic, b.seen, b.made)
        ),
        posted("/scan", object, lambda _: session.refresh(scan=True)),
        posted("/suggest", object, lambda _: session.suggest()),
        posted("/consult", object, lambda _: session.consult()),
        posted("/cancel", object, lambda _: session.cancel()),
        posted("/resume", object, lambda _: session.resume()),
    ]
    refused: dict[Any, Callable[[Request, Exception], Awaitable[Response]]] = dict.fromkeys(
        (TopicAlignError, msgspec.DecodeError, ClientDisconnect, RecursionError), _refusal
    )
    return Starlette(routes=routes, exception_handlers=refused)


def _questions(names: list[str]) -> Sequence[ListedTopic]:
    if any(len(name) > _LONGEST_NAME for name in names):
        raise TopicAlignError(f"A question has at most {_LONGEST_NAME:,} characters.")
    try:
        return as_checklist(names) if names else ()
    except TopicAlignError as error:
        raise without_place(error) from None


async def _refusal(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error).encode(errors="replace"), 400)


async def _body(request: Request) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise TopicAlignError(f"A request has at most {_LARGEST_BODY // MEGABYTE} MB.")
    return body


def _json(value: dict[str, Any]) -> Response:
    return Response(json_line(value).encode(errors="replace"), media_type="application/json")
