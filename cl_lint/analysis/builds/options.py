"""Compiler options from a project's files, sorted by an allow-list.

Those files may be a stranger's, and clang has many options that load code or write files: plugins,
`-Xclang`, `@file`, `--config`, `-o`, `-MF`, `-B`, modules. So only options known to be harmless pass.
"""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.settings.domains import check_name
from cl_lint.settings.model import parse_define
from cl_lint.source.definition import Definition

_WITH_VALUE = ("-D", "-U", "-I", "-isystem", "-iquote", "-include", "-target", "-Xclang")
# What follows these is their value, whatever it looks like.
_OTHERS_WITH_VALUE = re.compile(r"-(o|x|B|M[FJQT]|mllvm|X\w+|include-pch|imacros|-config)")
_HARMLESS = re.compile(
    r"""-cl-std=(CL|cl)(\d\.\d|C\+\+[\d.]*|c\+\+[\d.]*)
    | -cl-(denorms-are-zero|fast-relaxed-math|finite-math-only|fp32-correctly-rounded-divide-sqrt
        |kernel-arg-info|mad-enable|no-signed-zeros|no-stdinc|opt-disable|single-precision-constant
        |strict-aliasing|uniform-work-group-size|unsafe-math-optimizations)
    | (--target|-mcpu|-march)=\w[\w.:+-]* | -nogpulib | -m(no-)?(wavefrontsize64|cumode)
    | -f(no-)?(blocks|ms-extensions|signed-char|unsigned-char|fast-math) | -O[0-3sz]""",
    re.VERBOSE | re.ASCII,
)
_HARMLESS_TO_FRONT_END = re.compile(r"-cl-ext=[\w,+-]+|-finclude-default-header|-fdeclare-opencl-builtins")
_WARNING = re.compile(r"-W(?![alp]$)[a-z][\w+#=-]*|-w|-pedantic(-errors)?", re.ASCII)


class CompilerOptions(NamedTuple):
    """The options of one command, by kind. In `macros`, None stands for -U. Paths are absolute."""

    macros: dict[str, Definition | None]
    include_dirs: list[str]
    includes: list[str]
    flags: list[str]
    warnings: list[str]
    refused: list[str]


def read_options(words: Iterable[str], folder: str) -> CompilerOptions:
    """Paths are relative to `folder`. Raises ClLintError for a bad -D or -U, or a missing value."""
    found = CompilerOptions({}, [], [], [], [], [])
    for option, value in _paired(iter(words)):
        if option == "-D":
            macro = parse_define(value)
            found.macros[macro.name] = macro
        elif option == "-U":
            found.macros[check_name(value)] = None
        elif option in ("-I", "-isystem", "-iquote", "-include"):
            paths = found.includes if option == "-include" else found.include_dirs
            paths.append(os.path.normpath(os.path.join(folder, value)))
        elif option == "-target" and _HARMLESS.fullmatch(f"--target={value}"):
            found.flags.append(f"--target={value}")
        elif option == "-Xclang" and _HARMLESS_TO_FRONT_END.fullmatch(value):
            found.flags.extend((option, value))
        elif option.startswith("-cl-ext=") and _HARMLESS_TO_FRONT_END.fullmatch(option):
            found.flags.extend(("-Xclang", option))
        elif _HARMLESS.fullmatch(option):
            found.flags.append(option)
        elif _WARNING.fullmatch(option):
            found.warnings.append(option)
        else:
            found.refused.append(f"{option} {value}".strip())
    return found


def _paired(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    """Each option with its value, which may be joined to it or be the next word."""
    for word in words:
        if word in _WITH_VALUE:
            value = next(words, None)
            if value is None:
                raise ClLintError(f"{word} needs a value after it")
        elif _OTHERS_WITH_VALUE.fullmatch(word):
            value = next(words, "")
        elif word.startswith(("-D", "-U", "-I")):
            word, value = word[:2], word[2:]
        else:
            value = ""
        if "\0" in value:
            raise ClLintError(f"the value of {word} holds a NUL character")
        yield word, value
