"""Precision and recall of each built-in topic for which people have marked documents.

A covered cell is right if the first 1,000 characters of its first passage touch a marked span.
No fit has seen these documents.
"""

from itertools import accumulate

from corpora import load, load_marked, raw_text
from measuring import print_table

import topicalign as ta
from topicalign.checklists.builtin import builtin_checklist

SHOWN = 1_000
# Each built-in checklist's corpus, and the corpus's name for each topic that it marks.
MARKED = {
    ("commercial", "contracts"): {
        "Agreement date": "Agreement Date",
        "Effective date": "Effective Date",
        "Initial term": "Expiration Date",
        "Renewal term": "Renewal Term",
        "Notice to stop renewal": "Notice Period To Terminate Renewal",
        "Termination for convenience": "Termination For Convenience",
        "Duties after termination": "Post-Termination Services",
        "Minimum commitment": "Minimum Commitment",
        "Revenue sharing": "Revenue/Profit Sharing",
        "Audit rights": "Audit Rights",
        "Exclusivity": "Exclusivity",
        "Non-compete": "Non-Compete",
        "Non-solicitation of employees": "No-Solicit Of Employees",
        "Most favoured customer": "Most Favored Nation",
        "Right of first refusal": "Rofr/Rofo/Rofn",
        "Assignment": "Anti-Assignment",
        "Change of control": "Change Of Control",
        "Licence grant": "License Grant",
        "Assignment of intellectual property": "Ip Ownership Assignment",
        "Cap on liability": "Cap On Liability",
        "Uncapped liability": "Uncapped Liability",
        "Liquidated damages": "Liquidated Damages",
        "Insurance": "Insurance",
        "Governing law": "Governing Law",
    },
    ("nda", "ndas"): {
        "Definition of confidential information": "Non-inclusion of non-technical information",
        "Marking requirement": "Explicit identification",
        "Oral disclosures": "Inclusion of verbally conveyed information",
        "Secrecy of the agreement": "Confidentiality of Agreement",
        "Independent development": "Permissible development of similar information",
        "Received from a third party": "Permissible acquirement of similar information",
        "Compelled disclosure": "Notice on compelled disclosure",
        "Limited use": "Limited use",
        "Sharing with employees": "Sharing with employees",
        "Sharing with advisers": "Sharing with third-parties",
        "Copies": "Permissible copy",
        "No reverse engineering": "No reverse engineering",
        "No licence": "No licensing",
        "Non-solicitation": "No solicitation",
        "Survival of obligations": "Survival of obligations",
        "Return or destruction": "Return of confidential information",
        "Retention of copies": "Permissible post-agreement possession",
    },
    ("saas", "terms"): {
        "Changes to the terms": "Unilateral change",
        "Content removal": "Content removal",
        "Suspension or termination by the provider": "Unilateral termination",
        "Exclusion of indirect loss": "Limitation of liability",
        "Governing law": "Choice of law",
        "Jurisdiction": "Jurisdiction",
        "Arbitration": "Arbitration",
    },
    ("privacy", "privacy"): {
        "Data retention": "Data Retention",
        "Data security": "Data Security",
        "Do Not Track": "Do Not Track",
        "Changes to the policy": "Policy Change",
    },
}


def privacy_policies():
    """OPP-115's labelled segments, as marked spans."""
    for record in load("aligned/privacy"):
        starts = [0, *accumulate(len(sentence) + 1 for sentence in record["sentences"])]
        marks = {}
        for segment in record["segments"]:
            span = starts[segment["start"]], starts[segment["end"]] - 1
            marks.setdefault(segment["label"], []).append(span)
        yield {"text": raw_text(record), "topics": marks}


def scores(cells, marks):
    covered = found = 0
    for cell, spans in zip(cells, marks, strict=True):
        if cell.verdict == "covered":
            start, end = cell.evidence[0].span
            covered += 1
            found += any(a < min(end, start + SHOWN) and start < b for a, b in spans)
    present = sum(map(bool, marks))
    return present, 100 * found / max(covered, 1), 100 * found / max(present, 1)


def main():
    for (name, corpus), marked in MARKED.items():
        records = list(privacy_policies()) if corpus == "privacy" else load_marked(corpus)
        topics = [topic for topic in builtin_checklist(name).topics if topic.name in marked]
        review = ta.review([record["text"] for record in records], topics)
        rows = []
        for topic in review.topics:
            marks = [record["topics"].get(marked[topic.label], []) for record in records]
            rows.append([topic.label, *scores(topic.coverage.values(), marks)])
        print(f"{name}, on {len(records)} documents\n")
        print_table(["Topic", "Documents that have it", "Precision", "Recall"], rows, digits=0)


if __name__ == "__main__":
    main()
