"""Results for people: terminal, HTML and tables."""
