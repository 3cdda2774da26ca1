"""The user's own language model, asked about the cells that are still open."""
