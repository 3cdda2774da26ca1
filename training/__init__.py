"""Builds every shipped vector and constant. Not in the wheel."""
