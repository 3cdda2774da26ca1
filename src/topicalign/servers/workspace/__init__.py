"""`topicalign serve`: a folder as one live page."""
