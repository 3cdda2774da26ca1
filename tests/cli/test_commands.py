import csv
import json
from pathlib import Path

import openpyxl
import pytest
from samples import FIRE, PETS, RENT

import topicalign as ta


def as_json(result):
    return json.loads(json.dumps(result.to_dict()))


def row(text, label):
    (line,) = (line for line in text.splitlines() if line.split()[1:2] == [label])
    return line.split()[2:]


def test_align_draws_the_grid_with_clauses_and_gaps(run):
    result = run("align docs")
    assert (result.status, result.err) == (0, "")
    assert result.out.startswith("3 documents, 3 topics")
    assert [cell.rstrip("?") for cell in row(result.out, "Pets")] == ["§2", "-", "§2"]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--n-topics 2 --order same", {"n_topics": 2, "order": "same"}),
        ("--detail 2 --language de", {"detail": 2.0, "language": "de"}),
        (
            "--method wmi --n-topics 3 --weight-a 0 --weight-b 2 --start best --max-rounds 2",
            {
                "method": "wmi",
                "n_topics": 3,
                "paper": ta.PaperSettings(a=0.0, b=2.0, start="best", max_rounds=2),
            },
        ),
    ],
)
def test_align_json_is_the_librarys_result(run, flags, options):
    assert run(f"align docs --json {flags}").json == as_json(ta.align(Path("docs"), **options))


def test_align_writes_every_file_and_they_work(run):
    result = run(
        "align docs --html r.html --csv r.csv --xlsx r.xlsx --save-model m.topics "
        "--save-checklist list.toml --output r.jsonl"
    )
    assert result.status == 0
    assert "leash" in Path("r.html").read_text(encoding="utf-8")
    assert len(list(csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines()))) == 9
    assert len(openpyxl.load_workbook("r.xlsx").sheetnames) >= 3
    assert len(Path("r.jsonl").read_bytes().splitlines()) == 3
    for command in "apply m.topics docs", "align docs --no-rerank --checklist list.toml":
        topics = {t["label"]: t["coverage"] for t in run(command, "--json").json["topics"]}
        assert set(topics) == {"Rent", "Pets", "Fire"}
        assert topics["Pets"]["docs/b.md"]["verdict"] == "missing"
    labelled = run("segment docs/b.md --model m.topics --json").json["segments"]
    assert [segment["label"] for segment in labelled] == ["Fire", "Rent"]


def test_show_gives_passages_citations_and_wording(run):
    Path("docs/b.md").write_text(
        f"## 1. Fire\n\n{FIRE}\n\n## 2. Rent\n\n{RENT.replace('tenant', 'lessee')}"
    )
    out = run("align docs --show rent --show Pets").out
    assert "b, covered (" in out and "[§2]" in out
    assert "The lessee pays rent instalment 0" in out
    assert "tenant ~ lessee" in out
    assert "b, missing" in out
    assert "Nearest, at" in out


def test_a_template_in_the_input_folder_is_not_also_a_document(run):
    result = run("align docs --template docs/a.md")
    assert result.out.startswith("3 documents")
    assert "b lacks: Pets" in result.out
    assert "c lacks: Fire" in result.out


@pytest.mark.parametrize(
    ("flags", "lacking"),
    [("--require rent", ""), ("--require Pets --require Rent", "b"), ("--require-all", "bc")],
)
def test_the_gate_names_each_document_that_lacks_a_topic(run, flags, lacking):
    result = run(f"align docs --json --allow-doubt {flags}")
    assert result.status == (3 if lacking else 0)
    assert [line.split()[0] for line in result.err.splitlines() if " lacks: " in line] == [
        f"docs/{x}.md" for x in lacking
    ]
    assert len(result.json["documents"]) == 3


def test_a_gate_with_no_topic_does_not_pass(run):
    Path("blank.txt").write_text("")
    result = run("align blank.txt --require-all")
    assert (result.status, "can check nothing" in result.err) == (1, True)


def test_a_checklist_that_cannot_be_made_loses_no_other_file(run):
    Path("blank.txt").write_text("")
    result = run("align blank.txt --save-checklist list.toml --html r.html")
    assert (result.status, "Wrote r.html" in result.err) == (1, True)
    assert Path("r.html").stat().st_size


