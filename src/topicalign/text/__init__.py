"""Strings: sentences, words, stems and language."""
