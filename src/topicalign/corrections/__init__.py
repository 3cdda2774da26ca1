"""A reviewer's corrections: their file, merging them, and finding their quotes again."""
