"""A change, read from git's objects. Nothing is written: not the working tree, the index or the stash."""

import os
import re
from collections.abc import Iterator
from functools import cached_property

from cl_lint import limits
from cl_lint.errors import ClLintError
from cl_lint.source.files import Files
from cl_lint.source.git import Repository
from cl_lint.source.paths import display, repository_root

_NO_COMMIT = re.compile("0{40,}")  # what hooks and GitHub give as the commit before a first push
_FETCH_ALL = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
_SUBMODULE = re.compile("(?:^|\0)160000 commit (\\w+)\t([^\0]*)")
_REGULAR = ("100644", "100755", "000000")


class Change:
    """What differs between the working tree and the merge base of `ref` and HEAD.

    `stored` holds each such file as it was, for `Files`. `is_first` says that there is no commit before.
    Without `untracked`, files that git does not know are no part of it. Raises ClLintError with the remedy.
    """

    def __init__(self, ref: str, folder: str, untracked: bool = True) -> None:
        self.ref = ref
        self.stored: dict[str, bytes | None] = {}
        self.notes: list[str] = []
        self._untracked = untracked
        root = repository_root(os.path.realpath(folder))
        if root is None:
            raise ClLintError(
                f"{display(folder)} is in no git repository, so there is no {ref} to compare with"
            )
        self.root = root
        base = _base(Repository(root), ref)
        self.is_first = base is None
        if base:
            self._add(root, base)

    def _add(self, root: str, commit: str) -> None:
        git = Repository(root)
        others = git.output("ls-files", "-z", "--others", "--exclude-standard") if self._untracked else ""
        contents: dict[str, bytes | None] = dict.fromkeys(others.split("\0")[:-1])
        contents.update(_contents(git, commit))
        disk = Files()
        for name, data in contents.items():
            path = os.path.normpath(os.path.join(root, name))
            # git also lists a file that was only touched, or checked out with other line ends.
            is_same = (
                data is not None and disk.is_file(path) and data.splitlines() == disk.utf8(path).splitlines()
            )
            if not is_same and not os.path.islink(path) and not name.endswith("/"):
                self.stored[path] = data
        has_submodules = os.path.exists(os.path.join(root, ".gitmodules"))
        for pinned, name in _SUBMODULE.findall(
            git.output("ls-tree", "-rz", commit) if has_submodules else ""
        ):
            folder = os.path.normpath(os.path.join(root, name))
            if repository_root(folder) == folder and _commit(Repository(folder), pinned):
                self._add(folder, pinned)
            elif repository_root(folder) == folder:
                self.notes.append(f"{display(folder)} is not compared, since it lacks {pinned}; fetch that")

    def has(self, path: str) -> bool:
        return self.is_first or os.path.realpath(path) in self.stored

    def earlier(self, path: str) -> str | None:
        """The file's name before the change, or None if it is new. A renamed file keeps half of its lines."""
        if self.is_first or self.stored.get(os.path.realpath(path), b"") is not None:
            return None if self.is_first else path
        lines = _lines(Files().utf8(path))
        shared = {old: len(lines & had) / max(len(lines), len(had), 1) for old, had in self._deleted.items()}
        return max(
            (old for old in sorted(shared) if shared[old] >= 0.5), key=shared.__getitem__, default=None
        )

    @cached_property
    def _deleted(self) -> dict[str, set[bytes]]:
        return {path: _lines(data) for path, data in self.stored.items() if data and not os.path.exists(path)}


def _lines(data: bytes) -> set[bytes]:
    return set(map(bytes.strip, data.splitlines()))


def _commit(git: Repository, ref: str) -> str:
    return git.output("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}").strip()


def _base(git: Repository, ref: str) -> str | None:
    head, other = _commit(git, "HEAD"), _commit(git, ref)
    if head and other and (base := git.output("merge-base", head, other).strip()):
        return base
    if _NO_COMMIT.fullmatch(ref) or (ref == "HEAD" and not head):
        return None
    if git.output("rev-parse", "--is-shallow-repository").strip() == "true":
        raise ClLintError(f"this shallow clone lacks the commit where {ref} and HEAD part; {_FETCH_ALL}")
    if ref in ("HEAD^", "HEAD~", "HEAD~1"):
        return None
    if other:
        raise ClLintError(f"{ref} and HEAD have no commit in common; name the branch that this one came from")
    raise ClLintError(f"git knows no commit {ref}; check the name, or run `git fetch`")


def _contents(git: Repository, commit: str) -> Iterator[tuple[str, bytes | None]]:
    """The files that may differ from a commit, as they were in it. One that is too large to check is new."""
    # git would run a filter to compare a file that was written just after the index.
    filters = git.output("config", "-z", "--name-only", "--get-regexp", r"^filter\.").split("\0")[:-1]
    listing = git.output(
        "diff-index", "-z", "--no-renames", "--ignore-submodules", commit, "--", unset=filters
    )
    fields = listing.split("\0")
    rows = [(row[1:].split(), name) for row, name in zip(fields[::2], fields[1::2], strict=False)]
    blobs = {name: row[2] for row, name in rows if row[0] in _REGULAR}
    wanted = [blob for blob in blobs.values() if blob.strip("0")]
    try:
        listed = git.output("cat-file", "--batch-check=%(objectname) %(objectsize)", lines=wanted)
        sizes = {blob: int(size) for blob, size in map(str.split, listed.splitlines())}
    except (ClLintError, ValueError):  # a size is "missing", and nothing is fetched
        raise ClLintError(
            f"this partial clone lacks old files; run `git diff --stat {commit}` to fetch them"
        ) from None
    wanted = [blob for blob, size in sizes.items() if size <= limits.FILE_BYTES]
    data, found, start = os.fsencode(git.output("cat-file", "--batch=", lines=wanted)), {}, 0
    for blob in wanted:  # each stands between two line ends
        found[blob] = data[start + 1 : start + 1 + sizes[blob]]
        start += sizes[blob] + 2
    return ((name, found.get(blob)) for name, blob in blobs.items())
