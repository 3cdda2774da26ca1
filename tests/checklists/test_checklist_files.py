import csv
from pathlib import Path

import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.checklists.checklist import ListedTopic, as_checklist, read_topics
from topicalign.results.grid import AlignedSegment, GridDocument, Row

NAMES = ["Rent", "Fees, charges", "Café pets"]
DETAILED = (
    ListedTopic("Rent", "When, and how", ("Rent is due.", 'Pay "monthly".')),
    ListedTopic("Pets", "Animals"),
)


@pytest.fixture
def read(tmp_path):
    def saved_and_read(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return as_checklist(tmp_path / name)

    return saved_and_read


def names(topics):
    return [topic.name for topic in topics]


def test_python_values_give_names_descriptions_and_examples():
    assert names(as_checklist(iter(NAMES))) == NAMES
    given = {
        "A": "about",
        "B": ["one", "two"],
        "C": {"description": "d", "examples": "e"},
        "D": None,
    }
    assert as_checklist(given) == (
        ListedTopic("A", "about"),
        ListedTopic("B", "", ("one", "two")),
        ListedTopic("C", "d", ("e",)),
        ListedTopic("D"),
    )


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("Rent", "commercial, nda, saas.*as a list"),
        (["Rent", "???"], "no word in it"),
        ({"Rent", "Pets"}, "no order"),
        ([], "empty"),
        (["Rent", " rent "], "'rent' is repeated"),
        (["Rent", " "], "cannot name a topic"),
        ([3], "cannot name a topic"),
        ({"Rent": {"example": "x"}}, "unknown key 'example'"),
        ({"Rent": [1]}, "type int"),
        ([f"topic {n}" for n in range(1_001)], "at most 1,000"),
        (Path("absent.txt"), "absent.txt"),
    ],
)
def test_a_bad_checklist_is_a_clear_error(given, message):
    with pytest.raises(ta.TopicAlignError, match=message):
        as_checklist(given)


@pytest.mark.parametrize(
    "layout",
    [
        "{}\n{}\n{}",
        "\ufeff{}  \r\n\r\n  {}\r\n{}\r\n\r\n",
        "- {}\n* {}\n•\t{}\n",
        "1. {}\n2) {}\n(3) {}\n",
        "1.\t{}\n1.1 {}\n1.2 {}\n",
        "a) {}\nb) {}\nc) {}\n",
        "1 {}\n2 {}\n3 {}\n",
        "- [ ] {}\n- [x] **{}**\n☐ {}\n",
        "# Lease\n\n{}\n{}\n---\n{}\n",
        "Lease checklist\n===\n- {}\n- {}\n- {}\n",
        "Money:\n  - {}\n  - {}\nHome:\n  - {}\n",
        "```text\n{}\n{}\n{}\n```\n",
    ],
)
def test_a_typed_list_gives_the_clean_names(read, layout):
    assert names(read("list.txt", layout.format(*NAMES))) == NAMES


def test_what_only_looks_like_a_marker_stays_in_the_name(read):
    typed = ["30 day notice", "E. coli tests", "Title", "401(k) plan", "C++"]
    assert names(read("list.txt", "\n".join(typed))) == typed
    assert names(read("list.txt", "Rent\n1.5 times pay")) == ["Rent", "1.5 times pay"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_is_read(read, encoding):
    typed = ["Tenant’s café", "Rent – late fees"]
    assert names(read("list.txt", "\r\n".join(typed), encoding)) == typed


ROWS = 'Rent,"When, and how",Rent is due.,"Pay ""monthly""."\nPets,Animals,,\n'
HEADER = "name,description,example 1,example 2\n"
TABS = 'Rent\tWhen, and how\tRent is due.\tPay "monthly".\nPets\tAnimals\t\t\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", ROWS),
        ("a.csv", HEADER + ROWS),
        ("a.CSV", "Lease review,,,\n,,,\n" + HEADER.upper() + ",,,\n" + ROWS + ",,,\n"),
        ("a.csv", "Lease review,,,\n,,,\n" + ROWS),
        ("a.csv", "# Exported today\n" + HEADER + ROWS),
        ("a.csv", TABS.replace("\t", ";")),
        ("a.csv", "sep=;\nTopic;Description;Example;Example\n" + TABS.replace("\t", ";")),
        ("a.csv", "Thema;Beschreibung;Beispiel 1;Beispiel 2\n" + TABS.replace("\t", ";")),
        ("a.tsv", TABS),
        ("a.txt", TABS),
        ("a.csv", "".join(f",{n},{row}\n" for n, row in enumerate(ROWS.splitlines(), 1))),
        (
            "a.csv",
            "Clause,Owner,Example,Title,Description (optional)\n"
            '1.1,Ann,Rent is due.,Rent,"When,\nand how"\n'
            ',,"Pay ""monthly"".",,\n2,Bo,,Pets,Animals\n',
        ),
        (
            "a.toml",
            '[Rent]\ndescription = "When, and how"\n'
            'examples = ["Rent is due.", \'Pay "monthly".\']\n[Pets]\ndescription = "Animals"',
        ),
        (
            "a.toml",
            'title = "Lease"\n[[topic]]\nname = "Rent"\ndescription = "When, and how"\n'
            "examples = ['Rent is due.', 'Pay \"monthly\".']\n"
            '[[topic]]\nname = "Pets"\ndescription = "Animals"',
        ),
    ],
)
def test_tables_and_toml_give_the_same_topics(read, name, text):
    assert read(name, text) == DETAILED


