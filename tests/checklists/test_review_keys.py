from datetime import date

import openpyxl
import pytest
from samples import PETS, RENT

import topicalign as ta
from topicalign.checklists.builtin import NAMES
from topicalign.checklists.checklist import ListedTopic, as_checklist
from topicalign.checklists.writer import write_topics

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


def test_a_workbook_s_typed_cells_are_limits(tmp_path):
    rows = [
        ["Name", "Answer", "At most", "Forbidden"],
        ["Interest", "percent", 0.05, False],
        ["Start", "date", date(2026, 3, 4)],
        ["Rent", "amount", 2000],
        ["Pets", None, None, True],
    ]
    topics = as_checklist(saved(tmp_path / "a.xlsx", rows))
    assert [topic.at_most for topic in topics] == ["5%", "2026-03-04", "2000", None]
    assert [topic.forbidden for topic in topics] == [False, False, False, True]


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
        ("a.xlsx", [["name", "answer", "at_most"], [], ["A", "percent", 1.5]], "row 3.*150%"),
    ],
)
def test_a_fault_is_refused_with_its_line(tmp_path, name, content, message):
    with pytest.raises(ta.TopicAlignError, match=f"{name}, {message}"):
        as_checklist(saved(tmp_path / name, content))


@pytest.mark.parametrize("column", ["Answer", "At lest"])
def test_a_column_that_is_not_ours_is_left_with_a_warning(tmp_path, column):
    path = saved(tmp_path / "a.csv", f"name,{column}\nRent,See clause 4\n")
    with pytest.warns(ta.TopicAlignWarning, match=f"'{column}' is not read"):
        assert as_checklist(path) == (ListedTopic("Rent"),)


def test_align_takes_a_built_in_checklist():
    labels = [topic.label for topic in ta.align([RENT, PETS], checklist="lease").topics]
    assert labels == [topic.name for topic in as_checklist("lease")]


@pytest.mark.parametrize("name", NAMES)
def test_a_built_in_checklist_is_grouped_and_described(name):
    topics = as_checklist(name)
    assert 15 <= len(topics) <= 40
    assert all(topic.group and topic.description and topic.examples for topic in topics)
