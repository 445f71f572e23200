"""Run real compilers: in a temporary folder, within limits, and only once for each program."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from cl_lint.cache import key_of, load, save
from cl_lint.compiler import limits
from cl_lint.compiler.process import Processes
from cl_lint.devices.device import Driver
from cl_lint.drivers import logs

SECONDS = 60  # for one build. A back end takes far longer than clang's syntax check.
FOLDER = "<workshop>"  # stands for the temporary folder in texts, options and logs
EMPTY_KERNEL = "kernel void probe(global int* p) { p[0] = 1; }\n"
# A driver's own cache would leave files in the user's home.
_NO_CACHES = {"CUDA_CACHE_DISABLE": "1", "NEO_CACHE_PERSISTENT": "0", "POCL_KERNEL_CACHE": "0"}
# OpenCL's codes for a program, and for options, that the compiler refuses. Any other is no verdict.
_REFUSED = re.compile(r"Build failed with error code: -(11|42|43)\b")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Log(NamedTuple):
    """What a compiler printed. `failure` says why it gave no verdict, if it gave none."""

    is_built: bool
    text: str
    failure: str = ""


class Workshop:
    """The folder and the processes of some builds. Close it to end the processes and remove their files."""

    def __init__(self, is_cached: bool = False) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="cl-lint-")
        self.folder = self._scratch.name
        self.processes = Processes(self.folder, _NO_CACHES | {"POCL_CACHE_DIR": self.folder})
        self.timeouts = 0
        self._is_cached = is_cached
        self._headers = b""  # a digest of all that were written
        self._logs: dict[bytes, Log] = {}

    def close(self) -> None:
        self.processes.stop()
        self._scratch.cleanup()

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int) -> list[_Result]:
        with ThreadPoolExecutor(jobs) as pool:
            try:
                return list(pool.map(work, items))
            except BaseException:  # an interrupt must not wait for the driver
                self.processes.stop()
                raise

    def header(self, name: str, text: bytes) -> str:
        """Write a file below the folder, and give the line that includes it. NVIDIA's log ignores `#line`."""
        file = Path(self.folder, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text)
        self._headers = key_of(self._headers, name, text)
        return f'#include "{FOLDER}/{name}"\n'

    def build(self, driver: Driver, text: str, options: Sequence[str] = ()) -> Log:
        key = key_of(driver, self._headers, text, options)
        if key not in self._logs:
            kept = load([key]).get(key) if self._is_cached else None
            log = self._logs[key] = Log(*kept) if kept else self._run(driver, text, " ".join(options))
            if self._is_cached and not (kept or log.failure):
                save({key: log})
        return self._logs[key]

    def _run(self, driver: Driver, text: str, options: str) -> Log:
        late = Log(False, "", f"{driver.name} did not finish within the limit of {SECONDS} seconds")
        if self.timeouts >= limits.TIMEOUTS:  # the others would most likely cost as much
            return late
        folder = tempfile.mkdtemp(dir=self.folder)
        Path(folder, "program.cl").write_bytes(os.fsencode(text.replace(FOLDER, self.folder)))
        command = [*driver.command, "-file", "program.cl", "-options", options.replace(FOLDER, self.folder)]
        status, output, is_late = self.processes.run(command, SECONDS, folder)
        if is_late:
            self.timeouts += 1
            return late
        if status == 0 or _REFUSED.search(output):
            return Log(status == 0, output.replace(self.folder, FOLDER))
        cause = logs.errors_in(output)[-1]
        said = "" if cause.path else f" ({cause.message})"  # it may quote a file outside the program
        return Log(False, "", f"{driver.name} crashed, gave up, or passed a limit on memory or output{said}")
