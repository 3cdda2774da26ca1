"""Which documents are about the same things."""
