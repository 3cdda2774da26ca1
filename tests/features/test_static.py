import numpy as np
from samples import PETS, RENT

from topicalign.documents.given import as_document
from topicalign.features.embedders.static import StaticEmbedder, piece_vectors, pieces
from topicalign.features.extract import extract
from topicalign.features.tokens.runs import forget_runs

embed = StaticEmbedder().embed


def test_vectors_are_the_normalised_sums_of_the_whole_texts_tokens():
    texts = [RENT, "rent", "Müller's (new) café: 12.50!", "租客每月支付租金。", "ok 🙂"]
    table, split = piece_vectors().astype(float), pieces
    sums = np.array([table[split(text)].sum(axis=0) for text in texts])
    np.testing.assert_allclose(
        embed(texts), sums / np.linalg.norm(sums, axis=1)[:, None], atol=1e-3
    )


def test_a_text_has_one_vector_whatever_is_tokenised_beside_it():
    texts = ["<s>", "a<unk>b", "\u2581", "\u00ad", "\u00a8x", "\u0301", "well-\n\n5", "rent"]
    alone = []
    for text in texts:
        forget_runs()
        alone.append(embed([text])[0])
    forget_runs()
    np.testing.assert_array_equal(embed(texts), alone)


def test_typesetting_changes_no_vector():
    clean, typeset = embed(["Confidential information", " Con\ufb01dential\t infor-\r\nmation\n"])
    np.testing.assert_array_equal(clean, typeset)


def test_texts_that_say_nothing_are_zero():
    assert not embed(["", " \n", "\u00ad", "\ud800"]).any()
    assert embed([]).shape == (0, 256)


def test_a_document_has_the_vectors_of_its_sentences():
    document = as_document(f"{RENT} {PETS}")
    sentences = [document.text[start:end] for start, end in document.sentences]
    np.testing.assert_array_equal(extract(document, StaticEmbedder()).vectors, embed(sentences))
