"""Candidates for a row's label, and the evidence that ranks them. `training.labels` fits it."""
