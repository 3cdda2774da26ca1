"""Plain results, with the methods that hand them to the reports. `grids` has those of a grid."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from topicalign.corrections.file import spare_corrections
from topicalign.errors import TopicAlignError
from topicalign.results import comparison, segmentation, shared, terms

if TYPE_CHECKING:
    from topicalign.coupling.term_map import Workings


class Segmentation(segmentation.Segmentation):
    """The result of `segment`."""

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the outline and the text as one page that works offline."""
        from topicalign.report.segments import write_segmentation_page

        spare_corrections(path)
        write_segmentation_page([self], path)

    def _repr_html_(self) -> str:
        from topicalign.report.segments import segmentation_html

        return segmentation_html(self)


class SharedTopics(shared.SharedTopics):
    """The result of `find_shared`."""

    def _repr_html_(self) -> str:
        from topicalign.report.shared import shared_html

        return shared_html(self)


class Comparison(comparison.Comparison):
    """The result of `compare`."""

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the redline: one file that works offline."""
        from topicalign.report.comparison.page import write_redline

        spare_corrections(path)
        write_redline(self, path)

    def write_xlsx(self, path: str | os.PathLike[str]) -> None:
        """Write a workbook with a row for each change."""
        from topicalign.report.comparison.workbook import write_changes

        spare_corrections(path)
        write_changes(self, path)

    def write_docx(self, path: str | os.PathLike[str]) -> None:
        """Write the new text as a Word file, with the changes as tracked changes."""
        from topicalign.report.comparison.word import write_tracked_changes

        spare_corrections(path)
        write_tracked_changes(self, path)

    def _repr_html_(self) -> str:
        from topicalign.report.comparison.page import notebook_html

        return notebook_html(self)


@dataclass(frozen=True, repr=False)
class TermMap(terms.TermMap):
    """The result of `couple_terms` and of `Alignment.wording`."""

    _workings: "Workings | None" = field(default=None, compare=False)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """Restore what `to_dict()` gave."""
        return cls(**vars(terms.TermMap.from_dict(saved)))

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the similarity matrix and both texts as one page that works offline."""
        from topicalign.coupling.term_map import similarity_matrix
        from topicalign.report.terms import write_terms_page

        if self._workings is None:
            raise TopicAlignError("A restored term map lacks its texts. Couple them again.")
        spare_corrections(path)
        write_terms_page(self, similarity_matrix(self._workings), path)

    def _repr_html_(self) -> str:
        from topicalign.report.terms import terms_html

        return terms_html(self)
