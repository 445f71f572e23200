"""Notice when files that were read have changed on disk."""

import os
import time
from collections.abc import Iterable

# A file's times are taken from a clock that may lag by one tick of the system.
_CLOCK_TICK_NS = 20_000_000

Stamp = list[int]
_MISSING: Stamp = []
_UNCERTAIN: Stamp = [-1]


class Stamps:
    """The size, times and identity of files and folders, from when each was first read."""

    def __init__(self) -> None:
        self.taken: dict[str, Stamp] = {}
        self._started = time.time_ns()

    def add(self, paths: Iterable[str]) -> None:
        """Files that may have been read by now. One that was written meanwhile counts as changed."""
        for path in paths:
            if path not in self.taken:
                stamp = _stamp(path)
                is_racy = bool(stamp) and self._started - _CLOCK_TICK_NS <= stamp[0] <= time.time_ns()
                self.taken[path] = _UNCERTAIN if is_racy else stamp

    def stood_still(self, opened: Iterable[str]) -> bool:
        """Whether no file was written since the start, and none of those that were `opened` has gone."""
        return _UNCERTAIN not in self.taken.values() and all(
            self.taken.get(path) != _MISSING for path in opened
        )

    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self.taken.items())


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return _MISSING
    return [max(status.st_mtime_ns, status.st_ctime_ns), status.st_mtime_ns, status.st_size, status.st_ino]
