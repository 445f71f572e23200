"""The file that a mistyped path stands for. Folders are listed, so letter case counts on every system."""

import os
from collections.abc import Callable, Iterator
from functools import cache

from cl_lint.groups import grouped
from cl_lint.source.files import Files

_MOST_PARTS = 32

_SlipTest = Callable[[str, str], bool]


class NearFiles:
    """The listings of the folders that a session has looked into."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._listing = cache(self._list)

    def spellings(self, folder: str, name: str, is_slip: _SlipTest | None = None) -> list[str]:
        """The paths of files under `folder` that are `name` but for letter case and at most one slip.

        `is_slip` is given a part of the name and an entry of the folder, both in lower case.
        """
        parts = name.split("/")
        if not parts[0] or len(parts) > _MOST_PARTS:  # an absolute path is not sought in folders
            return []
        return ["/".join(path) for path in self._walk(folder, parts, is_slip)]

    def _walk(self, folder: str, parts: list[str], is_slip: _SlipTest | None) -> Iterator[list[str]]:
        if not parts:
            if self._files.is_file(folder):
                yield []
            return
        part, listing = parts[0], self._listing(folder)
        same = [part] if part in ("", ".", "..") else listing.get(part.lower(), [])
        # One entry a step, or links that differ only in case would double the work at each.
        steps = [(entry, is_slip) for entry in ([part] if part in same else same[:1])]
        if is_slip and not same:
            steps = [(entries[0], None) for key, entries in listing.items() if is_slip(part.lower(), key)]
        for entry, slip_left in steps:
            for rest in self._walk(os.path.join(folder, entry), parts[1:], slip_left):
                yield [entry, *rest]

    def _list(self, folder: str) -> dict[str, list[str]]:
        """A folder's entries, by their names in lower case."""
        return grouped((entry.lower(), entry) for entry in self._files.entries(folder))
