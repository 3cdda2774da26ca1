"""Telling equal labels apart."""

from collections.abc import Sequence


def distinct_label(label: str, keywords: Sequence[str], taken: set[str]) -> str:
    """`label`, told apart from those `taken` by a keyword or a number. It joins them."""
    endings = [word for word in keywords if word not in label.casefold()]
    found, number = label, 1
    while found.casefold() in taken:
        number += not endings
        found = f"{label} ({endings.pop(0) if endings else number})"
    taken.add(found.casefold())
    return found
