"""SRT and WebVTT captions: running speech, with its times and speakers."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from topicalign.documents.decoding import decode_document
from topicalign.documents.document import Cue
from topicalign.documents.formats import Context
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft, Paragraph
from topicalign.documents.structure.turns import NAME, seconds
from topicalign.documents.structure.wording import ends_with_stop

# Numbers and blank lines are left out of cues so often that each cue is found by its times.
_CLOCK = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,3})?|\d\d?:\d\d:\d\d:\d{3}"
_TIMES = re.compile(rf"^[ \t]*+({_CLOCK})[ \t]*+--?>[ \t]*+({_CLOCK})(?![\d:]).*", re.MULTILINE)
_BROKEN_TIMES = re.compile(r"^[ \t]*+\d++:\S*+[ \t]*+-->.*", re.MULTILINE)
_CUE_NUMBER = re.compile(r"(?:^|\n)[ \t]*+\d++[ \t]*+\n\Z")
_LONE_NUMBER = re.compile(r"\n[ \t]*+\n[ \t]*+\d++\s*+\Z")
# Only the tags that captions have: any other angle bracket was said.
_TAG = re.compile(
    r"</?(?:[biuc]|v|ruby)(?:\.[^\s<>]*+)?>|<rt>[^<>]*+</rt>|<[\d:.]{9,13}>"
    r"|</?(?:font|lang|span)\b[^<>]*+>|\{\\[^{}]{0,80}\}|\{/?[biu]\}",
    re.IGNORECASE,
)
_LINE_END = re.compile(r"\n|<br ?/?>|\\N", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]++)>")
_SPEAKER = re.compile(rf"(?:>>\s*)?(?P<name>{NAME}):\s+|>>\s*")
_SOUND = re.compile(r"\[[^\[\]]{1,80}\]|[♪♫]+")

_ROLLING_GAP = 0.1  # seconds; after a longer one, a repeated line was really said twice
_PAUSE = 3.0  # seconds of silence after a sentence that start a paragraph


class _Line(NamedTuple):
    text: str
    start: float
    end: float
    voice: str | None


def read(data: bytes, context: Context) -> Draft:
    draft = Draft("", [])
    parts: list[str] = []
    length, speaker = 0, None
    lines = list(_new_lines(_captions(decode_document(data, context.name, context.charset))))
    names = [label["name"] for line in lines if (label := _SPEAKER.match(line.text))]
    has_labels = len(names) > len(set(names))  # a lone "Remember:" is no speaker
    for previous, line in zip([None, *lines], lines, strict=False):
        label = _SPEAKER.match(line.text) if has_labels else None
        name = line.voice or (label["name"] if label else speaker)
        is_turn = name != speaker or (label is not None and name is None)
        paused = previous and line.start - previous.end > _PAUSE and ends_with_stop(previous.text)
        text = line.text[label.end() :] if label and label.end() < len(line.text) else line.text
        gap = "" if previous is None else "\n\n" if is_turn or paused else " "
        start, length = length + len(gap), length + len(gap) + len(text)
        parts += (gap, text)
        if gap != " ":
            draft.paragraphs.append(Paragraph(start, length))
        if is_turn:
            speaker = draft.speakers[start] = name
        draft.paragraphs[-1].end = length
        draft.times.append(Cue((start, length), line.start, line.end))
    draft.text = "".join(parts)
    draft.ignored = [sound.span() for sound in _SOUND.finditer(draft.text)]
    return draft


def _captions(text: str) -> Iterator[list[_Line]]:
    """The lines of each cue."""
    header, *pieces = _TIMES.split(text)
    is_webvtt = header.lstrip().startswith("WEBVTT")
    if not pieces and header.strip() and not is_webvtt:
        raise ContentError("has no cue times, so it is not captions. Correct its extension.")
    is_numbered = bool(_CUE_NUMBER.search(header))
    for at in range(0, len(pieces), 3):
        start, end, payload = _seconds(pieces[at]), _seconds(pieces[at + 1]), pieces[at + 2]
        if at + 3 < len(pieces):  # the next cue's number is no speech
            counts_on = is_numbered or payload.endswith(f"\n{at // 3 + 2}\n")
            payload = (_CUE_NUMBER if counts_on else _LONE_NUMBER).sub("", payload)
            payload = payload if is_webvtt else _LONE_NUMBER.sub("", payload)
        if broken := _BROKEN_TIMES.search(payload):
            raise ContentError(f"has a broken cue ({broken[0].strip()[:60]}). Repair its times.")
        if is_webvtt:  # notes and the next cue's name follow a blank line
            payload = payload.partition("\n\n")[0]
        parts = _VOICE.split(payload)
        yield [
            _Line(said, start, end, voice and html.unescape(voice).strip())
            for voice, speech in zip([None, *parts[1::2]], parts[::2], strict=True)
            for line in _LINE_END.split(speech)
            if (said := " ".join(html.unescape(_TAG.sub("", line)).split()))
        ]


def _seconds(clock: str) -> float:
    return seconds(".".join(clock.rsplit(":", 1)) if clock.count(":") == 3 else clock)


def _new_lines(captions: Iterable[list[_Line]]) -> Iterator[_Line]:
    """Each line once. Live captions roll up, so that a cue opens with the last one's lines."""
    shown: list[tuple[str, str | None]] = []
    shown_until = 0.0
    for lines in filter(None, captions):
        said = [(line.text, line.voice) for line in lines]
        texts, before = [text for text, _ in said], [text for text, _ in shown]
        counts = range(len(lines), 0, -1) if lines[0].start - shown_until <= _ROLLING_GAP else ()
        repeated = next((count for count in counts if before[-count:] == texts[:count]), 0)
        if repeated and said[0][1] not in (None, shown[-repeated][1]):
            repeated = 0  # another voice says the same
        yield from lines[repeated:]
        shown, shown_until = said, lines[0].end
