"""The files that a host joins into one program, in order.

Each variant of a text that leaves a function is read as a list of pieces: files, and gaps for any other text.

    text << Source_types << generated() << Source_shade;      types.cl, a gap, shade.cl
    if (debug) text << Source_trace;                          then trace.cl, or else a gap

Files that merely stand in one list may as well be built one by one, so they count only if the later need
the earlier. Files with no kernel that a builder puts before a gap are a *preamble*: it goes before each
program that needs a name of it.
"""

import os
import re
from functools import cache, cached_property, partial
from itertools import filterfalse
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.host.facts import SAYS_SOURCE, Program
from cl_lint.host.mentions import KernelMentions
from cl_lint.host.repository import Repository
from cl_lint.source import tokens
from cl_lint.source.file import Source
from cl_lint.source.files import Files
from cl_lint.source.folder import ENTRY_POINT
from cl_lint.source.language import HEADER_SUFFIXES, KERNEL_SUFFIXES
from cl_lint.source.outline import Outline
from cl_lint.source.trace import summary
from cl_lint.syntax.skim import skim

_CALL_FOR_TEXT = re.compile(rb"(?:[sS]ource|[sS]rc|_code)\w*\(")
_READS_KERNELS = re.compile(
    rb"""[lL]oad|[rR]ead\w*\(|\bf?open\(|stream|ource|_(?:cl|src|code)\b"""
    rb"""|include\S* ?"[^"]*cl"|kernel\s+void"""
)
_HEADER_AS_TEXT = re.compile(rb"""\.(?:h|in|t)\w*["']\s*[],)]|_h(?:pp)?(?:_len|_size|\.h)\b""")
_SHIMMED = {"get_global_id", "__kernel", "__global"}  # what a preamble for another language defines


class _Names(NamedTuple):
    """What a file declares at file scope, and with its macros, what it `gives` and what it `lacks`."""

    declared: set[str]
    gives: set[str]
    lacks: set[str]


class _Shape(NamedTuple):
    """All that most joins need to know of a file."""

    has_kernel: bool
    has_includes: bool


