import json
from hashlib import sha256
from pathlib import Path

import pandas as pd
import pytest
from corrections.leases import CHECKLIST, KEYS, NOTICE, PETS, RENT, TEXTS, covered, missing, review

import topicalign as ta
from topicalign.documents.digest import content_digest

VERSION_1 = Path(__file__).with_name("version-1.jsonl")
NOTICE_TOPIC = "Notice to end the lease"


def saved(*corrections, name="saved.jsonl"):
    review(list(corrections)).write_corrections(name)
    return Path(name)


def lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def test_a_corrected_cell_is_as_the_reviewer_left_it():
    result = review([covered(KEYS, "pets ", note="=odd", reviewer="legal"), missing("Rent")])
    pets, rent = result.cell("Pets", "a"), result.cell("Rent", "a")
    assert (pets.corrected, pets.doubtful, pets.note, pets.reviewer) == (
        True,
        False,
        "=odd",
        "legal",
    )
    assert [(p.text, p.clause) for p in pets.evidence] == [(KEYS, "2")]
    assert (rent.verdict, rent.corrected, rent.value, rent.evidence) == ("missing", True, None, ())
    assert not result.cell("Pets", "b").corrected
    assert ta.Review.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@pytest.mark.parametrize(
    ("typed", "normal", "text", "meets"),
    [
        (None, "P30D", "thirty (30) days", False),
        ("30 days", "P30D", "thirty (30) days", False),
        ("3 months", "P3M", "3 months", True),
        ("None", None, None, None),
    ],
)
def test_the_rule_follows_a_corrected_value(typed, normal, text, meets):
    cell = review([covered(NOTICE, NOTICE_TOPIC, value=typed)]).cell(NOTICE_TOPIC, "a")
    value = cell.value
    assert (value and value.normal, value and value.text, cell.meets) == (normal, text, meets)
    assert not value or (value.span is None) == (typed == "3 months")


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("thirty (30)\r\n DAYS’ notice.", "thirty (30) days' notice."),
        (f" {KEYS}\n\n# 3. Pets\n\nOne cat ", f"{KEYS}\n\n# 3. Pets\n\nOne cat"),
        ("“One cat may live in the ﬂat.”", PETS),
    ],
)
def test_a_quote_is_found_however_it_was_copied(quote, found):
    (passage,) = review([covered(quote)]).cell("Pets", "a").evidence
    assert passage.text == found == TEXTS["a"][slice(*passage.span)]


def test_a_quote_may_leave_out_page_furniture():
    pages = [RENT, f"{NOTICE} The tenant may keep one", f"cat in the flat. {KEYS}", PETS]
    text = "\f".join(f"{page}\n\nPage {n} of 4\n" for n, page in enumerate(pages, 1))
    result = review([covered("keep one cat in the flat.")], {"a": text})
    assert "Page 2 of 4" in result.cell("Pets", "a").evidence[0].text


def test_a_repeated_quote_keeps_to_its_heading_when_the_text_shifts():
    text = f"# Hall\n\n{PETS}\n\n# Pets\n\n{PETS}\n\n# Yard\n\n{PETS}\n"
    first = review([covered(PETS, start=text.index(PETS, 20), heading="Pets")], {"a": text})
    shifted = review(first.corrections, {"a": f"# Keys\n\n{KEYS * 9}\n\n{text}"})
    assert [r.cell("Pets", "a").evidence[0].heading for r in (first, shifted)] == ["Pets", "Pets"]


def test_corrections_follow_a_renamed_file_and_leave_its_old_name_alone():
    result = review(saved(missing()), {"a": TEXTS["b"], "signed": TEXTS["a"].replace("\n", " \n")})
    assert result.cell("Pets", "signed").corrected
    assert not result.cell("Pets", "a").corrected
    assert not any("has changed" in note for note in result.notes)
    assert [correction.document for correction in result.corrections] == ["signed"]


def test_in_a_changed_text_only_a_surviving_quote_holds_and_the_rest_is_reported_and_kept():
    path = saved(covered(KEYS), covered(RENT, "Rent"), missing(NOTICE_TOPIC))
    with pytest.warns(ta.TopicAlignWarning, match="has changed"):
        result = review(path, {"a": TEXTS["a"].replace("$900", "$950")})
    cells = [topic.coverage["a"] for topic in result.topics]
    assert [(c.corrected, c.doubtful) for c in cells] == [
        (False, True),
        (False, True),
        (True, False),
    ]
    assert [note.split(":")[0] for note in result.notes] == [f"{path}, line {n}" for n in (2, 3)]
    result.write_corrections(path)
    assert len(lines(path)) == 3


