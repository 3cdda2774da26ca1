"""Choosing the figure in a passage that answers a topic."""
