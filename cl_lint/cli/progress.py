"""A progress bar that appears only on a terminal, and only once a run has proved long."""

import sys
import time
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
    started = time.monotonic()
    bars: list[Progress] = []

    def update(done: int, total: int) -> None:
        if not bars and time.monotonic() - started > DELAY_SECONDS and done < total:
            bars.append(_start(stack))
        if bars:
            bars[0](done, total)

    with ExitStack() as stack:
        yield update


def _start(stack: ExitStack) -> Progress:
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    stderr = Console(stderr=True)
    bar = progress.Progress(
        "checking", *columns, console=stderr, transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = stack.enter_context(bar).add_task("")
    return lambda done, total: bar.update(task, completed=done, total=total)