@pytest.mark.parametrize(
    ("quote", "value", "old", "new", "expected"),
    [
        ("tenant pays rent", "$900", "$900", "$9,500", (False, True, "USD 9500.00")),
        ("tenant pays rent", "$900", "One cat", "A dog", (True, False, "USD 900.00")),
        ("tenant pays rent", "900", "$900", "$9,500, up from $900", (True, True, "900.00")),
        ("rent of $900", None, "$900", "$900,000", (False, True, "USD 900000.00")),
        ("rent of $900", "$900", "$900", "$900 million", (False, True, "USD 900000000.00")),
        (RENT, "$950", "One cat", "A dog", (True, True, "USD 950.00")),
        (RENT, "$900", "One cat", "A dog", (True, False, "USD 900.00")),
    ],
)
@pytest.mark.filterwarnings("ignore:.*has changed")
def test_a_value_outlives_a_change_only_if_the_text_bears_it_out(quote, value, old, new, expected):
    path = saved(covered(quote, "Rent", value=value))
    for _ in range(2):  # saving it again proves nothing
        result = review(path, {"a": TEXTS["a"].replace(old, new)})
        cell = result.cell("Rent", "a")
        assert (cell.corrected, cell.doubtful) == expected[:2]
        assert cell.value.normal.endswith(expected[2])
        result.write_corrections(path)


def test_a_quote_that_ends_within_a_figure_gives_the_whole_figure():
    value = review([covered("rent is $1,2", "Rent", "b")]).cell("Rent", "b").value
    assert value.normal == "USD 1200.00"


@pytest.mark.parametrize("ids", [("0", "1"), ("a", "old")])
def test_a_correction_leaves_alone_the_text_that_took_its_id(ids):
    first, other = ids
    given = review([covered(PETS, document=first)], {first: TEXTS["a"]}).corrections
    result = review(given, {first: TEXTS["a"].replace("$900", "$5"), other: TEXTS["a"]})
    assert [result.cell("Pets", id).corrected for id in ids] == [False, True]
    assert [correction.document for correction in result.corrections] == [other]


def test_a_stream_cannot_tell_a_moved_row_from_a_changed_one_and_doubts_it():
    given = review([covered(PETS, document="0")], {"0": TEXTS["a"]}).corrections
    with pytest.warns(ta.TopicAlignWarning, match="with doubt"):
        (result,) = ta.review_each(
            [f"{TEXTS['a']}More."], CHECKLIST, rerank=False, corrections=given
        )
    assert result.cell("Pets", "0").doubtful


@pytest.mark.parametrize("name", ["a", "renamed"])
def test_both_sides_of_a_conflict_are_kept_until_one_is_removed(name):
    texts, given = {name: TEXTS["a"]}, [saved(missing()), covered(PETS, document=name)]
    for _ in range(2):
        with pytest.warns(ta.TopicAlignWarning, match="conflict"):
            result = review(given, texts)
        cell = result.cell("Pets", name)
        assert (cell.verdict, cell.doubtful) == ("covered", True)
        result.write_corrections("saved.jsonl")
        assert [line["verdict"] for line in lines("saved.jsonl")] == ["missing", "covered"]
        given = ["saved.jsonl", "saved.jsonl"]
    assert not review(lines("saved.jsonl")[:1], texts).cell("Pets", name).doubtful


@pytest.mark.parametrize("name", ["saved.jsonl", "wide.jsonl", "grid.xlsx"])
def test_no_writer_replaces_corrections_that_its_run_lacks(name, aligned):
    path = saved(covered(PETS, note="Ask Ann."))
    Path("wide.jsonl").write_text(path.read_text(), "utf-16")
    review(path).write_xlsx("grid.xlsx")
    noteless, changes = review([covered(PETS)]), ta.compare(*TEXTS.values())
    writers = [noteless.write_corrections, noteless.write_xlsx, review(path).write_html]
    writers += [review(path).write_csv, changes.write_xlsx, changes.write_html, aligned.model.save]
    writers += [aligned.write_checklist, ta.segment(RENT * 9).write_html]
    before = Path(name).read_bytes()
    for write in writers:
        with pytest.raises(ta.TopicAlignError, match="holds corrections"):
            write(name)
    assert Path(name).read_bytes() == before


def test_a_file_with_the_digests_of_older_readers_can_be_saved_over():
    Path("a.html").write_text(f"<p>{PETS}</p>")
    (document,) = ta.read(Path("a.html"))
    old = missing(document="old.html", digest=content_digest(document.text))
    Path("old.jsonl").write_text(json.dumps(old))
    result = ta.review([document], ["Pets"], corrections="old.jsonl", rerank=False)
    result.write_corrections("old.jsonl")
    assert [line["digest"] for line in lines("old.jsonl")] == [result.documents[0].digest]


def test_a_workbook_is_not_replaced_by_one_without_some_of_its_documents():
    review([covered(PETS)]).write_xlsx("grid.xlsx")
    review("grid.xlsx").write_xlsx("grid.xlsx")
    with pytest.raises(ta.TopicAlignError, match="holds corrections"):
        review("grid.xlsx", {"b": TEXTS["b"]}).write_xlsx("grid.xlsx")


def test_a_new_correction_of_a_changed_text_ends_the_report():
    old, changed = saved(missing()), {"a": TEXTS["a"] + "\nAnd a dog.\n"}
    new = review([covered(PETS)], changed).corrections
    assert review([old, *new], changed).notes == ()
    assert review([old, *new]).cell("Pets", "a").verdict == "missing"


