"""A progress bar that appears only on a terminal, and only once a run has proved long."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from cl_lint.cli import console
from cl_lint.run.batch import Progress

DELAY_SECONDS = 1.0


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty() or console.in_actions():
        yield None
        return
    counts = [0, 0]  # files done, and files known
    bars: list[Progress] = []

    def update(done: int, total: int) -> None:
        counts[:] = done, total
        for bar in bars:
            bar(done, total)

    def show() -> None:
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


def _start(stack: ExitStack) -> Progress:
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
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = stack.enter_context(bar).add_task("")
    return lambda done, total: bar.update(task, completed=done, total=total)
