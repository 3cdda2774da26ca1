import gc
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
from topicalign.report.comparison import summary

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


def told(old, new):
    """The summary's lines. The wording stands in the second of three numbered clauses."""
    clauses = {"Term": CLAUSES["Term"], "Fees": None, "Pets": CLAUSES["Pets"]}
    result = ta.compare(*(lease(clauses, Fees=words) for words in (old, new)))
    return [f"{point.title}: {point.text}" for point in summary.points(result)]


@pytest.mark.parametrize(
    ("text", "before", "after", "expected"),
    [
        ("It is SOFR {} 2% a year.", "+", "-", "Sign: SOFR + 2% → SOFR - 2%"),
        ("It is SOFR\n{} margin a year.", "+", "-", "Sign: + → -"),
        ("It is fees {} 2 in all.", "*", "+", "Sign: fees * 2 → fees + 2"),
        ("Pay if x {} 5 now.", "&lt;", "&gt;", "Sign: x < 5 → x > 5"),
        ("Pay at {} $5 now.", "least", "most", "Sign: at least $5 → at most $5"),
        ("A pipe is 6{} long.", "'", '"', "Sign: 6' long → 6\" long"),
        ("Choose:\n\n{} Yes\n\n○ No", "●", "○", "Sign: ● → ○"),
        ("Rent is $5 a {}.", "week", "month", "Amount: $5 a week → $5 a month"),
        ("Loads of 5 {} are free.", "kg", "lb", "Unit: 5 kg → 5 lb"),
        ("See Section {} for it.", "1", "3", "Reference: Section 1 → Section 3"),
        ("{} A has it.", "Exhibit", "Annex", "Reference: Exhibit A → Annex A"),
        (
            "Dates:\n\n{} First part\n\n1.6.26 Rest",
            "1.3.26",
            "1.4.26",
            "Number: 1.3.26 First → 1.4.26 First",
        ),
        ("See [it]({}) now.", "a.md", "b.md", "Link: a.md → b.md"),
        ("See ![it]({}) now.", "a.png", "b.png", "Link: a.png → b.png"),
        ("See [it][x] now.\n\n[x]: {}", "a.md", "b.md", "Link: a.md → b.md"),
        ("See www.a.org/{} now.", "1", "2", "Link: www.a.org/1 → www.a.org/2"),
        ("Pay.[^{}]\n\n[^1]: Net.\n\n[^2]: Gross.", "1", "2", "Note: Net. → Note: Gross."),
        ("|A|B|C|\n|-|-|-|\n|Roof|{}|", "$5|", "|$5", "Column: $5 under B → $5 under C"),
        ("Job   Owner   Tenant\nRoof  {}", " X", "         X", "Column: X at place 8"),
    ],
)
def test_a_sign_unit_reference_link_or_column_is_what_matters(text, before, after, expected):
    (point,) = told(text.format(before), text.format(after))
    assert expected in point


def test_a_new_column_moves_no_other():
    old, new = "|A|B|\n|-|-|\n|Roof|Ann|", "|A|Who|B|\n|-|-|-|\n|Roof|Bob|Ann|"
    assert edits(old, new) == [("", "Who"), ("", "Bob")]


def test_rows_are_paired_by_their_names():
    table = "|Item|Price|\n|-|-|\n|Setup|{}|\n|Hosting|{}|"
    old, new = table.format("$500", "$20"), table.format("$20", "$500")
    assert edits(old, new) == [("$500", "$20"), ("$20", "$500")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The 'Firm' pays.", 'The "Firm" pays.'),
        ("Do:\n\n+ this one\n+ that one", "Do:\n\n- this one\n- that one"),
        ("Do:\n\n- 5 things\n- 6 more", "Do:\n\n• 5 things\n• 6 more"),
        ("Use `a` &amp; **b**. <!-- no -->", "Use a & b."),
        ("Pay ______ now.", "Pay ___ now."),
    ],
)
def test_a_style_is_no_change(old, new):
    assert kinds(old, new) == []


