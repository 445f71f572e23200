"""`python -m cl_lint`."""

import sys

from cl_lint.cli import main

if __name__ == "__main__":
    sys.exit(main())
