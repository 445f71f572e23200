"""One work tree as git sees it: its index, its commits, and where the disk differs from them."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from cl_lint.errors import ClLintError
from cl_lint.source.blobs import Blob, BlobStore
from cl_lint.source.git import Git

_SUBMODULE = "160000"
_LINK = "120000"


class TreeEntry(NamedTuple):
    """A file, a link or a submodule, in the index or in a commit."""

    mode: str
    id: str

    @property
    def is_submodule(self) -> bool:
        return self.mode == _SUBMODULE


Listing = dict[str, TreeEntry]  # by absolute path


class WorkTree:
    """`unlike_index` are the paths where the disk may differ from the `index`, untracked files included.

    Of those, `left_out` are the files that a sparse checkout does not have.
    """

    def __init__(self, git: Git) -> None:
        self.git = git
        self.blobs = BlobStore(git)
        self.index: Listing = {}
        self.left_out: set[str] = set()
        untracked = git.records("ls-files", "-z", "--others", "--exclude-standard")
        self.unlike_index = {self._path(name) for name in untracked if not name.endswith("/")}
        for record in git.records("ls-files", "-z", "--stage", "-v"):
            tag, mode, blob, _, name = record.replace("\t", " ", 1).split(" ", 4)
            path = self._path(name)
            self.index[path] = TreeEntry(mode, blob)
            if tag != "H":  # it is in conflict, or git was told not to look at it
                self.unlike_index.add(path)
            if tag in "Ss" and not os.path.lexists(path):
                self.left_out.add(path)
        self._filters = git.records("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        self._add_edited()

    def _add_edited(self) -> None:
        if any("=" in key for key in self._filters):
            raise ClLintError("git's configuration has a filter with `=` in its name; rename it")
        # git would run a filter to compare a file that was written just after the index.
        no_filters = [word for key in self._filters for word in ("-c", f"{key}=")]
        fields = self.git.records(
            *no_filters,
            "diff-files",
            "-z",
            "--name-status",
            "--ignore-submodules",
            "--ita-invisible-in-index",
        )
        for status, name in zip(fields[::2], fields[1::2], strict=True):
            self.unlike_index.add(self._path(name))
            if status == "A":  # `git add --intent-to-add` puts nothing in a commit
                del self.index[self._path(name)]

    def listing(self, commit: str) -> Listing:
        found = {}
        for record in self.git.records("ls-tree", "-rz", commit) if commit else ():
            mode, _, blob, name = record.replace("\t", " ", 1).split(" ", 3)
            found[self._path(name)] = TreeEntry(mode, blob)
        return found

    def stored(self, listing: Listing, paths: Iterable[str]) -> dict[str, Blob | None]:
        """What a listing has at these paths, for `Files`. Submodules are work trees of their own."""
        found: dict[str, Blob | None] = {}
        for path in paths:
            entry = listing.get(path)
            if entry and not entry.is_submodule:
                found[path] = Blob(self.blobs, entry.id, entry.mode == _LINK)
            elif not entry and not os.path.exists(os.path.join(path, ".git")):
                found[path] = None
        return found

    def filtered(self, paths: Iterable[str]) -> list[str]:
        """The paths that git stores through a clean filter."""
        if not self._filters:
            return []
        names = "".join(f"{path}\0" for path in paths)
        fields = self.git.records("check-attr", "-z", "--stdin", "filter", stdin=names)
        return [path for path, name in zip(fields[::3], fields[2::3], strict=True) if name != "unspecified"]

    def _path(self, name: str) -> str:
        return os.path.join(self.git.root, name.replace("/", os.sep))


def differing(first: Listing, second: Listing) -> set[str]:
    return {path for path, _ in first.items() ^ second.items()}
