"""The public interface as plain data: names, arguments, flags, and the keys of every output.

A release pins only what its manual shows, and what no earlier one has pinned. Install it, and run:
python tests/release/surface.py tests/release/VERSION
"""

import csv
import inspect
import io
import json
import re
import sys
import warnings
from collections.abc import Mapping
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import fields, is_dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq
import tomli_w
import typer

import topicalign as ta
from topicalign import evaluation
from topicalign.cli import main
from topicalign.cli.app import app

LEASES = Path(__file__).parents[2] / "examples/leases"
MODULES = [
    "",
    ".evaluation",
    *(f".integrations.{n}" for n in ("haystack", "langchain", "llamaindex")),
]
CHECKLIST = {
    "Rent": {"description": "Monthly rent", "group": "Money"},
    "Pets": "Dogs, cats and other animals",
    "Insurance": "The tenant insures their belongings",
}
RULES = {
    "Rent": {"group": "Money", "answer": "amount", "at_most": "$1,500"},
    "Pets": "Dogs, cats and other animals",
    "Smoking": {"forbidden": True},
}
CORRECTIONS = [
    {"document": "birch-court.txt", "topic": "Pets", "verdict": "missing", "note": "Ask."},
    {
        "document": "alder-street.txt",
        "topic": "Rent",
        "verdict": "covered",
        "quote": "rent of $1,450 a month",
        "reviewer": "A",
    },
]
SENTENCES = ["Rent is due.", "Rent is late.", "Dogs bark.", "Dogs bite."]
SEGMENTS = [{"start": 0, "end": 2, "label": "rent"}, {"start": 2, "end": 4, "label": "dogs"}]
GOLD = [{"id": id, "sentences": SENTENCES, "segments": SEGMENTS} for id in "ab"]
CAPTIONS = "WEBVTT\n\n00:01.000 --> 00:09.000\n<v Ann>The rent is due on Monday.\n"
# Mappings whose keys are the user's, not ours.
BY_USERS_KEYS = ("coverage", "metadata")
# Which passage is nearest, and so whether it has a page or a heading, is the method's to choose.
_IN_NEAREST = re.compile(r"nearest[./](pages|times|heading|clause)$")


def parameters(function):
    """Names, kinds and defaults. Annotations may change."""
    return [
        {"name": p.name, "kind": p.kind.name}
        | ({} if p.default is p.empty else {"default": repr(p.default)})
        for p in inspect.signature(function).parameters.values()
        if not p.name.startswith("_") and p.name != "self"
    ]


def methods(name, cls):
    """Those that we define, on the class or on a base of ours."""
    own = (
        n for base in cls.__mro__ if base.__module__.startswith("topicalign") for n in vars(base)
    )
    return {
        f"{name}.{method}": parameters(getattr(cls, method))
        for method in own
        if not method.startswith("_")
        and (
            inspect.isfunction(getattr(cls, method, None))
            or inspect.ismethod(getattr(cls, method, None))
        )
    }


def constructor(cls):
    if cls is ta.TopicModel or (
        cls.__module__.startswith(
            ("topicalign.results", "topicalign.api.grids", "topicalign.api.results")
        )
    ):  # users are given these
        return []
    if hasattr(cls, "model_fields"):  # pydantic's, which also takes the framework's own options
        return [p for p in parameters(cls) if p["name"] in cls.__annotations__]
    return parameters(cls.__init__)


def signatures():
    found = {}
    for module in (import_module(f"topicalign{name}") for name in MODULES):
        for name in module.__all__:
            value, name = getattr(module, name), f"{module.__name__}.{name}"
            if not inspect.isclass(value):
                found[name] = parameters(value)
            elif issubclass(value, Exception):
                found |= {f"{name} is {base.__name__}": [] for base in value.__mro__}
            else:
                found[name] = constructor(value)
                found |= methods(name, value)
    return found


def commands():
    group = typer.main.get_command(app)
    return {
        name: {
            "arguments": [p.nargs for p in command.params if p.param_type_name == "argument"],
            "flags": {
                flag: {"switch": p.is_flag, "default": p.default}
                for p in command.params
                if p.param_type_name == "option"
                for flag in p.opts
            },
        }
        for name, command in {"topicalign": group, **group.commands}.items()
    }