@pytest.mark.parametrize(
    ("before", "after"), [("shall", "may"), ("kg", "lb"), ("include", "exclude"), ("and", "or")]
)
def test_a_verb_or_a_unit_changed_throughout_is_no_rename(before, after):
    old = lease({k: f"{v} Loads shall include 5 kg and tax." for k, v in CLAUSES.items()})
    changes = ta.compare(old, re.sub(rf"\b{before}\b", after, old)).changes
    assert [change.new.clause for change in changes] == [str(n + 1) for n in range(len(CLAUSES))]


def test_a_speaker_is_wording():
    old = "Seller: pays the tax.\nBuyer: pays the fee.\nSeller: mends the roof.\nBuyer: moves in."
    assert edits(old, old.replace("Seller: m", "Buyer: m")) == [("Seller", "Buyer")]


def test_contents_follow_their_headings_but_an_inventory_does_not():
    def listing(*lines):
        return "Contents\n\n{} ..... {}\n{} ..... {}\n\n".format(*lines) + lease()

    assert kinds(listing("Term", 1, "Pets", 2), listing("Term", 2, "Pets", 3)) == []
    assert edits(listing("Beds", 1, "Rugs", 2), listing("Beds", 1, "Rugs", 3)) == [("2", "3")]


def test_a_footer_is_told_once_and_its_page_number_never():
    def printed(account, first):
        pages = enumerate(lease().split("\n\n", 4), first)
        return "\f".join(f"{text}\n\nAccount {account}, page {n}\n" for n, text in pages)

    assert kinds(printed(11, 1), printed(11, 2)) == []
    result = ta.compare(printed(11, 1), printed(99, 1))
    (change,) = result.changes
    assert (change.label, change.details) == ("Header or footer", ("margin",))
    assert "Account <del>11</del><ins>99</ins>" in result._repr_html_()


def test_a_comment_is_in_no_result(tmp_path):
    for name, sum_ in ("old.md", 5), ("new.md", 6):
        (tmp_path / name).write_text(f"Pay <!-- we would go to 9 --> ${sum_} now.", "utf-8")
    saved = ta.compare(tmp_path / "old.md", tmp_path / "new.md").to_dict()
    assert len(saved["changes"]) == 1
    assert "we would" not in json.dumps(saved)


def test_labels_are_plain_and_tell_changes_of_one_clause_apart():
    parts = "## **Fees**, `costs`", "Pay ${0} a visit.", PARKING, "Bill in **{0}** days.", "## End"
    text = "\n\n".join(parts)
    assert [label for _, label in kinds(text.format(5), text.format(6))] == [
        "Fees, costs: Pay $6 a visit.",
        "Fees, costs: Bill in 6 days.",
    ]


def test_a_redrafted_clause_is_one_change():
    pets = (
        "Animals need written approval.\n\n(a) A keeper answers for all harm done by its teeth."
        "\n\n(b) Dogs must be on a leash in the halls and in the lift."
    )
    old = lease(Pets=f"{CLAUSES['Pets']}\n\nNo aquarium may hold more than forty litres of water.")
    assert kinds(old, lease(Pets=pets)) == [("reworded", "Pets")]


def test_a_sentence_set_out_as_a_list_keeps_its_opening():
    old = "The Firm shall keep keys in a box, and report damage on the same day."
    new = "The Firm shall:\n\n(a) keep keys in a box, and\n\n(b) report damage on the next day."
    assert [new for _, new in edits(lease(Pets=old), lease(Pets=new))][-1] == "next"
    assert kinds(lease(Pets=old), lease(Pets=new)) == [("reworded", "Pets")]


@pytest.mark.parametrize("cited", ["Section {} of the Housing Act", "Civil Code Section {}"])
def test_a_reference_to_another_text_follows_no_renumbering(cited):
    more = {"Term": "", "Parking": PARKING} | CLAUSES
    old, new = (
        lease(c, Pets=f"See {cited.format(n)} first.") for c, n in ((CLAUSES, 3), (more, 4))
    )
    assert edits(old, new) == [("3", "4")]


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


def test_a_refused_comparison_leaves_the_garbage_collector_on(monkeypatch):
    monkeypatch.setattr(comparing, "MOST_CHARACTERS", 10)
    with pytest.raises(ta.TopicAlignError):
        ta.compare(LEASE, LEASE)
    assert gc.isenabled()
