"""Coupled terms: in a terminal, and as a page."""
