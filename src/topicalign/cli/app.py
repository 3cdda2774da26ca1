"""The commands, put together."""

from typing import Annotated

import typer

from topicalign import __version__
from topicalign.cli.commands.checklists import checklists
from topicalign.cli.commands.compare import compare
from topicalign.cli.commands.evaluate import evaluate
from topicalign.cli.commands.grids import align, apply, review
from topicalign.cli.commands.mcp import mcp
from topicalign.cli.commands.segment import segment
from topicalign.cli.commands.serve import serve
from topicalign.cli.commands.shared import shared
from topicalign.cli.commands.terms import terms
from topicalign.cli.flags import with_groups

app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=(
        "Exit status: 0 done, 1 bad input, 2 wrong usage, 3 a required topic fails "
        "or something changed, 4 done with files skipped, 5 a required topic is in doubt."
    ),
)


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
for command in _COMMANDS:
    app.command()(with_groups(command))
