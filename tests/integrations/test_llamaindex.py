import asyncio
import pickle

import pytest
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.schema import MetadataMode
from llama_index.core.utils import get_tokenizer
from llama_index.core.vector_stores import MetadataFilter, MetadataFilters
from samples import FIRE, PETS, RENT

import topicalign as ta
from topicalign.integrations.llamaindex import TopicNodeParser


def spans(nodes):
    return [(node.start_char_idx, node.end_char_idx) for node in nodes]


def test_a_pipeline_indexes_and_filters_by_topic(model_file):
    parser = TopicNodeParser.from_json(TopicNodeParser(max_size=600, model=model_file).to_json())
    vectors = MockEmbedding(embed_dim=4)
    leases = [Document(text=RENT + " " + PETS, id_="a"), Document(text=PETS + " " + FIRE, id_="b")]
    nodes = IngestionPipeline(transformations=[parser, vectors]).run(documents=leases)
    pets = MetadataFilters(filters=[MetadataFilter(key="chunk_topic", value=1)])
    found = VectorStoreIndex(nodes, embed_model=vectors).as_retriever(filters=pets).retrieve("dog")
    assert {(hit.node.ref_doc_id, hit.text.strip()) for hit in found} == {("a", PETS), ("b", PETS)}


def test_each_start_is_the_previous_end(repeats, spans_of_repeats):
    parser, documents = TopicNodeParser(max_size=70), [Document(text=repeats)]
    nodes = parser(documents)
    assert spans(nodes) == spans_of_repeats(max_size=70)
    assert spans(asyncio.run(parser.acall(documents))) == spans(nodes)
    assert [node.next_node.node_id for node in nodes[:-1]] == [n.node_id for n in nodes[1:]]


def test_offsets_index_the_source_after_another_parser(repeats):
    parsers = [TopicNodeParser(max_size=140), TopicNodeParser(max_size=70)]
    nodes = IngestionPipeline(transformations=parsers).run(
        documents=[Document(text=repeats, id_="a")]
    )
    starts, ends = zip(*spans(nodes), strict=True)
    assert (*starts, len(repeats)) == (0, *ends)
    assert {node.ref_doc_id for node in nodes} == {"a"}


def test_our_metadata_is_not_embedded_and_the_parents_vector_is_dropped():
    document = Document(text=RENT, metadata={"flat": "4b"}, embedding=[1.0])
    node = TopicNodeParser(max_size=300)([document])[-1]
    assert node.metadata["chunk_cut"] == "size"
    assert node.get_content(MetadataMode.EMBED) == f"flat: 4b\n\n{node.text}"
    assert node.embedding is None
    assert document.excluded_embed_metadata_keys == []
    assert "flat" not in TopicNodeParser(include_metadata=False)([document])[0].metadata


def test_a_saved_cache_is_used_only_for_the_same_settings(tmp_path, repeats):
    def run(**options):
        pipeline = IngestionPipeline(transformations=[TopicNodeParser(**options)])
        if (tmp_path / "saved").exists():
            pipeline.load(str(tmp_path / "saved"))
        nodes = pipeline.run(nodes=[Document(text=repeats)])
        pipeline.persist(str(tmp_path / "saved"))
        return [node.node_id for node in nodes]

    assert run(max_size=70) == run(max_size=70)
    assert len(run(max_size=300)) == 1
    assert len(run(max_size=70, size=lambda text: len(text))) > 1
    assert len(run(max_size=70, size=lambda text: len(text) // 4)) == 1


def test_new_topics_in_the_same_file_change_the_settings(tmp_path):
    saved = []
    for name in ("Rent", "Payment"):
        ta.align([RENT, RENT], checklist={name: [RENT]}).model.save(
            tmp_path / "topics", examples=True
        )
        saved.append(TopicNodeParser(model=tmp_path / "topics").to_dict())
    assert saved[0] != saved[1]


def test_workers_get_every_setting_or_an_error(repeats, spans_of_repeats):
    parser = pickle.loads(pickle.dumps(TopicNodeParser(max_size=24, size="words")))
    assert spans(parser([Document(text=repeats)])) == spans_of_repeats(max_size=24, size="words")
    with_lambda = TopicNodeParser(size=lambda text: len(text))
    with pytest.raises((AttributeError, pickle.PicklingError)):
        pickle.dumps(with_lambda)
    with pytest.raises(ta.TopicAlignError, match="size is a function, which cannot be saved"):
        with_lambda.to_json()


def test_bad_options_are_named():
    with pytest.raises(ta.TopicAlignError, match="max_size"):
        TopicNodeParser(max_size=0)
    with pytest.raises(ValueError, match="chunk_size"):
        TopicNodeParser(chunk_size=100)


def test_a_half_blank_page_gives_no_blank_node(half_blank):
    nodes = TopicNodeParser(max_size=300)([Document(text=half_blank)])
    assert all(node.text.strip() for node in nodes)
    assert "".join(node.text for node in nodes).split() == half_blank.split()


def test_llamaindexs_own_embedding_and_tokenizer_are_taken():
    tokenizer = get_tokenizer()
    parser = TopicNodeParser(max_size=40, size=tokenizer, embedder=MockEmbedding(embed_dim=8))
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[Document(text=RENT)])
    assert "".join(node.text for node in nodes) == RENT
    assert 20 < max(len(tokenizer(node.text)) for node in nodes) <= 40
