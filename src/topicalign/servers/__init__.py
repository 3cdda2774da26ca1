"""A folder served to a browser or to an agent, through the public functions."""
