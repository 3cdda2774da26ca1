"""Finding the structure that a format leaves unmarked. `assembly` runs the steps in order."""
