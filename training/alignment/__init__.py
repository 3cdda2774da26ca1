"""Fits the parameters of alignment. Run `python -m training.alignment`."""
