"""Text as numbered tokens, and how often each stem occurs."""
