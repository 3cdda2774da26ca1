import pytest
from samples import RENT

import topicalign as ta


def language_of(text, **options):
    return ta.segment(text, **options).language


@pytest.mark.parametrize(
    "text",
    [
        "We may send you marketing communications. You can tell us your marketing preferences.",
        "Okay, thank you. Would you like me to book it for you?",
        "Some important minerals are carbonates, notably calcite. Carbon disulfide is similar.",
        "Questions About this Policy; Access to Your Information",
        RENT,
    ],
)
@pytest.mark.parametrize("space", [" ", "\u00a0", "\u202f"])
def test_a_little_english_is_english(text, space):
    assert language_of(text.replace(" ", space)) == "en"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Die Miete ist am ersten Werktag fällig. Der Mieter zahlt sie auf das Konto ein."),
        ("fr", "Le loyer est payable le premier jour du mois. Le locataire assure les locaux."),
    ],
)
@pytest.mark.parametrize("space", [" ", "\u00a0"])
def test_a_little_of_another_language_is_not(language, text, space):
    assert language_of(text.replace(" ", space)) == language


@pytest.mark.parametrize(("tag", "code"), [("DE", "de"), ("en-GB", "en"), ("pt_BR", "pt")])
def test_a_language_may_be_given_as_a_tag(tag, code, tmp_path):
    (tmp_path / "a.txt").write_text(RENT)
    assert language_of(RENT, language=tag) == code
    assert ta.read(tmp_path, language=tag)[0].language == code
    assert ta.align([RENT], language=tag).documents[0].language == code
