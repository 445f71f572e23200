"""Leave no changed line without an answer.

Each program that is compiled answers for the changed lines of its files. What is left are the lines of the
kernels and headers that no program answered for, and each of those gets the cause.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress

from cl_lint.builds.listed import builds_of
from cl_lint.changes.sides import Sides
from cl_lint.errors import ClLintError
from cl_lint.finding import ChangedLine, Coverage, Remedy, Report, Unchecked
from cl_lint.run.check import FileResult, Part, Task
from cl_lint.source.language import Language
from cl_lint.source.paths import display

_ALONE = Remedy("check this file alone, with `cl-lint --compile FILE`")
_MEND = Remedy("mend it; `cl-lint FILE` shows it, unless the baseline holds it")
_PRELUDE = Remedy("if the host puts it before a kernel, list it in that kernel's `prelude`")


class Accountant:
    """The causes for one run. `why_no_compiler` is set if it was meant to compile and cannot."""

    def __init__(self, sides: Sides, left_out: Collection[Task], why_no_compiler: str) -> None:
        self._session = sides.now
        self._left_out = left_out
        self._why_no_compiler = why_no_compiler
        self._lines = sides.lines

    def unanswered(self, results: list[FileResult]) -> Iterator[ChangedLine]:
        if not (self._session.options.compile or self._why_no_compiler):
            return
        answered = {line[:2] for result in results for line in result.lines if _is_answer(line)}
        holders: dict[str, FileResult] = {}
        for result in sorted(results, key=self._precedence):
            for path in (result.task.path, *result.headers, *self._forced(result.task.path)):
                holders.setdefault(path, result)
        for path, result in holders.items():
            shown = display(path)
            numbers = [number for number in self._lines.numbers(path) if (shown, number) not in answered]
            if any(found.severity == "error" for found in result.findings):
                yield from (ChangedLine(shown, number, Coverage.BEHIND_FINDING) for number in numbers)
            elif numbers:
                cause = Unchecked(shown, numbers[0], *self._why(result))
                yield from (ChangedLine(shown, number, Coverage.UNCHECKED, cause) for number in numbers)

    def _forced(self, path: str) -> list[str]:
        """The files that some of a kernel's builds put before it."""
        with suppress(ClLintError):  # the kernel's own check has failed for this
            builds = builds_of(path, self._session.resolver.settings(path), self._session.context)
            return [forced for build in builds for forced in build.includes]
        return []

    def _precedence(self, result: FileResult) -> tuple[bool, bool, str]:
        """Sort key: a file's cause is taken from a whole program that has it, if there is one."""
        task = result.task
        return task.part not in (Part.ALL, Part.CODE), task not in self._left_out, task.path

    def _why(self, result: FileResult) -> tuple[str, Remedy]:
        task = result.task
        if reason := result.failure or self._why_no_compiler:
            return reason, Remedy("")
        if task in self._left_out:
            return "the change is wide, and the sample that was compiled lacks these lines", _ALONE
        if task.part is Part.UNBUILT:
            return "no kernel that was compiled includes this file", _PRELUDE
        if self._session.resolver.settings(task.path).language_of(task.path) is not Language.OPENCL_C:
            return "only OpenCL C is compiled", Remedy("")
        if result.unchecked:
            return result.unchecked[0].reason, result.unchecked[0].remedy
        return f"no build of {task.shown} that was compiled has these lines", _ALONE


def _is_answer(line: ChangedLine) -> bool:
    return line.coverage is not Coverage.UNCHECKED or line.cause is not None


def doubt_findings(report: Report, opaque: Collection[str]) -> None:
    """List as unchecked the findings in files whose old text is not known, since they may be old."""
    for found in [found for found in report if os.path.realpath(found.path) in opaque]:
        reason = f"git stores this file through a filter, so this may be old: {found.message}"
        report.findings.remove(found)
        report.unchecked.append(Unchecked(found.path, found.line, reason))


def uncheck_lines_behind_nothing(report: Report) -> None:
    """Give a cause to the lines whose finding is not reported, as when a baseline holds it."""
    causes: dict[str, Unchecked] = {}
    for index, (path, number, coverage, _) in enumerate(report.lines):
        if coverage is Coverage.BEHIND_FINDING and not report.findings:
            cause = causes.setdefault(
                path, Unchecked(path, number, "an old finding stands in the way", _MEND)
            )
            report.lines[index] = ChangedLine(path, number, Coverage.UNCHECKED, cause)
    report.unchecked += causes.values()
