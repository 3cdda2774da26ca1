"""`topicalign mcp`."""

import signal
from importlib.util import find_spec
from typing import Annotated

import typer

from topicalign.cli.console import Status
from topicalign.errors import missing_extra


def mcp(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Nothing else is read.")],
) -> int:
    """Give an agent read-only tools for a folder, by MCP on standard input and output."""
    if find_spec("mcp") is None:
        raise missing_extra("mcp", "topicalign mcp")
    from topicalign.servers.folder import Folder
    from topicalign.servers.mcp.server import FolderServer

    server = FolderServer(Folder(folder))
    # There is nothing to save, and unwinding would wait for the thread that reads standard input.
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.SIG_DFL)
    server.run()
    return Status.DONE
