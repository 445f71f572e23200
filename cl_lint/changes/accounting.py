"""Leave no changed line without an answer, and join the reports of a merge.

Each program that is compiled answers for the changed lines of its files. What is left are the lines of the
kernels and headers that no program answered for, and each of those gets the cause.
"""

import os
from collections.abc import Iterator
from contextlib import suppress

from cl_lint.builds.listed import builds_of
from cl_lint.changes.lines import ChangedLines
from cl_lint.changes.revision import Change
from cl_lint.changes.touched import Touched
from cl_lint.errors import ClLintError
from cl_lint.finding import ChangedLine, Coverage, Finding, Remedy, Report, Unchecked
from cl_lint.run.check import FileResult, Part
from cl_lint.run.session import Session
from cl_lint.source.language import Language, language_of
from cl_lint.source.paths import display

_SAMPLE = Remedy("check this file alone, with `cl-lint --compile FILE`")
_UNUSED = Remedy("if the host puts it before a kernel, list it in that kernel's `prelude`")


class Accountant:
    """The causes for one run. `why_no_compiler` is set if it was meant to compile and cannot."""

    def __init__(self, change: Change, session: Session, touched: Touched, why_no_compiler: str) -> None:
        self._change = change
        self._session = session
        self._compiles = session.options.compile
        self._touched = touched
        self._why_no_compiler = why_no_compiler
        self._lines = ChangedLines(change)

    def completed(self, results: list[FileResult]) -> list[FileResult]:
        results = [self._without_unproved(result) for result in results]
        if not (self._compiles or self._why_no_compiler):
            return results
        answered = {(line.path, line.line) for result in results for line in result.lines if _is_answer(line)}
        results = [each._replace(lines=frozenset(filter(_is_answer, each.lines))) for each in results]
        seen: set[str] = set()
        completed = []
        for result in sorted(results, key=self._precedence):
            paths = {result.task.path, *result.headers, *self._forced(result.task.path)} - seen
            seen |= paths
            lines = [line for path in paths for line in self._unanswered(path, result, answered)]
            completed.append(result._replace(lines=result.lines.union(lines)))
        if self._why_no_compiler and completed and not any(result.lines for result in completed):
            cause = Unchecked(completed[0].task.shown, 1, self._why_no_compiler)
            completed.append(FileResult(completed[0].task._replace(part=Part.CODE), unchecked=(cause,)))
        return completed

    def close(self, report: Report) -> None:
        """Add what holds for the run as a whole."""
        report.unchecked += self._change.unchecked
        if count := len(self._touched.left_out):
            report.notes.append(f"{count:,} more programs that the change touches were not compiled")
            report.caveat = "in a sample of the programs"
        elif report.files and not (self._compiles or self._why_no_compiler):
            report.caveat = "nothing compiled without --compile"
        elif report.files and not report.lines:
            report.caveat = "no changed line of code"
        if not self._change.paths and (unstaged := self._change.unstaged_kernel()):
            report.notes.append(f"nothing is staged, so the edits to {display(unstaged)} were not checked")

    def _forced(self, path: str) -> list[str]:
        """The files that some of a kernel's builds put before it."""
        with suppress(ClLintError):  # the kernel's own check has failed for this
            builds = builds_of(path, self._session.resolver.settings(path), self._session.context)
            return [forced for build in builds for forced in build.includes]
        return []

    def _precedence(self, result: FileResult) -> tuple[bool, bool, str]:
        """Sort key: a file's cause is taken from a whole program that has it, if there is one."""
        is_whole = result.task.part in (Part.ALL, Part.CODE)
        return not is_whole, not self._is_left_out(result), result.task.path

    def _is_left_out(self, result: FileResult) -> bool:
        return result.task in self._touched.left_out

    def _unanswered(
        self, path: str, result: FileResult, answered: set[tuple[str, int]]
    ) -> Iterator[ChangedLine]:
        shown = display(path)
        numbers = [number for number in self._lines.numbers(path) if (shown, number) not in answered]
        for number in numbers:
            if any(found.severity == "error" for found in result.findings):
                yield ChangedLine(shown, number, Coverage.BEHIND_FINDING)
            else:
                yield ChangedLine(
                    shown, number, Coverage.UNCHECKED, Unchecked(shown, numbers[0], *self._why(result))
                )

    def _why(self, result: FileResult) -> tuple[str, Remedy]:
        task = result.task
        if result.failure:
            return f"{task.shown} could not be checked: {result.failure}", Remedy("")
        if self._why_no_compiler:
            return self._why_no_compiler, Remedy("")
        if self._is_left_out(result):
            return (
                "the change is wide, so a sample of its programs was compiled, which lacks these lines",
                _SAMPLE,
            )
        if task.part is Part.UNBUILT:
            return "no kernel that was compiled includes this file", _UNUSED
        if language_of(task.path) is not Language.OPENCL_C:
            return "only OpenCL C is compiled", Remedy("")
        if result.unchecked:
            return result.unchecked[0].reason, result.unchecked[0].remedy
        return f"no build of {task.shown} that was compiled has these lines", _SAMPLE

    def _without_unproved(self, result: FileResult) -> FileResult:
        """A finding in a file whose old text is not known may be an old one."""
        doubted = [found for found in result.findings if os.path.realpath(found.path) in self._change.opaque]
        if not doubted:
            return result
        why = "git stores this file through a filter, so this may be old"
        items = [Unchecked(found.path, found.line, f"{why}: {found.message}") for found in doubted]
        findings = tuple(found for found in result.findings if found not in doubted)
        lines = (
            line._replace(coverage=Coverage.UNCHECKED, cause=items[0])
            if line.coverage is Coverage.BEHIND_FINDING
            else line
            for line in result.lines
        )
        return result._replace(
            findings=findings, unchecked=(*result.unchecked, *items), lines=frozenset(lines)
        )


def _is_answer(line: ChangedLine) -> bool:
    return line.coverage is not Coverage.UNCHECKED or line.cause is not None


def common_to(reports: list[Report], changes: list[Change]) -> Report:
    """One report for a change with several bases: it holds what is new against each of them."""
    report = reports[0]
    for other, change in zip(reports[1:], changes[1:], strict=True):
        kept = _lacked(report.findings, other, change)
        places = {(found.path, found.line) for found in kept}
        more = [
            found
            for found in _lacked(other.findings, report, changes[0])
            if (found.path, found.line) not in places
        ]
        report.findings = kept + more
        theirs = {(line.path, line.line) for line in other.lines}
        report.lines = [line for line in report.lines if (line.path, line.line) in theirs]
        open_places = {(item.path, item.line) for item in other.unchecked}
        causes = {line.cause for line in report.lines}
        report.unchecked = [
            item for item in report.unchecked if item in causes or (item.path, item.line) in open_places
        ]
    return report


def _lacked(findings: list[Finding], report: Report, change: Change) -> list[Finding]:
    """The findings that another base lacks as well: its `report` has them, or it had no such file."""
    places = {(found.path, found.line) for found in report}
    return [
        found
        for found in findings
        if (found.path, found.line) in places or not change.earlier(os.path.abspath(found.path))
    ]
