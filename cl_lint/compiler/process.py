"""Run a program with no shell, within limits, so that nothing of it outlives the call."""

import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakSet

from cl_lint.compiler import limits
from cl_lint.errors import os_reason

NOT_RUN = "cannot be run"
_CPU_SECONDS = 120  # twice the time that any program is given
_CHANGES_A_BUILD = re.compile(r"CPATH|\w+_INCLUDE_PATH|CCC_OVERRIDE_OPTIONS")


class Exit(NamedTuple):
    """How a program ended, and its stdout and stderr together."""

    status: int
    output: str
    timed_out: bool


# A process that is told to end must reach the compilers of all its threads.
_ending = threading.Event()
_callers: "WeakSet[Processes]" = WeakSet()


def stop_all() -> None:
    """End every program for good. Each thread that waits for one unwinds with SystemExit."""
    _ending.set()
    for caller in list(_callers):
        caller.stop()


class Processes:
    """The programs that are running for one caller, on any of its threads.

    Their temporary files go in `scratch`, since a pragma can make clang leave one. `variables` join
    their environment.
    """

    def __init__(self, scratch: str = "", variables: Mapping[str, str] | None = None) -> None:
        inherited = {
            name: value for name, value in os.environ.items() if not _CHANGES_A_BUILD.fullmatch(name)
        }
        self._environment = inherited | dict.fromkeys(("TMPDIR", "TMP", "TEMP") if scratch else (), scratch)
        self._environment.update(variables or {})
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        _callers.add(self)
        self._stopped = _ending.is_set()

    def run(self, command: Sequence[str], seconds: float, folder: str | None = None) -> Exit:
        """Run a program in `folder`. If it cannot be started, it ends with status 1 and the cause."""
        # On a thread, since an interrupt of the main one could fall between the start and our note of it.
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(self._run, command, seconds, folder).result()
            except (OSError, ValueError) as error:  # the second, for an option that the system cannot pass
                return Exit(
                    1, f"{NOT_RUN}: {os_reason(error) if isinstance(error, OSError) else error}", False
                )
            except BaseException:
                self.stop()
                raise

    def _run(self, command: Sequence[str], seconds: float, folder: str | None) -> Exit:
        process = self._start(command, folder)
        _confine(process.pid)
        assert process.stdout is not None
        late = threading.Event()

        def expire() -> None:
            late.set()
            _kill(process)

        timer = threading.Timer(seconds, expire)
        try:
            timer.start()
            output = process.stdout.read(limits.OUTPUT_BYTES)
            if len(output) < limits.OUTPUT_BYTES:
                process.wait()
        finally:
            timer.cancel()
            _kill(process)
            process.stdout.close()
            process.wait()
            with self._lock:
                self._running.discard(process)
        if _ending.is_set():
            raise SystemExit
        return Exit(process.returncode, os.fsdecode(output), late.is_set())

    def stop(self) -> None:
        """End those that run, and any that starts later."""
        with self._lock:
            self._stopped = True
            for process in self._running:
                _kill(process)

    def _start(self, command: Sequence[str], folder: str | None) -> "subprocess.Popen[bytes]":
        with self._lock:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=folder,
                env=self._environment,
                start_new_session=True,  # so that a wrapper script's children can be ended with it
            )
            self._running.add(process)
            if self._stopped:
                _kill(process)
        return process


def _confine(pid: int) -> None:
    if sys.platform == "linux":
        import resource

        for kind, most in (
            (resource.RLIMIT_DATA, limits.MEMORY_BYTES),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, _CPU_SECONDS),  # this holds even if we are killed outright
        ):
            with suppress(OSError, ValueError):  # it has ended, or its limit is lower already
                resource.prlimit(pid, kind, (most, most))


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
