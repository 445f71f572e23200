"""`cl-lint lsp`."""

import gc
import logging
import os
from argparse import ArgumentParser, Namespace
from signal import SIGINT
from threading import Thread
from typing import BinaryIO

from cl_lint.cli import flags
from cl_lint.errors import ClLintError
from cl_lint.run.signals import ENDING, ending_on_signals

EXAMPLE = "cl-lint lsp"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="talk over stdin and stdout, as it always does")
    flags.add_settings(parser)
    flags.add_rules(parser)
    flags.add_compiling(parser)


def run(args: Namespace) -> int:
    try:
        from cl_lint.lsp.server import KernelServer
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("pygls", "lsprotocol"):
            raise
        raise ClLintError(
            "the language server needs pygls 2.1 or later: pip install 'cl-lint[lsp]'"
        ) from None
    logging.basicConfig(level=logging.WARNING if args.verbose else logging.ERROR)
    server = KernelServer(flags.options(args))

    def end(status: int) -> None:
        server.checks.end_compiling()
        os._exit(status)  # the thread that waits on stdin would outlast an exception

    # Unlike a run, a server makes garbage for hours. What was imported stays, and need not be scanned.
    gc.freeze()
    gc.set_threshold(10_000, 5, 5)
    try:
        # On a thread, since the signal may come while this one holds an executor's lock.
        with ending_on_signals(lambda status: Thread(target=end, args=[status]).start(), [*ENDING, SIGINT]):
            server.start_io(*_take_streams())
    finally:
        server.checks.stop()
        server.checks.end_compiling()
    return 0 if server.is_shut_down else 1


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Stdin and stdout for the protocol alone, out of the reach of a stray print or a child process."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams
