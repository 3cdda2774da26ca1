"""Checklists: the topics that a user names in advance, and their files."""
