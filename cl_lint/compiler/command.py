"""One build as clang gets it, and the shell command that does the same by hand."""

import os
import shlex
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from cl_lint.source.file import Span
from cl_lint.source.paths import display

# The system's headers differ between machines, and no driver has them.
CHECK_ONLY = ("-x", "cl", "-fsyntax-only", "-nostdlibinc")
# These are warnings in clang 14, as in most drivers, and errors in later versions.
_PINNED = ("-Wno-error=int-conversion", "-Wno-error=implicit-int", "-Wno-error=incompatible-pointer-types")


Stretch = tuple[str, Span | None]  # some text, and where it comes from, unless the host made it


@dataclass(frozen=True)
class Joined:
    """A program as the one text that a driver gets. `printed_by` is a shell command that prints it."""

    stretches: Sequence[Stretch] = field(compare=False)
    text: str
    printed_by: str = field(compare=False)

    def leaves_out(self, line: Span) -> bool:
        """Whether a line is in a segment of a template that this text lacks."""
        spans = [span for _, span in self.stretches if span and span.source.path == line.source.path]
        return bool(spans) and not any(span.start < line.end and line.start < span.end for span in spans)

    def place(self, line: int, column: int) -> tuple[str, int, int] | None:
        """The path, line and column for a place in the text. Columns count bytes, as compilers do."""
        lines = self.text.split("\n")
        if not 0 < line <= len(lines):
            return None
        before = lines[line - 1].encode("utf-8", "replace")[: column - 1].decode("utf-8", "ignore")
        offset = len("\n".join([*lines[: line - 1], before]))
        starts = [0, *accumulate(len(text) for text, _ in self.stretches[:-1])]
        index = bisect_right(starts, offset) - 1
        span = self.stretches[index][1]
        if span is None:
            return None
        # What fills a hole may be longer than the hole.
        place = min(span.start + offset - starts[index], span.end - 1)
        return span.source.path, *span.source.compiler_position(place)


class Command(NamedTuple):
    """`flags` may change the compiler's macros, and `macros` are -D and -U options. Paths are absolute.

    `preamble` is a line that comes before all files. `joined` takes the place of the files that it holds.
    """

    flags: tuple[str, ...]
    macros: tuple[str, ...]
    include_dirs: tuple[str, ...]
    includes: tuple[str, ...]
    preamble: str = ""
    joined: Joined | None = None
    written: tuple[str, ...] = ()  # a listed build's options as the host hands them to a driver

    def files(self, kernel: str) -> list[str]:
        """The files to read in order, before any joined text."""
        stretches = self.joined.stretches if self.joined else ()
        held = {span.source.path for _, span in stretches if span}
        return [path for path in (*self.includes, kernel) if path not in held]

    @property
    def warns(self) -> bool:
        """Whether the flags can make an error of a warning."""
        return any(flag.startswith(("-Werror", "-pedantic-errors")) for flag in self.flags)

    @property
    def pins(self) -> tuple[str, ...]:
        """The flags with which all versions of clang agree."""
        return () if "-Werror" in self.flags else _PINNED


def reproduction(compiler: str, command: Command, kernel: str, needs_unwrap: bool) -> str:
    """A shell command that makes clang judge the build."""
    words = [compiler, *CHECK_ONLY, *command.flags, *command.macros]
    words += [f"-I{_argument(folder)}" for folder in command.include_dirs]
    paths = command.files(kernel)
    if command.joined:
        words += (word for path in paths for word in ("-include", _argument(path)))
        return f"{command.joined.printed_by} | {shlex.join([*words, '-'])}"
    # Clang's driver hands a file's bare name on, and `@k.cl` would be taken for a file of options.
    if not (needs_unwrap or command.preamble or os.path.basename(kernel).startswith("@")):
        included = (word for path in command.includes for word in ("-include", _argument(path)))
        return shlex.join([*words, *included, _argument(kernel)])
    folders = dict.fromkeys(_argument(os.path.dirname(path)) for path in paths[::-1])
    words += [word for folder in folders for word in ("-iquote", folder)]
    text = shlex.join(["cl-lint", "unwrap", *map(_argument, paths)])
    if command.preamble:
        text = f"(echo {shlex.quote(command.preamble)}; {text})"
    return f"{text} | {shlex.join([*words, '-'])}"


def _argument(path: str) -> str:
    shown = "." if path == os.getcwd() else display(path, address=True)
    return f"./{shown}" if shown.startswith(("-", "@", "=")) else shown
