"""What `terms` prints."""

from collections.abc import Iterable

from topicalign.report.names import short_ids
from topicalign.report.terminal.text import (
    Display,
    column,
    listed,
    notes,
    number_column,
    plain,
    table,
)
from topicalign.results.terms import Term, TermMap
from topicalign.text.plurals import counted

MOST_WORDS = 60


def couples(terms: TermMap) -> Display:
    """Differing words come first, since words that both texts use tell a reader little."""
    names = short_ids(terms.documents)
    left, right = (names[id] for id in terms.documents)
    differing = [couple for couple in terms.couples if couple.differs]
    yield plain(f"{counted(len(differing), 'couple')} of differing words", "bold")
    if differing:
        drawn = table(number_column("Strength"), column(left), column(right))
        for couple in differing:
            sides = (plain(_words(side)) for side in (couple.left, couple.right))
            drawn.add_row(f"{couple.strength:.2f}", *sides)
        yield ""
        yield drawn
    shared = [term for couple in terms.couples if not couple.differs for term in couple.left]
    for title, rest in (
        ("In both", shared),
        (f"Uncoupled in {left}", terms.uncoupled.left),
        (f"Uncoupled in {right}", terms.uncoupled.right),
    ):
        if rest:
            yield ""
            yield plain(f"{title}: {_words(rest)}")
    yield from notes(terms.notes)


def _words(terms: Iterable[Term]) -> str:
    return listed([term.term for term in terms], most=MOST_WORDS)
