from datetime import date
from pathlib import Path

import openpyxl
import pytest
from samples import PETS, RENT

import topicalign as ta
from topicalign.checklists.builtin import NAMES
from topicalign.checklists.checklist import ListedTopic, as_checklist
from topicalign.checklists.writer import write_topics
from topicalign.text.values import parse_figure

RULED = (
    ListedTopic("Notice", answer="duration", at_least="30 days", at_most="6 months"),
    ListedTopic("Law", answer="place", one_of=("Delaware", "New York")),
    ListedTopic("Audit", must_contain=("audit", "inspect"), must_not_contain=("moral rights",)),
    ListedTopic("Non-compete", forbidden=True),
)


def saved(path, content):
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    else:
        book = openpyxl.Workbook()
        book.active.append(["Read the next sheet"])
        sheet = book.create_sheet()
        for row in content:
            sheet.append(row)
        book.save(path)
    return path


@pytest.mark.parametrize("suffix", [".toml", ".csv", ".txt", ".xlsx"])
def test_every_key_reads_back_as_written(tmp_path, suffix):
    topics = (*RULED, ListedTopic("Fees", "=1", ("a", "b", "c", "d"), "Money", ("one, two",)))
    topics += (ListedTopic("Is it free?", answer="yes/no"), ListedTopic("Can it end?"))
    write_topics(topics, tmp_path / f"mine{suffix}", "A note")
    assert as_checklist(tmp_path / f"mine{suffix}") == topics


def test_a_table_as_a_person_types_it(tmp_path):
    table = (
        "Topic,Answer,At least,At most,One of,Must contain,Must not contain,Forbidden?\n"
        "Notice,Duration,30 days,6 months,,,,no\n"
        'Law,place,,,"Delaware, New York"\n'
        'Audit,,,,,"audit\ninspect",moral rights\n'
        "Non-compete,,,,,,,X\n"
    )
    assert as_checklist(saved(tmp_path / "a.csv", table)) == RULED


def limits_book(path, *limits):
    """Each limit is its kind, its cell's value and its number format. The table starts at B2."""
    book = openpyxl.Workbook()
    book.active.append([])
    book.active.append([None, "Name", "Answer", "At most"])
    for number, (kind, value, number_format) in enumerate(limits):
        book.active.append([None, f"Topic {'abcdefghij'[number]}", kind, value])
        book.active.cell(number + 3, 4).number_format = number_format
    book.save(path)
    return path


FORMATTED = {
    ("percent", 0.05, "0%"): "5%",
    ("percent", 1.5, "0.00%"): "150%",
    ("percent", 1.5, "General"): "1.5%",
    ("date", date(2026, 3, 4), "dd/mm/yyyy"): "2026-03-04",
    ("amount", 2000, "#,##0.00"): "2000.00",
    ("amount", 2000, "#,##0.00\\ [$€-407]"): "EUR 2000.00",
    ("amount", 2000, '_-"£"* #,##0_-;[Red]-"£"#,##0'): "GBP 2000.00",
    ("amount", 1.125, "[$$-1009]0.000"): "CAD 1.1250",
    ("duration", 30, '0 "days"'): "P30D",
}


def limits_in(path):
    return [parse_figure(topic.at_most, topic.answer).normal for topic in as_checklist(path)]


def test_a_limit_is_what_its_cell_shows(tmp_path):
    assert limits_in(limits_book(tmp_path / "a.xlsx", *FORMATTED)) == list(FORMATTED.values())


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_other_workbooks_show_the_same(suffix):
    """LibreOffice saved these from `limits_book`."""
    assert limits_in(Path(__file__).with_name(f"limits.{suffix}")) == list(FORMATTED.values())
    with pytest.raises(ta.TopicAlignError, match="D3 holds the error #DIV/0!"):
        as_checklist(Path(__file__).with_name(f"error.{suffix}"))


@pytest.mark.parametrize(
    ("value", "number_format", "message"),
    [
        ("#REF!", "0%", "D3 holds the error #REF!"),
        ("=Z9", "0%", "D3 holds a formula"),
        ("0.05", "@", "fraction or a percentage"),
        (0.5, "General", "fraction or a percentage"),
        (5, '"$"0', "not a percentage"),
    ],
)
def test_a_cell_that_shows_no_clear_limit_is_refused(tmp_path, value, number_format, message):
    with pytest.raises(ta.TopicAlignError, match=f"row 3.*{message}"):
        as_checklist(limits_book(tmp_path / "a.xlsx", ("percent", value, number_format)))


