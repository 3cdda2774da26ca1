"""Grids built in code, so that these tests do not move when the methods do."""

from dataclasses import replace

from topicalign.api.grids import Alignment, Review
from topicalign.documents.citation import Pages
from topicalign.results.grid import AlignedSegment, Cell, GridDocument, Row, Unmatched, Value
from topicalign.results.passages import Passage, Skipped

RENT = "The tenant pays $900 in rent within 5 days of the first of the month."
DEPOSIT = "The landlord returns the deposit to the tenant within thirty days."
PETS = "One cat may live in the flat."
PARKING = "The flat comes with a parking space."
HOSTILE = '=1+1 </script><!--<script><img src="x.png" onerror="document.title=1"> & "quoted"'


def build(labels, contents, *, confidence=0.9, seek_unmatched=True, facts=None, **fields):
    """`contents` maps each id to (label, text) pairs. A label not in `labels` is unmatched."""
    documents = [
        replace(_document(id, parts, labels, confidence), **(facts or {}).get(id, {}))
        for id, parts in contents.items()
    ]
    topics = [
        Row(number, label, {d.id: _coverage(d, number, confidence) for d in documents})
        for number, label in enumerate(labels)
    ]
    unmatched = [
        Unmatched(
            id,
            number,
            label,
            {d.id: _coverage(d, -1, confidence) for d in documents if d.id != id}
            if seek_unmatched
            else None,
        )
        for id, parts in contents.items()
        for number, (label, _) in enumerate(parts)
        if label not in labels
    ]
    return Alignment(tuple(topics), tuple(documents), unmatched=tuple(unmatched), **fields)


def _document(id, parts, labels, confidence):
    segments, start = [], 0
    for number, (label, text) in enumerate(parts):
        segments.append(
            AlignedSegment(
                span=(start, start + len(text) + 2),
                sentences=(number, number + 1),
                text=text + "\n\n",
                clause=str(number + 1),
                pages=Pages(number + 1, number + 1),
                topic=labels.index(label) if label in labels else None,
                confidence=confidence,
            )
        )
        start += len(text) + 2
    return GridDocument(id, segments=tuple(segments))


def _coverage(document, topic, confidence):
    """An absence's nearest passage is the document's last."""
    if not document.segments:
        return Cell("empty")
    doubtful = confidence is not None and confidence < 0.75
    if any(segment.topic == topic for segment in document.segments):
        return Cell("covered", confidence, doubtful)
    last = document.segments[-1]
    nearest = Passage(span=last.span, sentences=last.sentences, text=last.text, clause=last.clause)
    doubtful = doubtful or document.is_partly_read
    return Cell("missing", confidence, doubtful, nearest=nearest if confidence else None)


def leases(**fields):
    """`close` edits `standard` and is partly read. `other` has its own words, and parking."""
    return build(
        ["Rent", "Deposit", "Pets"],
        {
            "in/standard.txt": [("Rent", RENT), ("Deposit", DEPOSIT), ("Pets", PETS)],
            "in/close.pdf": [
                ("Deposit", DEPOSIT),
                ("Rent", RENT.replace("$900", "$950").replace("pays", "promptly pays")),
            ],
            "in/other.txt": [
                ("Parking", "🚗🚗 " + PARKING),
                ("Deposit", "Lessor shall refund said security unto Lessee in 30 days, less $75."),
                ("Rent", "Monthly rental is $1,200."),
                ("Rent", "Late rental bears interest."),
            ],
        },
        settings={"method": "auto"},
        skipped=(Skipped("in/scan.pdf", "it has no text layer"),),
        facts={
            "in/close.pdf": {
                "unread_pages": (3, 4),
                "metadata": {"year": 2026, "verdict": "signed"},
            }
        },
        **fields,
    )


def hostile():
    parts = [(HOSTILE, HOSTILE), ("@" + HOSTILE, "-2+3 \ud83d \0 <r>x</r>")]
    return build(
        [HOSTILE],
        {HOSTILE: parts, "+b": [(HOSTILE, "+" + HOSTILE)]},
        notes=(HOSTILE,),
        settings={HOSTILE: HOSTILE},
    )


def collection(count, **options):
    """Every third document lacks pets, and the first has parking."""
    contents = {
        f"lease-{n}.txt": [("Rent", f"{RENT} Unit {n}."), *[("Pets", PETS)] * (n % 3 > 0)]
        for n in range(count)
    }
    contents["lease-0.txt"].append(("Parking", PARKING))
    return build(["Rent", "Pets"], contents, seek_unmatched=False, **options)


