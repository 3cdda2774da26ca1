"""`review` with a language model on its doubtful cells: a server, or recorded replies.

Run: python benchmarks/llm.py [terms] [contracts] [folders] [questions] [teaching] [OPTION]

With no option, the replies in llm_replies.json are replayed. A request that has none leaves its
cells as they were, and is counted. `--prompts` writes those requests to files, for a model that has
not seen the marks to answer, and `--record` adds its answers to the replies. `teaching` and
`--marks` need no model: the marks answer, which shows the most that the passages allow.
"""

import argparse
import json
import random
import re
import warnings
from collections import Counter
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from unittest.mock import patch

import review_data as data
from corpora import ROOT
from measuring import print_table

import topicalign as ta
from topicalign.llm.asking import Asker
from topicalign.llm.server import UnansweredError

REPLIES = Path(__file__).with_name("llm_replies.json")
SAMPLES = {"terms": 25, "contracts": 20}  # too few to teach, so no prompt hangs on another's reply
SEED = 0
FILE_CHARACTERS = 25_000
REPLY_LINE = re.compile(r"([0-9a-f]{8})((?: +[A-Z]\d+[yn]?)+)")
BY_HAND = """\
Each REQUEST below holds numbered passages of one document, and lettered topics. Judge each request
by itself. For each topic, choose the passage that states the topic itself most directly, or for a
question the one that decides it. Choose 0 if none does. A passage that only mentions the topic, or
is about something like it, does not count.

Write {name}.replies beside this file, with one line a request: its id, and then each letter with
its passage's number. Where the topic says "Answer: yes or no" and the number is not 0, add y or n:
0a1b2c3d A3 B0 C12y D7n
"""


class Replay:
    """Replies by a digest of the request's text, which is not kept."""

    def __init__(self):
        self.replies = json.loads(REPLIES.read_text("utf-8")) if REPLIES.exists() else {}
        self.lacking = {}

    def __call__(self, messages, schema):
        text = messages[-1]["content"]
        if (digest := sha256(text.encode()).hexdigest()[:8]) not in self.replies:
            self.lacking[digest] = text
            raise UnansweredError("no reply is recorded")
        return {
            letter: {"reason": "", "passage": int(n), "answer": {"y": "yes", "n": "no"}.get(a, "")}
            for letter, n, a in re.findall(r"([A-Z])(\d+)([yn]?)", self.replies[digest])
        }

    def record(self, folder):
        for file in sorted(folder.glob("*.replies")):
            for line in filter(None, map(str.strip, file.read_text("utf-8").splitlines())):
                if not (found := REPLY_LINE.fullmatch(line)):
                    raise SystemExit(f"{file}: {line!r} is not like 0a1b2c3d A3 B0 C12y")
                self.replies[found[1]] = " ".join(found[2].split())
        REPLIES.write_text(json.dumps(self.replies, indent=0, sort_keys=True) + "\n", "utf-8")

    def write_lacking(self, folder):
        """In the order of their digests, which parts the requests of one document."""
        files = []
        for digest, text in sorted(self.lacking.items()):
            request = f"\n===== REQUEST {digest}\n{text}\n"
            name = sha256(request.encode()).hexdigest()[:6]
            roomy = (file for file in files if len(file[1]) + len(request) <= FILE_CHARACTERS)
            if (file := next(roomy, None)) is None:
                files.append(file := [name, BY_HAND.format(name=name)])
            file[1] += request
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files:
            (folder / f"{name}.txt").write_text(text, "utf-8")
        size = sum(len(text) for _, text in files)
        print(f"Wrote {len(self.lacking)} requests in {len(files)} files, {size:,} characters.")


class Marks:
    """A reader that is never wrong. `marked` pairs each text with its spans by topic."""

    def __init__(self, marked):
        self.documents = []
        for text, by_topic in marked:
            place = [0, *accumulate(not character.isspace() for character in text)]
            spans = {
                name: [(place[start], place[min(end, len(text))]) for start, end in marks]
                for name, marks in by_topic.items()
            }
            self.documents.append(("".join(text.split()), spans))

    def __call__(self, messages, schema):
        text = messages[-1]["content"]
        passages = ["".join(p.split()).rstrip("…") for p in re.findall(r"(?m)^\[\d+\] (.*)", text)]
        whole, spans = max(self.documents, key=lambda d: sum(p in d[0] for p in passages))
        shown = [(at := whole.find(p), at + len(p) * (at >= 0)) for p in passages]
        reply = {}
        for letter, wording in re.findall(r'(?m)^([A-Z])\. "(.*)', text):
            marks = spans[max((name for name in spans if wording.startswith(name)), key=len)]
            right = (n for n, span in enumerate(shown, 1) if data.shows(span, marks))
            reply[letter] = {"reason": "", "passage": next(right, 0)}
        return reply


