"""Model-written passages on three unrelated subjects, and checks that many tests share."""

RENT = " ".join(
    f"The tenant pays rent instalment {i} to the landlord by bank transfer." for i in range(8)
)
PETS = " ".join(
    f"Dogs and cats stay on a leash in garden area {i} and are fed indoors." for i in range(8)
)
FIRE = " ".join(
    f"Smoke alarm {i} and the fire extinguisher are inspected every spring." for i in range(8)
)


def assert_tiles(segments, text):
    position = 0
    for segment in segments:
        start, end = segment.span
        assert position == start < end
        assert segment.text == text[start:end]
        position = end
    assert position == len(text)


def topic_of(alignment, document, words):
    """The topic of the passage that holds `words`, in the document at that position."""
    found = [s.topic for s in alignment.documents[document].segments if words in s.text]
    assert len(set(found)) == 1, f"{words!r} is in passages of the topics {found}"
    return found[0]


def verdicts(topic):
    return [cell.verdict for cell in topic.coverage.values()]


def cuts(document):
    return [(segment.span, segment.topic) for segment in document.segments]


def encoding(tokenizer):
    """A tokenizer that can encode, on either line of `tokenizers`."""
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
