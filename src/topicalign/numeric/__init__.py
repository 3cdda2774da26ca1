"""Array types, kernel compilation, and the numerical routines that several methods share."""
