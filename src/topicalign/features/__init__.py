"""A document becomes arrays, once: term counts, vectors and keywords."""
