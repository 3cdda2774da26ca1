"""One document: what a segment scores, apart from how to search."""
