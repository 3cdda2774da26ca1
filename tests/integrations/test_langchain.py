import pickle

import pytest
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.runnables import RunnableLambda
from langchain_core.vectorstores import InMemoryVectorStore
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.features.embedders.resolve import load_embedder
from topicalign.integrations.langchain import TopicTextSplitter


class StaticVectors(Embeddings):
    def embed_documents(self, texts):
        return load_embedder().embed(texts).tolist()

    def embed_query(self, text):
        return self.embed_documents([text])[0]


def test_a_chain_indexes_saves_and_retrieves_by_topic(model_file, tmp_path):
    splitter = pickle.loads(pickle.dumps(TopicTextSplitter(300, model=model_file)))
    store = InMemoryVectorStore(StaticVectors())
    leases = {"a": RENT + " " + PETS, "b": PETS + " " + FIRE}
    chain = RunnableLambda(splitter.transform_documents) | store.add_documents
    chain.invoke([Document(text, metadata={"source": name}) for name, text in leases.items()])
    store.dump(str(tmp_path / "store.json"))
    store = InMemoryVectorStore.load(str(tmp_path / "store.json"), StaticVectors())

    found = store.similarity_search("Can I keep a dog?", k=4)
    assert {(d.metadata["chunk_topic"], d.metadata["chunk_label"]) for d in found} == {(1, "Pets")}
    assert {d.metadata["source"] for d in found} == {"a", "b"}
    for d in found:
        place = slice(d.metadata["start_index"], d.metadata["end_index"])
        assert leases[d.metadata["source"]][place] == d.page_content


def test_each_start_is_the_previous_end(repeats):
    chunks = TopicTextSplitter(chunk_size=70).create_documents([repeats])
    ends = [chunk.metadata["end_index"] for chunk in chunks]
    assert [chunk.metadata["start_index"] for chunk in chunks] == [0, *ends[:-1]]
    assert "".join(chunk.page_content for chunk in chunks) == repeats


def test_overlap_is_part_of_the_content_and_of_its_offsets():
    splitter = TopicTextSplitter(40, 5, length_function=lambda text: len(text.split()))
    first, second, *_ = splitter.create_documents([RENT])
    shared = RENT[second.metadata["start_index"] : first.metadata["end_index"]]
    assert len(shared.split()) == 5
    assert second.page_content.startswith(shared)
    assert len(second.page_content.split()) <= 40


def test_context_is_metadata_unless_it_is_asked_for():
    text = "# Lease\n\n## Rent\n\n" + RENT
    plain = TopicTextSplitter(300).create_documents([text])[-1]
    dressed = TopicTextSplitter(300, with_context=True).split_text(text)[-1]
    assert plain.metadata["chunk_context"] == "Lease > Rent\n\n"
    assert dressed == "Lease > Rent\n\n" + plain.page_content


def test_each_chunk_has_its_own_copy_of_the_metadata():
    metadata = {"tags": ["lease"], "topic": "mine", "chunk_label": "of an earlier run"}
    first, second, *_ = TopicTextSplitter(300).create_documents([" ", RENT], [{}, metadata])
    first.metadata["tags"].append("changed")
    assert second.metadata["tags"] == metadata["tags"] == ["lease"]
    assert second.metadata["topic"] == "mine"
    assert "chunk_label" not in second.metadata
    assert None not in first.metadata.values()


def test_bad_options_are_named():
    with pytest.raises(ta.TopicAlignError, match="chunk_size"):
        TopicTextSplitter(chunk_size=0)
    with pytest.raises(ta.TopicAlignError, match="2 texts but 1 metadatas"):
        TopicTextSplitter().create_documents([RENT, PETS], [{"source": "a"}])


@pytest.mark.parametrize("overlap", [0, 40])
def test_a_half_blank_page_gives_no_blank_chunk_and_chunks_can_be_stripped(half_blank, overlap):
    loose = TopicTextSplitter(300, overlap).split_text(half_blank)
    assert all(map(str.strip, loose))
    chunks = TopicTextSplitter(300, overlap, strip_whitespace=True).create_documents([half_blank])
    assert [chunk.page_content for chunk in chunks] == [text.strip() for text in loose]
    for chunk in chunks:
        place = slice(chunk.metadata["start_index"], chunk.metadata["end_index"])
        assert half_blank[place] == chunk.page_content


def test_langchains_own_embeddings_serve_as_the_embedder():
    splitter = TopicTextSplitter(600, embedder=StaticVectors())
    assert [text.strip() for text in splitter.split_text(f"{RENT} {PETS}")] == [RENT, PETS]
