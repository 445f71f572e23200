"""Build the layer, and run a command under it."""

import os
import platform
import shlex
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_dir

from cl_lint.cache import key_of
from cl_lint.errors import ClLintError, os_reason
from cl_lint.run.signals import ENDING, ending_on_signals

_SOURCE = Path(__file__).with_name("layer.c")


def built_layer(scratch: str) -> str:
    """The path of the layer, which is built once and kept in the cache folder, or else in `scratch`."""
    name = f"layer-{key_of(_SOURCE.read_bytes(), platform.platform()).hex()[:16]}.so"
    try:
        kept = os.path.join(user_cache_dir("cl-lint", appauthor=False), name)
    except (RuntimeError, KeyError):  # the user has no home folder
        kept = ""
    can_keep = os.path.isabs(kept) and os.pathsep not in kept
    if can_keep and os.path.isfile(kept):
        return kept
    fresh = os.path.join(scratch, name)
    _compile(fresh)
    if can_keep:
        with suppress(OSError):
            os.makedirs(os.path.dirname(kept), mode=0o700, exist_ok=True)
            os.replace(shutil.copy(fresh, f"{kept}.{os.getpid()}"), kept)
            return kept
    return fresh


def _compile(target: str) -> None:
    stated = os.environ.get("CC", "").split()
    compiler = stated or [name for name in ("cc", "gcc", "clang") if shutil.which(name)][:1]
    if not compiler or not shutil.which(compiler[0]):
        lack = f"CC names {stated[0]}, which is not found" if stated else "no cc, gcc or clang is on PATH"
        raise ClLintError(f"recording needs a C compiler to build its layer, but {lack}")
    command = [*compiler, "-std=c99", "-O1", "-shared", "-fPIC", "-o", target, str(_SOURCE)]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if run.returncode:
        said = os.fsdecode(run.stderr).strip().partition("\n")[0]
        raise ClLintError(f"the C compiler {shlex.join(compiler)} cannot build the layer: {said}")


def run_under_layer(command: Sequence[str], folder: str) -> int:
    """Run a command that logs its builds in a folder. Gives the status that a shell would show."""
    others = filter(None, os.environ.get("OPENCL_LAYERS", "").split(os.pathsep))
    layers = dict.fromkeys([*others, built_layer(folder)])
    environment = {**os.environ, "OPENCL_LAYERS": os.pathsep.join(layers), "CL_LINT_RECORD": folder}
    requests: list[int] = []
    # The command ends in its own way, and what it has built by then is kept.
    with ending_on_signals(requests.append, [*ENDING, signal.SIGINT]):
        try:
            child = subprocess.Popen(command, env=environment, close_fds=False)
        except OSError as error:
            raise ClLintError(f"{command[0]}: cannot be run: {os_reason(error)}") from None
        while child.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                child.wait(0.1)
            number = requests.pop() - 128 if requests else None
            if number and not (number == signal.SIGINT and os.isatty(0)):  # Ctrl-C has reached it too
                child.send_signal(number)
    status = child.returncode
    return status if status >= 0 else 128 - status
