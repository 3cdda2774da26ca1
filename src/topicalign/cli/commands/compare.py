"""`topicalign compare`."""

from typing import Annotated

import typer

import topicalign
from topicalign.cli import flags
from topicalign.cli.console import Status, show, show_json
from topicalign.cli.flags import OUTPUT, READING, flag, switch


def compare(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A file, or - for standard input.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The later version.")],
    *,
    fail_on_change: Annotated[
        bool, switch("--fail-on-change", "Exit with 3 if anything changed.")
    ] = False,
    json: flags.Json = False,
    compact: flags.Compact = False,
    html: Annotated[str | None, flag("Write a redline that works offline.", "FILE", OUTPUT)] = None,
    xlsx: Annotated[str | None, flag("Write the changes as a workbook.", "FILE", OUTPUT)] = None,
    docx: Annotated[
        str | None, flag("Write the new text for Word, with tracked changes.", "FILE", OUTPUT)
    ] = None,
    language: flags.Language = None,
    ocr: flags.Ocr = False,
    cache: Annotated[str | None, flag("Keep OCR's pages between runs.", "FOLDER", READING)] = None,
) -> int:
    """Show what changed between two versions of a document, and nothing else."""
    from topicalign.cli.guard import check_outputs, write_files
    from topicalign.cli.inputs import check_read_once, expanded, one_document
    from topicalign.documents.ocr.options import ocr_alone
    from topicalign.report.comparison.terminal import changes

    check_read_once(old, new)
    check_outputs({"--html": html, "--xlsx": xlsx, "--docx": docx}, expanded([old, new]))
    result = topicalign.compare(
        *(
            one_document(path, "each version", language, ocr_alone(ocr, cache))
            for path in (old, new)
        )
    )
    write_files(
        {
            "--html": (html, result.write_html),
            "--xlsx": (xlsx, result.write_xlsx),
            "--docx": (docx, result.write_docx),
        }
    )
    if compact:
        from topicalign.report.compact import compact_comparison, sparse

        show_json(sparse(compact_comparison(result)))
    elif json:
        show_json(result.to_dict())
    else:
        show(changes(result))
    if fail_on_change and result.changes:
        return Status.CHANGED
    return Status.FILES_SKIPPED if fail_on_change and not result.is_complete else Status.DONE
