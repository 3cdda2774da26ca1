"""Two texts: their terms, how similar those are, and one file for each way of clustering."""
