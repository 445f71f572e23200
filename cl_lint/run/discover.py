"""Turn the paths on a command line into files."""

import os
from collections.abc import Iterator, Sequence

from cl_lint.errors import ClLintError, os_reason
from cl_lint.finding import Failure
from cl_lint.run.check import Task
from cl_lint.settings.patterns import Patterns
from cl_lint.settings.resolve import Resolver
from cl_lint.source.decode import decode, read_bytes
from cl_lint.source.folder import KERNEL_SUFFIXES
from cl_lint.source.paths import display, identity, parents, relative_to, repository_root


class Discovery:
    """`tasks` are the files named and the kernels under the folders named, each file once."""

    def __init__(self, paths: Sequence[str], resolver: Resolver) -> None:
        self._resolver = resolver
        self._ignores: dict[str, Patterns | None] = {}
        self._seen: set[str] = set()
        self._roots: dict[str, str] = {}  # each named folder, and where its .gitignore files start
        self.failures: list[Failure] = []
        found = []
        for name in paths:
            path = os.path.abspath(name)
            if not name or not os.path.lexists(path):
                self.failures.append(Failure(name, "no such file or directory"))
            elif os.path.isdir(path):
                found += self._kernels_under(path)
            elif not resolver.excluded(path):
                found.append(path)
        self.tasks = self._new(found)

    def included(self, headers: set[str]) -> list[Task]:
        """The headers that lie under a named folder and have not been checked yet."""
        return self._new([path for path in headers if any(self._belongs(path, top) for top in self._roots)])

    def _new(self, paths: list[str]) -> list[Task]:
        tasks = []
        # A file and a link to it are checked once, under the file's own name.
        for path in sorted(set(paths), key=lambda path: (os.path.islink(path), path)):
            if (same := identity(path)) not in self._seen:
                self._seen.add(same)
                tasks.append(Task(path, display(path)))
        return tasks

    def _kernels_under(self, top: str) -> list[str]:
        self._roots[top] = repository_root(top) or top
        kernels = []
        skipped = False
        failures = len(self.failures)
        for folder, subfolders, files in os.walk(top, onerror=self._unreadable):
            kept = [
                name
                for name in subfolders
                if name != ".git" and not self._skips(os.path.join(folder, name), top, True)
            ]
            paths = [os.path.join(folder, name) for name in files if name.endswith(KERNEL_SUFFIXES)]
            skipped |= bool(paths) or len(kept) < len(subfolders) - (".git" in subfolders)
            kernels += [path for path in paths if not self._skips(path, top, False)]
            subfolders[:] = sorted(kept)
        if not kernels and len(self.failures) == failures:
            reason = "has no kernels (.cl, .clh or .opencl)" + " outside `exclude` and .gitignore" * skipped
            self.failures.append(Failure(display(top), reason))
        return kernels

    def _unreadable(self, error: OSError) -> None:
        self.failures.append(Failure(display(error.filename), os_reason(error)))

    def _belongs(self, path: str, top: str) -> bool:
        if relative_to(path, top) is None:
            return False
        folders = [folder for folder in parents(os.path.dirname(path)) if relative_to(folder, top)]
        return not self._skips(path, top, False) and not any(
            self._skips(folder, top, True) for folder in folders
        )

    def _skips(self, path: str, top: str, is_folder: bool) -> bool:
        if self._resolver.excluded(path, is_folder):
            return True
        for patterns in self._ignore_files(os.path.dirname(path), top):
            # A folder that was named outright is wanted, even if it is ignored as a whole.
            if not patterns.verdict(top, True) and (verdict := patterns.verdict(path, is_folder)) is not None:
                return verdict
        return False

    def _ignore_files(self, folder: str, top: str) -> Iterator[Patterns]:
        """The .gitignore files that apply in a folder, nearest first."""
        last = self._roots[top]
        for parent in parents(folder):
            if parent not in self._ignores:
                self._ignores[parent] = _read_gitignore(parent)
            if patterns := self._ignores[parent]:
                yield patterns
            if parent == last:
                return


def _read_gitignore(folder: str) -> Patterns | None:
    """Like git, pass over what cannot be read, and over patterns that are not valid."""
    try:
        lines = decode(read_bytes(os.path.join(folder, ".gitignore"))).text.splitlines()
    except ClLintError:
        return None
    try:
        return Patterns(folder, lines)
    except ClLintError:
        return Patterns(folder, [line for line in lines if _is_valid(line)])


def _is_valid(pattern: str) -> bool:
    try:
        Patterns("", [pattern])
    except ClLintError:
        return False
    return True
