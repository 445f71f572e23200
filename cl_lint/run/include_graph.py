"""Which files include which, from a scan of their `#include` lines alone.

The scan ignores guards and block comments, so it may find too much, which only costs a needless check.
A computed include counts as the file whose name it spells, as in `#include PATH(DIR/types.h)`, itself or
through a `#define` of the kernel. Where it spells none, the interpreter is asked for the kernel's headers.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from cl_lint.errors import ClLintError
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.model import Settings
from cl_lint.source.folder import read_utf8
from cl_lint.source.loader import header_name
from cl_lint.source.paths import identity

_SPLICE = re.compile(rb"\\[ \t]*\n")
_BLANKS = rb"[ \t]*(?:/\*[^\n]{0,200}?\*/[ \t]*)?"
_INCLUDE = re.compile(rb"#%s(?:include|include_next|import)\b%s([^\n]+)" % (_BLANKS, _BLANKS))
# After `##`, a name is only the end of one.
_FILE_NAME = re.compile(r"(?<![\w.+#-])(?<!## )[\w+-]+(?:\.\w+)+")


class IncludeGraph:
    """The files that some kernels reach by includes and preludes. `files` are all that may be named."""

    def __init__(self, kernels: Iterable[str], files: Iterable[str], session: Session) -> None:
        self._session = session
        self._identity = cache(identity)
        self._operands = cache(_operands)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in files:
            self._by_name[os.path.basename(path)].append(path)
        self._includes: dict[str, set[str]] = defaultdict(set)
        self._included_by: dict[str, set[str]] = defaultdict(set)
        self._direct: dict[tuple[str, str, Settings], list[str] | None] = {}
        for kernel in kernels:
            self._add_kernel(kernel)

    def is_included(self, path: str) -> bool:
        return bool(self._included_by[self._identity(path)])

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

    def _link(self, includer: str, headers: Iterable[str]) -> None:
        for header in headers:
            self._includes[self._identity(includer)].add(header)
            self._included_by[self._identity(header)].add(includer)

    def _add_kernel(self, kernel: str) -> None:
        settings = self._session.resolver.settings(kernel)
        preludes = settings.prelude_of(kernel)
        self._link(kernel, preludes)
        seen = {kernel, *preludes}
        for path in (pending := list(seen)):
            key = (path, os.path.dirname(kernel), settings)
            if key not in self._direct:
                self._direct[key] = self._scan(path, kernel, settings)
                self._link(path, self._direct[key] or ())
            headers = self._direct[key]
            if headers is None:
                self._link(kernel, self._interpreted(kernel))
                return
            pending += [header for header in headers if header not in seen]
            seen.update(headers)

    def _scan(self, path: str, kernel: str, settings: Settings) -> list[str] | None:
        """The files that `path` may include, or None if only the interpreter can tell."""
        loader = self._session.header_cache(settings).loader
        found: list[str] = []
        for operand in self._operands(path):
            if literal := header_name(operand):
                # Every folder counts, since `#include_next` goes on past the first.
                folders = (os.path.dirname(path), *settings.include_dirs, os.path.dirname(kernel))
                beside = (loader.find(literal[0], True, os.path.join(folder, "")) for folder in folders)
                found += filter(None, beside)
                continue
            # An option can change the very name: the macro that stands for it, or a word in it.
            words = [operand, *(name.partition(".")[0] for name in _FILE_NAME.findall(operand))]
            if any(word in settings.pins or word in settings.macros for word in words):
                return None
            spelled = self._spelled(operand, path if path == kernel else None)
            if not spelled:
                return None
            found += spelled
        return found

    def _spelled(self, operand: str, kernel: str | None) -> list[str]:
        """The files that a computed include names, or none if any of its forms names none."""
        forms = _bodies(operand, kernel) if kernel and operand.isidentifier() else [operand]
        found = [
            [path for name in _FILE_NAME.findall(form) for path in self._by_name.get(name, ())]
            for form in forms
        ]
        return [path for paths in found for path in paths] if all(found) else []

    def _interpreted(self, kernel: str) -> list[str]:
        try:
            with deep_recursion():
                return [
                    header.source.path
                    for header in self._session.analyse(self._session.outline(kernel)).headers
                ]
        except (ClLintError, RecursionError):
            return []  # that is reported when the kernel itself is checked


def _spliced(path: str) -> bytes:
    data = read_utf8(path)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return _SPLICE.sub(b"", data).replace(b"%:", b"#")


def _operands(path: str) -> list[str]:
    data = _spliced(path)
    return [
        match[1].decode("utf-8", "replace").strip()
        for match in _INCLUDE.finditer(data)
        if not data[data.rfind(b"\n", 0, match.start()) + 1 : match.start()].lstrip().startswith(b"//")
    ]


def _bodies(macro: str, path: str) -> list[str]:
    pattern = rb"#[ \t]*define[ \t]+%s\b([^\n]*)" % re.escape(macro.encode())
    return [body.decode("utf-8", "replace") for body in re.findall(pattern, _spliced(path))]
