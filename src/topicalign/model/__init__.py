"""Learnt topics as a file."""
