"""Texts as vectors: the default embedder, a user's own, and their cache."""
