"""Write to stdout and stderr safely."""

import os
import sys
from collections.abc import Iterable
from typing import TextIO

from cl_lint.errors import ClLintError, os_reason
from cl_lint.report import plain


def replace_closed_streams() -> None:
    """Whoever closes stdout or stderr wants the exit status alone."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None or stream.closed:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def uses_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """Print lines that are already safe, in whatever the stream's encoding can hold."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    _write(
        stream, "".join(f"{line}\n" for line in lines).encode(encoding, "backslashreplace").decode(encoding)
    )


def note(message: str) -> None:
    show([f"cl-lint: {plain.printable(message)}"], sys.stderr)


def emit(data: bytes) -> None:
    """Print source text: exact for a pipe or a file, made safe for a terminal or a CI log."""
    if sys.stdout.isatty() or (in_actions() and not sys.stdout.seekable()):
        lines = data.decode("utf-8", "backslashreplace").replace("\r\n", "\n").removesuffix("\n").split("\n")
        show(map(plain.line, lines) if data else [])
    else:
        _write(sys.stdout, data)


def _write(stream: TextIO, data: str | bytes) -> None:
    try:
        if isinstance(data, str):
            stream.write(data)
        else:
            stream.buffer.write(data)
        stream.flush()
    except OSError as error:
        # Drop what is buffered, or Python fails again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader such as `head` has seen enough; the exit status still tells the result.
        if not isinstance(error, BrokenPipeError) and stream is not sys.stderr:
            raise ClLintError(f"cannot write the output: {os_reason(error)}") from None
