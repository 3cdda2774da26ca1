"""SRT and WebVTT captions: running speech, with its times and speakers."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import webvtt

from topicalign.documents.decoding import decode
from topicalign.documents.document import Cue
from topicalign.documents.refusals import ContentError
from topicalign.documents.structure.draft import Draft, Paragraph
from topicalign.documents.structure.turns import NAME
from topicalign.documents.structure.wording import ends_with_stop

# Numbers and blank lines are left out of cues so often that each cue is found by its times.
_CLOCK = r"(?:\d{1,4}:)?\d\d?:\d\d?[.,]\d{1,3}"
_TIMES = re.compile(rf"^[ \t]*+({_CLOCK})[ \t]*+-->[ \t]*+({_CLOCK}).*", re.MULTILINE)
_CUE_NUMBER = re.compile(r"\n\d+[ \t]*\n$")
_SPEAKER = re.compile(rf"(?:>>\s*)?(?P<name>{NAME}):\s+|>>\s*")
_POSITION = re.compile(r"\{\\[^{}]{0,80}\}")
_SOUND = re.compile(r"\[[^\[\]]{1,80}\]|[♪♫]+")

_ROLLING_GAP = 0.1  # seconds; after a longer one, a repeated line was really said twice
_PAUSE = 3.0  # seconds of silence after a sentence that start a paragraph


class _Line(NamedTuple):
    text: str
    start: float
    end: float
    voice: str | None


def read(data: bytes) -> Draft:
    draft = Draft("", [])
    parts: list[str] = []
    length, speaker = 0, None
    lines = list(_new_lines(_captions(decode(data))))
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


def _captions(text: str) -> Sequence[webvtt.Caption]:
    """Write the cues out as regular WebVTT, which the library then reads."""
    header, *pieces = _TIMES.split(text + "\n\n")
    if not pieces and header.strip() and not header.lstrip().startswith("WEBVTT"):
        raise ContentError("has no cue times, so it is not captions. Correct its extension.")
    cues = []
    for start, end, rest in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        payload = _CUE_NUMBER.sub("\n", rest).removeprefix("\n").partition("\n\n")[0]
        if rest.startswith("\n\n") or not payload.strip():
            continue
        said = "\n".join(line for line in payload.split("\n") if line.strip())
        cues.append(f"{_regular(start)} --> {_regular(end)}\n{said}")
    try:
        return list(webvtt.from_string("\n\n".join(["WEBVTT", *cues]), strict=True).captions)
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise ContentError(f"has a broken cue ({error}). Repair it.") from None


def _regular(clock: str) -> str:
    whole, _, fraction = clock.replace(",", ".").partition(".")
    return ":".join(part.zfill(2) for part in whole.split(":")) + "." + fraction.ljust(3, "0")


def _new_lines(captions: Sequence[webvtt.Caption]) -> Iterator[_Line]:
    """Each line once. Live captions roll up, so that a cue opens with the last one's lines."""
    shown: list[str] = []
    shown_until = 0.0
    for caption in captions:
        start, end = (t.in_milliseconds() / 1000 for t in (caption.start_time, caption.end_time))
        said = html.unescape(_POSITION.sub("", caption.text))
        split = (line.split() for line in said.split("\n"))
        lines = [" ".join(words) for words in split if words]
        counts = range(len(lines), 0, -1) if start - shown_until <= _ROLLING_GAP else ()
        repeated = next((count for count in counts if shown[-count:] == lines[:count]), 0)
        yield from (_Line(line, start, end, caption.voice) for line in lines[repeated:])
        shown, shown_until = lines, end
