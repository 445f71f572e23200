"""The file system as one session sees it: the disk, an editor's unsaved texts, or a git revision.

A revision is the working tree with its changes undone: `stored` holds what each changed file was, and all
else is read from disk. So generated headers, submodules and links are the same on both sides of a change.
"""

import fnmatch
import glob
import os
from collections.abc import Callable, Mapping
from functools import cache

from cl_lint.errors import ClLintError, UnreadableError
from cl_lint.source.decode import decode, read_bytes, without_mark
from cl_lint.source.paths import identity, parents, relative_to
from cl_lint.source.tree import Tree


class Files:
    """The one reader of a session. `consulted` holds each path that it read, listed or looked for.

    `unsaved` holds an editor's texts, by `identity`. `stored` holds content that stands in for the disk's,
    by real path, with None for a file that is not there.
    """

    def __init__(
        self, unsaved: Mapping[str, str] | None = None, stored: Mapping[str, bytes | None] | None = None
    ) -> None:
        self.consulted: set[str] = set()
        self.editable: set[str] = set()  # the identities for which an unsaved text was, or would be, used
        self.walks: dict[tuple[str, bool, int | None], list[str]] = {}  # what each `tree` has listed
        self.stored = stored or {}
        self._unsaved = unsaved
        self._real = cache(os.path.realpath)
        self._trees: dict[tuple[str, bool, int | None], Tree] = {}
        self._stored_entries: dict[str, set[str]] = {}
        for path in (path for path, data in self.stored.items() if data is not None):
            for entry in parents(path)[:-1]:
                self._stored_entries.setdefault(os.path.dirname(entry), set()).add(os.path.basename(entry))

    def read(self, path: str) -> bytes:
        """A file as it is saved. Raises UnreadableError with the cause."""
        if not self._is_stored(path):
            return read_bytes(path)
        data = self.stored[self._real(path)]
        if data is None:
            raise UnreadableError("no such file or directory")
        return data

    def text(self, path: str) -> str:
        """A file's text, unsaved edits included. Raises UnreadableError with the cause."""
        unsaved = self._unsaved_text(path)
        return decode(self.read(path)).text if unsaved is None else without_mark(unsaved)

    def utf8(self, path: str) -> bytes:
        """A saved file as UTF-8, to search in. One that cannot be read is empty: its own check says why."""
        try:
            data = self.read(path)
            return data if data.isascii() and b"\0" not in data else decode(data).text.encode()
        except ClLintError:
            return b""

    def exists(self, path: str) -> bool:
        """Whether anything has this name, even a broken link."""
        return self.is_file(path) or self.is_folder(path) or self._on_disk(os.path.lexists, path)

    def is_file(self, path: str) -> bool:
        """Whether there is something to read. That may be a device or a pipe, which `read` refuses."""
        if self._is_stored(path):
            return self.stored[self._real(path)] is not None
        return (os.path.exists(path) and not os.path.isdir(path)) or self._unsaved_text(path) is not None

    def is_folder(self, path: str) -> bool:
        return self._on_disk(os.path.isdir, path) or bool(self._stored_names(path))

    def entries(self, folder: str) -> list[str]:
        """The names in a folder, sorted. One that cannot be read has none."""
        self.consulted.add(folder)
        try:
            names = os.listdir(folder)
        except (OSError, ValueError):
            names = []
        if self.stored:
            names = [name for name in names if self.exists(os.path.join(folder, name))]
        return sorted({*names, *self._stored_names(folder)})

    def glob(self, pattern: str) -> list[str]:
        """The files that an absolute pattern matches, where `**` stands for any folders."""
        gone = fnmatch.filter(self.stored, pattern.replace(f"**{os.sep}", "*").replace("**/", "*"))
        found = [
            *filter(
                self.is_file,
                glob.glob(pattern, recursive=True) + [path for path in gone if not os.path.exists(path)],
            )
        ]
        self.consulted.update(map(os.path.dirname, found))
        return found

    def tree(self, top: str, *, ignored: bool = False, most: int | None = None) -> Tree:
        """The files under a folder, walked once a session. `Tree` explains the options."""
        if (top, ignored, most) not in self._trees:
            tree = self._trees[top, ignored, most] = Tree(top, ignored, most)
            if self.stored:
                names = {relative_to(path, self._real(top)): data for path, data in self.stored.items()}
                paths = {os.path.normpath(os.path.join(top, name)): names[name] for name in names if name}
                tree.files = [path for path in {*tree.files, *paths} if paths.get(path, b"") is not None]
                tree.files.sort()
            self.walks[top, ignored, most] = tree.files
        return self._trees[top, ignored, most]

    def _is_stored(self, path: str) -> bool:
        self.consulted.add(path)
        return bool(self.stored) and "\0" not in path and self._real(path) in self.stored

    def _on_disk(self, test: Callable[[str], bool], path: str) -> bool:
        return not self._is_stored(path) and test(path)

    def _stored_names(self, folder: str) -> set[str]:
        return self._stored_entries.get(self._real(folder), set()) if self.stored else set()

    def _unsaved_text(self, path: str) -> str | None:
        if self._unsaved is None:
            return None
        self.editable.add(same := identity(path))
        return self._unsaved.get(same)
