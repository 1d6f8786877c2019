"""`python -m mpbil` is the `mpbil` command."""

import sys

from mpbil.cli import main

if __name__ == "__main__":
    sys.exit(main())
