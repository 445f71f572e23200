"""The questions that are asked of a change."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from cl_lint.changes.accounting import Accountant, doubt_findings, uncheck_lines_behind_nothing
from cl_lint.changes.checker import ChangeChecker
from cl_lint.changes.contract import missing_kernels
from cl_lint.changes.history import INDEX, History, Range
from cl_lint.changes.merges import new_against_all
from cl_lint.changes.revision import Change
from cl_lint.changes.sides import Sides, analysed
from cl_lint.changes.touched import Touched
from cl_lint.errors import ClLintError
from cl_lint.finding import Failure, Report, Unchecked
from cl_lint.run.baseline import Baselines
from cl_lint.run.batch import Progress, check_paths
from cl_lint.run.discover import Discovery
from cl_lint.run.includers import Scope
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.file import about
from cl_lint.source.git import Git
from cl_lint.source.paths import display, parents, repository_root

if TYPE_CHECKING:
    from cl_lint.changes.kernels import AlteredKernel


def check_change(
    ref: str,
    paths: Sequence[str],
    session: Session,
    baseline: str | None,
    jobs: int | None,
    progress: Progress | None,
    scope: Scope | None,
) -> Report:
    """`session` reads the disk. With a hook's `scope`, what is judged is the index or the pushed commit."""
    changes, span = _changes(ref, paths, session, is_hook=scope is not None)
    why_no_compiler = scope.why_no_compiler if scope else ""
    reports = {}
    for change in changes:
        session = Session(session.options, files=change.after, keeps=True)
        sides = session.context.remembered(Sides, change, session)
        touched = Touched(sides, (scope or Scope()).admits)
        accountant = Accountant(sides, touched.left_out, why_no_compiler)
        checker = partial(ChangeChecker, change)
        with deep_recursion():
            report = check_paths(
                paths, session, jobs, progress, touched.tasks, checker, accountant.unanswered
            )
        if session.hosts.infers and change.sources and not change.is_first:
            with deep_recursion(), suppress(ClLintError):  # bad settings elsewhere do not stop this run
                report.findings += missing_kernels(
                    sides, partial(_is_under_named_paths, paths, scope or Scope())
                )
            report.findings.sort(key=lambda found: (found.path, found.line, found.column))
        sides.save()
        if touched.left_out:
            report.notes.append(
                f"{len(touched.left_out):,} more programs that the change touches were not compiled"
            )
            report.caveat = "in a sample of the programs"
        reports[change] = report
    report = new_against_all(reports)
    _finish(report, changes[0], span, is_hook=scope is not None)
    if report.files and not report.lines:
        if why_no_compiler:
            report.unchecked.append(Unchecked(report.files[0], 1, why_no_compiler))
        elif not session.options.compile:
            report.caveat = "nothing compiled without --compile"
        report.caveat = report.caveat or "0 changed lines to compile"
    Baselines(baseline, session.resolver).apply(report)
    uncheck_lines_behind_nothing(report)
    return report


def _is_under_named_paths(named: Sequence[str], scope: Scope, path: str) -> bool:
    return scope.admits(path) and not set(map(os.path.realpath, named)).isdisjoint(parents(path))


def _finish(report: Report, change: Change, span: Range, is_hook: bool) -> None:
    """Add what git has to say, and drop what is no fault in a change."""
    doubt_findings(report, change.opaque)
    report.unchecked += change.unchecked
    if span.gap:
        report.unchecked.append(Unchecked(display(change.root), 1, span.gap))
    if span.note:
        report.notes.append(span.note)
    if span.tip == INDEX and not change.paths and (unstaged := change.unstaged_kernel()):
        report.notes.append(f"nothing is staged, so the edits to {display(unstaged)} were not checked")
    report.passed_over = {}
    # A hook is given no folder, so one with no kernels is no slip.
    failures = _unless_deleted(report.failures, change)
    report.failures = [failure for failure in failures if not (is_hook and os.path.isdir(failure.path))]


def _unless_deleted(failures: list[Failure], change: Change) -> list[Failure]:
    """A named path may be gone, or have no kernels, because the change deletes them."""
    emptied = {folder for path in change.deleted for folder in parents(path)}
    return [failure for failure in failures if os.path.realpath(failure.path) not in emptied]


def describe_change(ref: str, paths: Sequence[str], session: Session) -> "list[AlteredKernel]":
    """A joined program is named by its last file. Raises ClLintError for a file that cannot be read."""
    from cl_lint.changes.kernels import altered_kernel

    change = _changes(ref, paths, session, is_hook=False)[0][0]
    session = Session(session.options, files=change.after)
    sides = Sides(change, session)
    discovery = Discovery(paths, session.resolver)
    if failures := _unless_deleted(discovery.failures, change):
        raise ClLintError(": ".join(failures[0]))
    found = []
    with deep_recursion():
        for task in Touched(sides, Scope().admits).roots(discovery.tasks):
            with about(task.shown):
                file = analysed(task, session)
                found.append(altered_kernel(sides.before(task, file.devices), file))
    return sorted(dict.fromkeys(filter(None, found)), key=lambda kernel: kernel.path)


def orphans(session: Session) -> list[str]:
    """The files that include one which the commit of a hook deletes."""
    change = _changes("HEAD", [], session, is_hook=True)[0][0]
    sides = Sides(change, Session(session.options, files=change.after))
    return sorted(filter(os.path.exists, Touched(sides, Scope().admits).orphans()))


def _changes(ref: str, paths: Sequence[str], session: Session, is_hook: bool) -> tuple[list[Change], Range]:
    """The change from each base, and the range that they come from."""
    folder = _repository(paths)
    root = repository_root(os.path.realpath(folder))
    if root is None:
        raise ClLintError(f"{display(folder)} is in no git repository, so there is no {ref} to compare with")
    # `git commit -a` and `git commit PATH` hand their hooks another index.
    git = Git(root, os.environ.get("GIT_INDEX_FILE") if is_hook else None)
    span = History(git).for_hook(ref) if is_hook else History(git).since(ref)
    return [Change(git, ref, base, span.tip, session.files.bounds) for base in span.bases or [""]], span


def _repository(paths: Sequence[str]) -> str:
    """The working directory's, if it holds the paths, so that a submodule is compared as it was pinned."""
    here = repository_root(os.path.realpath(os.getcwd()))
    outside = [path for path in map(os.path.realpath, paths) if here not in parents(path)]
    return outside[0] if outside else os.getcwd()