class Programs:
    """The joins of one repository."""

    def __init__(self, repository: Repository, mentions: KernelMentions) -> None:
        self._repository = repository
        self._mentions = mentions
        self._source = cache(partial(_saved, repository.files))
        self._shape = cache(partial(_shape_of, repository.files))
        self._names = cache(self._skimmed)
        self._joins = cache(self._joins_in)
        self.has_kernel = cache(lambda path: self._shape(path).has_kernel)
        self.of = cache(self._holding)

    def named_or_joined(self, host: str) -> set[tuple[str, ...]]:
        """Each kernel that a host file names, and each list of files that it joins."""
        if not self._repository.is_host(host) or not self._mentions.may_name(host):
            return set()
        return {*((path,) for path in self._mentions.named_in(host)), *(it.files for it in self._joins(host))}

    @property
    def preamble_files(self) -> list[tuple[str, ...]]:
        return [preamble.files for preamble in self._preambles]

    def _holding(self, path: str) -> list[Program]:
        """The programs that a file is a part of, the longest first."""
        hosts = self._mentions.likely(path)
        if self._is_plainly_alone(path):
            return []
        if self.has_kernel(path) and self._shape(path).has_includes:
            # It brings its own headers, so only a host that names it beside a library is worth parsing.
            hosts = [*filter(self._names_a_library, hosts)]
            if not hosts:
                return []
        joins = [join for host in hosts for join in self._joins_around(host, path) if path in join.files]
        joins = [join for join in joins if join.files[1:] and any(map(self.has_kernel, join.files))]
        if not joins and self.has_kernel(path):
            joins = [Program((path,), (), path, 1)]
        elif not joins and hosts:  # a preamble is joined where it is not named
            joins = [join for root in self._roots for join in self.of(root)]
        found = {program.files: program for program in map(self._with_preamble, reversed(joins))}
        programs = [program for files, program in found.items() if path in files and len(files) > 1]
        return sorted(programs, key=lambda program: (-len(program.files), program.files))

    @cached_property
    def _roots(self) -> list[str]:
        return [*filter(self.has_kernel, filterfalse(self._is_plainly_alone, self._repository.kernels))]

    def _is_plainly_alone(self, path: str) -> bool:
        """Whether a file brings its own headers and no host names it. That takes no parsing."""
        return not self._mentions.likely(path) and _has_include_line(self._repository.files, path)

    def _joins_around(self, host: str, path: str) -> list[Program]:
        """A host file's own, or if one of its functions returns the file, those of the callers."""
        repository, mentions = self._repository, self._mentions
        text = repository.text(host)
        has_other_text = _CALL_FOR_TEXT.search(text) or self._names_a_library(host)
        if not has_other_text and (mentions.may_name(host) == {path} or not _READS_KERNELS.search(text)):
            return []
        joins = list(self._joins(host))
        for name in filter(SAYS_SOURCE.search, repository.parsed(host).flow.exports):
            if path in mentions.files(host, repository.returned(name, [host]), frozenset()):
                joins += (join for other in repository.spelling(name) for join in self._joins(other))
        return _longest([join for join in joins if path in join.files])

    def _names_a_library(self, host: str) -> bool:
        names_a_header = _HEADER_AS_TEXT.search(self._repository.text(host))
        return bool(names_a_header) or not all(map(self.has_kernel, self._mentions.may_name(host)))

    @cached_property
    def _preambles(self) -> list[Program]:
        builders = filterfalse(self._repository.is_wrapper, self._repository.builders)
        found: list[Program] = []
        for host in filter(self._names_a_library, builders):
            joins = (join for join in self._joins(host) if len(join.files) in join.gaps)
            libraries = (join for join in joins if not any(map(self.has_kernel, join.files)))
            found += _longest([join for join in libraries if not any(map(self._is_shim, join.files))])
        return found

    def _with_preamble(self, program: Program) -> Program:
        for preamble in self._preambles:
            if set(preamble.files).isdisjoint(program.files) and self._needs(program.files, preamble.files):
                gaps = {*preamble.gaps, *(gap + len(preamble.files) for gap in program.gaps)}
                origin = program if len(program.files) > 1 else preamble
                return origin._replace(files=preamble.files + program.files, gaps=tuple(sorted(gaps)))
        return program

    def _needs(self, users: tuple[str, ...], givers: tuple[str, ...]) -> bool:
        """Whether some files lack a name that others have, and do not get it by including them."""
        included = " ".join(each.text for user in users for each in self._source(user).includes)
        if any(os.path.basename(giver) in included for giver in givers):
            return False
        given = set[str]().union(*(self._names(path).gives for path in givers))
        wanted = set[str]().union(*(self._names(path).lacks & given for path in users))
        return bool(wanted.difference(*(self._names(path).gives for path in users)))

    def _joins_in(self, host: str) -> list[Program]:
        from cl_lint.host.joins import joins_in

        found = []
        for join, is_list in joins_in(host, self._repository, self._mentions):
            headers = (path for path in join.files if path.endswith(HEADER_SUFFIXES))
            if self._is_program(join.files, is_list) and not any(map(self._is_shim, headers)):
                found.append(join)
        return found

    def _is_shim(self, path: str) -> bool:
        """Whether a file makes OpenCL C out of another language."""
        return not _SHIMMED.isdisjoint(self._names(path).gives)

    def _is_program(self, paths: tuple[str, ...], is_list: bool) -> bool:
        is_plain = not is_list and all(path.endswith(KERNEL_SUFFIXES + HEADER_SUFFIXES) for path in paths)
        return len(paths) == 1 or (is_plain and not self.has_kernel(paths[0])) or self._fit(paths)

    def _fit(self, paths: tuple[str, ...]) -> bool:
        """Whether the last file needs the others, none needs a later one, and none repeats another."""
        if not self._needs(paths[-1:], paths[:-1]):
            return False
        declared = [name for path in paths for name in self._names(path).declared]
        return len(declared) == len(set(declared)) and not any(
            self._needs(paths[:count], paths[count:]) for count in range(1, len(paths))
        )

    def _skimmed(self, path: str) -> _Names:
        source = self._source(path)
        try:
            facts = skim(Outline(source))
        except (ClLintError, RecursionError):
            return _Names(set(), set(), set())
        declared = {name for name, found in facts.globals.items() if found[0].specifiers is not None}
        defines = (each.text for each in source.directives if each.name == "define")
        gives = declared | {name for text in defines for name in tokens.names(text[:200])[:1]}
        return _Names(declared, gives, set(tokens.IDENTIFIER.findall(source.code)) - gives - {*facts.locals})


def _saved(files: Files, path: str) -> Source:
    """A file as it is saved, so that an editor's session outlasts an edit."""
    try:
        return Source(path, files.utf8(path).decode())
    except ClLintError:  # that is reported when it is checked itself
        return Source(path, "")


@summary
def _shape_of(files: Files, path: str) -> _Shape:
    source = _saved(files, path)
    return _Shape(bool(ENTRY_POINT.search(source.code)), bool(source.includes))


@summary
def _has_include_line(files: Files, path: str) -> bool:
    return b"\n#include" in files.utf8(path)


def _longest(joins: list[Program]) -> list[Program]:
    """The programs that are no mere part of another."""
    alike = grouped((frozenset(join.files), join) for join in joins)
    found = {files: max(each, key=lambda join: len(join.gaps)) for files, each in alike.items()}
    return [join for files, join in found.items() if not any(files < other for other in found)]
