"""A command's documents, checklists and corrections, and the files that cannot be read."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from topicalign.api.grids import Alignment, Review
from topicalign.checklists.builtin import NAMES
from topicalign.checklists.checklist import ChecklistLike, as_checklist, joined
from topicalign.checklists.details import listed_topic
from topicalign.cli.console import Status, say
from topicalign.cli.flags import Reading
from topicalign.corrections.fields import Entry as CorrectionEntry
from topicalign.corrections.loading import entries as correction_entries
from topicalign.documents.document import Document
from topicalign.documents.formats import MAIL
from topicalign.documents.given import load_all
from topicalign.documents.locations import LocalFile, in_natural_order, locate, walk
from topicalign.documents.ocr.options import Ocr, ocr_options
from topicalign.documents.refusals import all_at_once
from topicalign.documents.sources import ReadOptions, Source, iter_sources
from topicalign.documents.tables import TABLE_READERS
from topicalign.errors import NoDocumentsError, OptionError, TopicAlignError, UnreadableError
from topicalign.execution.mapping import MOST_HELD, Corpus, Entry, entries, unreadable_to
from topicalign.results.passages import Skipped

if TYPE_CHECKING:
    from topicalign.api.results import SharedTopics

Result = TypeVar("Result", Alignment, Review, "SharedTopics")

MOST_COUNTED = 10_000


def expanded(paths: Iterable[str]) -> list[str]:
    """Expand ~, * and ?, which Windows shells leave to the program. A [ is only a [."""
    return [match for path in paths for match in _matches(path)]


def _matches(path: str) -> list[str]:
    if "://" in path or os.path.lexists(path):
        return [path]
    pattern = os.path.expanduser(path).replace("[", "[[]")  # noqa: PTH111 (no error for ~$a.docx)
    found = glob.glob(pattern, recursive=True)  # noqa: PTH207 (Path.glob takes no absolute pattern)
    return in_natural_order(m for m in found if not Path(m).name.startswith("~$")) or [path]


def one_document(path: str, role: str, language: str | None, ocr: Ocr | None) -> Document:
    """A file, a URL or -, read as any input is."""
    sources = partial(iter_sources, expanded([path]), ReadOptions(language=language, ocr=ocr))
    documents = list(islice(load_all(sources, None), 2))
    if len(documents) != 1:
        raise TopicAlignError(
            f"{path}: {role} must be one document. Give a file, not a folder or a table."
        )
    return documents[0]


def check_read_once(*paths: str) -> None:
    if paths.count("-") > 1:
        raise OptionError("Standard input can be read only once. Give a file for the other -.")


def checklist_files(checklists: Sequence[str] | None) -> list[str]:
    return [given for given in checklists or () if isinstance(_file_or_name(given), Path)]


def named_topics(checklists: Sequence[str] | None, asked: Sequence[str] | None) -> ChecklistLike:
    """What `--checklist` and `--ask` stand for."""
    given = list(map(_file_or_name, checklists or ()))
    if len(given) == 1 and not asked:
        return given[0]
    questions = [listed_topic(name, None, "--ask") for name in asked or ()]
    return joined([*map(as_checklist, given), questions])


def _file_or_name(given: str) -> Path | str:
    """A file that exists comes before a built-in checklist of the same name."""
    path = Path(given)
    if given.lower() in NAMES and not path.is_file():
        return given
    if path.suffix or path.name != given or path.exists():
        return path
    raise TopicAlignError(
        f"{given}: is neither a file nor a built-in checklist. Those are {', '.join(NAMES)}."
    )


def read_corrections(paths: Sequence[str] | None) -> list[CorrectionEntry] | None:
    """They are read once, for the guard and for the run, since a pipe cannot be read again."""
    return list(correction_entries(expanded(paths))) if paths else None


class Inputs:
    """`others` are the command's other files, which are no documents even in an input folder."""

    def __init__(
        self, paths: Iterable[str], reading: Reading, *others: str | None, cache: str | None = None
    ) -> None:
        self.paths = expanded(paths)
        self.others = expanded(other for other in others if other is not None)
        check_read_once(*self.files)
        self.skips = reading.skip_unreadable
        self.ocr = ocr_options(reading.ocr, cache)
        self._options = ReadOptions(
            reading.text_column, reading.id_column, reading.language, self.ocr
        )
        self._errors: list[UnreadableError] = []

    @property
    def files(self) -> list[str]:
        return [*self.paths, *self.others]

    @property
    def status(self) -> Status:
        return Status.FILES_SKIPPED if self._errors else Status.DONE

    def count(self) -> int | None:
        """For a progress bar: the number of documents, where listing a few files tells it."""
        places = [locate(path) for path in self.paths]
        if "-" in self.paths or not all(isinstance(place, LocalFile) for place in places):
            return None
        files = (file for place in places for file in walk(place, lambda _: None))
        suffixes = [file.suffix for file in islice(files, MOST_COUNTED)]
        known = len(suffixes) < MOST_COUNTED and {*TABLE_READERS, MAIL}.isdisjoint(suffixes)
        return len(suffixes) if known else None

    def stream(self) -> Iterator[Entry]:
        listed = entries(partial(iter_sources, self.paths, self._options))
        unwanted = _real(self.others) - _real(self.paths) if self.others else set()
        return (entry for entry in listed if not (unwanted and _file_of(entry) in unwanted))

    def passed_over(self, error: UnreadableError) -> None:
        """Take a stream's unreadable file. The stream records it, so only the first are kept."""
        self._skip(error)
        if len(self._errors) > MOST_HELD:
            self._errors.pop()
            self.finish()

    def finish(self) -> None:
        if self._errors and not self.skips:
            raise all_at_once(self._errors)

    def analysed(self, analyse: Callable[[list[Source]], Result]) -> Result:
        """The result of a function that needs all the documents, with the skipped files in it."""
        sources = []
        for entry in self.stream():
            if isinstance(entry, Source):
                sources.append(entry)
            else:
                self._skip(entry)
        if self._errors and not self.skips:
            with unreadable_to(self._skip):  # read the rest, to name every bad file at once
                list(Corpus(sources).map(lambda _: None))
            self.finish()
        with unreadable_to(self._skip if self.skips else None):
            try:
                result = analyse(sources)
            except NoDocumentsError:
                if self._errors:
                    raise nothing_read() from None
                raise
        if len(result.documents) == (getattr(result, "template", None) is not None):
            raise nothing_read()
        return replace(result, skipped=tuple(Skipped(e.path, e.cause) for e in self._errors))

    def _skip(self, error: UnreadableError) -> None:
        if self.skips:
            say(f"warning: skipped {error}")
        self._errors.append(error)


def nothing_read() -> TopicAlignError:
    return TopicAlignError("No document could be read, so nothing was written. Check the inputs.")


def _real(paths: Iterable[str]) -> set[str]:
    return set(map(os.path.realpath, paths))


def _file_of(entry: Entry) -> str | None:
    if isinstance(entry, UnreadableError):
        return os.path.realpath(entry.path)
    return os.path.realpath(entry.content.path) if isinstance(entry.content, LocalFile) else None