def reviewed(documents, checklist, llm, tally):
    """The result without the model and with it. `tally` counts what was sent."""
    prepare = Asker.replies

    def counting(asker, requests, *rest):
        tally["sent"] += sum(len(r.instructions) + len(r.text) for r in requests)
        return prepare(asker, requests, *rest)

    with patch.object(Asker, "replies", counting):
        after = ta.review(documents, checklist, llm=llm)
    cells = [cell for row in after.topics for cell in row.coverage.values()]
    tally.update(
        cells=len(cells),
        asked=sum(bool(cell.llm or cell.llm_error) for cell in cells),
        unanswered=len(after.llm_errors),
        whole=len(checklist) * sum(len(document.text) for document in after.documents),
    )
    return ta.review(documents, checklist), after


def row(name, before, after, tally):
    asked, share = 100 * tally["asked"] / tally["cells"], tally["whole"] / max(tally["sent"], 1)
    return [
        name,
        tally["cells"],
        asked,
        tally["unanswered"],
        before,
        after,
        tally["sent"],
        f"1/{share:.0f}",
    ]


def marked_set(name, llm, size=None, label=None):
    records, checklist = data.load(name)
    records, tally = random.Random(SEED).sample(records, size or SAMPLES[name]), Counter()
    llm = llm or Marks((record["text"], record["topics"]) for record in records)
    results = reviewed(data.unmarked(records), checklist, llm, tally)
    scores = (data.review_f1(data.marked_cells(result, records, checklist)) for result in results)
    return row(label or f"{name}, F1", *scores, tally)


def teaching():
    size = len(data.load("terms")[0])
    taught = marked_set("terms", None, size, "all terms by the marks, F1")
    with patch("topicalign.llm.triage.LARGE", size + 1):
        return [taught, marked_set("terms", None, size, "the same, with no teaching")]


def folder_set(name, llm):
    """A question's cell is right if it says yes, no or nothing as the label does."""
    key, tally, right = "topics" if name == "folders" else "questions", Counter(), [0, 0]
    for folder in sorted((ROOT / "folders").iterdir()):
        documents = ta.read(folder / "docs")
        truth = json.loads((folder / "truth.json").read_bytes())[key]
        labels = {d.id: {t: by[Path(d.id).name] for t, by in truth.items()} for d in documents}
        if key == "topics":
            labels = {
                d.id: {t: data.quoted_marks(d, q) for t, q in labels[d.id].items()}
                for d in documents
            }
        model = llm or Marks((document.text, labels[document.id]) for document in documents)
        for side, result in enumerate(reviewed(documents, list(truth), model, tally)):
            right[side] += sum(
                (data.is_right if key == "topics" else says)(cell, labels[id][topic.label])
                for topic in result.topics
                for id, cell in topic.coverage.items()
            )
    return row(f"{name}, cells right", *(100 * count / tally["cells"] for count in right), tally)


def says(cell, label):
    said = "missing" if cell.verdict == "missing" else cell.value and cell.value.normal
    return said == (label["answer"] or "missing")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=[*SAMPLES, "folders", "questions"])
    parser.add_argument("--llm", nargs=2, metavar=("MODEL", "URL"))
    parser.add_argument("--prompts", type=Path, metavar="FOLDER")
    parser.add_argument("--record", type=Path, metavar="FOLDER")
    parser.add_argument("--marks", action="store_true")
    options, replay = parser.parse_args(), Replay()
    warnings.simplefilter("ignore", ta.TopicAlignWarning)
    if options.record:
        replay.record(options.record)
    llm = ta.LLM(options.llm[0], url=options.llm[1]) if options.llm else replay
    llm = None if options.marks else llm

    def rows():
        for name in options.sets:
            if name == "teaching":
                yield from teaching()
            elif name in SAMPLES:
                yield marked_set(name, llm)
            elif llm or name == "folders":
                yield folder_set(name, llm)

    header = "Set", "Cells", "Asked, %", "Unanswered", "Without", "With", "Characters sent"
    print_table([*header, "Of every topic on every whole text"], rows())
    if options.prompts:
        replay.write_lacking(options.prompts)


if __name__ == "__main__":
    main()
