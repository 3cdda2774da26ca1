"""The options of `align` that say which topics to find, and how they may be combined."""

from dataclasses import dataclass
from typing import Any

from topicalign.alignment.sun.settings import PaperSettings
from topicalign.checklists.checklist import MOST_TOPICS, ListedTopic
from topicalign.documents.document import Document
from topicalign.errors import OptionError, TopicAlignError
from topicalign.options import METHODS, ORDERS, check_choice, check_count, check_positive, refuse


@dataclass(frozen=True)
class AlignOptions:
    n_topics: int | None
    checklist: tuple[ListedTopic, ...] | None
    template: Document | None
    level: int | None
    method: str
    order: str
    detail: float
    paper: PaperSettings | None

    def __post_init__(self) -> None:
        check_method(self.method, self.n_topics, self.paper)
        check_choice("order", self.order, ORDERS)
        check_count("level", self.level)
        check_positive("detail", self.detail)
        listed, templated = self.checklist is not None, self.template is not None
        counted, detailed = self.n_topics is not None, self.detail != 1
        if self.method != "auto":
            refuse(f"with method {self.method}", checklist=listed, template=templated)
        if listed:
            refuse("with a checklist", template=templated, n_topics=counted, detail=detailed)
        if templated:
            refuse("with a template", n_topics=counted)
        else:
            refuse("without a template", level=self.level is not None)
        if counted:
            refuse("with n_topics, which sets the count", detail=detailed)

    def settings(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "order": self.order,
            "n_topics": self.n_topics and int(self.n_topics),
            "detail": float(self.detail),
            "checklist": self.checklist and len(self.checklist),
            "level": self.level and int(self.level),
        }


def check_method(method: str, n_topics: int | None, paper: PaperSettings | None) -> None:
    check_choice("method", method, METHODS)
    check_count("n_topics", n_topics)
    if paper is not None and not isinstance(paper, PaperSettings):
        raise OptionError(f"paper must be a PaperSettings, not {paper!r}.")
    if method == "auto":
        refuse("with method auto", paper=paper is not None)
    elif n_topics is None:
        raise OptionError(f"Method {method} cannot find the count. Give n_topics.")


def check_given_count(count: int, source: str) -> None:
    if count > MOST_TOPICS:
        raise TopicAlignError(
            f"{source} has {count:,} topics, and the limit is {MOST_TOPICS:,}. "
            "Use fewer, or a template's coarser level."
        )
