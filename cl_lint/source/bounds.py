"""Where a run may read.

A link, an include or a setting can name any file of the machine, and a report quotes what it has read. So a
run in a repository reads only that repository, and what its own command line names.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from cl_lint.errors import UnreadableError
from cl_lint.source.paths import parents, relative_to, repository_root

OUTSIDE = "lies outside the repository; to have it read, name its folder with -I"


class Bounds(NamedTuple):
    """The real paths of the files and folders that may be read. With none, all may be."""

    places: tuple[str, ...] = ()

    def holds(self, real: str) -> bool:
        if not self.places:
            return True
        inner = (relative_to(os.path.join(real, ""), place) for place in self.places)
        # git's own folder holds the credentials of a checkout in CI.
        return any(name is not None and ".git" not in name.lower().split("/") for name in inner)

    def check(self, real: str) -> None:
        if not self.holds(real):
            raise UnreadableError(OUTSIDE)


def bounds_of(named: Iterable[str], given: Iterable[str], settings_names: Iterable[str]) -> Bounds:
    """The bounds of a run on the `named` paths, with flags that have `given` other paths.

    A file outside any repository has no bounds. Settings files above a repository are the user's own.
    """
    places = set(map(os.path.realpath, given))
    # A named file may be a link that came with the repository, since hooks are given those too.
    folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in named}
    for folder in map(os.path.realpath, folders):
        root = repository_root(folder)
        if root is None:
            return Bounds()
        places.add(root)
        places.update(_superprojects(root))
        above = (os.path.join(parent, name) for parent in parents(root)[1:] for name in settings_names)
        places.update(map(os.path.realpath, filter(os.path.exists, above)))
    return Bounds(tuple(sorted(places)))


def _superprojects(root: str) -> list[str]:
    return [folder for folder in parents(root)[1:] if os.path.exists(os.path.join(folder, ".gitmodules"))]