def with_subtopics(alignment, **fields):
    """Through JSON: "Due date" and "Late fees" under the first topic, and "Cats" under none."""
    saved = alignment.to_dict() | fields

    def coverage(words):
        cells = {}
        for document in alignment.documents:
            cells[document.id] = {"verdict": "missing", "confidence": 0.6, "doubtful": True}
            if (at := document.text.find(words)) >= 0:
                quote = {"span": [at, at + len(words)], "sentences": [0, 1], "text": words}
                evidence = [quote | {"heading": "Paying"}]
                cells[document.id] = {"verdict": "covered", "confidence": 0.9, "evidence": evidence}
        return cells

    finer = [
        ("Cats", None, PETS),
        ("Due date", 0, "within 5 days"),
        ("Late fees", 0, "Late rental"),
    ]
    saved["subtopics"] = [
        {"id": id, "label": label, "parent": parent, "coverage": coverage(words)}
        for id, (label, parent, words) in enumerate(finer, len(alignment.topics))
    ]
    return Alignment.from_dict(saved)


# A hard wrap and characters outside the BMP, which the page holds otherwise than Python does.
DOGS = "A dog 🐕 may be kept in the garden if the owner of the house\r\nagrees to it beforehand."
TEXTS = {"a": f"🏠🏠 {RENT}\n\n{DEPOSIT}\n\n{DOGS}", "b": f"{PETS}\n\n{DEPOSIT}", "blank": ""}


def quoted(id, text, **place):
    start = TEXTS[id].index(text)
    return Passage(span=(start, start + len(text)), sentences=(0, 1), text=text, **place)


def reviewed(**fields):
    """Least sure first, the doubtful cells are Pets in a, Deposit in b and Rent in b."""
    days = Value("duration", "thirty days", quoted("a", "thirty days").span, "P30D")
    deposit = quoted("a", DEPOSIT, clause="2"), quoted("a", RENT, clause="1")
    cells = {
        "Rent": (
            Cell("covered", 0.9, evidence=(quoted("a", RENT),)),
            Cell("missing", 0.6, True, nearest=quoted("b", DEPOSIT)),
        ),
        "Deposit": (
            Cell("covered", 0.9, False, deposit, None, days, False, "30 days is too long"),
            Cell("covered", 0.5, True, (quoted("b", PETS, heading="Cats"),)),
        ),
        "Pets": (
            Cell("missing", 0.4, True, nearest=quoted("a", RENT)),
            Cell("covered", evidence=(quoted("b", PETS),), corrected=True, note=HOSTILE),
        ),
    }
    rules = {"Deposit": {"answer": "duration", "rule": "at most 14 days", "group": "Money"}}
    listed = tuple(
        Row(n, name, {"a": a, "b": b, "blank": Cell("empty")}, **rules.get(name, {}))
        for n, (name, (a, b)) in enumerate(cells.items())
    )
    a, b, blank = (GridDocument(id, text) for id, text in TEXTS.items())
    return Review(listed, (a, replace(b, ocr_pages=(2,), unread_pages=(3,)), blank), **fields)


def twelve():
    """As many documents as are drawn in columns, with long words, and all that a cell can say."""
    text = f"{RENT}\n\n{DEPOSIT}\n\n" * 20
    passages = tuple(
        Passage(span=(at, at + len(RENT)), sentences=(0, 1), text=RENT, clause="12.3")
        for at in (0, text.index(RENT, 1))
    )
    value = Value("date", "1 March 2026", None, "2026-03-01")
    full = Cell("covered", 0.4, True, passages, None, value, False, "it is after 1 January 2026")
    cells = [replace(full, moved=True, before=Cell("missing")), Cell("missing", 0.4, True)]
    documents = tuple(
        GridDocument(f"in/subcontract_{n}.pdf", text, ocr_pages=(1,)) for n in range(12)
    )
    coverage = {document.id: cells[n % 2] for n, document in enumerate(documents)}
    labels = ["Indemnification", "Confidentiality undertakings"]
    rows = (
        Row(n, label, coverage, answer="date", rule="at most 2026")
        for n, label in enumerate(labels)
    )
    return Review(tuple(rows), documents)
