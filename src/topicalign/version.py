"""Apart from the package's root, so that no layer needs to import that."""

__version__ = "0.3.0"
