"""Files as git stores them. None is read before it is needed."""

import os
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from cl_lint import limits
from cl_lint.errors import ClLintError, UnreadableError
from cl_lint.source.decode import check_size
from cl_lint.source.git import Git


class BlobStore:
    """The blobs of one repository. The `expected` ones are read together, since git is slow to start."""

    def __init__(self, git: Git) -> None:
        self.expected: set[str] = set()
        self._git = git
        self._sizes: dict[str, int] = {}
        self._contents: dict[str, bytes] = {}

    def read(self, blob: str) -> bytes:
        if not self.has(blob):
            raise UnreadableError("is not in this partial clone")
        check_size(self._sizes[blob])
        return self._contents[blob]

    def has(self, blob: str) -> bool:
        """Whether the clone has it. Nothing is fetched."""
        if blob in self.expected:
            self._load(self.expected - self._sizes.keys())
            self.expected = set()
        if blob not in self._sizes:
            self._load([blob])
        return blob in self._sizes

    def _load(self, blobs: Collection[str]) -> None:
        with suppress(ClLintError):  # some versions of git give up at a blob that the clone lacks
            listing = self._git.output("cat-file", "--batch-check", stdin="\n".join([*blobs, ""]))
            sizes = {row[0]: int(row[2]) for row in map(str.split, listing.splitlines()) if row[1] == "blob"}
            wanted = [blob for blob, size in sizes.items() if size <= limits.FILE_BYTES]
            data = os.fsencode(self._git.output("cat-file", "--batch=", stdin="\n".join([*wanted, ""])))
            start = 1
            for blob in wanted:  # each stands between two line ends
                self._contents[blob] = data[start : start + sizes[blob]]
                start += sizes[blob] + 2
            self._sizes |= sizes


class Blob(NamedTuple):
    """One stored file. The content of a link is its target."""

    store: BlobStore
    id: str
    is_link: bool

    def read(self) -> bytes:
        """Raises UnreadableError with the cause."""
        return self.store.read(self.id)
