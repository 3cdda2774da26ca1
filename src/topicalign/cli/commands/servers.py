"""`topicalign serve` and `mcp`."""

import signal
import warnings
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from threading import Thread
from typing import Annotated

import typer

from topicalign.cli import flags
from topicalign.cli.console import Status, say
from topicalign.cli.flags import flag, switch
from topicalign.errors import TopicAlignWarning, missing_extra


def serve(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="It may be empty.")],
    language_model: flags.LanguageModel,
    port: Annotated[int | None, flag("The port. Left out, a free one.", "N")] = None,
    no_browser: Annotated[bool, switch("--no-browser", "Only print the link.")] = False,
) -> int:
    """Open a folder as a live page: ask questions, read the answers in context, correct them."""
    from topicalign.servers.folder import Folder
    from topicalign.servers.workspace.server import Server
    from topicalign.servers.workspace.session import Session

    server = Server(Session(Folder(folder), language_model.chosen()), port)
    print(server.guard.link, flush=True)
    say("Only this link gets in. Your work is saved in the folder as you go. Ctrl+C stops.")
    if not no_browser:
        Thread(target=webbrowser.open, args=[server.guard.opening_link], daemon=True).start()
    warnings.simplefilter("once", TopicAlignWarning)  # a row is worked out many times
    with suppress(KeyboardInterrupt):
        server.run()
    return Status.DONE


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