def test_show_takes_the_label_of_a_passage_with_no_topic(run):
    out = run("align docs/a.md docs/b.md --show pets").out
    assert out.startswith("On no topic: Pets")
    assert "b, missing" in out
    assert "Dogs and cats stay on a leash" in out


def test_a_version_of_the_template_names_what_it_rewords(run):
    standard = Path("docs/a.md").read_text()
    Path("v2.md").write_text(standard.replace("every spring", "every decade"))
    out = run("align v2.md --template -", stdin=standard.encode()).out
    assert out.splitlines()[-1] == "v2 rewords: Fire"
    assert "rewords" not in run("align docs --template docs/a.md").out


def test_a_blank_document_fails_the_gate(run):
    Path("docs/d.txt").write_text(" \n")
    result = run("align docs --require Rent")
    assert result.status == 3
    assert "docs/d.txt lacks: Rent (empty)" in result.err
    assert row(result.out, "Rent")[-1] == "empty"


@pytest.mark.parametrize("topics", ["--checklist list.txt", "--template docs/a.md"])
@pytest.mark.parametrize("flag", ["--require", "--show"])
def test_a_misspelt_topic_is_caught_before_any_reading(run, topics, flag):
    Path("list.txt").write_text("Rent\nPets\n")
    run(f"align absent.txt {topics} {flag} Pest").assert_fails(1, "'Pest'", "'Pets'")


def test_a_misspelt_discovered_topic_loses_no_file(run):
    result = run("align docs --csv r.csv --require Pest")
    assert (result.status, "'Pets'" in result.err) == (1, True)
    assert Path("r.csv").stat().st_size


def test_segment_gives_an_outline_or_a_line_a_document(run):
    out = run("segment docs").out
    assert "docs/a.md: 3 segments" in out
    assert row(out.split("\n\n")[0], "§2")[1:] == ["Pets"]
    flags = "--max-size 40 --min-size 10 --size words --overlap 5"
    expected = ta.segment_many(Path("docs"), max_size=40, min_size=10, size="words", overlap=5)
    assert run(f"segment docs --json {flags}").lines == [as_json(s) for s in expected]
    assert "(cut for size)" in run(f"segment docs {flags}").out


def test_segment_writes_one_page_for_all(run):
    assert run("segment docs --html r.html").status == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert all(name in page for name in ("a.md", "b.md", "c.md"))


def test_shared_lists_groups(run):
    for name, text in {"p": RENT, "q": RENT.replace("tenant", "lessee"), "r": FIRE}.items():
        Path(f"{name}.txt").write_text(text)
    out = run("shared p.txt q.txt r.txt").out
    assert "p and q" in out
    assert "In no group: r" in out
    expected = ta.find_shared([Path(f"{name}.txt") for name in "pqr"], n_topics=2, method="mi")
    assert run("shared ?.txt --method mi --n-topics 2 --json").json == as_json(expected)


def test_terms_puts_differing_words_first(run):
    Path("left.txt").write_text(RENT)
    right = RENT.replace("tenant", "lessee").encode()
    out = run("terms left.txt - --html t.html", stdin=right).out
    assert out.index("lessee") < out.index("In both") < out.index("landlord")
    assert "lessee" in Path("t.html").read_text(encoding="utf-8")


def test_terms_takes_a_thesaurus(run):
    Path("words.csv").write_text("tenant,dog,0.9\n")
    Path("left.txt").write_text(RENT)
    Path("right.txt").write_text(PETS)
    flags = "--similarity words.csv --method single-link --threshold 0.5 --json"
    (couple,) = run(f"terms left.txt right.txt {flags}").json["couples"]
    assert (couple["left"][0]["term"], couple["right"][0]["term"]) == ("tenant", "dog")


def test_evaluate_scores_each_gold_file(run):
    sentences = f"{RENT} {PETS}".replace(". ", ".|").split("|")
    segments = [{"start": 0, "end": 8, "label": None}, {"start": 8, "end": 16, "label": None}]
    Path("g.jsonl").write_text(
        json.dumps({"id": "x", "sentences": sentences, "segments": segments})
    )
    assert [line["scores"]["pk"] for line in run("evaluate g.jsonl g.jsonl --json").lines] == [0, 0]
    assert run("evaluate - --json", stdin=Path("g.jsonl").read_bytes()).json["scores"]["pk"] == 0
    assert "Pk 0.0% lower" in " ".join(run("evaluate g.jsonl --method mi").out.split())
