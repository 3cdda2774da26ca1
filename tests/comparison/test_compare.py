import json
import re
import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

import topicalign as ta
from topicalign.api import comparing
from topicalign.documents.document import Page
from topicalign.documents.given import as_document

LEASE = (Path(__file__).parents[2] / "examples/leases/alder-street.txt").read_text("utf-8")
CLAUSES = dict(re.findall(r"\d+\. (.+)\n\n(.+)", LEASE))
PARKING = "One space behind the building is reserved for one car. Visitors park in the street."


def lease(clauses=CLAUSES, **changed):
    listed = [(title, text) for title, text in (clauses | changed).items() if text]
    return "\n\n".join(f"{n}. {title}\n\n{text}" for n, (title, text) in enumerate(listed, 1))


def retitled(old, new):
    return {new if title == old else title: text for title, text in CLAUSES.items()}


def kinds(old, new):
    return [(change.kind, change.label) for change in ta.compare(old, new).changes]


def edits(old, new):
    found = (edit for change in ta.compare(old, new).changes for edit in change.edits)
    return [(old[slice(*edit.old)], new[slice(*edit.new)]) for edit in found]


def highlights(old, new):
    found = (own for change in ta.compare(old, new).changes for own in change.highlights)
    return [(h.kind, h.old and old[slice(*h.old)], h.new and new[slice(*h.new)]) for h in found]


def test_each_kind_of_change_is_told_once_with_both_citations():
    order = ["Term", "Rent", "Parking", *list(CLAUSES)[2:3], *list(CLAUSES)[4:], "Utilities"]
    texts = CLAUSES | {"Parking": PARKING, "Rent": CLAUSES["Rent"].replace("$50", "$75")}
    result = ta.compare(lease(), lease({title: texts[title] for title in order}, Subletting=None))
    cited = [
        (c.kind, c.label, c.old and c.old.clause, c.new and c.new.clause) for c in result.changes
    ]
    assert cited == [
        ("reworded", "Rent", "2", "2"),
        ("added", "Parking", None, "3"),
        ("removed", "Subletting", "8", None),
        ("moved", "Utilities", "4", "9"),
    ]
    assert result.changes[1].new.text == f"3. Parking\n\n{PARKING}"
    assert result.renumbered == 2  # the deposit and the termination


def test_a_rewritten_clause_is_paired_under_another_title():
    animals = "No dog, cat or other pet may live in the apartment, except an assistance animal."
    (change,) = ta.compare(lease(), lease(retitled("Pets", "Animals"), Animals=animals)).changes
    assert (change.kind, change.details) == ("reworded", ("retitled", "rewritten"))
    assert (change.old.heading, change.new.heading) == ("Pets", "Animals")


def test_an_unrelated_clause_in_the_same_place_is_not_paired():
    law = "This lease is governed by the laws of Oregon, whose courts decide every dispute."
    new = lease(retitled("Pets", "Law"), Law=law)
    assert kinds(lease(), new) == [("removed", "Pets"), ("added", "Law")]


def test_a_split_and_a_merge_are_one_change_each():
    whole = lease()
    parts = whole.replace(" Dogs must", "\n\n7. Dogs\n\nDogs must").replace(
        "\n7. Entry", "\n8. Entry"
    )
    parts = parts.replace("9. Term", "10. Term").replace("8. Sub", "9. Sub")
    (split,), (merged,) = ta.compare(whole, parts).changes, ta.compare(parts, whole).changes
    assert (split.details, merged.details) == (("split",), ("merged",))
    assert split.old.text == merged.new.text == CLAUSES["Pets"]
    assert edits(whole, parts) == [("", "Dogs")]


def test_a_sentence_that_moves_to_another_clause():
    sentence = " A returned check costs a further $25."
    new = lease(Rent=CLAUSES["Rent"].removesuffix(sentence), Pets=CLAUSES["Pets"] + sentence)
    (change,) = ta.compare(lease(), new).changes
    assert (change.kind, change.old.clause, change.new.clause) == ("moved", "2", "6")
    assert change.new.text == sentence.strip()


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("$1,450 a", "$1,600 a", [("amount", "$1,450", "$1,600")]),
        ("60 days", "60 business days", [("duration", "60 days", "60 business days")]),
        ("March 1, 2026", "March 2, 2026", [("date", "March 1, 2026", "March 2, 2026")]),
        ("shall give", "may give", [("modal", "shall", "may")]),
        ("shall not sublet", "shall sublet", [("negation", "shall not sublet", "shall sublet")]),
        ("fee of $50", "fee", [("amount", "$50", None)]),
        ("twelve months", "one year", []),
    ],
)
def test_what_matters_is_highlighted(before, after, expected):
    new = LEASE.replace(before, after)
    assert len(kinds(LEASE, new)) == 1
    assert highlights(LEASE, new) == expected


