"""Labels are a document's own heading, or a phrase from the row's text."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import topicalign as ta
from topicalign.alignment.naming import Describer
from topicalign.documents.given import as_document
from topicalign.features.embedders.resolve import load_embedder
from topicalign.features.extract import extract
from topicalign.features.tokens.vocabulary import join_terms
from topicalign.text.words import title_stems

CHARTERS = [
    """# Charter of the Heron Project

## Maintainers

Maintainers review patches and merge them. Each has one vote on proposals.
Inactive maintainers are removed after twelve months. Everyone must sign their commits.

## Money

- **Travel grants**: The project pays for one journey a year.
- Donations are held by Quillfeather Holdings Ltd. in a separate account.

## Miscellaneous

Members must declare conflicts of interest before a vote.
""",
    """# How Otter is run

## Maintainers

Maintainers triage issues and cut releases. They meet every month.
We ask inactive maintainers to step down. New ones are nominated in public.

## Quillfeather

Quillfeather pays the fare to a conference once a year.

## Miscellaneous

Anyone with conflicts of interest must abstain.
""",
]


@pytest.fixture(scope="module")
def charters(tmp_path_factory):
    folder = tmp_path_factory.mktemp("charters")
    for number, text in enumerate(CHARTERS):
        (folder / f"{number}.md").write_text(text, encoding="utf-8")
    return ta.read(folder)


def describe(documents, *rows, taken=()):
    """A row has the sentences that hold any of its words."""
    sentences = [d.text[start:end] for d in documents for start, end in d.sentences]
    members = [[any(words in text for words in row) for text in sentences] for row in rows]
    terms = join_terms([extract(document, load_embedder()).terms for document in documents])
    found = Describer(documents, terms).describe(sparse.csr_array(np.float32(members)), taken)
    return [name.label for name in found.names], found.chances


def test_a_section_takes_its_heading_and_a_sentence_in_it_a_phrase(charters):
    section = ["aintainers", "one vote", "commits", "every month", "nominated"]
    labels, chances = describe(charters, section, ["nactive"])
    assert labels == ["Maintainers", "Inactive maintainers"] and chances.min() > 0.5


@pytest.mark.xfail(strict=True, reason="a phrase that is used once narrowly beats the keyword")
def test_a_passage_with_no_heading_is_named_for_its_subject(leases):
    (label,), _ = describe(leases, ["parking space", "parked", "Visitors park", "towed"])
    assert "parking" in label.lower()


def test_lead_words_are_a_heading(charters):
    assert describe(charters, ["journey", "the fare"])[0] == ["Travel grants"]


def test_a_catch_all_gives_way_to_a_phrase(charters):
    assert describe(charters, ["Miscellaneous", "conflicts"])[0] == ["Conflicts of interest"]


def test_no_party_is_a_label(charters):
    labels, _ = describe(charters, *[["Quillfeather"]] * 6)
    assert not any("quillfeather" in label.lower() for label in labels)


def test_a_taken_label_gives_way_to_the_next_best(charters):
    labels, chances = describe(
        charters, ["conflicts"], ["conflicts"], taken=["Conflict: interests"]
    )
    stems = {title_stems(label, "en") for label in (*labels, "Conflicts of interest")}
    assert len(stems) == 3 and chances[0] >= chances[1] > 0
    assert all(label.lower() in " ".join(CHARTERS).lower() for label in labels)


def headed(folder, *sections):
    """One document. A section is a heading and its text."""
    text = "\n\n".join(f"## {heading}\n\n{body}" for heading, body in sections)
    (folder / "text.md").write_text(text, encoding="utf-8")
    return ta.read(folder / "text.md")


SPELLINGS = {
    "BDFL": "BDFL",
    "WORLD WAR II": "World War II",
    "OUR GDPR DUTIES": "Our GDPR duties",
    "UNESCO LISTING": "UNESCO listing",
    "U.S. TAXES": "U.S. taxes",
    "MAKING A CLAIM": "Making a claim",
    "THE OWNER'S KEYS": "The owner's keys",
    "TRIPS TO YORK": "Trips to York",
    "PETS": "Pets",
    "Office?": "Office",
    "- Co-founders?": "Co-founders",
    "'Old St Paul's'": "Old St Paul's",
    "(Optional extras)": "Optional extras",
    "Profits (see below": "Profits",
    "Welcome!": "Welcome",
    "What are cookies?": "What are cookies?",
    "Members' fees (yearly)": "Members' fees (yearly)",
}


def test_a_templates_headings_keep_their_acronyms_and_lose_stray_marks(tmp_path):
    body = "The owner left York in World War II. The war ended, and UNESCO listed the house."
    (template,) = headed(tmp_path, *((heading, body) for heading in SPELLINGS))
    other = as_document("The house was sold.")
    labels = [row.label for row in ta.align([other], template=template, rerank=False).topics]
    assert labels == list(SPELLINGS.values())


@pytest.mark.parametrize(
    ("first", "second", "are_alike"),
    [
        ("Second World War", "World War II", True),
        ("World War I", "World War II", False),
        ("Construction phase 1", "Construction phase 2", False),
        ("Design and construction", "Construction", True),
        ("Construction", "Design and construction", True),
        ("Construction", "Construction costs", False),
    ],
)
def test_no_label_says_what_another_says(tmp_path, first, second, are_alike):
    documents = headed(
        tmp_path,
        (first, f"Early on, {first} began. Early work was slow."),
        (second, f"Later the stone spire rose during {second}. Later a stone spire fell."),
        ("Visits", "Doors open at ten. Tickets cost a pound."),
    )
    terms = join_terms([extract(documents[0], load_embedder()).terms])
    starts = [heading.sentence for heading in documents[0].headings]
    rows = np.float32(np.searchsorted(starts, range(terms.bounds[-1]), "right") == [[1], [2]])

    def labels(members):
        found = Describer(documents, terms).describe(sparse.csr_array(members))
        return [name.label for name in found.names]

    assert labels(rows[1:]) == [second]
    assert labels(rows) == [first, "Stone spire" if are_alike else second]


def test_sentences_with_nothing_in_common_have_a_low_chance(charters):
    _, chances = describe(charters, ["conflicts"], ["commits", "every month"])
    assert chances[1] < 0.5 < chances[0]


@pytest.mark.parametrize("text", ["It is so.", "12 345", "\ue000 — \ue000", "a" * 5000])
def test_a_row_with_no_phrase_has_no_chance(text):
    labels, chances = describe([as_document(text)], [text[:2]], ["absent"])
    assert all(0 < len(label) <= 70 for label in labels) and not chances.any()


@pytest.mark.parametrize("options", [{"rerank": False}, {"method": "mi", "n_topics": 5}])
def test_every_label_stands_in_a_document(leases, options):
    result = ta.align(leases, **options)
    text = " ".join(" ".join(lease.text for lease in leases).lower().replace("’", "'").split())
    labels = [row.label for row in (*result.topics, *result.subtopics, *result.unmatched)]
    assert len(labels) >= 5 and [label for label in labels if label.lower() not in text] == []


@pytest.mark.parametrize(
    ("language", "row", "others", "expected"),
    [
        (
            "fr",
            ["Le locataire verse un dépôt de garantie.", "Le dépôt de garantie est rendu en mai."],
            ["Le locataire ne peut pas fumer.", "Les chiens sont admis dans le jardin."],
            "Dépôt de garantie",
        ),
        (
            "de",
            ["Der Mieter zahlt eine Kaution an uns.", "Die Kaution wird im Mai erstattet."],
            ["Der Mieter darf nicht rauchen.", "Hunde sind im Garten erlaubt."],
            "Kaution",
        ),
        (
            "es",
            ["El inquilino paga los gastos de comunidad.", "Los gastos de comunidad son suyos."],
            ["El inquilino no puede fumar.", "Se admiten perros en el jardín."],
            "Gastos de comunidad",
        ),
        (
            "ja",
            ["借主は敷金を支払う。", "敷金は五月に返される。"],
            ["借主は喫煙してはならない。", "犬は庭で飼える。"],
            "敷金",
        ),
    ],
)
def test_other_languages_get_phrases(language, row, others, expected):
    texts = (f"{first}\n\n{second}" for first, second in zip(row, others, strict=True))
    documents = [replace(as_document(text), language=language) for text in texts]
    assert describe(documents, row)[0] == [expected]
