"""Many documents: the two methods, coverage, labels and shared topics."""
