import pytest
from haystack import Document, Pipeline
from haystack.components.retrievers import SentenceWindowRetriever
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.components.writers import DocumentWriter
from haystack.document_stores.in_memory import InMemoryDocumentStore
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.integrations.haystack import TopicDocumentSplitter


def saved_and_loaded(splitter):
    pipeline = Pipeline()
    pipeline.add_component("split", splitter)
    pipeline.add_component("write", DocumentWriter(InMemoryDocumentStore()))
    pipeline.connect("split", "write")
    return Pipeline.loads(pipeline.dumps(), allowed_modules=["topicalign.*"])


def index(splitter, *documents):
    pipeline = saved_and_loaded(splitter)
    pipeline.run({"split": {"documents": list(documents)}})
    return pipeline.get_component("write").document_store


def test_a_saved_pipeline_indexes_and_retrieves_with_neighbours(model_file):
    lease = Document(content="\n\f".join([RENT, PETS, FIRE]), meta={"flat": "4b"})
    store = index(TopicDocumentSplitter(max_size=600, model=model_file), lease)
    (found,) = InMemoryBM25Retriever(store, top_k=1).run("dogs leash")["documents"]
    assert found.content.strip() == PETS
    expected = {"flat": "4b", "source_id": lease.id, "split_id": 1, "page_number": 2}
    assert found.meta.items() >= (expected | {"chunk_label": "Pets"}).items()
    around = SentenceWindowRetriever(store, window_size=1).run([found])
    assert around["context_windows"] == [lease.content]


def test_each_start_is_the_previous_end(repeats, spans_of_repeats):
    store = index(TopicDocumentSplitter(max_size=70, size=len), Document(content=repeats))
    chunks = store.filter_documents()
    starts = [chunk.meta["split_idx_start"] for chunk in chunks]
    assert starts == [start for start, _ in spans_of_repeats(max_size=70)]
    assert "".join(chunk.content for chunk in chunks) == repeats


def test_what_cannot_be_saved_is_named(model_file):
    splitter = TopicDocumentSplitter(model=ta.TopicModel.load(model_file))
    with pytest.raises(ta.TopicAlignError, match="model is a TopicModel, which cannot be saved"):
        splitter.to_dict()


def test_bad_input_is_named():
    with pytest.raises(ta.TopicAlignError, match="min_size"):
        TopicDocumentSplitter(min_size=2000)
    with pytest.raises(ta.TopicAlignError, match="Document scan has no text"):
        TopicDocumentSplitter().run([Document(id="scan")])
    assert TopicDocumentSplitter().run([Document(content="")]) == {"documents": []}


def test_a_half_blank_page_gives_no_blank_chunk_and_no_gap_in_the_ids(half_blank):
    chunks = TopicDocumentSplitter(max_size=300).run([Document(content=half_blank)])["documents"]
    assert [chunk.meta["split_id"] for chunk in chunks] == list(range(len(chunks)))
    assert all(chunk.content.strip() for chunk in chunks)
    assert "".join(chunk.content for chunk in chunks).split() == half_blank.split()


@pytest.mark.parametrize("overlap", [0, 30])
@pytest.mark.parametrize("max_size", [90, 300])
def test_windows_are_whole_with_context(max_size, overlap):
    text = f"# Lease of the flat\n\n## Rent and its payment\n\n{RENT}\n\n## Pets\n\n{PETS}"
    splitter = TopicDocumentSplitter(max_size=max_size, overlap=overlap, with_context=True)
    store = index(splitter, Document(content=text))
    chunks = store.filter_documents()
    around = SentenceWindowRetriever(store, window_size=len(chunks)).run(chunks[:1])
    assert around["context_windows"] == [text]
    for chunk in chunks:
        own = chunk.content.removeprefix(chunk.meta.get("chunk_context", ""))
        assert text.startswith(own, chunk.meta["source_idx_start"])
