"""The host files that have been parsed, by their content, so that two revisions can share them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # most runs parse nothing
    from cl_lint.host.file import HostFile
    from cl_lint.host.options import FileOptions
    from cl_lint.host.values import Value


class Parses:
    """The parsed files and their options."""

    def __init__(self) -> None:
        self._files: dict[tuple[str, bytes], HostFile] = {}
        self._options: dict[HostFile, FileOptions] = {}

    def file(self, path: str, data: bytes) -> HostFile:
        from cl_lint.host.file import HostFile

        if (path, data) not in self._files:
            self._files[path, data] = HostFile(path, data)
        return self._files[path, data]

    def options(self, file: HostFile, returned: Callable[[str], list[Value]]) -> FileOptions:
        """A file's options. Another revision's serve if the functions that it calls return the same."""
        from cl_lint.host.options import FileOptions

        known = self._options.get(file)
        if known is None or any(returned(name) != values for name, values in known.calls.items()):
            self._options[file] = FileOptions(file, returned)
        return self._options[file]
