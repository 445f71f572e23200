"""The questions that are asked of a change."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from cl_lint.changes.checker import ChangeChecker
from cl_lint.changes.revision import Change
from cl_lint.changes.sides import Sides, analysed
from cl_lint.changes.touched import Touched
from cl_lint.errors import ClLintError
from cl_lint.finding import Report
from cl_lint.run.batch import Progress, check_paths
from cl_lint.run.discover import Discovery
from cl_lint.run.includers import Scope
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.file import about
from cl_lint.settings.model import Options
from cl_lint.source.paths import parents, repository_root

if TYPE_CHECKING:
    from cl_lint.changes.kernels import AlteredKernel


def check_change(
    ref: str,
    paths: Sequence[str],
    session: Session,
    jobs: int | None,
    progress: Progress | None,
    scope: Scope | None,
) -> Report:
    change = Change(ref, _repository(paths), untracked=scope is None)
    touched = Touched(Sides(change, session), (scope or Scope()).admits)
    with deep_recursion():
        report = check_paths(paths, session, jobs, progress, touched.tasks, partial(ChangeChecker, change))
    report.passed_over = {}
    if scope:  # a hook is given no folder, so one with no kernels is no slip
        report.failures = [failure for failure in report.failures if not os.path.isdir(failure.path)]
    report.notes += change.notes
    if touched.left_out:
        report.notes.append(f"{touched.left_out:,} more programs that the change touches were not compiled")
    return report


def describe_change(ref: str, paths: Sequence[str], session: Session) -> "list[AlteredKernel]":
    """A joined program is named by its last file. Raises ClLintError for a file that cannot be read."""
    from cl_lint.changes.kernels import altered_kernel

    sides = Sides(Change(ref, _repository(paths)), session)
    discovery = Discovery(paths, session.resolver)
    if discovery.failures:
        raise ClLintError(": ".join(discovery.failures[0]))
    found = []
    with deep_recursion():
        for task in Touched(sides, Scope().admits).roots(discovery.tasks):
            with about(task.shown):
                file = analysed(task, session)
                found.append(altered_kernel(sides.before(task, file.devices), file))
    return sorted(dict.fromkeys(filter(None, found)), key=lambda kernel: kernel.path)


def orphans(ref: str, options: Options) -> list[str]:
    """The files that include one which has been deleted since a revision."""
    sides = Sides(Change(ref, os.getcwd(), untracked=False), Session(options))
    return sorted(filter(os.path.exists, Touched(sides, Scope().admits).orphans()))


def _repository(paths: Sequence[str]) -> str:
    """The working directory's, if it holds the paths, so that a submodule is compared as it was pinned."""
    here = repository_root(os.path.realpath(os.getcwd()))
    outside = [path for path in map(os.path.realpath, paths) if here not in parents(path)]
    return outside[0] if outside else os.getcwd()
