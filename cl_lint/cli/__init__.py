"""The command line: one module a command."""

import os
import signal
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    # Ctrl-C in the middle of an import would print a traceback, and there is nothing to clean up yet.
    is_heeded = argv is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_heeded:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    from cl_lint.cli.dispatch import dispatch

    return dispatch(argv, restores_interrupt=is_heeded)
