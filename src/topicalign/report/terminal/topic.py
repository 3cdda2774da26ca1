"""What `--show` prints: one topic's passages, and how their wording differs."""

from collections.abc import Sequence

from rich.padding import Padding
from rich.text import Text

from topicalign.report.names import short_ids
from topicalign.report.phrases import excerpt, unwrapped
from topicalign.report.terminal.text import Display, flowed, listed, plain
from topicalign.results.alignment import Alignment
from topicalign.results.passages import Passage
from topicalign.results.topics import Coverage, Topic

MOST_COUPLES = 8
_NEAREST_LENGTH = 300
_INDENT = 2


def topic_passages(alignment: Alignment, topic: Topic) -> Display:
    names = short_ids(document.id for document in alignment.documents)
    yield plain(f"Topic {topic.id}: {topic.label}", "bold")
    if topic.keywords:
        yield plain(", ".join(topic.keywords), "dim")
    covering = []
    for id, name in names.items():
        coverage = topic.coverage[id]
        if passages := alignment.passages(topic.id, id):
            covering.append(id)
            for passage in passages:
                yield from _quoted(name, coverage, passage)
        else:
            yield from _absent(name, coverage)
    yield from _wording(alignment, topic, covering, names)


def _title(name: str, *details: str) -> Text:
    return Text.assemble(plain(name, "bold"), plain("".join(f", {d}" for d in details if d)))


def _quoted(name: str, coverage: Coverage, passage: Passage) -> Display:
    yield ""
    yield _title(name, _cited(passage), "doubtful" * coverage.doubtful)
    for line in filter(str.strip, unwrapped(passage.text).splitlines()):
        yield Padding.indent(flowed(line), _INDENT)


def _absent(name: str, coverage: Coverage) -> Display:
    yield ""
    yield _title(name, coverage.verdict, "doubtful" * coverage.doubtful)
    if nearest := coverage.nearest:
        quotation = f"Nearest, at {_cited(nearest)}: {excerpt(nearest.text, _NEAREST_LENGTH)}"
        yield Padding.indent(plain(quotation, "dim"), _INDENT)


def _cited(passage: Passage) -> str:
    return passage.citation or "characters {:,}–{:,}".format(*passage.span)


def _wording(
    alignment: Alignment, topic: Topic, covering: Sequence[str], names: dict[str, str]
) -> Display:
    """Each document against the first alone, so that the work grows with their number."""
    for index, id in enumerate(covering[1:]):
        if not index:
            yield ""
            yield plain(f"Wording, against {names[covering[0]]}", "bold")
        terms = alignment.wording(topic.id, covering[0], id)
        differing = [str(couple) for couple in terms.couples if couple.differs]
        found = listed(differing, "; ", MOST_COUPLES) or "no differing words were coupled"
        yield Padding.indent(plain(f"{names[id]}: {found}"), _INDENT)
