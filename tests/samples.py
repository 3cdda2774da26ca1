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


def tracked_wording(path, without, part="word/document.xml"):
    """A Word file's paragraphs, with its tracked changes of one kind, "ins" or "del", taken out."""
    from zipfile import ZipFile

    from lxml import etree

    with ZipFile(path) as archive:
        root = etree.fromstring(archive.read(part))
    w = {"namespaces": {"w": root.nsmap["w"]}}
    # LibreOffice saves equal words that went and came as a move.
    gone = f"*[self::w:{without} or self::w:{'moveTo' if without == 'ins' else 'moveFrom'}]"
    text = ""
    for paragraph in root.xpath(f"//w:p[not(ancestor::w:tr/w:trPr/{gone})]", **w):
        runs = f".//w:r[not(ancestor::{gone})]/*[self::w:t or self::w:delText]/text()"
        text += "".join(paragraph.xpath(runs, **w))
        text += "" if paragraph.xpath(f"w:pPr/w:rPr/{gone}", **w) else "\n"
    return text.removesuffix("\n").split("\n")
