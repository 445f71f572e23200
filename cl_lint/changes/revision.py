"""A change, read from git's objects. Nothing is written: not the working tree, the index or the stash.

Each side is a listing of blobs, laid over the disk where the two may differ. With `k.cl` edited and staged,
and `new.h` on disk but never added:

    before   k.cl: the blob of HEAD     new.h: hidden
    after    k.cl: read from disk       new.h: hidden, if the index is what is judged
"""

import os
from functools import cached_property

from cl_lint.changes.history import INDEX, WORKING_TREE
from cl_lint.changes.work_tree import Listing, WorkTree, differing
from cl_lint.errors import ClLintError
from cl_lint.finding import Unchecked
from cl_lint.host.repository import HOST_SUFFIXES
from cl_lint.source.blobs import Blob
from cl_lint.source.bounds import Bounds
from cl_lint.source.files import Files
from cl_lint.source.git import Git
from cl_lint.source.language import KERNEL_SUFFIXES, SOURCE_SUFFIXES
from cl_lint.source.literal_text import split_address
from cl_lint.source.paths import display, repository_root
from cl_lint.source.tokens import words_in

_SOURCES = (*KERNEL_SUFFIXES, *SOURCE_SUFFIXES, *HOST_SUFFIXES)


class Change:
    """What differs between the commit `base` and `tip`, which is a commit, INDEX or WORKING_TREE.

    `before` and `after` read the two sides. `paths` are the real paths that differ, and `sources` those of
    them that hold code. git has only an encoded form of the `opaque` ones, so they count as new. `ref` is
    the user's name for the base, which is "" before a first commit. Raises ClLintError with the remedy.
    """

    def __init__(self, git: Git, ref: str, base: str, tip: str, bounds: Bounds) -> None:
        self.ref = ref
        self.root = git.root
        self.is_first = not base
        self.opaque: set[str] = set()
        self.unchecked: list[Unchecked] = []
        self._old: dict[str, Blob | None] = {}
        self._new: dict[str, Blob | None] = {}
        self._candidates: set[str] = set()
        self._add(WorkTree(git), base, tip)
        old, new = Files(stored=self._old, bounds=bounds), Files(stored=self._new, bounds=bounds)
        self.paths = (
            frozenset(path for path in self._candidates if not _is_same(path, old, new)) | self.opaque
        )
        self.sources = sorted(path for path in self.paths if path.endswith(_SOURCES))
        self.before = Files(None, self._old, self.paths, bounds)
        self.after = Files(None, self._new, self.paths, bounds, self.before)

    def _add(self, tree: WorkTree, base: str, tip: str) -> None:
        old = tree.listing(base)
        new = tree.index if tip in (INDEX, WORKING_TREE) else tree.listing(tip)
        changed = differing(old, new)
        before = tree.stored(old, differing(old, tree.index) | tree.unlike_index)
        if tip == WORKING_TREE:
            changed |= tree.unlike_index - tree.left_out
            after = tree.stored(new, tree.left_out)
        else:
            after = tree.stored(new, differing(new, tree.index) | tree.unlike_index)
        for stored in (before, after):
            sources = {path: blob for path, blob in stored.items() if blob and path.endswith(_SOURCES)}
            tree.blobs.expected |= {blob.id for blob in sources.values()}
            for path in sorted(changed & sources.keys()):
                if tree.blobs.has(sources[path].id):
                    continue
                lack = f"this partial clone lacks old files; run `git diff --stat {base}` to fetch them"
                if path not in tree.left_out:
                    raise ClLintError(lack)
                changed.remove(path)
                self.unchecked.append(Unchecked(display(path), 1, lack))
            for path in tree.filtered(sources):
                if _is_encoded(path, stored):
                    del stored[path]
                    self.opaque |= changed & {path}
        self._old |= before
        self._new |= after
        self._candidates |= changed
        self._add_submodules(old, new, tip)

    def _add_submodules(self, old: Listing, new: Listing, tip: str) -> None:
        for folder, pinned in old.items():
            if not pinned.is_submodule:
                continue
            git, now = Git(folder), new.get(folder)
            end = now.id if now and now.is_submodule and tip != WORKING_TREE else WORKING_TREE
            is_there = repository_root(folder) == folder
            if is_there and git.commit(pinned.id) and (end == WORKING_TREE or git.commit(end)):
                self._add(WorkTree(git), pinned.id, end)
            elif now != pinned:
                reason = "this submodule has changed, and the clone lacks one of its two commits"
                self.unchecked.append(Unchecked(display(folder), 1, reason))

    def has(self, path: str) -> bool:
        """Whether the file has changed, or a link on the way to it."""
        host, name = split_address(path)
        if name:
            return self.has(host) and (self.is_first or self.before.utf8(path) != self.after.utf8(path))
        real = self.after.real(path)
        return self.is_first or real in self.paths or real != self.before.real(path)

    def earlier(self, path: str) -> str | None:
        """The file's name before the change, or None if it is new. A renamed file keeps half of its lines."""
        if self.is_first or self.after.real(path) in self.opaque:
            return None
        host, name = split_address(path)
        if name and (old_host := self.earlier(host)) and self.before.is_file(f"{old_host}#{name}"):
            return f"{old_host}#{name}"
        if self.before.is_file(path):
            return path
        lines = _lines(self.after.utf8(path))
        shared = {}
        for old in self.deleted:
            if old.endswith((*_SOURCES, os.path.splitext(path)[1] or os.path.basename(path))):
                had = _lines(self.before.utf8(old))
                shared[old] = len(lines & had) / max(len(lines), len(had), 1)
        return max((old for old in shared if shared[old] >= 0.5), key=shared.__getitem__, default=None)

    def unstaged_kernel(self) -> str | None:
        """A kernel that the disk has in another form than the side that is judged."""
        kernels = (path for path, blob in self._new.items() if blob and path.endswith(KERNEL_SUFFIXES))
        edited = (
            path for path in kernels if os.path.isfile(path) and not _is_same(path, self.after, Files())
        )
        return next(edited, None)

    @cached_property
    def deleted(self) -> list[str]:
        """The files that are gone, and the kernels in strings."""
        literals = (address for path in self.sources for address in self.before.literals(path))
        return sorted(
            it for it in (*self.paths, *literals) if self.before.exists(it) and not self.after.exists(it)
        )

    @cached_property
    def literals(self) -> list[str]:
        """The kernels in strings whose code has changed, and not only moved."""
        addresses = (address for path in self.sources for address in self.after.literals(path))
        return [it for it in addresses if self.before.utf8(it).lstrip() != self.after.utf8(it).lstrip()]


def _lines(data: bytes) -> set[bytes]:
    return set(map(bytes.strip, data.splitlines()))


def _is_same(path: str, old: Files, new: Files) -> bool:
    """git also lists a file that was only touched, or checked out with other line ends. Data is not read."""
    if not path.endswith(_SOURCES) or old.is_file(path) != new.is_file(path):
        return False
    text = new.utf8(path)
    return bool(text) and old.utf8(path).splitlines() == text.splitlines()


def _is_encoded(path: str, stored: dict[str, Blob | None]) -> bool:
    """Whether a filter has stored something other than the text, as git-crypt and LFS do."""
    words = words_in(Files(stored={path: stored[path]}).utf8(path))
    return os.path.isfile(path) and 2 * len(words & words_in(Files().utf8(path))) <= len(words)
