"""Running a command, and turning whatever ends it into a line of text and an exit status."""

import atexit
import errno
import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from topicalign import __version__
from topicalign.cli.commands.checklists import checklists
from topicalign.cli.commands.evaluate import evaluate
from topicalign.cli.commands.grids import align, apply, review
from topicalign.cli.commands.pairs import compare, terms
from topicalign.cli.commands.segment import segment
from topicalign.cli.commands.servers import mcp, serve
from topicalign.cli.commands.shared import shared
from topicalign.cli.console import Status, reporting, say, silence, use_utf8
from topicalign.cli.flags import with_groups
from topicalign.cli.messages import in_flags
from topicalign.corrections.fields import CorrectionsError
from topicalign.documents.refusals import UnreadableFilesError
from topicalign.errors import OptionError, TopicAlignError, discreet

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=(
        "Exit status: 0 done, 1 bad input, 2 wrong usage, 3 a required topic fails "
        "or something changed, 4 done with files skipped, 5 a required topic is in doubt."
    ),
)

OBJECTS_BETWEEN_COLLECTIONS = 500_000

# Click's class, which older typers take from click and newer ones from a private copy of it.
_UsageError: Any = typer.BadParameter.__base__


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"topicalign {__version__}")
        raise typer.Exit


@app.callback()
def _topicalign(
    _: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Split documents by topic, align the topics across them, and find what each leaves out."""


_COMMANDS = serve, align, review, compare, segment, shared, terms, apply, checklists, evaluate, mcp
for _command in _COMMANDS:
    app.command()(with_groups(_command))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    use_utf8()
    if arguments is None:
        _own_the_process()
    try:
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except (KeyboardInterrupt, SystemError) as error:
        if not _is_interruption(error):
            raise
        return Status.INTERRUPTED
    except MemoryError:
        say("error: Out of memory. Give fewer or shorter documents, or stream with --output.")
        return Status.BAD_INPUT
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            silence(sys.stdout)
        # Windows reports a closed pipe as an invalid argument.
        if isinstance(error, BrokenPipeError) or (error.errno, os.name) == (errno.EINVAL, "nt"):
            return Status.PIPE_CLOSED
        say(f"error: {error}")
        return Status.BAD_INPUT


def _own_the_process() -> None:
    # A batch system stops a job with SIGTERM. Unwinding saves its finished work.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Loading modules makes so many lasting objects that collecting them is much of a short run.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Our matrices are small, and idle BLAS threads spin on the cores that other processes need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _run(arguments: list[str]) -> int:
    command = typer.main.get_command(app)
    try:
        with reporting(), command.make_context("topicalign", arguments or ["--help"]) as context:
            _refuse_second_files(command, arguments)
            status: int = command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except _UsageError as error:
        say(f"error: {discreet(' '.join(error.format_message().split()))} (see --help)")
        return Status.WRONG_USAGE
    except TopicAlignError as error:
        _say_error(error)
        return Status.WRONG_USAGE if isinstance(error, OptionError) else Status.BAD_INPUT
    sys.stdout.flush()
    return status


def _refuse_second_files(commands: Any, arguments: list[str]) -> None:
    """Click would keep the last of `--template a --template b`, and drop the other in silence."""
    command = commands.commands.get(arguments[0]) if arguments else None
    given = [argument.partition("=")[0] for argument in arguments]
    for flag in command.params if command else ():
        if flag.metavar == "FILE" and not flag.multiple and given.count(flag.opts[0]) > 1:
            raise OptionError(f"{flag.opts[0]} takes one file. Give it once.")


def _is_interruption(error: BaseException | None) -> bool:
    """A Ctrl-C that lands as a numba kernel returns comes out wrapped in SystemErrors."""
    while isinstance(error, SystemError):
        error = error.__cause__
    return isinstance(error, KeyboardInterrupt)


def _say_error(error: TopicAlignError) -> None:
    if isinstance(error, UnreadableFilesError):
        for each in error.errors:
            say(f"error: {in_flags(each)}")
        say("To go on without these inputs, add --skip-unreadable.")
    elif isinstance(error, CorrectionsError):
        for problem in error.problems:
            say(f"error: {problem}")
    else:
        say(f"error: {in_flags(error)}")
