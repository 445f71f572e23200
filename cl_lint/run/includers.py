"""`--includers`: from the files that changed to the files whose findings may change with them."""

import os
from collections.abc import Sequence
from functools import cache

from cl_lint.run.discover import FolderFiles
from cl_lint.run.include_graph import IncludeGraph
from cl_lint.run.session import Session
from cl_lint.settings.file import NAMES
from cl_lint.settings.resolve import Resolver
from cl_lint.source.language import HEADER_SUFFIXES
from cl_lint.source.paths import identity, relative_to, repository_root


class Scope:
    """Which files the caller means, where includes do not decide. Paths are absolute."""

    why_no_compiler = ""  # set if a hook would have compiled

    def insists_on(self, path: str) -> bool:
        """Whether a named file is checked even if it is no kernel and no kernel includes it."""
        return not path.endswith(HEADER_SUFFIXES)

    def admits(self, path: str) -> bool:
        """Whether a file that was not named may be brought in."""
        return True


def with_includers(names: Sequence[str], session: Session, scope: Scope) -> list[str]:
    """The paths to check when `names` have changed. Raises ClLintError if a named file's settings are bad."""
    resolver = session.resolver
    named = {os.path.abspath(name) for name in names if session.files.is_file(name)}
    folders = [os.path.abspath(name) for name in names if session.files.is_folder(name)]
    projects = [FolderFiles(top, resolver, skip_broken=True) for top in _tops([*named, *folders], resolver)]
    kernels = {
        path for project in projects for path in project.kernels + project.literals if scope.admits(path)
    }
    files = {path for project in projects for path in project.tree.files}
    changed = named | {path for path in files if any(relative_to(path, folder) for folder in folders)}

    governing = _governing(kernels, resolver)
    governed = {kernel for path in changed for kernel in governing.get(identity(path), ())}
    graph = IncludeGraph(sorted(kernels), files, session)
    brought = graph.includers(changed) | governed | graph.headers(governed)
    listed = {path for project in projects for path in (*project.kernels, *project.literals, *project.others)}

    def is_checked(path: str) -> bool:
        if identity(path) in governing or _is_settings_file(path, session):
            return False
        has_kernel = resolver.is_kernel(path) or bool(session.files.literals(path))
        return has_kernel or scope.insists_on(path) or graph.is_included(path)

    return [
        *(name for name in names if not session.files.is_file(name) or is_checked(os.path.abspath(name))),
        *sorted(filter(scope.admits, brought & listed)),
    ]


def _tops(paths: list[str], resolver: Resolver) -> list[str]:
    """The folders to search: each path's repository, or else the widest folder known to be its project."""
    here = os.getcwd()
    tops = set()
    for folder in {path if resolver.files.is_folder(path) else os.path.dirname(path) for path in paths}:
        file = resolver.file_above(folder)
        # The working directory's repository counts too, since its kernels may include a submodule's header.
        repositories = [root for root in map(repository_root, (folder, here)) if _holds(root, folder)]
        others = [folder, here, *([os.path.dirname(file.path)] if file else [])]
        tops.update(repositories or [min((top for top in others if _holds(top, folder)), key=len)])
    return sorted(filter(None, tops))


def _holds(top: str | None, folder: str) -> bool:
    return top is not None and (top == folder or bool(relative_to(folder, top)))


def _governing(kernels: set[str], resolver: Resolver) -> dict[str, list[str]]:
    """The kernels of each settings file and each builds file, by the file's identity."""
    found: dict[str, list[str]] = {}
    identity_of = cache(identity)
    for kernel in kernels:
        file = resolver.file_above(os.path.dirname(kernel))
        for path in filter(None, (file.path if file else None, resolver.settings(kernel).builds)):
            found.setdefault(identity_of(path), []).append(kernel)
    return found


def _is_settings_file(path: str, session: Session) -> bool:
    config = session.options.config
    return os.path.basename(path) in NAMES or (config is not None and identity(config) == identity(path))
