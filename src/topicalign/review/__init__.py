"""Scoring a passage for a topic, verdicts, and learning from corrections."""
