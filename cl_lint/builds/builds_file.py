"""The reader of builds files. The formats are in docs/compiling.md."""

import json
import os
import re
from collections.abc import Callable, Iterator
from enum import Enum
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from cl_lint.builds.options import read_options, split_command
from cl_lint.compiler.command import Joined
from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.settings.file import about
from cl_lint.settings.records import SUFFIX
from cl_lint.source.definition import Definition
from cl_lint.source.files import Files
from cl_lint.source.paths import display, identity

# A line up to its comment. As in a shell, only a `#` that starts a word outside quotes opens one.
_UNCOMMENTED = re.compile(r"""(?:[^'"\\#]|\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<=\S)#)*""")
_FIRST_WORD = re.compile(r"""\s*((?:[^\s'"\\]|\\.|'[^']*'|"(?:\\.|[^"\\])*")+)""")
_LAST_COMMA = re.compile(r",(?=\s*\]\s*\Z)")  # which joining the fragments of `clang -MJ` leaves


class Age(Enum):
    """What has changed since a build was recorded."""

    SAME = "same"  # none of its code
    EDITED = "edited"  # its code, but not its host
    OUTDATED = "outdated"  # both, so the host may no longer make this build


class Recorded(NamedTuple):
    """What a record adds to a build. `names` are the words of the text that the host made.

    `joined_in` gives its program with the files of another revision.
    """

    age: Age
    was_built: bool
    names: frozenset[str]
    joined_in: Callable[[Files], Joined | None]


class ListedBuild(NamedTuple):
    """One build of a builds file or of a recording. In `macros`, None stands for -U. Paths are absolute.

    `origin` says where it is written, as `builds.txt:3`. `includes` are the files of `-include`, and
    `flags` the other options that are safe to pass on, such as `-cl-std=CL2.0`. With any `unknown` option,
    the real build may differ. `written` are the words that the host hands a driver, where they are known.
    `joined` is the whole program, where that is more than its includes and the kernel.
    """

    origin: str
    macros: dict[str, Definition | None]
    include_dirs: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    written: tuple[str, ...] = ()
    joined: Joined | None = None
    record: Recorded | None = None

    @property
    def is_outdated(self) -> bool:
        return self.record is not None and self.record.age is Age.OUTDATED

    @property
    def made_names(self) -> frozenset[str]:
        return self.record.names if self.record else frozenset()

    @property
    def options(self) -> tuple[str, ...]:
        """The build's -D and -U options, and its -cl-std."""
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
    """Whether a path's parts match a glob's, where `**` stands for any number of folders."""
    reached = {0}
    for piece in pattern:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            left = (at for at in reached if at < len(parts))
            reached = {at + 1 for at in left if parts[at] == piece or fnmatchcase(parts[at], piece)}
        if not reached:
            return False
    return len(parts) in reached


class BuildsEntry(NamedTuple):
    """A build as it is written. Its options are read only if its kernel is checked."""

    origin: str
    folder: str
    command: str | list[str]  # after one word, the options


class BuildsFile:
    """The builds in one file, by kernel. Raises ClLintError, naming the line, if it cannot be read."""

    def __init__(self, path: str, files: Files) -> None:
        self.path = path
        self._files = files
        self.shown = display(path)
        with about(self.shown):
            text = files.text(path)
        self.is_database = path.endswith(".json")
        reader = _database if self.is_database else _lines
        self.entries = {} if path.endswith(SUFFIX) else grouped(reader(text, path))
        self.of = cache(self._builds_of)

    def _builds_of(self, kernel: str) -> list[ListedBuild]:
        """The builds of the kernel at this absolute path, each once."""
        distinct: dict[object, ListedBuild] = {}
        for pattern, entries in self.entries.items():
            for build in map(self._build, entries if pattern.matches(kernel) else ()):
                kind = build.include_dirs, build.includes, build.flags, build.unknown
                distinct.setdefault((frozenset(build.options), *kind), build)
        return list(distinct.values())

    def _build(self, entry: BuildsEntry) -> ListedBuild:
        with about(entry.origin):
            words = split_command(entry.command) if isinstance(entry.command, str) else entry.command
        build = listed_build(entry.origin, words[1:], entry.folder, self._files)
        return build if self.is_database else build._replace(written=tuple(words[1:]))


def listed_build(origin: str, words: list[str], folder: str, files: Files) -> ListedBuild:
    """The build with these options. Raises ClLintError, naming its origin, for a bad one."""

    def read(path: str) -> str | None:
        try:
            return files.text(path)
        except ClLintError:
            return None

    with about(origin):
        found = read_options(words, folder, read)
    flags = found.flags
    if not any(flag.startswith("--target=") for flag in flags):  # a processor means nothing without one
        flags = [flag for flag in flags if not flag.startswith("-m")]
    folders, includes = tuple(found.include_dirs), tuple(found.includes)
    return ListedBuild(origin, found.macros, folders, includes, tuple(flags), tuple(found.unknown))


def _lines(text: str, path: str) -> Iterator[tuple[KernelPattern, BuildsEntry]]:
    folder, shown = os.path.dirname(path), display(path)
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    for number, line in lines:
        while _uncommented(line).endswith("\\") and (following := next(lines, None)):
            line = line[:-1] + following[1]
        line, first = _uncommented(line), _FIRST_WORD.match(line)
        if not line.strip():
            continue
        with about(origin := f"{shown}:{number}"):
            kernel = split_command(first[1] if first else line)[0].replace("\\", "/")
            if kernel.startswith("-") or not kernel.isprintable() or not kernel:
                raise ClLintError(f"a line must start with its kernel, not with `{kernel}`")
        yield KernelPattern(kernel, folder if "/" in kernel else None), BuildsEntry(origin, folder, line)


def _uncommented(line: str) -> str:
    code = _UNCOMMENTED.match(line) if "#" in line else None
    return code[0] if code and line.startswith("#", code.end()) else line


def _database(text: str, path: str) -> Iterator[tuple[KernelPattern, BuildsEntry]]:
    """A JSON compilation database, such as compile_commands.json."""
    shown = display(path)
    try:
        entries = json.loads(_LAST_COMMA.sub("", text))
    except (ValueError, RecursionError) as error:
        raise ClLintError(f"{shown}: is not valid JSON: {error}") from None
    if not isinstance(entries, list):
        raise ClLintError(f"{shown}: a compilation database must be a list of commands")
    for number, entry in enumerate(entries, 1):
        origin = f"{shown}, entry {number}"
        with about(origin):
            directory, file, command = _fields(entry if isinstance(entry, dict) else {})
        folder = os.path.join(os.path.dirname(path), directory.replace("\\", "/"))
        yield KernelPattern(file.replace("\\", "/"), folder), BuildsEntry(origin, folder, command)


def _fields(entry: dict[str, object]) -> tuple[str, str, str | list[str]]:
    directory, file = entry.get("directory", ""), entry.get("file")
    command = entry.get("arguments", entry.get("command"))
    if not isinstance(directory, str) or not isinstance(file, str) or not (directory + file).isprintable():
        raise ClLintError("`file` and `directory` must be paths")
    if not isinstance(command, str | list) or not all(isinstance(word, str) for word in command):
        raise ClLintError("it needs `command` as a string, or `arguments` as a list of strings")
    return directory, file, command
