"""Fits the parameters of alignment. Extent `python -m training.alignment`."""
