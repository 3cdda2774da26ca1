"""Which passages of the documents are on one topic, pair by pair."""
