"""`topicalign terms`."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated

import typer

import topicalign
from topicalign.cli import flags
from topicalign.cli.console import Status, show, show_json
from topicalign.cli.flags import flag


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
    from topicalign.report.terms.terminal import couples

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
