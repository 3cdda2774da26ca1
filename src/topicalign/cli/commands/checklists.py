"""`topicalign checklists`."""

from typing import Annotated

import typer

from topicalign.cli.flags import flag
from topicalign.cli.notices import say
from topicalign.cli.printing import show
from topicalign.cli.status import Status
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
    from topicalign.cli.outputs import check_outputs
    from topicalign.report.terminal.checklists import catalogue, contents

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
        write_topics(builtin_checklist(name).topics, save, CAVEAT)
        say(f"Wrote {save}. {CAVEAT}")
    return Status.DONE
