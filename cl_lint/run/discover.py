"""Turn the paths on a command line into files."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from cl_lint.errors import ClLintError
from cl_lint.finding import Failure
from cl_lint.run.check import Task
from cl_lint.settings.resolve import Resolver
from cl_lint.source.language import HOST_ONLY_SUFFIXES, SOURCE_SUFFIXES
from cl_lint.source.paths import display, identity
from cl_lint.source.trace import untraced


class FolderFiles:
    """The files of one folder that `exclude` leaves: its `kernels`, and the `others`.

    With `skip_broken`, files under a bad settings file count as excluded. Without, it raises ClLintError.
    """

    def __init__(self, top: str, resolver: Resolver, skip_broken: bool = False) -> None:
        self._resolver = resolver
        self._skip_broken = skip_broken
        self._excluded_folders = {top: False}
        self.tree = untraced(resolver.files).tree(top)
        if not any(not self._is_excluded(path) and resolver.is_kernel(path) for path in self.tree.files):
            self.tree = untraced(resolver.files).tree(top, named=True)
        self.kernels: list[str] = []
        self.others: list[str] = []
        for path in self.tree.files:
            if not self._is_excluded(path):
                (self.kernels if resolver.is_kernel(path) else self.others).append(path)

    @cached_property
    def literals(self) -> list[str]:
        """The addresses of the kernels and fragments in the strings of the other files."""
        return [address for path in self.others for address in untraced(self._resolver.files).literals(path)]

    def _is_excluded(self, path: str) -> bool:
        try:
            return self._is_excluded_folder(os.path.dirname(path)) or self._resolver.excluded(path)
        except ClLintError:
            if not self._skip_broken:
                raise
            return True

    def _is_excluded_folder(self, folder: str) -> bool:
        """From the top down, so that no settings file inside an excluded folder is read."""
        if folder not in self._excluded_folders:
            above = self._is_excluded_folder(os.path.dirname(folder))
            self._excluded_folders[folder] = above or self._resolver.excludes_folder(folder)
        return self._excluded_folders[folder]


def named_kernels(path: str, resolver: Resolver) -> list[str]:
    """What a named file means: itself, or if it is a host file, the kernels in its strings."""
    if resolver.is_kernel(path):
        return [path]
    literals = [*untraced(resolver.files).literals(path)]
    return literals or ([] if path.endswith(HOST_ONLY_SUFFIXES) else [path])


class Discovery:
    """`tasks` are the files named and the kernels under the folders named, each file once."""

    def __init__(self, paths: Sequence[str], resolver: Resolver) -> None:
        self._resolver = resolver
        self._files = files = untraced(resolver.files)
        self._seen: set[str] = set()
        self._others: set[str] = set()  # the named folders' files that are no kernels
        self.failures: list[Failure] = []
        self.notes: list[str] = []
        found = []
        for name in paths:
            path = os.path.abspath(name)
            if not name or not files.exists(path):
                self.failures.append(Failure(name, "no such file or directory"))
            elif files.is_folder(path):
                found += self._kernels_under(path)
            elif not resolver.excluded(path):
                found += named_kernels(path, resolver)
        outside = {path for path in found if not files.bounds.holds(files.real(path))}
        self.notes += [
            f"{display(path)}: not checked: it is a link out of the repository" for path in sorted(outside)
        ]
        self.tasks = self._new([path for path in found if path not in outside])

    def included(self, headers: set[str]) -> list[Task]:
        """The headers that lie under a named folder and have not been checked yet."""
        names = {name for path in headers for name in (path, os.path.realpath(path))}
        return self._new([*names & self._others])

    def passed_over(self) -> dict[str, int]:
        """By suffix, how many sources and headers of the named folders have not been checked."""
        sources = [path for path in self._others if path.endswith(SOURCE_SUFFIXES)]
        sources = [path for path in sources if not self._files.literals(path)]
        counts = Counter(os.path.splitext(path)[1] for path in sources if identity(path) not in self._seen)
        return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0])))

    def _new(self, paths: list[str]) -> list[Task]:
        tasks = []
        # A file and a link to it are checked once, under the file's own name.
        for path in sorted(set(paths), key=lambda path: (os.path.islink(path), path)):
            if (same := identity(path)) not in self._seen:
                self._seen.add(same)
                tasks.append(Task(path, display(path)))
        return tasks

    def _kernels_under(self, top: str) -> list[str]:
        folder = FolderFiles(top, self._resolver)
        self._others.update(folder.others)
        self.failures += folder.tree.failures
        self.notes += folder.tree.notes
        if not folder.kernels and not folder.literals and not folder.tree.failures:
            reason = "has no kernels (.cl, .clh, .opencl or `extend-suffixes`)"
            if {*self._files.tree(top, ignored=True).files, *folder.tree.files} - {*folder.others}:
                reason += " outside `exclude`, .gitignore and submodules"
            self.failures.append(Failure(display(top), reason))
        return folder.kernels + folder.literals
