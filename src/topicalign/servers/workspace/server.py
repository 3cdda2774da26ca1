"""Listening on this machine alone."""

import socket
from contextlib import suppress

import uvicorn

from topicalign.errors import OptionError
from topicalign.servers.workspace.guard import HOST, Guard
from topicalign.servers.workspace.routes import application
from topicalign.servers.workspace.session import Session

# A browser files what it keeps by port, so a restart tries for the same one.
USUAL_PORT = 8745
_CLOSING_SECONDS = 3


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
