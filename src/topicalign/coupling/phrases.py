"""Runs of words that act as one term: names, hyphenated compounds and recurring phrases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import groupby, pairwise

from topicalign.coupling.words import Sentences, Word

# The words as written, but for the last one's lemma: ("derivative", "work").
Phrase = tuple[str, ...]

MAX_WORDS = 4
# A recurring phrase must make up this share of its words' uses (Dice's coefficient).
COHESION = 0.5

_HYPHENS = frozenset("-\u2010\u2011")
_JOINT = re.compile(r"[-\u2010\u2011]|\s+")
# These are terms, since a contract turns on them, but "tenant shall" is none.
_MODALS = frozenset({"can", "may", "might", "must", "shall", "will"})


def find_phrases(text: str, sentences: Sentences, language: str) -> set[Phrase]:
    """The phrases that one text gives evidence for."""
    found: set[Phrase] = set()
    recurring: defaultdict[Phrase, list[Sequence[Word]]] = defaultdict(list)
    uses: Counter[str | None] = Counter()
    # A sentence said twice is no evidence that its words belong together.
    for sentence in {tuple(word.form for word in s): s for s in sentences}.values():
        uses.update(word.lemma for word in sentence)
        # German capitalises every noun, and a title every word.
        has_names = language != "de" and any(w.lemma and not w.capital for w in sentence)
        for run in _runs(text, sentence):
            found.update(_compounds(text, run))
            if has_names:
                found.update(map(phrase_of, _names(text, run[run[0] is sentence[0] :])))
            # A phrase ends its run, unless it is a name that opens the sentence.
            tails = [run[-size:] for size in range(2, min(len(run), MAX_WORDS) + 1)]
            opening = _names(text, run) if has_names and run[0] is sentence[0] else ()
            for words in tails + [name for name in opening if name[-1] is not run[-1]]:
                recurring[phrase_of(words)].append(words)
    return found | {
        phrase
        for phrase, runs in recurring.items()
        if len(runs) > 1
        and len(runs) * len(phrase) >= COHESION * sum(uses[word.lemma] for word in runs[0])
        and not _reads_as_clause(text, runs)
    }


def join_phrases(text: str, sentences: Sentences, phrases: Set[Phrase]) -> Sentences:
    """The sentences with each phrase as one word. The earliest, then the longest, wins."""
    sizes: defaultdict[str, set[int]] = defaultdict(set)
    for phrase in phrases:
        sizes[phrase[0]].add(len(phrase))
    joined = []
    for sentence in sentences:
        words: list[Word] = []
        for at, word in enumerate(sentence):
            if words and word.end <= words[-1].end:
                continue
            words.append(word)
            for size in sorted(sizes.get(word.form, ())):
                run = sentence[at : at + size]
                if phrase_of(run) in phrases and all(_adjoin(text, *p) for p in pairwise(run)):
                    form = " ".join(part.form for part in run)
                    words[-1] = Word(
                        word.start, run[-1].end, form, " ".join(phrase_of(run)), word.capital
                    )
        joined.append(words)
    return joined


def phrase_of(words: Sequence[Word]) -> Phrase:
    return (*(word.form for word in words[:-1]), words[-1].lemma or words[-1].form)


def _adjoin(text: str, first: Word, second: Word) -> bool:
    return _JOINT.fullmatch(text, first.end, second.start) is not None


def _runs(text: str, sentence: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Stretches of two terms or more, with no stop word or punctuation among them."""
    run: list[Word] = []
    for word in sentence:
        is_part = word.lemma is not None and word.form not in _MODALS
        if run and not (is_part and _adjoin(text, run[-1], word)):
            if len(run) > 1:
                yield run
            run = []
        if is_part:
            run.append(word)
    if len(run) > 1:
        yield run


def _compounds(text: str, run: Sequence[Word]) -> Iterator[Phrase]:
    start = 0
    for end, word in enumerate(run, 1):
        if end == len(run) or text[word.end] not in _HYPHENS:
            if 1 < end - start <= MAX_WORDS:
                yield phrase_of(run[start:end])
            start = end


def _names(text: str, run: Sequence[Word]) -> Iterator[list[Word]]:
    for capital, group in groupby(run, lambda word: text[word.start : word.end].istitle()):
        if capital and 1 < len(words := list(group)) <= MAX_WORDS:
            yield words


def _reads_as_clause(text: str, runs: Sequence[Sequence[Word]]) -> bool:
    """Whether it looks like "tenants pay", "John Daly said" or "tenant pays"."""
    *modifiers, head = runs[0]
    if all(run[-1].capital for run in runs):
        return False
    if any(word.form == f"{word.lemma}s" for word in modifiers):
        return True
    if all(run[-2].capital for run in runs) and head.form not in (head.lemma, f"{head.lemma}s"):
        return True
    return all(
        last.form != last.lemma and text[last.end : last.end + 1].isspace() for *_, last in runs
    )
