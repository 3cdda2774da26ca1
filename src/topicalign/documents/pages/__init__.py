"""From text with its place on a page, whether extracted or recognised, to running text."""
