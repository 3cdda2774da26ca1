import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicalign import TopicAlignError
from topicalign.text.values import conventions_of, find_figures, parse_figure


def normals(text, **options):
    return [figure.normal for figure in find_figures(text, **options)]


@pytest.mark.parametrize(
    ("normal", "spellings"),
    [
        ("USD 1450.00", ["$1,450", "USD 1,450", "1,450 dollars", "US$1450.00", "$1.45k"]),
        ("USD 1450.00", ["One Thousand Four Hundred and Fifty Dollars ($1,450.00)"]),
        ("USD 1450.50", ["$1,450.50", "One Thousand Four Hundred Fifty and 50/100 Dollars"]),
        ("EUR 1450.00", ["€1,450", "1.450,00 €", "EUR 1.450", "1 450 euros"]),
        ("CAD 2500000.00", ["C$2.5 million", "$2,500,000 CAD", "2.5 million Canadian dollars"]),
        ("P60D", ["60 days", "60 (sixty) days", "sixty (60) calendar days", "SIXTY-DAY"]),
        ("P180D", ["one hundred and eighty (180)\ndays", "one hundred-eighty days"]),
        ("P1Y", ["one year", "twelve months", "one (1) additional year", "first anniversary"]),
        ("P18M", ["18 months", "1.5 years", "one and a half years", "one year and six months"]),
        ("PT48H", ["48 hours", "two days"]),
        ("2026-03-01", ["March 1, 2026", "1st day of March, 2026", "1 Mar 2026", "2026-03-01"]),
        ("2026-03-21", ["twenty-first day of March 2026", "3/21/26", "21.03.2026", "21-Mar-26"]),
        ("1.5%", ["1.5%", "one and one-half percent (1.5%)", "1½ per cent", "1-1/2%", "1,5 %"]),
        ("England and Wales", ["England & Wales", "ENGLAND"]),
    ],
)
def test_spellings_of_one_value_share_a_key(normal, spellings):
    found = [find_figures(f"It is {spelling}, as agreed.") for spelling in spellings]
    assert [[figure.text for figure in figures] for figures in found] == [[s] for s in spellings]
    assert found[0][0].normal == normal
    assert len({figures[0].key for figures in found}) == 1
    assert parse_figure(normal, found[0][0].kind).key == found[0][0].key


@pytest.mark.parametrize(
    "text",
    ["10 days, 10 business days", "$5, €5", "30 days, one month", "thirty (60) days, 30 days"],
)
def test_different_values_have_different_keys(text):
    first, second = find_figures(text)
    assert first.key != second.key


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("9.2 Notice. See Sections 4.1, 5(a) and 7, or Exhibit 2.", []),
        ("1. Rent\n(2) No one may sue a third party under Form 10-K.", []),
        ("Clause 5 may be ended in [***] days for $[***].", []),
        ("Rent is $900 a month, repaid within a week.", ["USD 900.00", "P1W"]),
        ("It renews for two one-year terms, then month to month.", ["2", "P1Y", "P1M"]),
        ("One dog weighing up to 25 pounds costs 25 pounds.", ["1", "25", "GBP 25.00"]),
        ("Due on the first day, by 5 p.m.", ["1", "17:00"]),
        ("Made this ___ day of March, 2026, to end on June 30.", ["2026-03", "--06-30"]),
        ("English law, in English, in West Virginia", ["England and Wales", "West Virginia"]),
    ],
)
def test_what_counts_as_a_figure(text, expected):
    assert normals(text) == expected


@pytest.mark.parametrize(
    ("elsewhere", "normal", "doubtful"),
    [
        ("", "2026-03-04", True),
        ("25/12/2026", "2026-04-03", False),
        ("12/25/2026", "2026-03-04", False),
        ("25 December 2026", "2026-04-03", False),
        ("25/12/2026 and 12/25/2026", "2026-03-04", True),
    ],
)
def test_other_dates_settle_the_order_of_day_and_month(elsewhere, normal, doubtful):
    text = f"Dated 03/04/2026. {elsewhere}"
    first = find_figures(text, conventions=conventions_of(text))[0]
    assert (first.normal, first.doubtful) == (normal, doubtful)


def test_a_bare_dollar_is_the_one_that_the_document_names():
    text = "The fee is $50. All sums are in Australian dollars."
    assert normals(text, conventions=conventions_of(text)) == ["AUD 50.00"]


@pytest.mark.parametrize(
    ("typed", "kind", "normal"),
    [
        ("6 mo", "duration", "P6M"),
        ("a year", "duration", "P1Y"),
        ("30 days' notice", "duration", "P30D"),
        ("2,000", "amount", "2000.00"),
        ("5", "percent", "5%"),
        ("1", "number", "1"),
        ("ny", "place", "New York"),
        ("the state of delaware, USA", "place", "Delaware"),
    ],
)
def test_typed_values(typed, kind, normal):
    assert parse_figure(typed, kind).normal == normal


@pytest.mark.parametrize(
    ("typed", "kind", "cause"),
    [
        ("30", "duration", "is not a duration"),
        ("30 days", "amount", "is not an amount"),
        ("30 or 60 days", "duration", "several values"),
        ("03/04/2026", "date", "could be 2026-03-04 or 2026-04-03"),
        ("Delawere", "place", "Did you mean 'Delaware'"),
    ],
)
def test_typed_values_that_are_refused(typed, kind, cause):
    with pytest.raises(TopicAlignError, match=cause):
        parse_figure(typed, kind)


PIECES = (
    "one|hundred|and|a|half|first|ſix|fİrst|May|1|0|31|2026|٣|½|$|€|%|(|)|[|]|***|_|/|.|,|-|:| | |"
    "\n|days|year|months|million|pm|New|York|USD|of|th"
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=25), st.sampled_from(["", " "]))
def test_spans_are_exact_and_never_overlap(pieces, gap):
    text, reached = gap.join(pieces), 0
    for figure in find_figures(text, blanks=True, conventions=conventions_of(text)):
        start, end = figure.span
        assert reached <= start < end
        assert text[start:end] == figure.text
        reached = end
