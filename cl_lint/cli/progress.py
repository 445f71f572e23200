"""A progress bar that appears only on a terminal, and only once a run has proved long."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from cl_lint.cli import console
from cl_lint.run.batch import Progress

DELAY_SECONDS = 1.0
_TERMINAL = "CONOUT$" if os.name == "nt" else "/dev/tty"
# Make room for two lines, so that nothing scrolls once the cursor is saved.
_BELOW_THIS_LINE = "\x1bD\x1bD\x1bM\x1bM\x1b7\n"
_BACK = "\x1b8"


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not (sys.stderr.isatty() or _in_pre_commit()) or console.in_actions():
        yield None
        return
    counts = [0, 0]  # files done, and files known
    bars: list[Progress] = []

    def update(done: int, total: int) -> None:
        counts[:] = done, total
        for bar in bars:
            bar(done, total)

    def show() -> None:
        with suppress(OSError):
            bars.append(_start(stack))
        update(*counts)

    # By the clock, since one kernel can take long to compile.
    timer = threading.Timer(DELAY_SECONDS, show)
    with ExitStack() as stack:
        timer.start()
        try:
            yield update
        finally:
            timer.cancel()
            timer.join()


def _in_pre_commit() -> bool:
    return "PRE_COMMIT" in os.environ


def _start(stack: ExitStack) -> Progress:
    """Draw a bar until the stack is closed. Raises OSError if there is no terminal."""
    terminal = sys.stderr
    if _in_pre_commit():  # it holds back a hook's output, and has begun a line that it will finish
        terminal = stack.enter_context(open(_TERMINAL, "w", encoding="utf-8"))  # noqa: SIM115
        terminal.write(_BELOW_THIS_LINE)
        stack.callback(terminal.write, _BACK)
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        "checking",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(
        *columns, console=Console(file=terminal), transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = stack.enter_context(bar).add_task("")
    return lambda done, total: bar.update(task, completed=done, total=total)
