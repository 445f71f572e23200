"""A prelude for a fragment that has none in the settings.

Some hosts join many files into one program, with no `#include`. Alone, such a file lacks its types, and
no stand-in has the members of a `struct`. So each type or macro that it lacks is sought in the kernel files
around it, the nearest folder first, and the one file that defines it is borrowed, after those that it needs:

    shade.cl      uses Ray       ->   the prelude is vector.cl, ray.cl
    ray.cl        defines Ray, and uses Vector
    vector.cl     defines Vector

A file with a kernel function is a program of its own, and is never borrowed.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from cl_lint.analysis.compile import limits
from cl_lint.analysis.compile.program import KERNEL_FUNCTION, ProgramText
from cl_lint.analysis.compile.roles import Role, is_plain_name, role_of
from cl_lint.analysis.engine import Engine
from cl_lint.errors import ClLintError
from cl_lint.settings.suffixes import STDIN_NAME
from cl_lint.source import tokens
from cl_lint.source.directives import GUARDS
from cl_lint.source.file import Source
from cl_lint.source.language import KERNEL_SUFFIXES
from cl_lint.source.loader import read_outline
from cl_lint.source.paths import parents, repository_root
from cl_lint.symbolic.declared import Declared

_INNERMOST_BRACES = re.compile(r"\{[^{}]*\}")
_TYPEDEF = re.compile(r"\btypedef\b[^;]{1,200}?\b(\w+)\s*;")
_NESTING = 16


class _Names(NamedTuple):
    """What one file defines for others, and what it may need from them."""

    types: frozenset[str]
    macros: frozenset[str]
    used: frozenset[str]


class _Neighbours(dict[str, dict[str, _Names] | None]):
    """A session's index: for a folder, the files under it that can be borrowed. None if it is too large."""


def with_borrowed_prelude(file: Engine, program: ProgramText) -> Engine | None:
    """The file read anew after the files that define its types, if it is a fragment and there are such."""
    settings = file.declared.settings
    is_alone = len(program.sources) == 1 and not any(
        each.name == "include" for each in file.source.directives
    )
    if settings.prelude or not is_alone or os.path.basename(file.source.path) == STDIN_NAME:
        return None
    own = _names_of(file.source)
    given = {*own.types, *own.macros, *settings.pins, *settings.macros}
    # A type in capitals is more likely the host's macro.
    lacked = [name for name in own.used - given if not name.isupper() and role_of(program, name) is Role.TYPE]
    search = _PreludeSearch(file, given)
    if not any(search.definer(name) for name in sorted(filter(is_plain_name, lacked))):
        return None
    declared = Declared(replace(settings, prelude=search.prelude(own)), file.context)
    return Engine(file.outline, file.header_cache, declared)


class _PreludeSearch:
    """The search for one fragment's prelude. `given` are the names that need no other file."""

    def __init__(self, file: Engine, given: set[str]) -> None:
        self._file = file
        self._given = given
        self._neighbours = file.context.side_table(_Neighbours)
        self._folders = _folders_around(file)
        self._definers: list[dict[str, list[str]]] = []  # for each of those folders, by name
        self._names: dict[str, _Names] = {}

    def definer(self, name: str) -> str | None:
        """The nearest file that defines the name, unless another one is as near."""
        for distance, folder in enumerate(self._folders):
            if distance == len(self._definers):
                self._definers.append(self._index(folder))
            if paths := self._definers[distance].get(name):
                return paths[0] if len(paths) == 1 else None
        return None

    def _index(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._neighbours:
            self._neighbours[folder] = _read_folder(folder)
        definers: dict[str, list[str]] = {}
        for path, names in (self._neighbours[folder] or {}).items():
            self._names[path] = names
            for name in names.types | names.macros if path != self._file.source.path else ():
                definers.setdefault(name, []).append(path)
        return definers

    def prelude(self, own: _Names) -> tuple[str, ...]:
        """A depth-first search, in post-order. A file that needs the fragment's types must come after it."""
        order: list[str] = []
        fits: dict[str, bool] = {}

        def needs(names: _Names) -> Iterator[str]:
            lacked = names.used - names.types - names.macros - self._given
            return filter(None, map(self.definer, sorted(lacked)))

        def visit(path: str) -> bool:
            if path not in fits:
                names = self._names[path]
                fits[path] = own.types.isdisjoint(names.used)
                fits[path] = fits[path] and all(map(visit, needs(names)))
                order.extend([path] if fits[path] else [])
            return fits[path]

        for path in needs(own):
            visit(path)
        return tuple(order)


def _folders_around(file: Engine) -> list[str]:
    """The file's folder and those above it, as far as the project goes."""
    settings = file.declared.settings
    folders = parents(os.path.dirname(file.source.path))
    tops = (repository_root(folders[0]), settings.folder, *settings.include_dirs, os.getcwd())
    top = next((top for top in tops if top in folders), folders[0])
    return folders[: folders.index(top) + 1][: limits.FOLDERS_UP + 1]


def _read_folder(top: str) -> dict[str, _Names] | None:
    paths = list(islice(_entries(top), limits.FOLDER_ENTRIES + 1))
    if len(paths) > limits.FOLDER_ENTRIES:
        return None
    found = {}
    for path in sorted(path for path in paths if path.endswith(KERNEL_SUFFIXES)):
        try:
            source = read_outline(path).source
        except ClLintError:  # that is reported when it is checked itself
            continue
        if not KERNEL_FUNCTION.search(source.code):
            found[path] = _names_of(source)
    return found


def _entries(top: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from (os.path.join(folder, name) for name in subfolders + names)


def _names_of(source: Source) -> _Names:
    """A macro that a guard tests is an option of the host's, so no file is borrowed for it."""
    tested = {name for each in source.directives if each.name in GUARDS for name in tokens.names(each.text)}
    defined = (tokens.names(each.text) for each in source.directives if each.name == "define")
    outermost = source.code
    for _ in range(_NESTING):
        outermost = _INNERMOST_BRACES.sub(" ", outermost)
    return _Names(
        frozenset(_TYPEDEF.findall(outermost)),
        frozenset(next(iter(names), "") for names in defined),
        frozenset(tokens.names(source.code)) - tested,
    )