def test_a_place_changed_in_every_clause_is_no_rename():
    old = "\n\n".join(f"{text} The law of Delaware applies." for text in list(CLAUSES.values())[:3])
    assert highlights(old, old.replace("Delaware", "Texas")) == [("place", "Delaware", "Texas")] * 3


def test_a_renamed_term_is_told_once_and_hides_no_other_edit():
    new = LEASE.replace("Landlord", "Property Owner").replace("Owner will hold", "Owner may hold")
    rename, deposit = ta.compare(LEASE, new).changes
    assert (rename.label, len(rename.edits)) == (
        "Landlord → Property Owner",
        LEASE.count("Landlord"),
    )
    assert [new[slice(*edit.new)] for edit in deposit.edits] == ["may"]


def test_a_use_that_the_renaming_missed_is_noted():
    result = ta.compare(LEASE, LEASE.replace("Landlord", "Owner", LEASE.count("Landlord") - 1))
    assert result.notes == ("“Landlord” became “Owner”, but is still used 1 time.",)


def test_parties_that_swap_are_no_rename():
    new = re.sub("Landlord|Tenant", lambda m: {"Landlord": "Tenant"}.get(m[0], "Landlord"), LEASE)
    changes = ta.compare(LEASE, new).changes
    assert len(changes) == len(CLAUSES)
    assert not any(change.is_rename for change in changes)


@pytest.mark.parametrize(
    "restyle",
    [
        lambda text: "\n\n".join(textwrap.fill(part, 50) for part in text.split("\n\n")),
        lambda text: text.replace("\n", "\r\n").replace("'", "’").replace(" a ", "\u00a0a "),
        lambda text: re.sub(r"(?m)^(\d)\. (.+)\n\n", r"Section \1. \2. ", text),
        lambda text: re.sub(r"(?m)^\d\. .+", lambda m: f"## {m[0].upper()}", text),
        lambda text: re.sub(r"(?m)^\d\. ", "", text).replace("Tenant", "**Tenant**"),
        lambda text: text.replace("apartment", "apart-\nment").replace("fi", "ﬁ"),
        lambda text: " ".join(text.split()),
        lambda text: text.replace(". The", ".\n\nThe"),
    ],
)
def test_format_is_no_change(restyle):
    assert kinds(LEASE, restyle(LEASE)) == kinds(restyle(LEASE), LEASE) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("the services", "the Services"),
        ("staff, agents", "staff agents"),
        ("pay 2.50", "pay 250"),
        ("pay -5", "pay 5"),
        ("re-sign it", "resign it"),
        ("pay three (3) fees", "pay three (4) fees"),
        ("see https://example.com/a", "see https://example.com/b"),
        ("see Section 4", "see Section 5"),
        ("Price:\n\n2.50\n\n", "Price:\n\n2.75\n\n"),
        ("by\n\nA. Smith", "by\n\nB. Smith"),
        ("租金为每月五千元", "租金为每月六千元"),
    ],
)
def test_a_small_difference_is_a_change(before, after):
    old, new = (f"The firm shall {words} at the end of the year." for words in (before, after))
    assert len(kinds(old, new)) == 1


def test_a_figure_put_in_before_a_numbered_clause_is_no_label():
    old = lease(Rent="The monthly rate, in per cent, is as follows")
    assert edits(old, old.replace("as follows", "as follows 2.50")) == [("", "2.50")]


@pytest.mark.parametrize("struck", ["~~not~~", "<del>not</del>", "<s>not at all</s>"])
def test_words_struck_out_are_a_change(tmp_path, struck):
    words = re.sub("<.*?>|~", "", struck)
    for name, own in ("old.md", words), ("new.md", struck):
        (tmp_path / name).write_text(f"The Tenant shall {own} sublet the flat.", "utf-8")
    (change,) = ta.compare(tmp_path / "old.md", tmp_path / "new.md").changes
    assert [highlight.kind for highlight in change.highlights] == ["negation"]


