"""Check a list of paths."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain

from cl_lint.finding import ChangedLine, Coverage, Failure, Finding, Report
from cl_lint.run.causes import merged
from cl_lint.run.check import BranchPlace, Checker, FileResult, Part, Task
from cl_lint.run.discover import Discovery
from cl_lint.run.programs import TaskPlanner
from cl_lint.run.session import Session

Progress = Callable[[int, int], None]  # files done, and files known so far

# Less source than this is checked before another process would have started and warmed up.
_BYTES_A_WORKER = 500_000
_MOST_WORKERS = 8


def check_paths(
    paths: Sequence[str],
    session: Session,
    jobs: int | None,
    progress: Progress | None = None,
    plan: Callable[[list[Task]], list[Task]] | None = None,
    checker: Callable[[Session], Checker] = Checker,
    unanswered: Callable[[list[FileResult]], Iterable[ChangedLine]] = lambda results: (),
) -> Report:
    """`jobs` None picks a number by the size of the work.

    `plan` makes tasks of the files that are found, and `unanswered` the changed lines that no result has.
    """
    discovery = Discovery(paths, session.resolver)
    tasks = discovery.tasks
    for task in tasks:
        session.validate(session.resolver.settings(task.path))
    plan = plan or TaskPlanner(session).tasks
    tasks = plan(tasks)
    results: list[FileResult] = []
    own_checker, run = checker(session), None
    with ExitStack() as stack:
        stack.callback(own_checker.save)
        while tasks:
            done = len(results)
            if progress:
                progress(done, done + len(tasks))
            kept = own_checker.recall(tasks)
            own_checker.save()  # or each worker would
            left = [task for task in tasks if task not in kept]
            if left and run is None:
                run = _runner(session, checker, jobs, left, stack)
            for result in chain(kept.values(), run(left) if run else ()):
                results.append(result)
                if progress:
                    progress(len(results), done + len(tasks))
            headers = {header for result in results[done:] for header in result.headers}
            tasks = plan(discovery.included(headers))
    report = collect(results, discovery.failures, unanswered(results))
    report.skipped = sorted({*report.skipped, *session.hosts.skipped()})
    report.passed_over = discovery.passed_over()
    checked = [result.task.path for result in results]
    report.notes += [*discovery.notes, *_builds_notes(session, checked)]
    if any(session.resolver.settings(path).builds for path in checked):
        from cl_lint.run.unmatched import stale_records

        report.unchecked = sorted([*report.unchecked, *stale_records(session, checked)])
    return report


def _builds_notes(session: Session, checked: list[str]) -> Iterator[str]:
    for path in sorted({session.resolver.settings(kernel).builds or "" for kernel in checked} - {""}):
        from cl_lint.builds.listed import builds_file
        from cl_lint.run.unmatched import unmatched_lines

        yield from unmatched_lines(builds_file(session.context, path), sorted(checked), session.files)


def _runner(
    session: Session,
    checker: Callable[[Session], Checker],
    jobs: int | None,
    tasks: list[Task],
    stack: ExitStack,
) -> Callable[[list[Task]], Iterable[FileResult]]:
    """With fewer files than jobs, the spare jobs compile a file's builds side by side."""
    jobs = jobs or _jobs_for(tasks, session.options.compile)
    workers = min(jobs, len(tasks))
    session.toolchain.jobs = jobs // workers
    if workers > 1:
        from cl_lint.run.workers import Pool

        pool = Pool(session, workers, checker)
        stack.callback(pool.close)
        return pool.run
    return partial(map, checker(session).check)


def _jobs_for(tasks: list[Task], compiles: bool) -> int:
    size = sum(os.path.getsize(task.path) for task in tasks if os.path.isfile(task.path))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if compiles else max(1, min(cores, _MOST_WORKERS, size // _BYTES_A_WORKER))


def collect(
    results: Iterable[FileResult], failures: Iterable[Failure] = (), more_lines: Iterable[ChangedLine] = ()
) -> Report:
    """One report, in an order that does not depend on the order of the results."""
    report = Report(failures=list(failures))
    in_includes: list[Finding] = []
    reachable: set[BranchPlace] = set()
    compiled: set[BranchPlace] = set()
    by_device: dict[str, tuple[set[BranchPlace], set[BranchPlace]]] = {}
    stand_ins: set[str] = set()
    lines = set(more_lines)
    skipped: set[str] = set()
    for result in results:
        for name, *places in result.by_device:
            for known, more in zip(by_device.setdefault(name, (set(), set())), places, strict=True):
                known |= more
        is_named = result.task.part is not Part.CODE
        if result.failure:
            report.failures.append(Failure(result.task.shown, result.failure))
        elif is_named:
            report.files.append(result.task.shown)
        if result.traceback:
            report.tracebacks[result.task.shown] = result.traceback
        for found in result.findings:
            (report.findings if is_named and found.path == result.task.shown else in_includes).append(found)
        reachable |= result.reachable
        compiled |= result.compiled
        report.unchecked += result.unchecked
        if is_named:
            report.guards += result.guards
        stand_ins |= result.stand_ins
        lines |= result.lines
        skipped.update(result.skipped)
    _settle(report, lines)
    report.stand_ins, report.skipped = sorted(stand_ins), sorted(skipped)
    report.findings = merged(report.findings, in_includes)
    report.branches, report.compiled = len(reachable), len(compiled)
    report.devices = {name: (len(each[0]), len(each[1])) for name, each in sorted(by_device.items())}
    report.findings.sort(key=lambda found: (found.path, found.line, found.column, found.rule, found.message))
    report.unchecked = sorted(set(report.unchecked))
    report.failures = sorted(set(report.failures))
    report.files = sorted(set(report.files))
    return report


def _settle(report: Report, answers: set[ChangedLine]) -> None:
    """Give each line the best of its answers. A cause goes if other programs have compiled its lines."""
    best = {(line.path, line.line): line for line in sorted(answers, key=_rank)}
    report.lines = sorted(best.values())
    causes = {line.cause for line in answers if line.cause}
    standing = {line.cause for line in answers if best[line.path, line.line].coverage is Coverage.UNCHECKED}
    # An error of one program stays an open question, whatever the others have compiled.
    answered = {cause for cause in causes - standing if not cause.remedy.is_error}
    report.unchecked = [item for item in (*report.unchecked, *causes) if item not in answered]


def _rank(line: ChangedLine) -> tuple[object, ...]:
    """Sort key. A line that is unchecked with no cause has not been answered for."""
    return line.coverage is not Coverage.UNCHECKED or bool(line.cause), line.coverage, line.cause or ()
