"""Listening on this machine alone, for the user who started the server alone."""

import socket
from contextlib import suppress
from secrets import compare_digest, token_urlsafe

import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from topicalign.errors import OptionError
from topicalign.servers.workspace.routes import application
from topicalign.servers.workspace.session import Session

# A browser files what it keeps by port, so a restart tries for the same one.
USUAL_PORT = 8745
_CLOSING_SECONDS = 3

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """Its `guard` has the link, which works from the moment that the server is made."""

    def __init__(self, session: Session, port: int | None) -> None:
        self._session, self._socket = session, _listening(port)
        # Or a reply's body waits 40 ms behind its head.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.guard = Guard(application(session), self._socket.getsockname()[1])
        settings = uvicorn.Config(
            self.guard,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # its lines would hold the token
            proxy_headers=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        self._server = uvicorn.Server(settings)

    def run(self) -> None:
        self._session.start()
        try:
            self._server.run([self._socket])
        finally:
            self._session.close()

    def stop(self) -> None:
        self._server.should_exit = True


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    if not 0 <= (port := port or 0) < 1 << 16:
        raise OptionError(f"--port must be from 0 to 65535, not {port}.")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise OptionError(f"--port {port} cannot be used ({cause}). Choose another.") from None


class Guard:
    """The token is in each address and not in a cookie, which every port of the host would get.

    A browser is started with `opening_link`, which works once: others can read a command line.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
        self._token = token_urlsafe(24)
        self._opener: str | None = token_urlsafe(24)
        self.link = f"http://{HOST}:{port}/?token={self._token}"
        self.opening_link = f"http://{HOST}:{port}/?token={self._opener}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._turned_away(Request(scope)) or self._app)(scope, receive, send_guarded)

    def _turned_away(self, request: Request) -> Response | None:
        host, given = request.headers.get("host"), request.query_params.get("token", "").encode()
        if host not in self._hosts:
            return PlainTextResponse("This server answers only at 127.0.0.1.", 403)
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own page.", 403)
        if compare_digest(given, self._token.encode()):
            return None
        if self._opener and compare_digest(given, self._opener.encode()):
            self._opener = None
            return RedirectResponse(f"/?token={self._token}", 303)
        return PlainTextResponse("Open the whole link that topicalign serve printed last.", 403)
