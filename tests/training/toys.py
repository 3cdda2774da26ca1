"""Small made-up corpora, in the form of the real ones, for every training script to read."""

import json
import lzma
import random
import re
import tomllib
from pathlib import Path

TRAINING = Path(__file__).parents[2] / "training"
MARKED = tomllib.loads((TRAINING / "marked_topics.toml").read_text(encoding="utf-8"))
# The file lists the contracts' topics first.
_FIRST_OF_NDAS = list(MARKED).index("No reverse engineering")
CONTRACT_TOPICS, NDA_TOPICS = list(MARKED)[:_FIRST_OF_NDAS], list(MARKED)[_FIRST_OF_NDAS:]

CLAUSES = {
    "Governing Law": "laws state courts govern jurisdiction venue construed conflict",
    "Confidentiality": "secret disclose confidential information recipient protect private",
    "Notices": "notice address mail courier written delivered receipt postage",
    "Severability": "invalid unenforceable provision remainder severed void illegal",
    "Force Majeure": "flood strike war earthquake delay excused storm riot",
    "Insurance": "policy insurer coverage premium certificate insured liability",
    "Indemnification": "indemnify defend harmless claims losses damages costs",
}
POLICY = {
    "Information we collect": "collect name email address device browser location",
    "Cookies": "cookies pixels tracking beacons session browser storage",
    "Sharing": "share partners vendors advertisers disclose affiliates sell",
    "Security": "encrypt safeguards breach password firewall secure protect",
    "Children": "children minors parents guardian thirteen consent age",
    "Retention": "retain delete archive period erase years backup",
}
ARTICLE = {
    "History": "founded century king war empire ancient settlers conquest",
    "Climate": "rain winter summer snow temperature humid wind frost",
    "Economy": "industry trade banks exports factories jobs income market",
    "Education": "schools university students college teachers library degree",
    "Transport": "railway airport buses roads harbour trams bridge ferry",
    "Culture": "music theatre festival museum painters poets dance opera",
}
PAPER = {
    "# Background": "burden disease previous studies prevalence unknown aim",
    "# Methods": "design protocol procedure conducted approved performed centre",
    "## Participants": "eligible adults recruited excluded enrolled consent aged",
    "## Randomization": "random allocation blocks envelopes blinded sequence assigned",
    "## Outcomes": "primary endpoint secondary measured score scale week",
    "## Statistical analysis": "regression variance test interval software power sample",
    "# Results": "mean lower higher significant difference percent compared",
    "# Discussion": "findings suggest limitation consistent explain however future",
    "# Conclusions": "conclude effective recommend safe practice overall benefit",
}
VALUES = {
    "Governing Law": ("The laws of Delaware govern this agreement.", "Delaware"),
    "Renewal Term": ("This agreement renews for terms of 2 years.", "2 years"),
    "Notice Period To Terminate Renewal": (
        "Either party may give notice 30 days before a renewal.",
        "30 days",
    ),
    "Agreement Date": ("This agreement is dated March 11, 1999.", "1999-03-11"),
}
chance = random.Random(0)


def sentence(words, frame="The Supplier shall {} the {} and {} of each {} with its {}."):
    return frame.format(*chance.choices(re.findall("[a-z]{3,}", words.lower()), k=5))


def prose(words, count):
    frame = "The {} of the {} and the {} is known for its {} and {}."
    return " ".join(sentence(words, frame) for _ in range(count))


def markdown(sections):
    parts = []
    for title, words in sections.items():
        if chance.random() < 0.9:
            heading = title if title.startswith("#") else f"## {title}"
            parts += [heading, prose(words, 3), prose(words, 2)]
    return "\n\n".join(parts)


def contract(topics=()):
    """Its text, and the marks of `topics`."""
    clauses = [(t, " ".join(sentence(words) for _ in range(10))) for t, words in CLAUSES.items()]
    for topic in (topic for topic in topics if chance.random() < 0.6):
        body = VALUES[topic][0] if topic in VALUES else sentence(" ".join([topic, *MARKED[topic]]))
        clauses.append((topic, body))
    chance.shuffle(clauses)
    text, marks = "SUPPLY AGREEMENT\n\n", {topic: [] for topic in topics}
    for number, (title, body) in enumerate(clauses, 1):
        text += f"{number}. {title.title()}\n\n"
        if title in marks and len(body) < 400:
            marks[title].append([len(text), len(text) + len(body)])
        text += f"{body}\n\n"
    return text, marks


def labelled(topics):
    text, marks = contract(topics)
    values = {topic: value for topic, (_, value) in VALUES.items() if marks.get(topic)}
    return {"text": text, "topics": marks, "values": values}


def questions(answers):
    for title, words in (POLICY | ARTICLE).items():
        for answer in answers:
            question = f"Is {title} about {chance.choice(words.split())}?"
            yield {"question": question, "text": prose(words, 1), "answer": answer}


def segmented(number):
    sentences, segments = [], []
    for label in chance.sample(list(ARTICLE), 3):
        end = len(sentences) + chance.randint(3, 6)
        segments.append({"start": len(sentences), "end": end, "label": label})
        sentences += [prose(ARTICLE[label], 1) for _ in range(len(sentences), end)]
    starts = [segment["start"] for segment in segments]
    record = {"sentences": sentences, "segments": segments, "paragraph_starts": starts}
    return {"id": f"Town{number}"} | record


