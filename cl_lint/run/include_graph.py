"""Which files include which, from a scan of their `#include` lines alone.

The scan ignores guards and block comments, so it may find too much, which only costs a needless check.
A computed include counts as the file whose name it spells, as in `#include PATH(DIR/types.h)`, itself or
through a `#define` of the kernel. Where it spells none, the interpreter is asked for the kernel's headers.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache

from cl_lint.builds.listed import builds_of, settings_build, with_listed_files
from cl_lint.errors import ClLintError
from cl_lint.groups import grouped
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.model import Settings
from cl_lint.source.loader import HAS_INCLUDE, header_name
from cl_lint.source.paths import identity

_SPLICE = re.compile(rb"\\[ \t]*\n")
_BLANKS = rb"[ \t]*(?:/\*[^\n]{0,200}?\*/[ \t]*)?"
_INCLUDE = re.compile(rb"#%s(?:include|include_next|import)\b%s([^\n]+)" % (_BLANKS, _BLANKS))
# After `##`, a name is only the end of one.
_FILE_NAME = re.compile(r"(?<![\w.+#-])(?<!## )[\w+-]+(?:\.\w+)+")


class IncludeGraph:
    """The files that some kernels include or have before them. `files` are all that may be named."""

    def __init__(self, kernels: Iterable[str], files: Iterable[str], session: Session) -> None:
        self._session = session
        self._identity = cache(identity)
        self._operands = cache(lambda path: _operands(session.files.utf8(path)))
        self._spelled = cache(self._files_spelled)
        self._by_name = grouped((os.path.basename(path), path) for path in files)
        self._includes: dict[str, set[str]] = defaultdict(set)
        self._included_by: dict[str, set[str]] = defaultdict(set)
        self._direct: dict[tuple[str, str, Settings], set[str] | None] = {}
        self.kernels = list(kernels)
        for kernel in self.kernels:
            self._add_kernel(kernel)

    def is_included(self, path: str) -> bool:
        return bool(self._included_by[self._identity(path)])

    @property
    def included(self) -> set[str]:
        """Every file that some other leads to, under each name that it was found by."""
        return set().union(*self._includes.values())

    def includers(self, paths: Iterable[str]) -> set[str]:
        """The files that lead to any of these, directly or not."""
        return self._closure(paths, self._included_by)

    def headers(self, paths: Iterable[str]) -> set[str]:
        """The files that any of these lead to, directly or not."""
        return self._closure(paths, self._includes)

    def _closure(self, paths: Iterable[str], edges: dict[str, set[str]]) -> set[str]:
        found: set[str] = set()
        for path in (pending := list(paths)):
            fresh = edges[self._identity(path)] - found
            found |= fresh
            pending += fresh
        return found

    def _link(self, includer: str, headers: Collection[str]) -> None:
        self._includes[self._identity(includer)].update(headers)
        for header in headers:
            self._included_by[self._identity(header)].add(includer)

    def _add_kernel(self, kernel: str) -> None:
        settings = self._session.resolver.settings(kernel)
        home = os.path.dirname(kernel)
        preludes = settings.prelude_of(kernel)
        with suppress(ClLintError):  # that is reported when the kernel itself is checked
            builds = [settings_build(settings), *builds_of(kernel, settings, self._session.context)]
            preludes += tuple(path for build in builds for path in build.includes)
            settings = with_listed_files(settings, kernel, self._session.context)
        self._link(kernel, preludes)
        seen = {kernel, *preludes}
        for path in (pending := list(seen)):
            key = (path, home, settings)
            if key not in self._direct:
                self._direct[key] = self._scan(path, path == kernel, home, settings)
                self._link(path, self._direct[key] or ())
            headers = self._direct[key]
            if headers is None:
                self._link(kernel, self._interpreted(kernel))
                return
            pending += headers - seen
            seen |= headers

    def _scan(self, path: str, is_kernel: bool, home: str, settings: Settings) -> set[str] | None:
        """The files that `path` may include for kernels in `home`, or None if it takes the interpreter."""
        loader = self._session.header_cache(settings).loader
        # Every folder counts, since `#include_next` goes on past the first.
        folders = {os.path.dirname(path), *settings.include_dirs, home}
        found: set[str] = set()
        for operand in self._operands(path):
            if literal := header_name(operand):
                beside = (loader.find(literal[0], True, os.path.join(folder, "")) for folder in folders)
                found.update([*filter(None, beside)] or self._files_ending_in(literal[0]))
                continue
            is_own_macro = is_kernel and operand.isidentifier() and not _is_set(operand, settings)
            forms = _bodies(operand, self._session.files.utf8(path)) if is_own_macro else [operand]
            spelled = [self._spelled(form, settings) for form in forms]
            if not spelled or not all(spelled):
                return None
            found.update(*spelled)
        return found

    def _files_ending_in(self, name: str) -> list[str]:
        """The files that inference may take for an include which the settings do not find."""
        paths = self._by_name.get(os.path.basename(name), ()) if self._session.hosts.infers else ()
        return [path for path in paths if path.endswith(os.sep + os.path.normpath(name))]

    def _files_spelled(self, text: str, settings: Settings) -> list[str]:
        """The files whose names the text holds, or none if an option can change a name."""
        names = _FILE_NAME.findall(text)
        if any(_is_set(name.partition(".")[0], settings) for name in names):
            return []
        return [path for name in names for path in self._by_name.get(name, ())]

    def _interpreted(self, kernel: str) -> list[str]:
        try:
            with deep_recursion():
                return [
                    header.source.path
                    for header in self._session.analyse(self._session.outline(kernel)).headers
                ]
        except (ClLintError, RecursionError):
            return []  # that is reported when the kernel itself is checked


def _is_set(macro: str, settings: Settings) -> bool:
    return macro in settings.pins or macro in settings.macros


def _spliced(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # A search for one byte is far quicker than either replacement, and most kernels have neither.
    data = _SPLICE.sub(b"", data) if b"\\" in data else data
    return data.replace(b"%:", b"#") if b"%" in data else data


def _operands(data: bytes) -> list[str]:
    data = _spliced(data)
    return [
        match[1].decode("utf-8", "replace").strip()
        for match in _INCLUDE.finditer(data)
        if not data[data.rfind(b"\n", 0, match.start()) + 1 : match.start()].lstrip().startswith(b"//")
    ] + (HAS_INCLUDE.findall(data.decode("utf-8", "replace")) if b"__has_include" in data else [])


def _bodies(macro: str, data: bytes) -> list[str]:
    pattern = rb"#[ \t]*define[ \t]+%s\b([^\n]*)" % re.escape(macro.encode())
    return [body.decode("utf-8", "replace") for body in re.findall(pattern, _spliced(data))]
