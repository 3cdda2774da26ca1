"""Pairs from the public question sets, and yes/no questions made by a pattern."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sklearn.feature_extraction.text import TfidfVectorizer

from topicalign.review.cross_encoder import Pair
from training.corpora import records
from training.rerank.tuning import Group, Labelled

_UNSEEN = 150
_SENTENCE_END = re.compile(r"(?<=[a-z)][.;])\s+(?=[A-Z(])|\n+")
_MODAL = re.compile(
    r"(?P<subject>You|We|Users|(?:The|Each|Such) (?:\w+ ){0,1}\w+|[A-Z]\w+) "
    r"(?P<modal>may|can|must|shall|will) (?P<not>not )?(?P<deed>[a-z]+ [^,;:()]{12,90})[,.;]"
)
# For each modal: its questions, with whether the plain sentence answers yes; and its denials.
_PERMITTED = (
    [("Can {} {}?", True), ("Would it be all right for {} to {}?", True),
     ("Is it forbidden for {} to {}?", False), ("Is it against the rules for {} to {}?", False)],
    ["may not", "cannot", "shall not", "must not", "must never", "will not be allowed to",
     "shall have no right to"],
)  # fmt: skip
_REQUIRED = (
    [("Must {} {}?", True), ("Is it required that {} {}?", True), ("Will {} have to {}?", True),
     ("Is it optional for {} to {}?", False)],
    ["need not", "shall not be required to", "will have no obligation to", "will not have to"],
)  # fmt: skip
_FORETOLD = [("Will {} {}?", True), ("Is it true that {} won't {}?", False)], [
    "will not", "will never", "won't"
]  # fmt: skip
_MOODS = {"may": _PERMITTED, "can": _PERMITTED, "must": _REQUIRED, "shall": _REQUIRED}


def public_groups(rng: random.Random) -> list[Group]:
    """The counts give each set about the share of a short training that its variety is worth."""
    sources = (
        (_answered("boolq"), 2600),
        (_answered("nda-questions"), 900),
        (_sharc(), 700),
        (_by_question("privacy-questions", rng), 700),
        (_by_question("acord", rng), 200),
        (_against_rivals("tosdr", rng), 1100),
        (_against_rivals("ledgar", rng), 400),
        (_against_rivals("maud", rng), 60),
        (_patterned(rng), 1700),
    )
    groups = []
    for source, count in sources:
        found = list(source)
        groups += rng.sample(found, min(count, len(found)))
    rng.shuffle(groups)
    return groups


def unseen_questions(rng: random.Random, seen: Iterable[Group]) -> list[Labelled]:
    """People's questions that tuning did not draw: as many of each answer from each set."""
    drawn, found = {each.pair.query for group in seen for each in group}, []
    for source in (_answered("boolq"), _sharc()):
        fresh = [each for (each,) in source if each.pair.query not in drawn]
        for answer in ("yes", "no"):
            own = [each for each in fresh if each.answer == answer]
            found += rng.sample(own, min(len(own), _UNSEEN))
    return found


def _labelled(question: str, text: str, answer: str, most: int = 330) -> Labelled:
    """A long text gives the sentences that share most with the question, in their order."""
    sentences = [" ".join(s.split()) for s in _SENTENCE_END.split(text) if s.strip()]
    wanted = set(re.findall(r"\w{3,5}", question.lower()))
    shared = [len(wanted & set(re.findall(r"\w{3,5}", s.lower()))) for s in sentences]
    kept: list[int] = []
    for at in sorted(range(len(sentences)), key=lambda at: -shared[at]):
        if not kept or sum(len(sentences[k]) for k in (*kept, at)) <= most:
            kept.append(at)
    return Labelled(Pair(question, " ".join(sentences[at] for at in sorted(kept))), answer)


def _answered(corpus: str) -> Iterator[Group]:
    """As many of each answer as of the rarest, but half as many that are irrelevant."""
    by_answer = defaultdict(list)
    for record in records(corpus):
        by_answer[record["answer"]].append(record)
    count = len(by_answer["no"])
    for answer, found in by_answer.items():
        step = len(found) / (count // 2 if answer == "irrelevant" else count)
        for record in (found[int(at * step)] for at in range(int(len(found) / step))):
            question = record["question"] + "?" * (record["question"][-1] not in ".?")
            yield [_labelled(question, record["text"], answer)]


def _sharc() -> Iterator[Group]:
    for record in records("sharc"):
        if record["answer"] != "relevant" and len(record["question"] + record["text"]) < 380:
            yield [_labelled(record["question"], record["text"], record["answer"])]


def _by_question(corpus: str, rng: random.Random) -> Iterator[Group]:
    """A relevant passage, and one that people judged irrelevant to the same question."""
    texts = defaultdict(list)
    for record in records(corpus):
        texts[record["question"], record["answer"]].append(record["text"])
    for (question, answer), own in texts.items():
        if answer == "relevant" and (others := texts.get((question, "irrelevant"))):
            for text in rng.sample(own, min(len(own), 5)):
                rival = _labelled(question, rng.choice(others), "irrelevant")
                yield [_labelled(question, text, answer), rival]


def _against_rivals(corpus: str, rng: random.Random) -> Iterator[Group]:
    """These sets have no wrong passages, so one of an unlike question that shares words serves."""
    found = [record for record in records(corpus) if record.get("approved", True)]
    questions = sorted({record["question"] for record in found})
    words = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    texts, asked = words.fit_transform(r["text"] for r in found), words.transform(questions)
    for question, vector in zip(questions, asked, strict=True):
        likeness = dict(zip(questions, (asked @ vector.T).toarray().ravel(), strict=True))
        order = (-(texts @ vector.T).toarray().ravel()).argsort(kind="stable")
        rivals = [found[at] for at in order if likeness[found[at]["question"]] < 0.15][:200]
        own = [record for record in found if record["question"] == question]
        for record in rng.sample(own, min(len(own), 10)):
            rival = _labelled(question, rng.choice(rivals)["text"], "irrelevant")
            yield [_labelled(question, record["text"], record["answer"]), rival]


def _patterned(rng: random.Random) -> Iterator[Group]:
    """A sentence and its denial under one question, so that only the denial tells them apart."""
    seen = set()
    for record in records("policies") + records("agreements")[::8]:
        for sentence in _SENTENCE_END.split(re.sub(r"(?<=\w)\n(?=\w)", " ", record["text"])):
            found = _MODAL.match(sentence) if len(sentence) < 200 else None
            if not found or found["deed"][:25] in seen or re.search(r"\b(no|only|if)\b", found[0]):
                continue
            seen.add(found["deed"][:25])
            questions, denials = _MOODS.get(found["modal"], _FORETOLD)
            subject = {"You": "I", "We": "they"}.get(found["subject"], found["subject"].lower())
            deed = " ".join(found["deed"].replace("your", "my").split()[: rng.randint(3, 8)])
            pattern, agrees = rng.choice(questions)
            question, rest = pattern.format(subject, deed), sentence[found.start("deed") :]
            modals = (found["modal"], agrees), (rng.choice(denials), not agrees)
            yield [
                _labelled(question, f"{found['subject']} {modal} {rest}", "yes" if yes else "no")
                for modal, yes in modals
            ]
