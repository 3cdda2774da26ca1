"""`python -m topicalign` is the `topicalign` command."""

import sys

from topicalign.cli import main

sys.exit(main())
