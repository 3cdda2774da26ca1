"""`topicalign checklists`."""

from typing import Annotated

import typer

from topicalign.cli.console import Status, say, show
from topicalign.cli.flags import flag
from topicalign.errors import OptionError, TopicAlignError


def checklists(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The checklist whose topics to show.")
    ] = None,
    *,
    save: Annotated[str | None, flag("Save it to edit: .toml, .xlsx or .csv.", "FILE")] = None,
) -> int:
    """List the built-in checklists, show one, or save one to edit."""
    from topicalign.checklists.builtin import CAVEAT, NAMES, builtin_checklist
    from topicalign.checklists.writer import write_topics
    from topicalign.cli.guard import check_outputs, write_files
    from topicalign.report.terminal import catalogue, contents

    if name is None:
        if save is not None:
            raise OptionError(f"--save needs a checklist's name: one of {', '.join(NAMES)}.")
        show(catalogue([builtin_checklist(name) for name in NAMES]))
    elif name.lower() not in NAMES:
        raise TopicAlignError(f"{name}: no such checklist is built in. Use {', '.join(NAMES)}.")
    elif save is None:
        show(contents(builtin_checklist(name)))
    else:
        check_outputs({"--save": save}, [])
        topics = builtin_checklist(name).topics
        write_files({"--save": (save, lambda path: write_topics(topics, path, CAVEAT))})
        say(CAVEAT)
    return Status.DONE
