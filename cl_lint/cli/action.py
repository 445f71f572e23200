"""The GitHub Action's entry point: its inputs, from the environment, become arguments."""

import os
import shlex
import sys

from cl_lint.cli import console, main


def run() -> int:
    paths = [line.strip() for line in os.environ.get("CL_LINT_PATH", "").split("\n") if line.strip()]
    try:
        flags = shlex.split(os.environ.get("CL_LINT_ARGS", ""))
    except ValueError as error:
        console.note(f"the input `args` is not valid: {str(error).lower()}")
        return 2
    return main(
        ["check", f"--fail-on={os.environ.get('CL_LINT_FAIL_ON') or 'warning'}", *flags, "--", *paths]
    )


if __name__ == "__main__":
    sys.exit(run())
