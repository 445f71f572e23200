"""Check files in worker processes, where there is enough work to repay starting them."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from multiprocessing import Pipe, Process, get_start_method, parent_process
from multiprocessing.connection import Connection, wait
from typing import cast

from cl_lint.run.check import Checker, FileResult, Task
from cl_lint.run.session import Session
from cl_lint.run.signals import ending_on_signals
from cl_lint.settings.model import Options
from cl_lint.source.files import Files

_BATCH = 4
_MOST_ON_WINDOWS = 61  # it waits on at most 63 handles, and Python needs two


def _serve(
    start: Session | tuple[Options, bool, Files, bool],
    compiler_jobs: int,
    kind: Callable[[Session], Checker],
    connection: Connection,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C and ends us
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # whatever the parent does with it
    session = start if isinstance(start, Session) else Session(*start)
    session.toolchain.jobs = compiler_jobs
    checker = kind(session)
    # Unwinding ends the compilers that are running.
    with ending_on_signals() if session.options.compile else nullcontext(), suppress(EOFError, OSError):
        while True:
            batch = connection.recv()
            for task in batch:
                result = checker.check(task)
                if task is batch[-1] and not connection.poll():  # the parent may end us once it has this
                    checker.save()
                connection.send(result)


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


class _Worker:
    def __init__(self, serve: Callable[[Connection], None]) -> None:
        self.connection, theirs = Pipe()
        self.process = Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.tasks: list[Task] = []

    def stop(self) -> None:
        self.process.terminate()
        self.process.join()
        self.connection.close()


class Pool:
    """Unlike concurrent.futures, this knows which file a dead worker had, and goes on with the rest."""

    def __init__(self, session: Session, size: int, checker: Callable[[Session], Checker] = Checker) -> None:
        inherits = get_start_method() == "fork"  # then a worker has what was read of the host for free
        start = session if inherits else (session.options, True, session.files, bool(session.results))
        self._serve = partial(_serve, start, session.toolchain.jobs, checker)
        self._options = session.options
        self._size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
        self._workers: list[_Worker] = []

    def run(self, tasks: list[Task]) -> Iterator[FileResult]:
        pending = list(tasks)
        while pending or any(worker.tasks for worker in self._workers):
            self._hand_out(pending)
            busy = {worker.connection: worker for worker in self._workers if worker.tasks}
            for ready in wait(list(busy)):
                worker = busy[cast(Connection, ready)]
                task = worker.tasks.pop(0)
                try:
                    yield worker.connection.recv()
                except (EOFError, OSError):
                    worker.stop()
                    self._workers.remove(worker)
                    pending[:0] = worker.tasks
                    yield FileResult(
                        task,
                        failure=f"the worker process that checked it died (status {worker.process.exitcode})",
                    )

    def _hand_out(self, pending: list[Task]) -> None:
        while len(self._workers) < min(self._size, len(pending)):
            self._workers.append(_Worker(self._serve))
        for worker in self._workers:
            # One quick task stays queued, so that a worker never waits for us. A slow one is not held up.
            is_slow = self._options.compile
            if pending and len(worker.tasks) < (1 if is_slow else 2):
                count = 1 if is_slow else max(1, min(_BATCH, len(pending) // (4 * self._size)))
                batch, pending[:count] = pending[:count], []
                worker.tasks += batch
                with suppress(OSError):  # a dead worker shows when we read from it
                    worker.connection.send(batch)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
