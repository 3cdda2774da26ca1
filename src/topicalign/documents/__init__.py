"""Documents, and one reader for each format."""
