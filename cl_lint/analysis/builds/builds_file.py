"""The reader of builds files. The formats are in docs/compiling.md."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from cl_lint.analysis.builds.options import read_options
from cl_lint.errors import ClLintError
from cl_lint.settings.file import about
from cl_lint.source.decode import decode, read_bytes
from cl_lint.source.definition import Definition
from cl_lint.source.paths import display, identity

# A line up to its comment. As in a shell, only a `#` that starts a word outside quotes opens one.
_UNCOMMENTED = re.compile(r"""(?:[^'"\\#]|\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<=\S)#)*""")
_JSON_START = re.compile(r"\s*(\{|\[\s*[{\]])")


class ListedBuild(NamedTuple):
    """One build of a builds file. In `macros`, None stands for -U. Paths are absolute.

    `origin` says where it is written, as `builds.txt:3`. `includes` are the files of `-include`, and
    `flags` the other options that are safe to pass on, such as `-cl-std=CL2.0`.
    """

    origin: str
    macros: dict[str, Definition | None]
    include_dirs: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    @property
    def options(self) -> tuple[str, ...]:
        """Its -D and -U options, and its -cl-std."""
        macros = (macro.option if macro else f"-U{name}" for name, macro in self.macros.items())
        return (*macros, *(flag for flag in self.flags if flag.startswith("-cl-std=")))


class KernelPattern(NamedTuple):
    """The kernels that a line names: by a bare name in any folder, or else by a path from `folder`."""

    text: str
    folder: str | None

    def matches(self, path: str) -> bool:
        if self.folder is None:
            name = os.path.basename(path)
            return name == self.text or fnmatchcase(name, self.text)
        whole = os.path.normpath(os.path.join(self.folder, self.text))
        if not re.search(r"[*?[]", self.text):
            return identity(whole) == identity(path)
        return whole == path or _glob_matches(whole.split(os.sep), path.split(os.sep))


def _glob_matches(pattern: list[str], parts: list[str]) -> bool:
    """`**` stands for any number of folders, and no other wildcard matches a `/`."""
    reached = {0}
    for piece in pattern:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {
                at + 1
                for at in reached
                if at < len(parts) and (parts[at] == piece or fnmatchcase(parts[at], piece))
            }
        if not reached:
            return False
    return len(parts) in reached


class BuildsFile:
    """The builds in one file, by kernel. Raises ClLintError, naming the line, if it cannot be read."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.shown = display(path)
        with about(self.shown):
            text = decode(read_bytes(path)).text
        self.is_database = path.endswith(".json") or _JSON_START.match(text) is not None
        self.builds: dict[KernelPattern, list[ListedBuild]] = {}
        for pattern, build in (_database if self.is_database else _lines)(text, path):
            self.builds.setdefault(pattern, []).append(build)

    def of(self, kernel: str) -> list[ListedBuild]:
        """The builds of the kernel at this absolute path, each once."""
        distinct: dict[object, ListedBuild] = {}
        for pattern, builds in self.builds.items():
            for build in builds if pattern.matches(kernel) else ():
                key = (frozenset(build.options), build.include_dirs, build.includes, build.flags)
                distinct.setdefault(key, build)
        return list(distinct.values())


def _lines(text: str, path: str) -> Iterator[tuple[KernelPattern, ListedBuild]]:
    folder, shown = os.path.dirname(path), display(path)
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    for number, line in lines:
        while _uncommented(line).endswith("\\") and (following := next(lines, None)):
            line = line[:-1] + following[1]
        with about(f"{shown}:{number}"):
            if not (words := _words(_uncommented(line))):
                continue
            kernel = words[0]
            if kernel.startswith("-") or not kernel.isprintable() or not kernel:
                raise ClLintError(f"a line must start with its kernel, not with `{kernel}`")
            pattern = KernelPattern(kernel, folder if "/" in kernel or os.sep in kernel else None)
            yield pattern, _build(f"{shown}:{number}", words[1:], folder)


def _uncommented(line: str) -> str:
    code = _UNCOMMENTED.match(line) if "#" in line else None
    return code[0] if code and line.startswith("#", code.end()) else line


def _words(command: str) -> list[str]:
    try:
        # shlex is slow, and a log has thousands of lines with no quoting.
        return shlex.split(command) if re.search(r"""['"\\]""", command) else command.split()
    except ValueError as error:
        raise ClLintError(f"cannot be split into options: {str(error).lower()}") from None


def _database(text: str, path: str) -> Iterator[tuple[KernelPattern, ListedBuild]]:
    """A JSON compilation database, such as compile_commands.json."""
    shown = display(path)
    try:
        entries = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ClLintError(f"{shown}: is not valid JSON: {error}") from None
    if not isinstance(entries, list):
        raise ClLintError(f"{shown}: a compilation database must be a list of commands")
    for number, entry in enumerate(entries, 1):
        origin = f"{shown}, entry {number}"
        with about(origin):
            directory, file, words = _entry(entry if isinstance(entry, dict) else {})
            folder = os.path.join(os.path.dirname(path), directory)
            yield KernelPattern(file, folder), _build(origin, words[1:], folder)


def _entry(entry: dict[str, object]) -> tuple[str, str, list[str]]:
    directory, file, command = entry.get("directory", ""), entry.get("file"), entry.get("command")
    words = entry.get("arguments", _words(command) if isinstance(command, str) else None)
    if not isinstance(directory, str) or not isinstance(file, str) or not (directory + file).isprintable():
        raise ClLintError("`file` and `directory` must be paths")
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise ClLintError("it needs `command` as a string, or `arguments` as a list of strings")
    return directory, file, words


def _build(origin: str, words: list[str], folder: str) -> ListedBuild:
    found = read_options(words, folder)
    flags = found.flags
    if not any(flag.startswith("--target=") for flag in flags):  # a processor means nothing without one
        flags = [flag for flag in flags if not flag.startswith("-m")]
    return ListedBuild(origin, found.macros, tuple(found.include_dirs), tuple(found.includes), tuple(flags))
