"""`topicalign compare` and `terms`, which set two texts side by side."""

from dataclasses import asdict, dataclass, replace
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


@dataclass(frozen=True)
class Coupling:
    """Named as the arguments of `topicalign.couple_terms`."""

    method: Annotated[
        str, flag("cost (the default), single-link, superparamagnetic or typical-cut.", "M")
    ] = "cost"
    alpha: Annotated[float | None, flag("For cost: nearer 1 gives smaller couples.", "X")] = None
    threshold: Annotated[float | None, flag("For single-link: the least similarity.", "X")] = None
    seed: Annotated[int, flag("For superparamagnetic and typical-cut (0).", "N")] = 0
    similarity: Annotated[str | None, flag("A thesaurus: word, word and score.", "FILE")] = None


def terms(
    left: Annotated[str, typer.Argument(metavar="LEFT", help="A file, or - for standard input.")],
    right: Annotated[str, typer.Argument(metavar="RIGHT", help="The file to set beside it.")],
    *,
    coupling: Coupling,
    json: flags.Json = False,
    html: flags.Html = None,
    language: flags.Language = None,
    ocr: flags.Ocr = False,
    vectors: flags.Vectors,
) -> int:
    """Couple the words of two texts, such as tenant with lessee."""
    from topicalign.cli.guard import check_outputs, write_files
    from topicalign.cli.inputs import check_read_once, expanded, one_document
    from topicalign.documents.ocr.options import ocr_options
    from topicalign.report.terms import couples

    check_read_once(left, right)
    check_outputs({"--html": html}, expanded([left, right, *filter(None, [coupling.similarity])]))
    scans = ocr_options(ocr, vectors.cache)
    first, second = (one_document(path, "each side", language, scans) for path in (left, right))
    if second.id == first.id:
        second = replace(second, id=f"{second.id}#2")
    result = topicalign.couple_terms(first, second, **asdict(coupling), **asdict(vectors))
    write_files({"--html": (html, result.write_html)})
    if json:
        show_json(result.to_dict())
    else:
        show(couples(result))
    return Status.DONE
