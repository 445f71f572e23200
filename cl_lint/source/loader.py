"""Find and read included files, once each."""

import os
import re
from collections.abc import Sequence
from functools import cache

from cl_lint.errors import ClLintError
from cl_lint.source.file import Source
from cl_lint.source.files import Files
from cl_lint.source.outline import Outline
from cl_lint.source.paths import identity
from cl_lint.source.system_headers import is_standard

_HEADER_NAME = re.compile(r'"([^"]+)"|<([^>]+)>')
HAS_INCLUDE = re.compile(r'\b__has_include\s*\(\s*("[^"]+"|<[^>]+>)\s*\)')


def header_name(text: str) -> tuple[str, bool] | None:
    """The file that an `#include`'s text names outright, and whether it is in quotes."""
    match = _HEADER_NAME.match(text)
    return match and (match[1] or match[2], match[1] is not None)


class Loader:
    """The include search for one list of folders, with each header read once. Paths are absolute."""

    def __init__(self, include_dirs: Sequence[str], files: Files) -> None:
        self.files = files
        self._texts = files
        self.include_dirs = tuple(include_dirs)
        self._found = cache(self._existing)
        self._read: dict[str, Outline | str] = {}

    def find(
        self, name: str, quoted: bool, includer: str, skip_own: bool = False, kernel: str | None = None
    ) -> str | None:
        """Search as compilers do: beside the includer for a quoted name, then the -I folders.

        `skip_own` is for `#include_next`, which goes on after the includer's own -I folder.
        Hosts pass a kernel's folder as -I, so an angled name is sought there last: beside the includer,
        then beside `kernel`.
        """
        beside = os.path.dirname(includer)
        folders = [beside, *self.include_dirs] if quoted else [*self.include_dirs]
        if skip_own and beside in self.include_dirs:
            folders = [*self.include_dirs[self.include_dirs.index(beside) + 1 :]]
        elif not quoted and not skip_own and not is_standard(name):
            folders += [beside, os.path.dirname(kernel or includer)]
        for folder in folders:
            if path := self._found(folder, name):
                return path
        return None

    def _existing(self, folder: str, name: str) -> str | None:
        path = os.path.join(folder, name.replace("\\", "/"))
        if not self.files.is_file(path):
            return None
        plain = os.path.normpath(path)
        # `link/../a.h` is not `a.h` when `link` is a symbolic link.
        return os.path.realpath(path) if ".." in name and identity(plain) != identity(path) else plain

    def header(self, path: str) -> Outline:
        """Raises ClLintError with the cause if the file cannot be read."""
        if path not in self._read:
            try:
                self._read[path] = self._outline(path)
            except ClLintError as error:
                self._read[path] = str(error)
        outline = self._read[path]
        if isinstance(outline, str):
            raise ClLintError(outline)
        return outline

    def root(self, path: str) -> Outline:
        """Like `header`, but not kept: most kernels are read once."""
        return self.header(path) if path in self._read else self._outline(path)

    def _outline(self, path: str) -> Outline:
        return Outline(Source(path, self._texts.text(path)))
