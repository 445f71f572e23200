"""The files that a folder holds: those that git lists, or else those that a walk like git's finds."""

import os
from collections.abc import Callable
from contextlib import suppress

from cl_lint.errors import ClLintError, os_reason
from cl_lint.finding import Failure
from cl_lint.settings.patterns import Patterns
from cl_lint.source.decode import decode, read_bytes
from cl_lint.source.paths import display, parents, relative_to, repository_root

_IGNORE_FILE = ".gitignore"


class Listing:
    """The absolute paths of the `files` under a folder, without those of submodules.

    `is_kernel` tells whether git has listed anything of use: a folder that it ignores as a whole is
    still wanted when it is named. `failures` are the folders that could not be read.
    """

    def __init__(self, top: str, is_kernel: Callable[[str], bool]) -> None:
        self.files: list[str] = []
        self.failures: list[Failure] = []
        self.notes: list[str] = []
        self._is_kernel = is_kernel
        self._has_ignored = False
        self._add(top)

    def _add(self, top: str) -> None:
        real = os.path.realpath(top)
        root = repository_root(real)
        if root is None:
            self._walk(top, [], in_repository=False)
            return
        try:
            self._ask_git(top, real, root)
        except ClLintError as error:
            self._walk(top, _ignore_files_above(top), in_repository=True)
            if self._has_ignored:
                self.notes.append(f"{display(top)}: all that .gitignore matches is passed over ({error})")

    def _ask_git(self, top: str, real: str, root: str) -> None:
        from cl_lint.run.git import Repository  # subprocess is slow to import

        repository = Repository(root)
        names, failures = repository.files_under(real)
        # git also lists submodules, deleted files, and a file in conflict once for each side.
        paths = [os.path.normpath(os.path.join(top, name)) for name in dict.fromkeys(names)]
        paths = [path for path in paths if os.path.isfile(path) or _is_broken_link(path)]
        if not any(map(self._is_kernel, paths)) and repository.ignores(real):
            self._walk(top, [], in_repository=True)
        else:
            self.files += paths
            self.failures += failures

    def _walk(self, top: str, above: list[Patterns], in_repository: bool) -> None:
        ignore_files = {os.path.dirname(top): above}
        for folder, subfolders, files in os.walk(top, onerror=self._unreadable):
            own = _read_ignore_file(folder) if _IGNORE_FILE in files else []
            applying = ignore_files[folder] = own + ignore_files[os.path.dirname(folder)]
            self.files += self._unignored(folder, files, applying, is_folder=False)
            kept = self._unignored(folder, sorted({*subfolders} - {".git"}), applying, is_folder=True)
            nested = [path for path in kept if os.path.exists(os.path.join(path, ".git"))]
            subfolders[:] = [os.path.basename(path) for path in kept if path not in nested]
            # Outside a repository they are no submodules, but the very projects that were meant.
            for path in nested:
                if not in_repository and not os.path.islink(path):
                    self._add(path)

    def _unignored(
        self, folder: str, names: list[str], applying: list[Patterns], is_folder: bool
    ) -> list[str]:
        paths = [os.path.join(folder, name) for name in names]
        kept = [path for path in paths if not _is_ignored(path, is_folder, applying)]
        self._has_ignored |= len(kept) < len(paths)
        return kept

    def _unreadable(self, error: OSError) -> None:
        self.failures.append(Failure(display(error.filename), os_reason(error)))


def _is_broken_link(path: str) -> bool:
    return os.path.islink(path) and not os.path.exists(path)


def _is_ignored(path: str, is_folder: bool, nearest_first: list[Patterns]) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in nearest_first)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignore_files_above(top: str) -> list[Patterns]:
    """Those of its repository, nearest first, or none if they ignore the folder as a whole."""
    root = repository_root(top) or top
    found = _read_ignore_file(root, os.path.join(".git", "info", "exclude"))
    for folder in reversed([folder for folder in parents(top) if relative_to(folder, root)]):
        found = _read_ignore_file(os.path.dirname(folder)) + found
        if _is_ignored(folder, True, found):
            return []
    return found


def _read_ignore_file(folder: str, name: str = _IGNORE_FILE) -> list[Patterns]:
    """Its lines, the last first. Like git, pass over an unreadable file or an invalid line."""
    found = []
    with suppress(ClLintError):
        for line in reversed(decode(read_bytes(os.path.join(folder, name))).text.splitlines()):
            with suppress(ClLintError):
                found.append(Patterns(folder, [line]))
    return found
