"""The flags that several commands share, and letting a command take them as a few dataclasses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

import typer

from topicalign.errors import OptionError
from topicalign.options import check_count, check_positive, refuse

if TYPE_CHECKING:
    from topicalign.alignment.sun.settings import PaperSettings
    from topicalign.execution.workers import Workers
    from topicalign.llm.server import LLM

OUTPUT, READING, VECTORS, SCALING = "Output", "Reading", "Vectors", "Large collections"
PAPER, GATE, MODEL = "Settings of mi and wmi", "As a gate", "Your language model"

# They say where and how a stream's work is done, or judge it afterwards. Inputs have fingerprints.
_INDIFFERENT = frozenset(
    {"paths", "output", "skip_unreadable", "jobs", "scheduler", "cache"}
    | {"require", "require_all", "allow_doubt", "llm_parallel", "llm_timeout"}
)
_given: ContextVar[dict[str, Any]] = ContextVar("flags")


def flag(help: str, value: str | None = None, panel: str | None = None) -> Any:
    """A flag named after its parameter. `value` is what the help shows for its value."""
    return typer.Option(help=help, metavar=value, rich_help_panel=panel, show_default=False)


def switch(name: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(name, help=help, metavar=" ", rich_help_panel=panel)


Paths = Annotated[
    list[str],
    typer.Argument(metavar="INPUT", help="Files, folders, URLs, or - for standard input."),
]
Method = Annotated[str, flag("auto (the default), or mi or wmi, which need a count.", "M")]
Order = Annotated[str, flag("free (the default), or same for one order of topics.", "O")]
Detail = Annotated[float, flag("Above 1 for finer topics, below 1 for coarser ones.", "X")]
TopicCount = Annotated[int | None, flag("The most topics. Left out, the count is found.", "N")]
Language = Annotated[str | None, flag("Such as de. Left out, it is detected.", "CODE", READING)]
Ocr = Annotated[bool, switch("--ocr", "Read scans and pictures too. It is slow.", READING)]
Jobs = Annotated[
    int | None,
    flag("Work in N processes. Left out, long work spreads over the cores.", "N", SCALING),
]
Json = Annotated[bool, switch("--json", "Print the result as JSON.", OUTPUT)]
Compact = Annotated[
    bool, switch("--compact", "Print JSON with short quotes, and without the documents.", OUTPUT)
]
Html = Annotated[str | None, flag("Write a page that works offline.", "FILE", OUTPUT)]
Output = Annotated[
    str | None, flag("Write a record a document, to .jsonl or .parquet.", "FILE", OUTPUT)
]


@dataclass(frozen=True)
class Reading:
    text_column: Annotated[str | None, flag("A table's column of texts.", "NAME", READING)] = None
    id_column: Annotated[str | None, flag("A table's column of ids.", "NAME", READING)] = None
    language: Language = None
    ocr: Ocr = False
    skip_unreadable: Annotated[
        bool, switch("--skip-unreadable", "Go on past bad files, and exit with 4.", READING)
    ] = False


@dataclass(frozen=True)
class Vectors:
    embedder: Annotated[
        str | None, flag("A model's name on the Hugging Face hub, or its folder.", "NAME", VECTORS)
    ] = None
    cache: Annotated[
        str | None, flag("Keep vectors, OCR's pages and replies between runs.", "FOLDER", VECTORS)
    ] = None


@dataclass(frozen=True)
class LanguageModel:
    llm: Annotated[
        str | None, flag("Settle doubtful cells with this language model.", "MODEL", MODEL)
    ] = None
    llm_url: Annotated[
        str | None, flag("Its server. A key is read from TOPICALIGN_LLM_KEY.", "URL", MODEL)
    ] = None
    llm_parallel: Annotated[int | None, flag("The most requests at once (4).", "N", MODEL)] = None
    llm_timeout: Annotated[
        float | None, flag("How long to wait for a reply (600).", "SECONDS", MODEL)
    ] = None

    def chosen(self) -> LLM | None:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        if given.pop("llm", None) is None:
            refuse("without --llm", **dict.fromkeys(given, True))
            return None
        if self.llm_url is None:
            raise OptionError(
                "--llm needs --llm-url, such as http://localhost:11434/v1 for Ollama."
            )
        check_count("llm_parallel", self.llm_parallel)
        check_positive("llm_timeout", given.get("llm_timeout", 1))
        from topicalign.llm.server import LLM

        return LLM(self.llm or "", **{name.removeprefix("llm_"): v for name, v in given.items()})


def processes(jobs: int | None) -> int:
    from topicalign.execution.workers import AS_NEEDED

    return AS_NEEDED if jobs is None else jobs


@dataclass(frozen=True)
class Scaling:
    jobs: Jobs = None
    scheduler: Annotated[str | None, flag("Work on a Dask cluster.", "ADDRESS", SCALING)] = None

    @contextmanager
    def workers(self) -> Iterator[Workers]:
        from topicalign.execution.workers import Workers

        if self.scheduler is None:
            yield Workers(processes(self.jobs))
            return
        refuse(
            "with --scheduler, whose cluster has its own workers", jobs=self.jobs not in (None, 1)
        )
        from topicalign.execution.cluster import connected

        with connected(self.scheduler) as client:
            yield Workers(client=client)


@dataclass(frozen=True)
class Paper:
    weight_a: Annotated[
        float | None, flag("How far wmi favours terms of many documents (1).", "X", PAPER)
    ] = None
    weight_b: Annotated[
        float | None, flag("How far wmi favours terms of few topics (1).", "X", PAPER)
    ] = None
    start: Annotated[
        str | None, flag("equal (the default), or each document's best segments.", "S", PAPER)
    ] = None
    term_clusters: Annotated[int | None, flag("Cluster the terms too.", "N", PAPER)] = None
    seed: Annotated[int | None, flag("The seed of random starts (0).", "N", PAPER)] = None
    max_rounds: Annotated[int | None, flag("The most rounds a stage (30).", "N", PAPER)] = None

    def settings(self, method: str) -> PaperSettings | None:
        from topicalign.alignment.sun.settings import PaperSettings

        given = {name: value for name, value in asdict(self).items() if value is not None}
        if method == "auto":
            refuse("without --method mi or wmi", **dict.fromkeys(given, True))
        if not given:
            return None
        return PaperSettings(**{name.removeprefix("weight_"): v for name, v in given.items()})


def with_groups(command: Callable[..., int]) -> Callable[..., int]:
    """The same command as typer must see it: each dataclass parameter spread into its fields."""

    @wraps(command)
    def spread(**flags: Any) -> int:
        _given.set(flags)
        status: int = _called(command, flags)
        return status

    flat = [p.replace(kind=Parameter.KEYWORD_ONLY) for p in _flags_of(command)]
    spread.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    spread.__annotations__ = {p.name: p.annotation for p in flat}
    return spread


def _flags_of(function: Any) -> Iterator[Parameter]:
    for p in _parameters(function):
        yield from _flags_of(p.annotation) if is_dataclass(p.annotation) else [p]


def _called(function: Any, flags: dict[str, Any]) -> Any:
    arguments = {
        p.name: _called(p.annotation, flags) if is_dataclass(p.annotation) else flags[p.name]
        for p in _parameters(function)
    }
    return function(**arguments)


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    return list(signature(function, eval_str=True).parameters.values())


def decisive_flags() -> dict[str, Any]:
    """The running command's flags that may change a record. A new flag counts unless listed."""
    return {name: value for name, value in _given.get().items() if name not in _INDIFFERENT}
