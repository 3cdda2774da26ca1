"""Transcripts: each speaker's label opens a paragraph, and is no part of what was said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from topicalign.documents.document import Cue
from topicalign.documents.structure.draft import Draft, Paragraph, trim

NAME = r"[^\W\d_a-z][\w.'’-]{0,24}+(?: [^\W_a-z][\w.'’-]{0,24}+){0,3}"
_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_LINE_LABEL = re.compile(
    rf"""\n[ \t]*+(?P<label>
      \(?(?P<before>{_CLOCK})\)?[ \t-]{{1,4}}(?=[^:\n]{{1,60}}:))?
      (?P<name>{NAME})
      (?:[ \t]++[\[(]?(?P<after>{_CLOCK})[\])]?(?::|(?=[ \t\r]*+\n))|[ \t]{{0,3}}:(?=\s)|：)\s*+""",
    re.VERBOSE,
)
# A time in square brackets is a label even in the middle of a line.
_TIMED_LABEL = re.compile(rf"\[(?P<time>{_CLOCK})\]\s*+(?:(?P<name>{NAME}) {{0,3}}[:：]\s*+)?")

_FEWEST_TIMED = 2
_FEWEST_UNTIMED = 4
_LEAST_SHARE = 0.3  # of the paragraphs; a form has a few lines like "Name:" too


class _Label(NamedTuple):
    start: int
    end: int
    speaker: str | None
    clock: str | None


def mark_turns(draft: Draft, body: str) -> bool:
    """If the draft is a transcript, give it its turns and times, and say so."""
    labels = _find_labels(body)
    if not _is_transcript(labels, len(draft.paragraphs)):
        return False
    paragraphs: list[Paragraph] = []
    pending = labels[::-1]
    for paragraph in draft.paragraphs:
        inside = []
        while pending and pending[-1].start < paragraph.end:
            inside.append(pending.pop())
        paragraphs += _split(paragraph, inside, body)
    draft.paragraphs = paragraphs
    draft.ignored += [(label.start, label.end) for label in labels]
    draft.speakers = {label.start: label.speaker for label in labels}
    draft.times = list(_cues(labels, len(body)))
    return True


def _find_labels(body: str) -> list[_Label]:
    if ":" not in body and "：" not in body:
        return []
    labels = [_Label(*m.span(), m["name"], m["time"]) for m in _TIMED_LABEL.finditer(body)]
    if len(labels) >= _FEWEST_TIMED:
        return labels
    # Positions are one too high, for the line feed that is put in front.
    return [
        _Label(m.start("label" if m["label"] else "name") - 1, m.end() - 1, m["name"], clock)
        for m in _LINE_LABEL.finditer("\n" + body)
        for clock in [m["before"] or m["after"]]
    ]


def _is_transcript(labels: Sequence[_Label], paragraph_count: int) -> bool:
    if len(labels) < max(_FEWEST_TIMED, paragraph_count * _LEAST_SHARE):
        return False
    speakers = {label.speaker for label in labels}
    timed = all(label.clock for label in labels)
    return timed or (len(labels) >= _FEWEST_UNTIMED and 2 <= len(speakers) <= len(labels) / 2)


def _split(paragraph: Paragraph, labels: Sequence[_Label], body: str) -> Iterator[Paragraph]:
    starts = [paragraph.start, *(max(label.end, paragraph.start) for label in labels)]
    ends = [*(label.start for label in labels), paragraph.end]
    for start, end in zip(starts, ends, strict=True):
        first, last = trim(body, start, max(start, end))
        if first < last:
            yield replace(paragraph, start=first, end=last, bold_end=0)


def _cues(labels: Sequence[_Label], length: int) -> Iterator[Cue]:
    """A turn lasts until the next one starts. The end of the last is not known."""
    timed = [(label.start, _seconds(label.clock)) for label in labels if label.clock]
    for index, (start, seconds) in enumerate(timed):
        end, until = timed[index + 1] if index + 1 < len(timed) else (length, seconds)
        yield Cue((start, end), seconds, max(seconds, until))


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))