@pytest.mark.parametrize(
    "layout",
    ["{}\n{}\n{}\n", '{}\n"{}"\n{}\n', "Topic\n{}\n{}\n{}\n", "Review\n\nName\n{}\n{}\n{}"],
)
def test_one_column_keeps_its_commas(read, layout):
    assert names(read("a.csv", layout.format(*NAMES))) == NAMES


def test_a_topic_is_not_taken_for_a_header(read):
    assert names(read("a.csv", "Title,Who owns it\nName,The brand\n")) == ["Title", "Name"]
    assert names(read("a.csv", "Rent\nPets\nName\nFire\n")) == ["Rent", "Pets", "Name", "Fire"]
    grouped = "Rent\nPets\n\nDescription\nFire\n"
    assert names(read("a.csv", grouped)) == ["Rent", "Pets", "Description", "Fire"]
    assert names(read("a.csv", "Description\nPrice\n")) == ["Description", "Price"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "\n# nothing\n", "empty"),
        ("a.csv", HEADER, "empty"),
        ("a.txt", "- Rent\n\n- RENT\n", "line 3.*repeated"),
        ("a.csv", "name,description\nRent,x\n,orphan\n", "line 3: the topic has no name"),
        ("a.csv", "name,description\nRent,When, and how\n", "line 2: has more cells"),
        ("a.csv", 'name,description\nRent,"open\nPets,x\n', "quotation marks"),
        ("a.csv", "description,example\nx,y\n", "no column holds names"),
        ("a.toml", "[Rent]\n[Rent]\n", "twice"),
        ("a.toml", "[Late rent]\n", "line 1"),
        ("a.toml", "a = " + "[" * 5000, "not valid TOML"),
        ("a.docx", "PK", "Save it as .csv"),
        ("a.xlsx", "PK", "cannot be read as a workbook"),
    ],
)
def test_a_faulty_file_is_named_with_its_cause(read, name, text, message):
    with pytest.raises(ta.TopicAlignError, match=f"{name}.*{message}"):
        read(name, text)


def alignment_of(labels, passages=()):
    """`passages` are (text, confidence) on the first topic, each in a document of its own."""
    documents = tuple(
        GridDocument(
            str(n),
            segments=(
                AlignedSegment(span=(0, len(t)), sentences=(0, 1), text=t, topic=0, confidence=c),
            ),
        )
        for n, (t, c) in enumerate(passages)
    )
    topics = tuple(Row(n, label, {}, keywords=("rent", "due")) for n, label in enumerate(labels))
    return ta.Alignment(topics, documents)


@pytest.mark.parametrize("suffix", [".toml", ".csv", ".txt", ".xlsx"])
def test_written_names_read_back_whatever_they_hold(tmp_path, suffix):
    labels = [
        "topics",
        "=SUM(A1)",
        "'@x",
        "1. One",
        "# two",
        "- 3",
        'a, "b"; c',
        "Name",
        "租金:",
        "\\",
    ]
    alignment_of(labels).write_checklist(tmp_path / f"found{suffix}")
    assert names(read_topics(tmp_path / f"found{suffix}")) == labels


@pytest.mark.parametrize("suffix", [".toml", ".csv"])
def test_keywords_and_the_most_confident_passages_are_written(tmp_path, suffix):
    passages = [("Rent is due.", 0.2), ("Late.", 0.9), ("=Rent\nis due.", 0.9), (RENT * 9, 0.7)]
    alignment_of(["Rent", "rent"], passages).write_checklist(tmp_path / f"found{suffix}")
    first, second = as_checklist(tmp_path / f"found{suffix}")
    assert (first.name, first.description) == ("Rent", "rent, due")
    assert first.examples[:2] == ("=Rent is due.", "Late.")
    assert len(first.examples) == 3
    assert (RENT * 9).startswith(first.examples[2]) and 900 < len(first.examples[2]) <= 1000
    assert second == ListedTopic("rent (2)", "rent, due")


def test_no_written_cell_is_a_formula(tmp_path):
    alignment_of(["=1+1", "@a"], [("-2+3", 1.0)]).write_checklist(tmp_path / "found.csv")
    with (tmp_path / "found.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {"'=1+1", "'@a", "'-2+3"} <= cells


def test_a_refused_write_leaves_the_old_file(tmp_path):
    old = tmp_path / "found.txt"
    old.write_text("Rent\n")
    with pytest.raises(ta.TopicAlignError, match="no topic was found"):
        alignment_of([]).write_checklist(old)
    with pytest.raises(ta.TopicAlignError, match=r"\.toml, \.csv, \.txt"):
        alignment_of(["Rent"]).write_checklist(tmp_path / "found.docx")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("found.txt", "Rent\n")
    ]


def test_a_renamed_topic_still_finds_its_passages(tmp_path):
    documents = [" ".join([RENT, PETS, FIRE]), " ".join([RENT, PETS, FIRE])]
    found, path = ta.align(documents, n_topics=3, method="mi"), tmp_path / "found.csv"
    found.write_checklist(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", encoding="utf-8", newline="") as file:
        renamed = ([name, *row[1:]] for name, row in zip("XYZ", rows, strict=True))
        csv.writer(file).writerows([header, *renamed])
    result = ta.align([FIRE + " " + RENT, PETS + " " + FIRE], checklist=path)
    assert [s.text.strip() for s in result.passages("X", "0")] == [RENT]
    assert [s.text.strip() for s in result.passages("Y", "1")] == [PETS]
