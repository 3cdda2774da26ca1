"""Segments as chunks for search: size limits, and the text to embed."""
