"""Two short model-written leases, a checklist for them, and corrections."""

import topicalign as ta

RENT = "The tenant pays rent of $900 a month."
NOTICE = "Either party may end this lease on thirty (30) days' notice."
KEYS = "The tenant returns all keys on leaving."
PETS = "One cat may live in the flat."
TEXTS = {
    "a": f"# 1. Rent\n\n{RENT}\n\n# 2. Notice\n\n{NOTICE} {KEYS}\n\n# 3. Pets\n\n{PETS}\n",
    "b": "# Rent\n\nThe monthly rent is $1,200.\n\n# Garden\n\nThe landlord mows the lawn.\n",
}
CHECKLIST = {
    "Rent": {"answer": "amount"},
    "Notice to end the lease": {"answer": "duration", "at_least": "60 days"},
    "Pets": None,
}


def review(corrections=None, texts=TEXTS, **options):
    documents = [{"id": id, "text": text} for id, text in texts.items()]
    return ta.review(documents, CHECKLIST, corrections=corrections, **{"rerank": False} | options)


def covered(quote, topic="Pets", document="a", **more):
    return {"document": document, "topic": topic, "verdict": "covered", "quote": quote, **more}


def missing(topic="Pets", document="a", **more):
    return {"document": document, "topic": topic, "verdict": "missing", **more}
