"""Optical character recognition: from pictures of pages to text with its place on them."""
