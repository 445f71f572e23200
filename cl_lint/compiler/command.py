"""One build as clang gets it, and the shell command that does the same by hand."""

import os
import shlex
from typing import NamedTuple

from cl_lint.source.paths import display

# The system's headers differ between machines, and no driver has them.
CHECK_ONLY = ("-x", "cl", "-fsyntax-only", "-nostdlibinc")
# These are warnings in clang 14, as in most drivers, and errors in later versions.
_PINNED = ("-Wno-error=int-conversion", "-Wno-error=implicit-int", "-Wno-error=incompatible-pointer-types")


class Command(NamedTuple):
    """`flags` may change the compiler's macros, and `macros` are -D and -U options. Paths are absolute.

    `preamble` is a line that comes before all files.
    """

    flags: tuple[str, ...]
    macros: tuple[str, ...]
    include_dirs: tuple[str, ...]
    includes: tuple[str, ...]
    preamble: str = ""

    @property
    def warns(self) -> bool:
        """Whether its flags can make an error of a warning."""
        return any(flag.startswith(("-Werror", "-pedantic-errors")) for flag in self.flags)

    @property
    def pins(self) -> tuple[str, ...]:
        """The flags with which all versions of clang agree."""
        return () if "-Werror" in self.flags else _PINNED


def reproduction(compiler: str, command: Command, kernel: str, needs_unwrap: bool) -> str:
    """A shell command that makes clang judge the build."""
    words = [compiler, *CHECK_ONLY, *command.flags, *command.macros]
    words += [f"-I{_argument(folder)}" for folder in command.include_dirs]
    paths = [*command.includes, kernel]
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
    shown = "." if path == os.getcwd() else display(path)
    return f"./{shown}" if shown.startswith(("-", "@", "=")) else shown
