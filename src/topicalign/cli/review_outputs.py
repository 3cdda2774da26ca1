"""Checking that a review's outputs would replace no work of a reviewer's."""

from collections.abc import Sequence
from pathlib import Path

from topicalign.cli.inputs import Inputs
from topicalign.cli.outputs import check_outputs
from topicalign.cli.review_delivery import ReviewDelivery
from topicalign.corrections.fields import parse
from topicalign.corrections.loading import read_entries
from topicalign.corrections.merging import adds_nothing
from topicalign.corrections.record import Correction
from topicalign.errors import OptionError, UnreadableError


def check_review_outputs(delivery: ReviewDelivery, inputs: Inputs, read: Sequence[str]) -> None:
    """A corrections file that the run has `read` may be saved over, since all of it is kept."""
    saved = delivery.save_corrections
    if saved and Path(saved).suffix.lower() in (".xlsx", ".xls", ".xlsm", ".ods", ".csv"):
        raise OptionError("--save-corrections writes JSON Lines. Give a name that ends in .jsonl.")
    updated = [name for name in read if saved and _same_file(name, saved)]
    check_outputs(delivery.files, [name for name in inputs.files if name not in updated])


def check_no_work_is_lost(
    delivery: ReviewDelivery, read: Sequence[str], held: Sequence[Correction]
) -> None:
    """Running the last command again must not wipe the workbook that was since filled in."""
    for flag, remedy in ("--xlsx", ", and give --xlsx another name"), ("--save-corrections", ""):
        name = delivery.files[flag]
        if name and not any(_same_file(name, each) for each in read) and _has_more(name, held):
            raise OptionError(
                f"{flag} would replace {name!r}, which holds corrections that this run lacks. "
                f"Pass it to --corrections{remedy}."
            )


def _same_file(one: str, other: str) -> bool:
    return Path(one).resolve() == Path(other).resolve()


def _has_more(name: str, held: Sequence[Correction]) -> bool:
    try:
        parsed = [parse(entry) for entry in read_entries(Path(name), only_edits=True)]
    except UnreadableError:  # no file yet, or none that holds corrections
        return False
    sound = [each for each in parsed if isinstance(each, Correction)]
    return len(sound) < len(parsed) or not adds_nothing(sound, held)