def paths(value, path):
    """Every key or attribute that leads into a value."""
    yield path
    if _IN_NEAREST.search(path):
        return
    if isinstance(value, Mapping):
        for key, item in value.items():
            if not path.endswith("metadata"):
                yield from paths(
                    item, f"{path}[]" if path.endswith(BY_USERS_KEYS) else f"{path}/{key}"
                )
    elif is_dataclass(value) or hasattr(value, "_fields"):
        names = value._fields if isinstance(value, tuple) else [f.name for f in fields(value)]
        names = {*names, *(n for n, _ in inspect.getmembers(type(value), _is_property))}
        if is_dataclass(value):
            yield from (f"{method}()" for method in _method_names(path, type(value)))
        for name in names:
            if not name.startswith("_") and name != "model":
                yield from paths(getattr(value, name), f"{path}.{name}")
    elif isinstance(value, list | tuple):
        for item in value:
            yield from paths(item, f"{path}[]")


@cache
def _method_names(path, cls):
    return list(methods(path, cls))


def _is_property(member):
    return isinstance(member, property | cached_property)


def printed(command):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
        assert main(command.split()) in (0, 4), command
    return [json.loads(line) for line in out.getvalue().splitlines() if line.startswith("{")]


def named_leases():
    return [{"id": p.name, "text": p.read_text("utf-8")} for p in sorted(LEASES.iterdir())]


@cache
def reviewed():
    return ta.review(named_leases()[:2], RULES, corrections=CORRECTIONS)


def compared():
    texts = LEASES / "alder-street.txt", LEASES.with_name("alder-street-revised.txt")
    return ta.compare(*(path.read_text("utf-8") for path in texts))


def results():
    """One of everything, with its optional parts filled. Writes into the current folder."""
    from reportlab.pdfgen.canvas import Canvas

    Path("in").mkdir()
    for lease in sorted(LEASES.iterdir()):
        Path("in", lease.name).write_bytes(lease.read_bytes())
    Path("odd").mkdir()
    Path("odd/talk.vtt").write_text(CAPTIONS)
    Path("odd/table.md").write_text("# 1. Rent\n\n| Month | Rent |\n|---|---|\n| May | 900 |\n")
    Path("odd/ice.txt").write_text("Glaciers retreat as summers warm. Moraines mark the old ice.")
    page = Canvas("odd/page.pdf")
    page.drawString(70, 700, "The tenant pays the rent on the first day of each month.")
    page.save()
    Path("bad.pdf").write_bytes(b"%PDF-1.4 cut off")
    leases, odd = ta.read(Path("in")), ta.read(Path("odd"))
    aligned = ta.align([*leases, *odd], checklist=CHECKLIST, rerank=False)
    aligned.model.save("model.topics")
    aligned.write_csv("grid.csv")
    yield "read", [*leases, *odd]
    yield "align", aligned
    yield "align", ta.align(leases, rerank=False)
    yield "align", ta.align(leases[1:], template=leases[0])
    yield "align", ta.align(GOLD, method="wmi", n_topics=2)
    yield "passage_rows", aligned.passage_rows()
    yield "coverage_rows", aligned.coverage_rows()
    yield "classify", aligned.model.classify("May I keep a dog?")
    for document in leases[0], *odd:
        yield "segment", ta.segment(document, max_size=300, model=aligned.model)
    yield "segment", ta.segment(GOLD[0], method="wmi", n_segments=2)
    yield "review", reviewed()
    yield "review rows", reviewed().coverage_rows()
    yield "compare", compared()
    yield "couple_terms", ta.couple_terms(*leases[:2])
    yield "find_shared", ta.find_shared(leases)
    yield "evaluate", evaluation.evaluate(GOLD)
    yield "evaluate align", evaluation.evaluate(GOLD, task="align")
    whole = [one | {"segments": [{"start": 0, "end": 4, "label": "lease"}]} for one in GOLD]
    yield "evaluate shared", evaluation.evaluate(whole, task="shared")
    with Path("grid.csv").open(encoding="utf-8-sig", newline="") as table:
        yield "--csv", list(csv.DictReader(table))
    for command in "segment", "shared", "apply model.topics":
        yield f"{command} --json", printed(f"{command} odd bad.pdf --skip-unreadable --json")
    for name in "out.jsonl", "out.parquet":
        printed(f"apply model.topics in odd bad.pdf --skip-unreadable --output {name}")
    yield "--output", list(map(json.loads, Path("out.jsonl").read_bytes().splitlines()))
    yield "--output parquet", pq.read_table("out.parquet").to_pylist()
    Path("rules.toml").write_text(tomli_w.dumps({k: v for k, v in RULES.items() if k != "Pets"}))
    printed("review in --checklist rules.toml --output cells.jsonl")
    yield "review --output", list(map(json.loads, Path("cells.jsonl").read_bytes().splitlines()))


