"""Find the system's clang. Nothing in a project's files has a say in it."""

import os
import re
import shutil
from contextlib import suppress
from functools import lru_cache

from cl_lint.compiler import limits
from cl_lint.compiler.process import NOT_RUN, Exit, Processes
from cl_lint.errors import ClLintError

_HOW_TO_INSTALL = (
    "install it with `apt install clang`, `dnf install clang`, `brew install llvm` or "
    "`winget install LLVM.LLVM`, or name it with --compiler or CL_LINT_COMPILER"
)
_NEEDED = f"--compile needs clang {limits.OLDEST_CLANG} or later"
_NUMBERED = re.compile(r"clang-(\d+)")


def find_clang(named: str | None) -> str:
    """The absolute path of the program named, else that of CL_LINT_COMPILER, else of a clang on PATH."""
    if name := named or os.environ.get("CL_LINT_COMPILER"):
        path = shutil.which(name) if os.path.dirname(name) else on_path(name)
        if path is None:
            raise ClLintError(f"{name}: no such program. {_NEEDED}: {_HOW_TO_INSTALL}")
        if objection := _objection(path):
            raise ClLintError(f"{name}: {objection}. {_NEEDED}: {_HOW_TO_INSTALL}")
        return os.path.abspath(path)
    for path in filter(None, map(on_path, ["clang", *_numbered()])):
        if not _objection(path):
            return path
    raise ClLintError(f"{_NEEDED}, and there is none on PATH: {_HOW_TO_INSTALL}")


def identity_of(path: str) -> str:
    """A compiler's file and version, since a wrapper script can stay the same when the compiler changes."""
    status = os.stat(path)
    return ascii(
        (os.path.realpath(path), status.st_size, status.st_mtime_ns, _version(path, status.st_mtime_ns))
    )


@lru_cache(maxsize=8)
def _version(path: str, modified: int) -> Exit:
    return Processes().run([path, "--version"], limits.VERSION_SECONDS)


def command_name(path: str) -> str:
    """What to type for a program."""
    name = os.path.basename(path)
    return name if on_path(name) == path else path


def _folders() -> list[str]:
    """An empty or relative entry of PATH would run a program from the project that is being checked."""
    return [folder for folder in os.get_exec_path() if os.path.isabs(folder)]


def on_path(name: str) -> str | None:
    names = [f"{name}.exe", name] if os.name == "nt" else [name]
    found = (shutil.which(os.path.join(folder, each)) for folder in _folders() for each in names)
    return next(filter(None, found), None)


def _numbered() -> list[str]:
    """The `clang-N` on PATH, newest first."""
    versions: set[int] = set()
    for folder in _folders():
        with suppress(OSError):
            versions.update(int(found[1]) for found in map(_NUMBERED.fullmatch, os.listdir(folder)) if found)
    return [f"clang-{version}" for version in sorted(versions, reverse=True)]


def _objection(path: str) -> str:
    """Why the program will not do. One that does not say what it is gets its chance with the builds."""
    status, output, _ = _version(path, os.stat(path).st_mtime_ns)
    if output.startswith(NOT_RUN):
        return output
    version = re.search(r"clang version (\d{1,4})", output)
    if version and int(version[1]) < limits.OLDEST_CLANG:
        return f"is clang {version[1]}"
    return "is not clang" if status == 0 and output.strip() and "clang" not in output.lower() else ""
