"""Only the user who started the server gets in."""

from secrets import compare_digest, token_urlsafe

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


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
