"""What `evaluate` prints."""

from topicalign.report.terminal.text import Display, column, number_column, plain, table
from topicalign.results.evaluation import Evaluation, score_rows
from topicalign.text.plurals import counted


def scores(name: str, evaluation: Evaluation) -> Display:
    settings = evaluation.settings
    yield plain(f"{name}: {counted(evaluation.n_documents, 'document')}", "bold")
    yield plain(f"Task {evaluation.task}, method {settings['method']}, count {settings['count']}")
    drawn = table(column("Metric"), number_column("Score"), column("Better"))
    for row in score_rows(evaluation):
        drawn.add_row(*row)
    yield ""
    yield drawn