def paraphrase():
    pairs = [("car", "automobile"), ("buy", "purchase"), ("house", "home"), ("big", "large")]
    one, other = chance.sample(pairs, 2)
    source, target = (["the", one[side], "and", "the", other[side], "."] for side in (0, 1))
    return {"source": source, "target": target, "sure": [[1, 1], [4, 4]]}


def folder(number, n_documents):
    """A line of the model-labelled folders."""
    sections = (POLICY, ARTICLE)[number % 2]
    texts, queries = [markdown(sections) for _ in range(n_documents)], {}
    for title in (*sections, "Parking"):
        found = [(at, re.search(f"{title}\n\n(.*)", text)) for at, text in enumerate(texts)]
        spans = [(at, *match.span(1)) for at, match in found if match]
        queries[title] = [[*span, "relevant"] for span in spans]
        queries[f"Is there {title}?"] = [[*span, chance.choice(["yes", "no"])] for span in spans]
    queries = dict(sorted(queries.items(), key=lambda pair: "?" in pair[0]))
    documents = [{"text": text} for text in texts]
    record = {"documents": documents, "queries": queries, "subjects": len(sections)}
    return {"kind": f"guide {number}"} | record


def evidence(record):
    subjects = list(record["queries"].items())[: record["subjects"]]
    return {title: [mark[:3] for mark in marks] for title, marks in subjects if marks}


def found_rows(record):
    return [
        {"label": title, "words": (POLICY | ARTICLE)[title], "support": [2, 2], "marks": marks}
        | {"has_extents": at % 2 == 0, "asked": [0, 1]}
        for at, (title, marks) in enumerate(evidence(record).items())
    ]


def grid(record):
    """Each subject is a topic, and then again a subtopic that repeats it."""
    rows = []
    for number, (title, marks) in enumerate(evidence(record).items()):
        cells = {at: [start, end, 3 * number, number] for at, start, end in marks}
        rows.append([title, [cells.get(at) for at in range(len(record["documents"]))]])
    repeats = [[len(rows) + at, at] for at in range(len(rows))]
    return {"topics": len(rows), "rows": rows * 2, "repeats": repeats}


def grades(record, line):
    """A row's heading is a good label, and any word of its sentence a bad one."""
    rows = []
    for title, spans in evidence(record).items():
        at, start, end = spans[0]
        words = re.compile(r"\w+").finditer(record["documents"][at]["text"], start, end)
        good, bad = [[at, start - 2 - len(title), start - 2]], [[at, *w.span()] for w in words]
        rows.append({"spans": spans, "good": good, "fair": bad[1:2], "bad": bad[2:]})
    return {"file": "part-1", "line": line, "rows": rows}


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = "".join(json.dumps(record) + "\n" for record in records).encode()
    path.write_bytes(lzma.compress(lines, preset=0) if path.suffix == ".xz" else lines)


def write_corpora(root):
    def documents(name, kind, count, make):
        records = ({"id": f"{name} {at}", "kind": kind} | make() for at in range(count))
        write(root / f"training/{name}.jsonl.xz", records)

    documents("contracts-labelled", "Supply", 40, lambda: labelled(CONTRACT_TOPICS))
    documents("ndas-labelled", "NDA", 24, lambda: labelled(NDA_TOPICS))
    documents("agreements", "employment", 40, lambda: {"text": contract()[0]})
    documents("policies", "Privacy Policy", 160, lambda: {"text": markdown(POLICY)})
    documents("articles", "Geography", 50, lambda: {"text": markdown(ARTICLE)})
    documents("papers", "Clinical trial", 60, lambda: {"text": markdown(PAPER)})
    passages = [{"topic": t, "text": sentence(" ".join(MARKED[t]))} for t in NDA_TOPICS * 4]
    write(root / "training/nda-passages.jsonl.xz", passages)
    for names, answers in (
        (("boolq", "nda-questions", "sharc"), ("yes", "no", "irrelevant") * 2),
        (("privacy-questions", "acord"), ("relevant", "irrelevant")),
        (("tosdr", "ledgar", "maud"), ("relevant",)),
    ):
        for name in names:
            write(root / f"training/{name}.jsonl.xz", questions(answers))
    single = ("choi-3-11", "choi-3-5", "wiki50", "clinical", "lectures", "dialogues")
    aligned = ("cities", "elements", "cancer", "infections", "genetics", "neurology", "privacy")
    aligned += ("manpages-en", "manpages-de")
    for name in (*(f"single/{n}" for n in single), *(f"aligned/{n}" for n in aligned)):
        write(root / f"{name}.jsonl", map(segmented, range(2)))
    write(root / "terms/paraphrases.jsonl", (paraphrase() for _ in range(240)))


def write_labels(training):
    """In place of the real ones, which refer to the real corpora."""
    labels = training / "rerank/labels"
    made = {}
    for name, count in {
        "part-1": 6,
        "part-2": 6,
        "answers": 1,
        "situations": 1,
        "whole": 6,
    }.items():
        made[name] = [folder(number, 4 if name == "whole" else 3) for number in range(count)]
        write(labels / f"{name}.jsonl", made[name])
    write(labels / "rows.jsonl", map(found_rows, made["whole"]))
    write(labels / "grids.jsonl", map(grid, made["whole"]))
    write(training / "labels/grades.jsonl", map(grades, made["part-1"], range(6)))
    contrasts = labels / "contrasts.tsv"
    lines = contrasts.read_text(encoding="utf-8").splitlines(keepends=True)
    contrasts.write_text("".join(lines[:8]), encoding="utf-8")
