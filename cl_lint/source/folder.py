"""The names in a folder's kernels and headers. Read only when a rule has a suspect."""

import os
from functools import cached_property

from cl_lint import opencl
from cl_lint.errors import ClLintError
from cl_lint.source.decode import decode, read_bytes
from cl_lint.source.file import Source
from cl_lint.source.outline import Outline
from cl_lint.source.tokens import words_in
from cl_lint.spelling import slips_of

KERNEL_SUFFIXES = (".cl", ".clh", ".opencl")
HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx", ".inc", ".inl")


def read_utf8(path: str) -> bytes:
    """A file as UTF-8, or nothing if it cannot be read: that is reported when it is checked itself."""
    try:
        data = read_bytes(path)
        return data if data.isascii() and b"\0" not in data else decode(data).text.encode("utf-8", "replace")
    except ClLintError:
        return b""


class Folder:
    """An index of the words in one folder's kernels and headers."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._outlines: dict[str, Outline | None] = {}
        self._near: dict[str, set[bytes]] = {}
        self._mentions: dict[str, list[str]] = {}

    @cached_property
    def _files(self) -> dict[str, bytes]:
        try:
            names = sorted(os.listdir(self._path)) if self._path else []
        except OSError:
            names = []
        paths = [
            os.path.join(self._path or "", name)
            for name in names
            if name.endswith(KERNEL_SUFFIXES + HEADER_SUFFIXES)
        ]
        return {path: read_utf8(path) for path in paths}

    @cached_property
    def _words(self) -> set[bytes]:
        """With OpenCL's own names. Comments are included, since this is a first sieve."""
        words = {name.encode() for name in opencl.KNOWN_NAMES}
        for data in self._files.values():
            words |= words_in(data)
        return words

    def near(self, name: str) -> set[bytes]:
        if name not in self._near:
            self._near[name] = self._words & slips_of(name)
        return self._near[name]

    def has(self, path: str) -> bool:
        return path in self._files

    def holds(self, source: Source) -> bool:
        """Whether the folder has this very text under its path."""
        return self._files.get(source.path) == source.text.encode("utf-8", "replace")

    def mentions(self, name: str) -> list[str]:
        """The files that hold the text anywhere."""
        if name not in self._mentions:
            needle = name.encode("utf-8", "replace")
            self._mentions[name] = [path for path, data in self._files.items() if needle in data]
        return self._mentions[name]

    def outline(self, path: str) -> Outline | None:
        if path not in self._outlines:
            try:
                self._outlines[path] = Outline(Source(path, self._files[path].decode("utf-8")))
            except ClLintError:
                self._outlines[path] = None
        return self._outlines[path]
