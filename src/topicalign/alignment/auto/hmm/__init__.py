"""The hidden Markov model whose states are the topics."""