def test_files_merge_and_a_conflict_is_named():
    ann = saved(covered(PETS, note="Clear.", reviewer="Ann"), missing("Rent"), name="ann.jsonl")
    bob = saved(covered(RENT, "Rent"), covered(PETS[:7], reviewer="Bob"), name="bob.jsonl")
    conflict = r"ann.jsonl, line 2 says missing, but bob.jsonl, line 1 says covered"
    with pytest.warns(ta.TopicAlignWarning, match=conflict):
        result = review([ann, bob])
    pets, rent = result.cell("Pets", "a"), result.cell("Rent", "a")
    assert (pets.note, pets.reviewer, pets.doubtful) == ("Clear.", "Ann; Bob", False)
    assert (rent.verdict, rent.doubtful, len(result.notes)) == ("covered", True, 1)
    assert review([ann, ann]) == review(ann)


def test_a_file_teaches_the_same_without_its_documents_and_keeps_them():
    path = saved(covered(KEYS), missing("Rent", rejected=[{"text": RENT}]))
    others = {"c": f"# Leaving\n\n{KEYS.replace('all', 'the')}\n\n# Rent\n\nRent is $5.\n"}
    together, alone = review(path, TEXTS | others), review(path, others)
    assert alone.cell("Pets", "c").moved
    assert [t.coverage["c"] for t in alone.topics] == [t.coverage["c"] for t in together.topics]
    assert "2 corrections of documents that are not in this run." in alone.notes[0]
    alone.write_corrections("again.jsonl")
    assert lines("again.jsonl") == lines(path)


def test_every_fault_is_named_at_once_with_its_place():
    faulty = {
        "no topic 'Pest'. The nearest is 'Pets'": covered(PETS, "Pest"),
        "'maybe' is no verdict": missing(verdict="maybe"),
        "has no quote": covered(None),
        "unknown key 'qoute'": missing(qoute=PETS),
        "is missing but has a quote": missing(quote=PETS),
        "'soon' is not a duration": covered(NOTICE, NOTICE_TOPIC, value="soon"),
        "takes no value": covered(PETS, value=1),
        "Upgrade topicalign": missing(format=2),
        "rejected is not a list": missing(rejected=PETS),
        "not a JSON object": [],
        "'Two dogs' is not in a": covered("Two dogs"),
    }
    Path("bad.jsonl").write_text("\n".join([*map(json.dumps, faulty.values()), '{"cut']))
    Path("notes.txt").write_text("Pets are fine.")
    with pytest.raises(ta.TopicAlignError) as raised:
        review([Path("bad.jsonl"), Path("notes.txt"), Path("gone.jsonl"), 7])
    found = dict(line.strip().split(": ", 1) for line in str(raised.value).splitlines()[1:])
    for number, cause in enumerate([*faulty, "not valid JSON"], 1):
        assert cause in found.pop(f"bad.jsonl, line {number}")
    assert "The cell is 'Notice to end the lease' in a." in str(raised.value)
    assert list(found) == ["notes.txt", "gone.jsonl", "corrections[3]"]


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    path = saved(missing())
    before, result = path.read_bytes(), review([path, missing("Rent")])

    def full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(type(result.corrections[0]), "to_dict", full)
    with pytest.raises(ta.TopicAlignError, match="cannot be written"):
        result.write_corrections(path)
    assert (path.read_bytes(), list(Path().iterdir())) == (before, [path])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_file_opens_whole(encoding):
    Path("old.jsonl").write_text(VERSION_1.read_text(encoding="utf-8"), encoding, newline="\r\n")
    result = review(Path("old.jsonl"), {"renamed": TEXTS["a"]})
    assert [t.coverage["renamed"].corrected for t in result.topics] == [True, True, True]
    assert result.cell(NOTICE_TOPIC, "renamed").value.normal == "P2M"
    review(Path("old.jsonl")).write_corrections("new.jsonl")
    assert lines("new.jsonl") == lines(VERSION_1)


def test_a_trip_through_a_data_frame_changes_nothing():
    rows = pd.DataFrame(lines(VERSION_1)).to_dict("records")
    assert review(rows) == review(VERSION_1)


def test_review_each_is_lazy_and_gives_the_same_cells():
    corrections, taken = [covered(KEYS)], []

    def documents():
        for id, text in TEXTS.items():
            taken.append(id)
            yield {"id": id, "text": text}

    each = ta.review_each(documents(), CHECKLIST, rerank=False, corrections=corrections)
    first = next(each)
    assert taken == ["a"]
    whole = review(corrections)
    for one, id in zip([first, *each], TEXTS, strict=True):
        assert [t.coverage for t in one.topics] == [{id: t.coverage[id]} for t in whole.topics]
    with pytest.raises(ta.TopicAlignError, match="2 faults"):
        bad = [covered("Dogs"), covered("Birds", document="b")]
        list(ta.review_each(documents(), CHECKLIST, rerank=False, corrections=bad))


def test_a_long_text_has_the_digest_of_all_its_characters_but_spaces():
    text = "Rent is £900\u00a0a month.\r\n\ud83d " * 9000
    whole = sha256("".join(text.split()).encode("utf-8", "surrogatepass"))
    assert content_digest(text) == whole.hexdigest()[:32]