def outputs():
    """The paths into each result, and into its JSON."""
    found = set()
    with TemporaryDirectory() as folder, chdir(folder), warnings.catch_warnings(action="ignore"):
        for name, result in results():
            found.update(paths(result, name))
            if hasattr(result, "to_dict"):
                found.update(paths(result.to_dict(), f"{name} JSON"))
    return sorted(found)


def save_files(folder):
    """What users keep between releases."""
    aligned = ta.align(named_leases()[:4], checklist=CHECKLIST)
    aligned.model.save(folder / "model.topics")
    found = ta.align(named_leases()[:4])
    found.model.save(folder / "subtopics.topics")
    (folder / "subtopics.json").write_text(json.dumps(found.to_dict()) + "\n")
    for suffix in ".toml", ".csv", ".txt":
        aligned.write_checklist(folder / f"checklist{suffix}")
    for name, result in ("auto", aligned), ("wmi", ta.align(GOLD, method="wmi", n_topics=2)):
        (folder / f"result-{name}.json").write_text(json.dumps(result.to_dict()) + "\n")
    for name, result in ("review", reviewed()), ("comparison", compared()):
        (folder / f"{name}.json").write_text(json.dumps(result.to_dict()) + "\n")
    reviewed().write_corrections(folder / "corrections.jsonl")
    reviewed().write_xlsx(folder / "corrections.xlsx")


def manual_words(pages):
    """The words that a manual sets as code."""
    code = re.findall(r"```.*?```|`[^`]+`", "\n".join(pages), re.DOTALL)
    return set(re.findall(r"--?[a-z][\w-]*|\w+", " ".join(code)))


def shown(surface, words):
    """Of the lines of `whole_surface`, those whose every name is among the manual's words."""

    def is_shown(line):
        kind, _, rest = line.partition(" ")
        if kind == "output":
            return set(re.findall(r"[./]([\w-]+)", rest)) <= words
        names = re.findall(r"[\w-]+", rest.partition(" =")[0].partition(" is ")[0])
        return {name for name in names[1:] if not name.isdigit()} <= words

    return set(filter(is_shown, surface))


def as_lines(signatures, commands, outputs):
    """One promise a line. An argument has its place, if it has one, and its default."""
    for name, arguments in signatures.items():
        yield f"name {name}"
        for place, argument in enumerate(arguments):
            where = f" {place}" if argument["kind"].startswith("POSITIONAL") else ""
            yield f"argument {name}{where} {argument['name']} = {argument.get('default', 'none')}"
    for name, command in commands.items():
        yield f"command topicalign {name} = {command['arguments']}"
        for flag, use in command["flags"].items():
            yield f"flag topicalign {name} {flag} = {'switch' if use['switch'] else use['default']}"
    for path in outputs:  # what holds a name, and the name: "align segments.span"
        result, *names = re.split(r"(?=[./])", path.replace("[]", ""))
        yield f"output {result} {''.join(names[-2:])}".strip()


def whole_surface():
    return set(as_lines(signatures(), commands(), outputs()))


def pinned():
    files = Path(__file__).parent.glob("*/shown.txt")
    return {line for file in files for line in file.read_text("utf-8").splitlines()}


if __name__ == "__main__":
    folder, root = Path(sys.argv[1]).absolute(), Path(__file__).parents[2]
    folder.mkdir()
    manual = {root / "README.md", *root.glob("docs/*.md")} - {root / "docs/architecture.md"}
    pages = (page.read_text("utf-8") for page in manual)
    new = shown(whole_surface(), manual_words(pages)) - pinned()
    (folder / "shown.txt").write_text("\n".join(sorted(new)) + "\n", "utf-8")
    save_files(folder)