def test_a_printed_footnote_has_not_moved():
    note = "Sums in euros are converted at the rate of the day."
    printed = as_document(f"{LEASE.replace('$25.', '$25.¹')}\n\n1{note}")
    printed = replace(printed, pages=(Page(0, 1),))
    assert kinds(LEASE.replace("$25.", f"$25.\n\n{note}"), printed) == []


def test_references_may_follow_renumbering_and_one_that_does_not_is_noted():
    def referring(clauses, number):
        return lease(clauses, Termination=f"Sections {number} and 1 survive the end of this lease.")

    old, more = referring(CLAUSES, 6), {"Term": "", "Parking": PARKING} | CLAUSES
    assert kinds(old, referring(more, 7)) == [("added", "Parking")]
    assert edits(old, referring(more, 8)) == [("6", "8")]
    notes = ta.compare(old, referring(more, 6)).notes
    assert notes == ("What was 6 is now 7, but is still referred to as 6 in §10.",)


def test_items_within_a_sentence_are_relettered_without_a_change():
    old = "The Tenant shall (a) pay the rent, (b) keep the flat clean, and (c) return the keys."
    new = old.replace("(c)", "(d)").replace("(b)", "(b) insure the goods, (c)")
    assert edits(old, new) == [("", "(b) insure the goods,")]


def test_an_edit_in_one_of_many_equal_copies():
    new = "\n\n".join([LEASE] * 3 + [LEASE.replace("$25", "$35")] + [LEASE] * 2)
    assert edits("\n\n".join([LEASE] * 6), new) == [("$25", "$35")]


def test_a_blank_side_is_all_added_or_removed():
    with pytest.warns(ta.TopicAlignWarning, match="old version is blank"):
        assert kinds(" \n", lease()) == [("added", title) for title in CLAUSES]
    with pytest.warns(ta.TopicAlignWarning, match="new version is blank"):
        assert kinds(lease(), "") == [("removed", title) for title in CLAUSES]
    assert kinds("", "") == []


def test_unrelated_documents_get_a_warning():
    recipe = (
        "Whisk three eggs with sugar until pale. Fold in sifted flour and melted butter. Bake for "
        "half an hour, until a skewer comes out clean. Cool on a rack, then dust with cocoa."
    )
    with pytest.warns(ta.TopicAlignWarning, match="unrelated"):
        assert "unrelated" in ta.compare(LEASE, recipe).notes[0]


@pytest.mark.parametrize("swap", [False, True])
def test_an_unread_page_is_named_and_is_neither_removed_nor_unchanged(swap):
    start, end = LEASE.index("hold it in a separate"), LEASE.index("clean up after them")
    text = (LEASE[:start] + LEASE[end:]).replace("60 days", "90 days")
    scanned = replace(as_document(text), pages=(Page(0, 1), Page(start, 3)), unread_pages=(2,))
    result = ta.compare(scanned, LEASE) if swap else ta.compare(LEASE, scanned)
    assert [change.label for change in result.changes] == ["Termination"]
    assert "Page 2 of the" in result.notes[0]
    assert not result.is_complete
    (unchecked,) = (result.new if swap else result.old).unchecked
    assert unchecked.text == LEASE[start:end].strip()


def test_a_comparison_survives_json():
    result = ta.compare(lease(), lease(Pets=None, Parking=PARKING).replace("$50", "$75"))
    saved = json.loads(json.dumps(result.to_dict()))
    assert ta.Comparison.from_dict(saved) == result
    assert [(c["kind"], c["old"] is None, c["new"] is None) for c in saved["changes"]] == [
        ("reworded", False, False),
        ("removed", False, True),
        ("added", True, False),
    ]
    with pytest.raises(ta.TopicAlignError, match="not a whole comparison"):
        ta.Comparison.from_dict(saved | {"changes": [{}]})


def test_a_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(comparing, "MOST_CHARACTERS", 100)
    with pytest.raises(ta.TopicAlignError, match="at most 100 can be compared"):
        ta.compare("Short.", LEASE)
