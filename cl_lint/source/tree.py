"""The one walk of a tree: the files that git lists, or else those that `.gitignore` files leave."""

import os
from contextlib import suppress

from cl_lint.errors import ClLintError, os_reason
from cl_lint.finding import Failure
from cl_lint.source.decode import decode, read_bytes
from cl_lint.source.paths import display, parents, relative_to, repository_root
from cl_lint.source.patterns import Patterns

_IGNORE_FILE = ".gitignore"


class Tree:
    """The absolute paths of the `files` under a folder. `failures` are the folders that could not be read.

    Submodules and what git ignores are left out. With `ignored`, only hidden folders are.
    A `named` folder is still wanted if git ignores it as a whole.
    A walk stops after `most` folders. git's listing is quick, so it is whole.
    """

    def __init__(self, top: str, ignored: bool = False, most: int | None = None, named: bool = False) -> None:
        self.files: list[str] = []
        self.failures: list[Failure] = []
        self.notes: list[str] = []
        self.is_cut = False
        self._folders_left = -1 if most is None else most
        self._has_ignored = False
        if ignored:
            self._walk(top, None)
        elif named and _is_ignored_folder(top):
            self._walk(top, [])
        else:
            self._add(top)

    def _add(self, top: str) -> None:
        real = os.path.realpath(top)
        root = repository_root(real)
        if root is None:
            # Outside a repository, those below are no submodules, but the very projects that were meant.
            for project in self._walk(top, []):
                self._add(project)
            return
        from cl_lint.source.git import Git  # subprocess is slow to import

        try:
            names, failures = Git(root).files_under(real)
        except ClLintError as error:
            self._walk(top, _ignore_files_above(top))
            if self._has_ignored:
                self.notes.append(f"{display(top)}: all that .gitignore matches is passed over ({error})")
            return
        # git also lists submodules, deleted files, and a file in conflict once for each side.
        paths = [os.path.normpath(os.path.join(top, name)) for name in dict.fromkeys(names)]
        self.files += [path for path in paths if os.path.isfile(path) or _is_broken_link(path)]
        self.failures += failures

    def _walk(self, top: str, above: list[Patterns] | None) -> list[str]:
        """Add what the ignore files leave, or with None, all files. Gives the repositories passed over."""
        repositories = []
        ignore_files = {os.path.dirname(top): above or []}
        for folder, subfolders, files in os.walk(top, onerror=self._unreadable):
            if not self._folders_left:
                self.is_cut = True
                break
            self._folders_left -= 1
            if above is None:
                self.files += [os.path.join(folder, name) for name in sorted(files)]
                subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
                continue
            own = _read_ignore_file(folder) if _IGNORE_FILE in files else []
            applying = ignore_files[folder] = own + ignore_files[os.path.dirname(folder)]
            self.files += self._unignored(folder, sorted(files), applying, is_folder=False)
            kept = self._unignored(folder, sorted({*subfolders} - {".git"}), applying, is_folder=True)
            nested = [path for path in kept if os.path.exists(os.path.join(path, ".git"))]
            subfolders[:] = [os.path.basename(path) for path in kept if path not in nested]
            repositories += [path for path in nested if not os.path.islink(path)]
        return repositories

    def _unignored(
        self, folder: str, names: list[str], applying: list[Patterns], is_folder: bool
    ) -> list[str]:
        paths = [os.path.join(folder, name) for name in names]
        kept = [path for path in paths if not _is_ignored(path, is_folder, applying)]
        self._has_ignored |= len(kept) < len(paths)
        return kept

    def _unreadable(self, error: OSError) -> None:
        self.failures.append(Failure(display(error.filename), os_reason(error)))


def _is_ignored_folder(folder: str) -> bool:
    from cl_lint.source.git import Git

    real = os.path.realpath(folder)
    with suppress(ClLintError):
        if root := repository_root(real):
            return Git(root).ignores(real)
    return False


def _is_broken_link(path: str) -> bool:
    return os.path.islink(path) and not os.path.exists(path)


def _is_ignored(path: str, is_folder: bool, nearest_first: list[Patterns]) -> bool:
    verdicts = (patterns.verdict(path, is_folder) for patterns in nearest_first)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignore_files_above(top: str) -> list[Patterns]:
    """The ignore files above a folder, nearest first, or none if they ignore the folder as a whole."""
    root = repository_root(top) or top
    found = _read_ignore_file(root, os.path.join(".git", "info", "exclude"))
    for folder in reversed([folder for folder in parents(top) if relative_to(folder, root)]):
        found = _read_ignore_file(os.path.dirname(folder)) + found
        if _is_ignored(folder, True, found):
            return []
    return found


def _read_ignore_file(folder: str, name: str = _IGNORE_FILE) -> list[Patterns]:
    """An ignore file's lines, the last first. Like git, pass over a bad file or line."""
    found = []
    with suppress(ClLintError):
        for line in reversed(decode(read_bytes(os.path.join(folder, name))).text.splitlines()):
            with suppress(ClLintError):
                found.append(Patterns(folder, [line]))
    return found
