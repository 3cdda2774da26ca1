import pytest
from samples import PETS, RENT, assert_tiles

import topicalign as ta

HEADER = "| Item | Fee |\n"
TABLE = HEADER + "|---|---|\n" + "".join(f"| Lost key {i}. Or a fob. | {i} |\n" for i in range(9))
CODE = "```python\n" + "".join(f"def pay_{i}():\n    return {i}\n\n" for i in range(9)) + "```\n"


def lease(block):
    return f"# Lease\n\n## Fees\n\n{RENT}\n\n{block}\n{PETS}"


@pytest.mark.parametrize("block", [TABLE, CODE])
@pytest.mark.parametrize("spare", [-1, 0, 5, 100])
def test_a_block_that_fits_stays_whole(block, spare, tmp_path):
    (tmp_path / "lease.md").write_bytes(lease(block).encode())
    for document in (lease(block), tmp_path / "lease.md"):
        segments = ta.segment(document, max_size=len(block) + spare, min_size=200).segments
        assert any(block.strip() in segment.text for segment in segments)
        assert max(len(segment.embed_text) for segment in segments) <= len(block) + spare


@pytest.mark.parametrize("block", [TABLE, CODE])
def test_a_block_that_does_not_fit_is_cut_between_lines(block):
    text = lease(block)
    segments = ta.segment(text, max_size=120).segments
    assert_tiles(segments, text)
    inside = [s for s in segments if 0 < s.span[0] - text.index(block) < len(block)]
    assert len(inside) >= 2
    for segment in inside:
        assert text[segment.span[0] - 1] == "\n"
        assert not segment.text.startswith(("|---", "```"))
        assert segment.cut == "size"


def test_a_cut_table_repeats_its_header_row_and_only_there():
    for segment in ta.segment(lease(TABLE), max_size=120).segments[1:]:
        header = HEADER if segment.text.startswith("| Lost") else ""
        assert segment.embed_text == "Lease > Fees\n\n" + header + segment.text


def test_the_heading_path_follows_the_outline():
    text = f"# Lease\n\n## Rent\n\n{RENT}\n\n## Animals\n\n{PETS}"
    rent, animals = ta.segment(text).segments
    assert rent.embed_text == rent.text
    assert animals.embed_text == "Lease\n\n## Animals\n\n" + PETS
    last = ta.segment(text, max_size=300).segments[-1]
    assert last.embed_text == "Lease > Animals\n\n" + last.text


def test_a_path_too_long_for_the_chunk_loses_its_outer_headings():
    text = f"# {'Residential tenancy agreement ' * 2}\n\n## Rent\n\n{RENT}"
    last = ta.segment(text, max_size=100).segments[-1]
    assert last.embed_text == "Rent\n\n" + last.text


def test_a_heading_stays_with_what_follows():
    text = f"## Rent\n\n{RENT[:135]}\n\n## Late rent\n\n{RENT[136:]}"
    for segment in ta.segment(text, max_size=170).segments:
        assert not segment.text.rstrip().endswith(("## Rent", "## Late rent"))


def test_overlap_repeats_whole_words_and_leaves_the_text_alone():
    first, second = ta.segment(RENT + " " + PETS, overlap=20).segments
    assert (first.embed_text, second.text) == (first.text, PETS)
    assert second.embed_text == "by bank transfer. " + PETS


def test_overlap_without_spaces():
    _, second = ta.segment("租客每月支付租金。" * 8 + "花园里禁止遛狗。" * 8, overlap=3).segments
    assert second.embed_text == "租金。" + second.text
