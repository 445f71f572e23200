"""The file system as one session sees it: the disk, an editor's unsaved texts, or a git revision.

A revision is laid over the working tree: `stored` holds each file in which the two may differ, and all else
is read from disk. So generated headers that git ignores are the same in every revision.
"""

from __future__ import annotations

import fnmatch
import glob
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING

from cl_lint import limits
from cl_lint.cache import key_of
from cl_lint.errors import ClLintError, UnreadableError
from cl_lint.source.bounds import Bounds
from cl_lint.source.decode import decode, read_bytes, without_mark
from cl_lint.source.language import KERNEL_SUFFIXES
from cl_lint.source.literal_text import split_address
from cl_lint.source.literals import LITERAL_SUFFIXES, Literal, literals_in, may_hold_kernel
from cl_lint.source.paths import identity, parents, relative_to, repository_root
from cl_lint.source.tokens import words_in
from cl_lint.source.tree import Tree

if TYPE_CHECKING:
    from cl_lint.source.blobs import Blob

_MOST_LINKS = 40  # as many as Linux follows


class Files:
    """The one reader of a session. `consulted` holds each path that it read, listed or looked for.

    `unsaved` holds an editor's texts, by `identity`. `stored` holds what stands in for the disk's files, by
    real path, with None for one that is not there. `changed` are the real paths of the change under review,
    and `before` reads the revision before it. No file is read outside `bounds`.
    """

    def __init__(
        self,
        unsaved: Mapping[str, str] | None = None,
        stored: Mapping[str, Blob | None] | None = None,
        changed: frozenset[str] = frozenset(),
        bounds: Bounds | None = None,
        before: Files | None = None,
    ) -> None:
        self.consulted: set[str] = set()
        self.is_steady = True  # until a file is saved while another program reads it
        self.editable: set[str] = set()  # the identities for which an unsaved text was, or would be, used
        self.stored = stored or {}
        self.hidden_names = {os.path.basename(path) for path, blob in self.stored.items() if blob is None}
        self.changed = changed
        self.before = before
        self.bounds = bounds or Bounds()
        self.real = cache(self._real)
        self._unsaved = unsaved
        self._literals: dict[str, dict[str, Literal]] = {}
        self._trees: dict[tuple[object, ...], Tree] = {}
        self._stored_entries: dict[str, set[str]] = {}
        for path in (path for path, blob in self.stored.items() if blob):
            for entry in parents(path)[:-1]:
                self._stored_entries.setdefault(os.path.dirname(entry), set()).add(os.path.basename(entry))

    def __reduce__(self) -> tuple[object, ...]:
        """A worker process gets the same view, with nothing read yet."""
        return Files, (self._unsaved, self.stored, self.changed, self.bounds, self.before)

    def read(self, path: str) -> bytes:
        """A file as it is saved. Raises UnreadableError with the cause."""
        if split_address(path)[1]:
            return self._literal(path, self.utf8).encode()
        real = self._consult(path)
        self.bounds.check(real)
        if real not in self.stored:
            return read_bytes(real)
        blob = self.stored[real]
        if blob is None:
            raise UnreadableError("no such file or directory")
        return blob.read()

    def text(self, path: str) -> str:
        """A file's text, unsaved edits included. Raises UnreadableError with the cause."""
        if split_address(path)[1]:
            return self._literal(path, lambda host: self.text(host).encode(errors="replace"))
        unsaved = self._unsaved_text(path)
        return decode(self.read(path)).text if unsaved is None else without_mark(unsaved)

    def utf8(self, path: str) -> bytes:
        """A saved file as UTF-8, to search in. One that cannot be read is empty: its own check says why."""
        try:
            data = self.read(path)
            return data if data.isascii() and b"\0" not in data else decode(data).text.encode()
        except ClLintError:
            return b""

    def literals(self, host: str) -> dict[str, Literal]:
        """The kernels and fragments in a saved file's strings, by their addresses."""
        if host not in self._literals:
            self._literals[host] = {f"{host}#{name}": each for name, each in self._own_literals(host).items()}
        return self._literals[host]

    def _own_literals(self, host: str) -> dict[str, Literal]:
        data = self.utf8(host) if host.endswith(LITERAL_SUFFIXES) else b""
        if not may_hold_kernel(data) or self._is_a_copy(host, data):  # most copies show before any parsing
            return {}
        found = literals_in(host, data)
        copies = (self._is_a_copy(host, each.text.encode(), each.variable) for each in found.values())
        return {} if len(found) == 1 and all(copies) else found

    def _is_a_copy(self, host: str, text: bytes, variable: str = "") -> bool:
        """Whether a build step has made a text from a kernel file, whose name and words it has."""
        folder, name = os.path.split(host)
        top = repository_root(folder) or (os.getcwd() if relative_to(host, os.getcwd()) else folder)
        names, words = f"{name} {variable}".lower(), words_in(text)
        paths = self.tree(top, most=limits.HOST_FOLDERS).files
        kernels = (path for path in paths if path.endswith(KERNEL_SUFFIXES))
        namesakes = (path for path in kernels if PurePath(path).stem.lower() in names)
        return any(len(words & words_in(self.utf8(path))) > 0.8 * len(words) for path in namesakes)

    def _literal(self, address: str, read: Callable[[str], bytes]) -> str:
        host, name = split_address(address)
        if literal := literals_in(host, read(host)).get(name):
            return literal.text
        raise UnreadableError("has no such string")

    def exists(self, path: str) -> bool:
        """Whether anything has this name, even a broken link."""
        if self.is_file(path) or self.is_folder(path):
            return True
        return self.real(path) not in self.stored and os.path.lexists(path)

    def is_file(self, path: str) -> bool:
        """Whether there is something to read. That may be a device or a pipe, which `read` refuses."""
        if split_address(path)[1]:
            return path in self.literals(split_address(path)[0])
        real = self._consult(path)
        if real in self.stored:
            return self.stored[real] is not None
        return (os.path.exists(real) and not os.path.isdir(real)) or self._unsaved_text(path) is not None

    def is_folder(self, path: str) -> bool:
        real = self._consult(path)
        return real in self._stored_entries or (real not in self.stored and os.path.isdir(real))

    def entries(self, folder: str) -> list[str]:
        """The names in a folder, sorted. One that cannot be read has none."""
        real = self._consult(folder)
        try:
            names = os.listdir(real)
        except (OSError, ValueError):
            names = []
        if self.stored:
            names = [name for name in names if self.exists(os.path.join(folder, name))]
        return sorted({*names, *self._stored_entries.get(real, ())})

    def glob(self, pattern: str) -> list[str]:
        """The files that an absolute pattern matches, where `**` stands for any folders."""
        gone = fnmatch.filter(self.stored, pattern.replace(f"**{os.sep}", "*").replace("**/", "*"))
        on_disk = glob.glob(pattern, recursive=True)
        found = sorted(filter(self.is_file, {*on_disk, *(path for path in gone if not os.path.exists(path))}))
        self.consulted.update(map(os.path.dirname, found))
        return found

    def tree(self, top: str, ignored: bool = False, most: int | None = None, named: bool = False) -> Tree:
        """The files under a folder, walked once a session. `Tree` explains the options."""
        question = top, ignored, most, named
        if question not in self._trees:
            tree = self._trees[question] = Tree(*question)
            if self.stored:
                names = filter(None, (relative_to(path, self.real(top)) for path in self.stored))
                paths = {os.path.normpath(os.path.join(top, name)) for name in names}
                tree.files = sorted({*tree.files} - paths | {*filter(self.is_file, paths)})
        return self._trees[question]

    def fingerprint(self, path: str) -> str:
        """A digest of a file as another program would read it from disk, and as this revision has it."""
        texts: list[bytes | None] = [self.utf8(path) if self.stored.get(path) else None]
        with suppress(UnreadableError):
            texts.append(read_bytes(self._consult(path)))
        return key_of(texts).hex()

    def _consult(self, path: str) -> str:
        self.consulted.add(path)
        return path if "\0" in path else self.real(path)

    def _real(self, path: str, links: int = 0) -> str:
        """A path without links, each of which is followed as this revision has it."""
        folder, name = os.path.split(path)
        if not name or links > _MOST_LINKS:
            return os.path.realpath(path)
        path = os.path.normpath(os.path.join(self.real(folder, links), name))
        if path in self.stored:
            blob = self.stored[path]
            if blob is None or not blob.is_link:
                return path
            target = os.fsdecode(blob.read())
        elif os.path.islink(path):
            target = os.readlink(path)
        else:  # Windows also has junctions and short names
            return path if os.name == "posix" else os.path.realpath(path)
        return self.real(os.path.join(os.path.dirname(path), target), links + 1)

    def _unsaved_text(self, path: str) -> str | None:
        if self._unsaved is None:
            return None
        self.editable.add(same := identity(path))
        return self._unsaved.get(same)
