"""Run the chosen command, and turn whatever ends it into a message and an exit status."""

import atexit
import gc
import signal
import sys
from collections.abc import Sequence

from cl_lint.cli import arguments, console
from cl_lint.errors import ClLintError, os_reason
from cl_lint.report import plain
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.signals import ending_on_signals


def dispatch(argv: Sequence[str] | None, restores_interrupt: bool) -> int:
    if argv is None:
        # Formulas are many, small and long-lived, so frequent collection only costs time.
        gc.set_threshold(1_000_000, 10, 10)
        atexit.register(gc.freeze)  # nor need they be collected on the way out
    console.replace_closed_streams()
    verbose = False
    try:
        args = arguments.parse(list(sys.argv[1:] if argv is None else argv))
        verbose = args.verbose
        if restores_interrupt:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        with deep_recursion(), ending_on_signals():
            status: int = args.run(args)
        return status
    except ClLintError as error:
        console.note(str(error))
    except OSError as error:
        console.note(f"{error.filename or 'error'}: {os_reason(error)}")
    except KeyboardInterrupt:
        console.note("interrupted")
        return 130
    except Exception as error:
        console.note(f"internal error, please report it: {type(error).__name__}: {error}")
        if verbose:
            import traceback

            console.show(map(plain.line, traceback.format_exc().splitlines()), sys.stderr)
    return 2
