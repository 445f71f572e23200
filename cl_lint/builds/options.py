"""Compiler options from a project's files, sorted by an allow-list.

Those files may be a stranger's, and clang has many options that load code or write files: plugins,
`-Xclang -load`, `--config`, `-o`, `-MF`, `-B`, modules. So only options known to be harmless pass.
"""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.settings.domains import check_name
from cl_lint.settings.model import parse_define
from cl_lint.source.definition import Definition

# Each spelling of an option with a value, which may be joined to it or be the next word.
_SPELLINGS = {
    "-D": "-D --define-macro",
    "-U": "-U --undefine-macro",
    "-I": "-I --include-directory -isystem -iquote",
    "-idirafter": "-idirafter --include-directory-after",
    "-include": "-include --include",
    "-imacros": "-imacros --imacros",
    "--target": "-target --target",
    "-o": "-o -x -MF -MJ -MQ -MT -mllvm -Xlinker -Xassembler",
    "?": "-B -include-pch -isystem-after -isysroot -iprefix -iwithprefix -iwithprefixbefore --config -load",
}
_MEANINGS = {spelling: meaning for meaning, words in _SPELLINGS.items() for spelling in words.split()}
_WITH_VALUE = re.compile(f"({'|'.join(sorted(_MEANINGS, key=len, reverse=True))})=?(.*)", re.DOTALL)
_HARMLESS = re.compile(
    r"""-cl-std=(CL|cl)(\d\.\d|C\+\+[\d.]*|c\+\+[\d.]*)
    | -cl-(denorms-are-zero|fast-relaxed-math|finite-math-only|fp32-correctly-rounded-divide-sqrt
        |kernel-arg-info|mad-enable|no-signed-zeros|no-stdinc|opt-disable|single-precision-constant
        |strict-aliasing|uniform-work-group-size|unsafe-math-optimizations)
    | (--target|-mcpu|-march)=\w[\w.:+-]* | -nogpulib | -m(no-)?(wavefrontsize64|cumode)
    | -f(no-)?(blocks|ms-extensions|signed-char|unsigned-char|fast-math) | -O[0-3sz]
    | -W(?![alp]$)[a-z][\w+#=-]* | -w | -pedantic(-errors)?""",
    re.VERBOSE | re.ASCII,
)
_HARMLESS_TO_FRONT_END = re.compile(r"-cl-ext=[\w,+-]+|-finclude-default-header|-fdeclare-opencl-builtins")
# These choose what is made of a build, or tune a vendor's back end. They do not change what compiles.
_IDLE = re.compile(
    r"""-(o\ .*|[cSEv]|g[\w-]*|M\w*|pipe|emit-[\w-]+|save-temps.*|W[al],.*|nostd\w+|-|nogpuinc)
    | -f(no-)?(syntax-only|PI[CE]|pi[ce]|builtin.*|(color-)?diagnostics.*|visibility.*|\w+-sections|lto.*
        |stack-protector.*|omit-frame-pointer|strict-aliasing|inline.*|unroll-loops|fp-contract=\w+)
    | -m(32|64|code-object-version=\d+) | -cl-(nv|intel|ext|no-subgroup)-[\w=-]+ | [^-@].*""",
    re.VERBOSE | re.DOTALL,
)
# A backslash escapes only what a shell would act on. Any other belongs to a Windows path or a macro.
_BACKSLASH = re.compile(r"""\\([\\ '"`$()<>;&|#*?])?""")
_KEPT = "\ue000"  # a private-use character, in place of such a backslash
_RESPONSE_FILES = 32


class CompilerOptions(NamedTuple):
    """The options of one command, by kind. In `macros`, None stands for -U. Paths are absolute.

    `includes` come before the kernel. `flags` are safe to pass on. `refused` are not, and `unknown` are
    those of them that may change what compiles.
    """

    macros: dict[str, Definition | None]
    include_dirs: list[str]
    includes: list[str]
    flags: list[str]
    refused: list[str]

    @property
    def unknown(self) -> list[str]:
        return [option for option in self.refused if not _IDLE.fullmatch(option)]


def split_command(line: str) -> list[str]:
    """The words of a command line, as a shell splits it. Windows paths keep their backslashes."""
    try:
        words = shlex.split(_BACKSLASH.sub(lambda found: found[0] if found[1] else _KEPT, line))
    except ValueError as error:
        raise ClLintError(f"cannot be split into options: {str(error).lower()}") from None
    return [word.replace(_KEPT, "\\") for word in words]


def read_options(words: Iterable[str], folder: str, read: Callable[[str], str | None]) -> CompilerOptions:
    """Paths are relative to `folder`. `read` gives a file's text, or None if there is no such file.

    Raises ClLintError for a bad -D or -U, or a missing value.
    """
    found = CompilerOptions({}, [], [], [], [])
    last_dirs: list[str] = []
    forced = []
    for option, value in _paired(_unwrapped(list(words), folder, read)):
        if option == "-D":
            macro = parse_define(value)
            found.macros[macro.name] = macro
        elif option == "-U":
            found.macros[check_name(value)] = None
        elif option in ("-I", "-idirafter"):
            (found.include_dirs if option == "-I" else last_dirs).append(_path(folder, value))
        elif option in ("-include", "-imacros"):
            forced.append((option, value))
        elif _HARMLESS.fullmatch(flag := f"{option}={value}" if value else option):
            found.flags.append(flag)
        elif _HARMLESS_TO_FRONT_END.fullmatch(option):
            found.flags.extend(("-Xclang", option))
        else:
            found.refused.append(f"{option} {value}".strip())
    found.include_dirs.extend(last_dirs)
    for option, name in forced:
        places = [_path(start, name) for start in (folder, *found.include_dirs)]
        path = next((path for path in places if read(path) is not None), places[0])
        found.includes.append(path)
        if option == "-imacros":
            found.flags.extend([option, path])
    return found


def _path(folder: str, name: str) -> str:
    return os.path.normpath(os.path.join(folder, name.replace("\\", "/")))


def _unwrapped(words: list[str], folder: str, read: Callable[[str], str | None]) -> Iterator[str]:
    """Without the options that only hand others on: `@file`, `-Wp,` and `-Xclang`."""
    pending, files = words[::-1], 0
    while pending:
        word = pending.pop()
        if word.startswith("@") and files < _RESPONSE_FILES and (text := read(_path(folder, word[1:]))):
            pending += split_command(text)[::-1]
            files += 1
        elif word.startswith("-Wp,"):
            pending += word.split(",")[:0:-1]
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield word


def _paired(words: Iterator[str]) -> Iterator[tuple[str, str]]:
    """Each option by its plainest spelling, with its value."""
    for word in words:
        parts = _WITH_VALUE.fullmatch(word)
        if parts is None:
            yield word, ""
            continue
        meaning = _MEANINGS[parts[1]]
        value = parts[2] or next(words, None)
        if value is None and meaning != "?":
            raise ClLintError(f"{word} needs a value after it")
        if "\0" in (value or ""):
            raise ClLintError(f"the value of {parts[1]} holds a NUL character")
        yield parts[1] if meaning == "?" else meaning, value or ""
