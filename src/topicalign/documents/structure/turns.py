"""Transcripts: each speaker's label opens a paragraph, and is no part of what was said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from topicalign.documents.document import Cue
from topicalign.documents.structure.draft import Draft, Paragraph, trim
from topicalign.documents.structure.wording import ASIDE

# Such as "Ines", "Speaker 2", "Ana de Souza", "Doe, Jane" or "Bo Li (she/her)".
_WORD = r"[\w.'’-]{0,24}+"
NAME = rf"[^\W\d_a-z]{_WORD}(?:,?[ ](?:[dv][a-z]{{1,2}}[ ])?[^\W_a-z]{_WORD}){{0,3}}"
_REMARK = r"(?:[ ]\([^\d()\n]{1,30}\))?"
_CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?"
_TIME = rf"[\[(]?(?P<time>{_CLOCK})[\])]?"
_SPEAKER = rf"\[?(?P<name>{NAME}){_REMARK}\]?"
_COLON = r"(?:[ \t]{0,3}:(?=\s)|：)"
_LINE_END = r"[ \t\r]*+\n"
# Labels as meeting tools and typists write them. A time in square brackets may be in mid-line.
_FORMS = (
    rf"\n[ \t]*+(?P<label>{_SPEAKER}:?[ \t]++{_TIME}(?:(?<=\])|:|(?={_LINE_END})))",
    rf"\n[ \t]*+(?P<label>{_TIME} --> {_CLOCK}{_LINE_END}{_SPEAKER})(?={_LINE_END})",
    rf"(?P<label>\[(?P<time>{_CLOCK})\](?:\s*+{_SPEAKER}{_COLON})?)",
    rf"\n[ \t]*+(?P<label>{_TIME}[ \t-]{{1,4}}(?:From )?{_SPEAKER}(?: to {NAME})?{_COLON})",
    rf"\n[ \t]*+(?P<label>(?:{_TIME}{_LINE_END}\s*+)?{_SPEAKER}{_COLON})",
    rf"\n[ \t]*+(?P<label>{_TIME})(?={_LINE_END})",
)
_SPACE = re.compile(r"\s+")

_FEWEST_TURNS = 2
_LEAST_SHARE = 0.25  # of the paragraphs; a form has a few lines like "Name:" too


class _Label(NamedTuple):
    start: int
    end: int
    speaker: str | None
    clock: str | None


def mark_turns(draft: Draft, body: str) -> bool:
    """If the draft is a transcript, give it its turns and times, and say so."""
    labels = _find_labels(body, len(draft.paragraphs))
    if not labels:
        return False
    paragraphs: list[Paragraph] = []
    pending = labels[::-1]
    inside: list[_Label] = []
    for paragraph in draft.paragraphs:
        inside = [label for label in inside if label.end > paragraph.start]  # over several lines
        while pending and pending[-1].start < paragraph.end:
            inside.append(pending.pop())
        paragraphs += _split(paragraph, inside, body)
    draft.paragraphs = paragraphs
    draft.ignored += [(label.start, label.end) for label in labels]
    draft.speakers = {label.start: label.speaker for label in labels}
    draft.times = list(_cues(labels, len(body)))
    return True


def _find_labels(body: str, paragraph_count: int) -> list[_Label]:
    """The labels of the first form that makes the text a transcript."""
    needed = max(_FEWEST_TURNS, paragraph_count * _LEAST_SHARE)
    if body.count(":") + body.count("：") < needed:
        return []
    lined = "\n" + body
    for form in _FORMS:
        labels = [_label(match) for match in re.finditer(form, lined)]
        if len(labels) < needed:
            continue
        labels = [label for label in labels if not ASIDE.match(f"{label.speaker}:")]
        if len(labels) >= needed and _are_turns(labels, len(body)):
            return labels
    return []


def _label(match: re.Match[str]) -> _Label:
    """Positions in the match are one too high, for the line feed that was put in front."""
    groups = match.groupdict()
    start, end = match.span("label")
    if space := _SPACE.match(match.string, end):
        end = space.end()
    return _Label(start - 1, end - 1, groups.get("name"), groups.get("time"))


def _are_turns(labels: Sequence[_Label], length: int) -> bool:
    """Without times, speakers must come back and talk throughout, unlike the fields of a form."""
    if all(label.clock for label in labels):
        return True
    longest = max(b - a for a, b in pairwise([0, *(label.start for label in labels), length]))
    return longest <= length / 2 and 2 <= len({turn.speaker for turn in labels}) <= len(labels) / 2


def _split(paragraph: Paragraph, labels: Sequence[_Label], body: str) -> Iterator[Paragraph]:
    starts = [paragraph.start, *(max(label.end, paragraph.start) for label in labels)]
    ends = [*(label.start for label in labels), paragraph.end]
    for start, end in zip(starts, ends, strict=True):
        first, last = trim(body, start, max(start, end))
        if first < last:
            yield replace(paragraph, start=first, end=last, bold_end=0)


def _cues(labels: Sequence[_Label], length: int) -> Iterator[Cue]:
    """A turn lasts until the next one starts. The end of the last is not known."""
    timed = [(label.start, seconds(label.clock)) for label in labels if label.clock]
    for index, (start, since) in enumerate(timed):
        end, until = timed[index + 1] if index + 1 < len(timed) else (length, since)
        yield Cue((start, end), since, max(since, until))


def seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 3)
