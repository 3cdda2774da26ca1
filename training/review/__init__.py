"""Builds the review model. Usage: python -m training.review"""
