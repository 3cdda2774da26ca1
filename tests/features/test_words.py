import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicalign.text.words import RUN_END, content_flags, find_words, split_runs, stem_words


def words(text):
    return [word for _, _, word in find_words(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Con\ufb01dential infor-\nmation",
        "Confi\u00addential infor\u00ad\r\n   mation",
        "CONFIDENTIAL INFOR-\nMATION",
        "Ｃｏｎｆｉｄｅｎｔｉａｌ\u00a0information",
    ],
)
def test_typesetting_changes_no_word_and_spans_index_the_untouched_text(text):
    (start, _, first), (_, end, second) = find_words(text)
    assert (first, second) == ("confidential", "information")
    assert (start, end) == (0, len(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the tenant’s and the landlord's", ["the", "tenant", "and", "the", "landlord"]),
        ("don’t 'quote' l'eau", ["don't", "quote", "l", "eau"]),
        ("Anglo-\nSaxon well-known pre- and", ["anglo", "saxon", "well", "known", "pre", "and"]),
        ("CO2 in 1990, IPv6 3.5", ["co2", "in", "ipv6"]),
        ("cafe\u0301 café İzmir", ["café", "café", "izmir"]),
        ("किरायेदार किराया देता है।", ["किरायेदार", "किराया", "देता", "है"]),
        ("ค่าเช่า", ["ค่า", "าเ", "เช่", "ช่า"]),
        ("支付租金。狗 PDF文件", ["支付", "付租", "租金", "狗", "pdf", "文件"]),
        ("テナントは家賃を", ["テナント", "は", "家賃", "を"]),
        ("--- 12 🙂 \ud800", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text("aBs1'-\n._(é", min_size=1, max_size=10), max_size=4))
def test_the_short_cut_finds_the_same_words(runs):
    expected = [word for run in runs for word in (*words(run), RUN_END)]
    assert split_runs("".join(run + RUN_END for run in runs)) == expected


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en", ["payment", "payments"]),
        ("de-AT", ["wohnung", "wohnungen"]),
        ("uk", ["орендар", "орендаря"]),
        ("ko", ["월세를", "월세는"]),
    ],
)
def test_forms_share_a_stem_with_or_without_a_stemmer(language, forms):
    assert len(set(stem_words(forms, language))) == 1


@pytest.mark.parametrize(
    ("language", "content", "other"),
    [
        ("en", ["fire", "co2"], ["the", "don't", "x", "20th"]),
        ("zh", ["租金", "狗"], ["的", "的租"]),
        ("ja", ["家賃"], ["います"]),
        ("sw", ["kodi"], ["ya"]),
    ],
)
def test_content_words(language, content, other):
    assert all(content_flags(content, language))
    assert not any(content_flags(other, language))
