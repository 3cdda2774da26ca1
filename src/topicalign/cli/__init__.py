"""The command line: it parses, calls the API and prints.

Commands import what they need when they run, so that `--help` loads no numba and no model.
"""

from topicalign.cli.app import main

__all__ = ["main"]