@pytest.mark.parametrize("state", ["hidden", "veryHidden", "visible"])
def test_a_second_sheet_of_rules_is_refused_by_name(tmp_path, state):
    book = openpyxl.load_workbook(limits_book(tmp_path / "a.xlsx", ("amount", 5, "0")))
    lists = book.create_sheet("Lists", 0)
    lists.append(["duration"])
    lists.sheet_state = "hidden"
    book.active = 1
    book.save(tmp_path / "a.xlsx")
    assert limits_in(tmp_path / "a.xlsx") == ["5.00"]
    old = book.copy_worksheet(book["Sheet"])
    old.title, old.sheet_state = "Old", state
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ta.TopicAlignError, match="'Old' holds a checklist"):
        as_checklist(tmp_path / "a.xlsx")


def test_a_header_s_unit_belongs_to_its_bare_limits(tmp_path):
    table = "#,name,answer,At most (EUR),Owner,Notes\n1,A,amount,500,Jo,was $9\n2,B,amount,£5,,\n"
    assert limits_in(saved(tmp_path / "a.csv", table)) == ["EUR 500.00", "GBP 5.00"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", '[A]\ndescription = "B"\n[B]\n\nanswr = "date"', "line 5.*Did you mean answer"),
        ("a.toml", '[A]\nat_most = "$5"\nanswer = "duration"', "line 2.*not a duration"),
        ("a.toml", '[[topic]]\nname = "A"\n[[topic]]\nname = "a"', "line 4.*repeated"),
        ("a.toml", '[A]\n[""]', "line 2.*cannot name"),
        ("a.toml", '[A]\nat_least = "30 days"', "line 2.*no answer"),
        ("a.toml", '[A]\nanswer = "place"\nat_least = "Ohio"', "line 3.*Use one_of"),
        ("a.toml", '[A]\nanswer = "place"\none_of = "Ohio, Narnia"', "line 3.*'Narnia'"),
        ("a.toml", '[A]\nanswer = "number"\nat_least = 5\nat_most = 0', "line 4.*Swap"),
        ("a.toml", '[A]\nanswer = "number"\nat_most = 5\nforbidden = true', "line 4.*Remove"),
        ("a.csv", "name,answer\nA,date\nB,colour\n", "line 3.*unknown answer"),
        ("a.csv", "name,forbidden\nA,yes\nB,perhaps\n", "line 3.*true or false"),
        ("a.csv", "name,answer\nA,\n,date\n", "line 3.*no name"),
        ("a.txt", "Rent\n\n12\n", "line 3.*no word"),
        ("a.xlsx", [["name", "answer", "at_most"], [], ["A", "date", "soon"]], "row 3.*not a date"),
        ("a.csv", "name,answer,Maximum\nA,amount,$9\n", "line 1.*'Maximum' is unknown"),
        ("a.csv", "name,answer,Budget\nA,amount,9\n", "line 1.*'Budget' is unknown"),
        ("a.csv", "name,answer,Where\nA,place,NY\n", "line 1.*'Where' is unknown"),
        ("a.csv", "name,answer,\nA,duration,9 days\n", "line 1.*column 3 is unknown"),
        ("a.csv", "name,Max\nA,$9\n", "line 1.*'Max' is unknown"),
        ("a.csv", "name,Prohibited\nA,yes\n", "line 1.*'Prohibited' is unknown"),
        ("a.csv", "name,At lest\nA,a week\n", "line 1.*Did you mean at_least"),
        ("a.csv", "Rent,amount,$9\n", "line 1.*no header"),
        ("a.csv", "name,answer,at most ($000)\nA,amount,9\n", "line 2.*cannot be read"),
        ("a.csv", "name,answer,at most\nA,amount,$2.500\n", "line 2.*could be"),
        ("a.csv", "name,answer,at most\nA,percent,2% over base\n", "line 2.*over base"),
    ],
)
def test_a_fault_is_refused_with_its_line(tmp_path, name, content, message):
    with pytest.raises(ta.TopicAlignError, match=f"{name}, {message}"):
        as_checklist(saved(tmp_path / name, content))


def test_a_column_of_answers_in_prose_is_left_with_a_warning(tmp_path):
    path = saved(tmp_path / "a.csv", "name,Answer\nRent,See clause 4\n")
    with pytest.warns(ta.TopicAlignWarning, match="'Answer' is not read"):
        assert as_checklist(path) == (ListedTopic("Rent"),)


def test_align_takes_a_built_in_checklist():
    found = ta.align([RENT, PETS], checklist="lease", rerank=False)
    labels = [topic.label for topic in found.topics]
    assert labels == [topic.name for topic in as_checklist("lease")]


@pytest.mark.parametrize("name", NAMES)
def test_a_built_in_checklist_is_grouped_and_described(name):
    topics = as_checklist(name)
    assert 15 <= len(topics) <= 40
    assert all(topic.group and topic.description and topic.examples for topic in topics)
