"""Every public function on texts of real words, where stop words and terms share their lemmas."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topicalign as ta

WORDS = {
    "en": "the staff outing outings out is are being beings in June will wills willing may May can "
    "cans mine mines does doe own owns owned being down downs us US it IT rent Rent 30 don't",
    "de": "die Macht macht machen Sein sein Würde würde werden Wollen wollen Weg weg Waren waren "
    "Habe habe ist Miete miete Recht recht der im Juni",
    "fr": "le la été étés être êtres son sons est avions avion as or ton tons loyer Loyer juin",
}


@st.composite
def collections(draw):
    language = draw(st.sampled_from(sorted(WORDS)))
    words = st.lists(st.sampled_from(WORDS[language].split()), min_size=1, max_size=8)
    sentences = st.tuples(words.map(" ".join), st.sampled_from([". ", ".\n\n", "\n\n"]))
    texts = st.lists(sentences.map("".join), min_size=1, max_size=6).map("".join)
    return language, draw(st.lists(texts, min_size=2, max_size=4))


def on_real_words(examples):
    def decorate(test):
        @settings(max_examples=examples, derandomize=True, deadline=None, database=None)
        @given(collections())
        def quiet(collection):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ta.TopicAlignWarning)
                test(*collection)

        return quiet

    return decorate


@pytest.mark.parametrize(
    ("language", "stop", "term", "name"),
    [
        ("en", "The staff outing is in June.", "The staff outings are in June.", "outing"),
        ("de", "Der Staat macht die Gesetze.", "Der Staat hat die Macht der Gesetze.", "macht"),
    ],
)
def test_one_texts_stop_word_may_be_the_others_term(language, stop, term, name, tmp_path):
    for texts in (stop, term), (term, stop):
        terms = ta.couple_terms(*texts, language=language)
        terms.write_html(tmp_path / "terms.html")
        assert name in str(terms.to_dict())


@on_real_words(100)
def test_every_term_points_at_words(language, texts):
    terms = ta.couple_terms(*texts[:2], language=language)
    for side, text in zip(("left", "right"), texts, strict=False):
        for group in *terms.couples, terms.uncoupled:
            for term in getattr(group, side):
                for start, end in term.spans:
                    assert set(text[start:end].split()) <= set(WORDS[language].split())


@on_real_words(30)
def test_segments_tile_the_text(language, texts):
    for options in {}, {"max_size": 30}:
        results = ta.segment_many(texts, language=language, **options)
        assert [result.text for result in results] == texts


@on_real_words(30)
def test_an_alignment_tiles_the_texts_and_can_be_worded_and_applied(language, texts):
    alignment = ta.align(texts, language=language)
    for result in alignment, alignment.model.apply(texts, language=language):
        assert [document.text for document in result.documents] == texts
    assert len(alignment.model.classify(texts[0], language=language)) == len(alignment.topics)
    for topic in alignment.topics:
        assert alignment.wording(topic.id, "0", "1").documents == ("0", "1")


@on_real_words(20)
def test_every_document_is_in_one_shared_group(language, texts):
    groups = ta.find_shared(texts, language=language).groups
    assert sorted(id for group in groups for id in group) == [str(n) for n in range(len(texts))]
