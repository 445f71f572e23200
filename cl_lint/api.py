"""The Python API. The command line is a thin layer over it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from cl_lint.errors import ClLintError
from cl_lint.finding import Failure, Finding, Report, Rewrite
from cl_lint.run.baseline import Baseline, Baselines, record
from cl_lint.run.batch import Progress, check_paths, collect
from cl_lint.run.check import Checker, Task
from cl_lint.run.fix import fix_text, withhold_fixes
from cl_lint.run.programs import tasks_for_text
from cl_lint.run.session import Session
from cl_lint.run.start import session_for
from cl_lint.settings.model import Options
from cl_lint.source.decode import decode, read_bytes, readable
from cl_lint.source.language import STDIN_NAME, is_c_like
from cl_lint.source.literals import literals_in
from cl_lint.source.paths import display

if TYPE_CHECKING:
    from cl_lint.changes.kernels import AlteredKernel
    from cl_lint.explain.explainer import Explainer
    from cl_lint.run.includers import Scope

StrPath = str | os.PathLike[str]
StrPaths = StrPath | Iterable[StrPath]
_DEFAULTS = Options()


def lint_paths(
    paths: StrPaths,
    options: Options = _DEFAULTS,
    *,
    baseline: str | None = None,
    jobs: int | None = 1,
    progress: Progress | None = None,
    includers: bool = False,
    since: str | None = None,
    scope: "Scope | None" = None,
) -> Report:
    """Check files and folders. `jobs` None picks a number of processes by the size of the work.

    With `includers`, it checks the `affected_paths` instead. With `since`, a git revision, it reports only
    what is new since then. With a hook's `scope`, it judges the commit, in the files that the scope admits.

    Raises ClLintError for bad options, settings or baselines. A bad file is one of `Report.failures`.
    """
    names = affected_paths(paths, options) if includers else _names(paths)
    session = session_for(names, options, keeps=since is None)
    if since is None:
        baselines = Baselines(baseline, session.resolver)
        return withhold_fixes(baselines.apply(check_paths(names, session, jobs, progress)))
    from cl_lint.changes.review import check_change

    return withhold_fixes(check_change(since, names, session, baseline, jobs, progress, scope))


def altered_kernels(since: str, paths: StrPaths = ".", options: Options = _DEFAULTS) -> "list[AlteredKernel]":
    """The kernels whose code differs from that at a git revision, each with the builds in which it does."""
    from cl_lint.changes.review import describe_change

    names = _names(paths)
    return describe_change(since, names, session_for(names, replace(options, compile=False)))


def affected_paths(
    paths: StrPaths, options: Options = _DEFAULTS, *, scope: "Scope | None" = None
) -> list[str]:
    """What to check when these have changed: also the kernels that include them, or that they govern.

    Settings and builds files themselves are left out, as are headers that no kernel includes.
    """
    from cl_lint.run.includers import Scope, with_includers

    names = _names(paths)
    return with_includers(names, session_for(names, options), scope or Scope())


def lint_text(
    text: str, path: StrPath | None = None, options: Options = _DEFAULTS, *, baseline: str | None = None
) -> Report:
    """Check text as if it were saved at `path`, which decides its includes, neighbours and settings."""
    session, task = _unsaved(path, options)
    tasks = [] if session.resolver.excluded(task.path) else tasks_for_text(task._replace(text=text), session)
    results = map(Checker(session).check, tasks)
    return withhold_fixes(Baselines(baseline, session.resolver).apply(collect(results)))


def write_baseline(
    paths: StrPaths,
    baseline: str,
    options: Options = _DEFAULTS,
    *,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Report:
    """Record the findings in `baseline`. Its entries for other files and rules are kept."""
    names = _names(paths)
    session = session_for(names, options, keeps=True)
    Baseline.read_or_start(baseline)  # refuse a corrupt one before the work
    report = check_paths(names, session, jobs, progress)
    if report.files or not report.failures:
        record(baseline, report, lambda path: session.resolver.settings(path).rules)
    report.baselined, report.findings = len(report.findings), []
    return report


def fixed_bytes(
    data: bytes,
    path: StrPath | None = None,
    options: Options = _DEFAULTS,
    *,
    unsafe: bool = False,
    baseline: str | None = None,
) -> Rewrite:
    """What `--fix` makes of a file's content. Nothing is written."""
    session, task = _unsaved(path, replace(options, compile=False))
    return _rewrite(data, task, session, Baselines(baseline, session.resolver), unsafe)


def plan_fixes(
    report: Report, options: Options = _DEFAULTS, *, unsafe: bool = False, baseline: str | None = None
) -> list[Rewrite]:
    """The rewrites of the files that a report has fixes for. Each is checked again to plan them.

    A file that cannot be read joins the report's failures.
    """
    # A compiler's findings have no fixes.
    session = session_for(report.files, replace(options, compile=False))
    baselines = Baselines(baseline, session.resolver)
    rewrites = []
    for path in dict.fromkeys(found.path for found in report if found.fix and (unsafe or found.fix.safe)):
        try:
            rewrites.append(
                _rewrite(read_bytes(path), Task(os.path.abspath(path), path), session, baselines, unsafe)
            )
        except ClLintError as error:
            report.failures.append(Failure(path, str(error)))
    return [rewrite for rewrite in rewrites if rewrite.fixes]


def save(rewrite: Rewrite) -> None:
    """Write a rewrite atomically. Raises ClLintError with the cause, leaving the file as it was."""
    from cl_lint.run.atomic import write_atomically

    if read_bytes(rewrite.path) != rewrite.before:
        raise ClLintError("changed while it was being fixed, so it was left alone")
    write_atomically(rewrite.path, rewrite.after)


def explain_kernel(path: StrPath, options: Options = _DEFAULTS, *, text: str | None = None) -> "Explainer":
    """A kernel, to ask about its `inputs()`, a `line(number)` or a `macro(name)`. `text` stands in for it."""
    from cl_lint.explain.explainer import Explainer

    return Explainer.of(session_for(_names(path), options), os.path.abspath(path), text)


def _names(paths: StrPaths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _unsaved(path: StrPath | None, options: Options) -> tuple[Session, Task]:
    name = os.fspath(path or STDIN_NAME)
    session = session_for([name], options, read_folders=path is not None)
    task = Task(os.path.abspath(name), display(name))
    session.validate(session.resolver.settings(task.path))
    return session, task


def _rewrite(data: bytes, task: Task, session: Session, baselines: Baselines, unsafe: bool) -> Rewrite:
    checker = Checker(session)

    def lint(text: str) -> list[Finding] | None:
        edited = task._replace(text=readable(text))
        report = collect(map(checker.check, tasks_for_text(edited, session) if has_literals else [edited]))
        return None if report.failures else baselines.new(report.findings)

    decoded = decode(data)
    has_literals = bool(literals_in(task.path, decoded.text.encode(errors="replace")))
    if session.resolver.excluded(task.path) or not (has_literals or is_c_like(task.path, decoded.stored)):
        return Rewrite(task.shown, data, data, 0)
    text, fixes = fix_text(decoded.stored, lint, unsafe)
    return Rewrite(task.shown, data, decoded.encode(text) if fixes else data, fixes)
