"""Find the real compilers that `local` and `ocloc:NAME` stand for."""

import json
import re
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from cl_lint.compiler import limits
from cl_lint.compiler.finder import on_path
from cl_lint.devices.device import Driver
from cl_lint.drivers.workshop import Workshop
from cl_lint.errors import ClLintError

_CALL = (sys.executable, "-I", "-u", "-X", "utf8", str(Path(__file__).with_name("opencl_call.py")))


def find_drivers(word: str) -> list[Driver]:
    """The real compilers that `local` or `ocloc:NAME` means. Raises ClLintError if none answers."""
    if word == "local":
        described = [json.loads(line) for line in _ask(word, _CALL).splitlines() if line.startswith('["')]
        if not described:
            raise ClLintError("local: no OpenCL driver offers a device; install one, such as PoCL")
        return [
            Driver(name, f"{driver}, {opencl}", (*_CALL, str(index)), extensions)
            for index, (name, driver, opencl, extensions) in enumerate(described)
            if described.index(described[index]) == index  # cards of one model share a compiler
        ]
    if not re.fullmatch(r"ocloc:\w[\w.-]*", word):
        raise ClLintError(f"`{word}` is no real compiler; name `local`, or one device as in `ocloc:tgllp`")
    path = on_path("ocloc")
    if path is None:
        raise ClLintError(f"{word}: there is no `ocloc` on PATH; Debian's intel-opencl-icd has it")
    version = _ask(word, [path, "query", "OCL_DRIVER_VERSION"]).strip("\0\r\n")
    return [Driver(word, f"ocloc {version}", (path, "-device", word.removeprefix("ocloc:")))]


def _ask(word: str, command: Sequence[str]) -> str:
    """What a command prints, or what it writes into a file of its last word's name, as `ocloc` does."""
    with closing(Workshop()) as workshop:
        status, output, is_late = workshop.processes.run(command, limits.SECONDS, workshop.folder)
        if is_late:
            raise ClLintError(f"{word}: the driver did not answer within {limits.SECONDS} seconds")
        if status != 0:
            cause = output.strip().rpartition("\n")[2] or "it crashed"
            raise ClLintError(f"{word}: the driver cannot be used: {cause}")
        written = Path(workshop.folder, Path(command[-1]).name)
        return written.read_text("latin-1") if written.is_file() else output
