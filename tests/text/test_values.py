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
        ("USD 5000000.00", ["$5 000 000", "$5 M", "$5mn", "$5-million", "5m USD", "$US 5 Mio"]),
        ("USD 500000.00", ["half a million dollars", "500.000 USD", "$0.5 million", "kUSD 500"]),
        ("GBP 250000.00", ["a quarter of a million pounds", "£250K", "250,000 pounds sterling"]),
        ("EUR 2500000.00", ["two and a half million euros", "EUR 2,5 Millionen", "€2.500.000"]),
        ("INR 45000000.00", ["INR 4.5 crore", "Rs. 4,50,00,000", "450 lakh rupees"]),
        ("MXN 8500.00", ["MX$8,500", "$8,500 MXN", "8,500 Mexican pesos", "$8,500 (MXN)"]),
        ("BRL 1500.00", ["R$ 1.500", "1,500 Brazilian reals", "BRL 1 500,00"]),
        ("USD 4.41", ["Four Dollars and Forty One Cents ($4.41)", "441 cents"]),
        ("0.5%", ["one half of one percent (0.5%)", "one-half (1/2) of one percent (1%)"]),
        ("0.75%", ["three quarters of a percent", "3/4 of 1%", "75 basis points"]),
        ("2.25%", ["two point two five percent", "two and one-quarter per cent", "2 and 1/4%"]),
        ("P17D", ["two weeks and three days", "seventeen days"]),
        ("P6M", ["half a year", "two calendar quarters"]),
        ("North Korea", ["Democratic People's Republic of Korea", "North Korea"]),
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
    [
        "10 days, 10 business days",
        "$5, €5",
        "30 days, one month",
        "thirty (60) days, 30 days",
        "$9 a week, $9 a month",
        "the Republic of Georgia, the State of Georgia",
    ],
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
        ("30 to 90 days, $1-2 million", ["P30D", "P90D", "USD 1000000.00", "USD 2000000.00"]),
        ("from 1 November to 31 March 2027", ["2026-11-01", "2027-03-31"]),
        ("June 1-15, 2027, or 11/2027", ["2027-06-01", "2027-06-15", "2027-11"]),
        ("$500 120 days later, FOR ALL 5 SITES, 5 m high", ["USD 500.00", "P120D", "5", "5"]),
        ("$5 per claim and $9 in all", ["USD 5.00", "USD 9.00"]),
        ("South African law, in Kansas City", ["South Africa"]),
        ("English law, in English, in West Virginia", ["England and Wales", "West Virginia"]),
    ],
)
def test_what_counts_as_a_figure(text, expected):
    assert normals(text) == expected


@pytest.mark.parametrize(
    "written",
    [
        "$2.500", "KWD 1.250", "1,125%", "$2 mil", "Z$500", "500 pesos", "$5OO,000", "$1, 500",
        "$1,500 (in thousands)", "$1.5 zillion", "$5 BTC", "-2%", "one month and 15 days",
        "$2 million five hundred thousand", "Baja California", "Georgia",
    ],
)  # fmt: skip
def test_a_figure_that_may_not_be_whole_is_doubtful(written):
    assert find_figures(f"It is {written} for now.")[0].doubtful


@pytest.mark.parametrize(
    ("text", "per", "extent"),
    [
        ("It is $900 per calendar month.", "month", "$900 per calendar month"),
        ("The monthly rent is $900.", "month", "monthly rent is $900"),
        ("It is $12/sq ft p.a. in all.", "square foot a year", "$12/sq ft p.a"),
        ("It is $5 a month per user.", "user a month", "$5 a month per user"),
        ("An annual fee of $900, payable monthly.", "year", "annual fee of $900"),
        ("It is $900, payable every week.", "week", "$900, payable every week"),
        ("A monthly fee of 5% of sales.", "", "5%"),
    ],
)
def test_a_rate_keeps_what_it_is_counted_by(text, per, extent):
    (figure,) = find_figures(text)
    assert (figure.per, text[slice(*figure.extent)]) == (per, extent)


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


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("The fee is $50. We pay in Australian dollars.", "AUD 50.00"),
        ("The fee is $50. All sums are in Mexican pesos, but for US$9.", "MXN 50.00"),
        ("The fee is $50, or C$70, or US$50.", "USD 50.00"),
        ("The fee is ¥50, paid in renminbi.", "CNY 50.00"),
    ],
)
def test_a_bare_sign_is_the_currency_that_the_document_names(text, normal):
    assert normals(text, conventions=conventions_of(text))[0] == normal


@pytest.mark.parametrize(
    ("typed", "kind", "normal"),
    [
        ("6 mo", "duration", "P6M"),
        ("a year", "duration", "P1Y"),
        ("30 days' notice", "duration", "P30D"),
        ("2,000", "amount", "2000.00"),
        ("2.5m", "amount", "2500000.00"),
        ("1450/month", "amount", "1450.00"),
        ("USD 1.1250", "amount", "USD 1.1250"),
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
    "\n|days|year|months|million|pm|New|York|USD|of|th|point|quarter|third|to|per|000|k|cents|MX|¥|lakh|between"
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=25), st.sampled_from(["", " "]))
def test_spans_are_exact_and_never_overlap(pieces, gap):
    text, reached = gap.join(pieces), 0
    for figure in find_figures(text, blanks=True, conventions=conventions_of(text)):
        start, end = figure.span
        assert reached <= start < end
        assert text[start:end] == figure.text
        reached = end
