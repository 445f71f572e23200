"""Check a program on both sides of a change, and keep what is new.

An old finding excuses one new finding of its rule that is about the same name. The surest matches are made
first: on the same line, through the diff; on the same code, moved; on a line that was edited; and last, the
same message about a name, since a name is reported once, wherever it is first used.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from cl_lint.analysis.file import Analysis
from cl_lint.changes.lines import ChangedLines
from cl_lint.changes.revision import Change
from cl_lint.changes.sides import Sides
from cl_lint.errors import ClLintError
from cl_lint.finding import ChangedLine, Coverage, Finding, Unchecked
from cl_lint.run.check import Checker, FileResult, Task
from cl_lint.run.session import Session
from cl_lint.source.file import Span
from cl_lint.source.language import Language
from cl_lint.source.paths import display
from cl_lint.trials.verdict import Verdict

_NAME = re.compile(r"`(\w+)`")
_MOST_ORIGINS = 3


class _NotCompiling(Checker):
    """For the old revision, whose builds are compared in `_compile`."""

    def _compile(self, file: Analysis, task: Task, reported: list[Span]) -> Verdict:
        return Verdict()


class ChangeChecker(Checker):
    """A checker whose results hold only what a change has brought in."""

    def __init__(self, change: Change, session: Session) -> None:
        super().__init__(session)
        self._flags.append(f"--since={change.ref}")
        self._change = change
        self._sides = Sides(change, session)
        self._old_checker = cache(lambda: _NotCompiling(self._sides.then()))
        self._lines = ChangedLines(change)

    def _check(self, task: Task, file: Analysis) -> FileResult:
        file.is_in_change, file.assigned = True, task.covers
        file.before = self._sides.before(task, file.devices)
        self._has_compiled: Callable[[Span], bool] = lambda line: False
        result = super()._check(task, file)
        findings = list(result.findings)
        earlier = self._sides.earlier(task) if findings or result.unchecked else None
        old = self._old_result(earlier, file) if earlier else FileResult(task)
        findings = self._unmatched(findings, old.findings)
        for origin in list(dict.fromkeys(self._origins(findings)))[:_MOST_ORIGINS]:
            if not earlier or origin != earlier.path:
                findings = self._unmatched(
                    findings, self._old_result(Task(origin, display(origin)), file).findings
                )
        known = set(map(_gist, old.unchecked))
        is_built = self._session.options.compile and file.language is Language.OPENCL_C
        lines = [line for each in self._lines.in_program(file) for line in each.changed] if is_built else []
        return result._replace(
            findings=tuple(findings),
            unchecked=tuple(item for item in result.unchecked if _gist(item) not in known),
            lines=frozenset(
                ChangedLine(
                    display(line.source.path),
                    line.line,
                    Coverage.COMPILED if self._has_compiled(line) else Coverage.UNCHECKED,
                )
                for line in lines
            ),
        )

    def _compile(self, file: Analysis, task: Task, reported: list[Span]) -> Verdict:
        """A new program is compiled whole. With other options, known builds are compiled on both sides."""
        if task.covers is not None:
            return Verdict()
        if file.before is None:
            verdict = file.compile(reported)
            self._has_compiled = partial(_is_in_compiled_branch, file, verdict)
            return verdict
        from cl_lint.changes.broken_builds import BrokenBuilds

        builds = BrokenBuilds(file.before, file, self._lines, task.is_brief)
        verdict, self._has_compiled = builds.verdict(reported), builds.has_compiled
        if not self._sides.has_other_options(task.path, file.syntax.mentions):
            return verdict
        file.assigned = file.before.assigned = frozenset()  # no branch is aimed at
        known = {error.span for error in verdict.errors}
        errors = [error for error in file.compile(reported).errors if error.span not in known]
        old = [error.span for error in file.before.compile(()).errors] if errors else []
        new = (error for error in errors if not any(self._lines.comes_from(error.span, span) for span in old))
        return verdict._replace(errors=(*verdict.errors, *new))

    def _old_result(self, task: Task, now: Analysis) -> FileResult:
        try:
            session = self._sides.then()
            settings = session.settings(session.outline(task.path), task.program)
        except ClLintError:  # the change has mended it, or its settings
            return FileResult(task)
        return self._old_checker().check(task, settings.on(*now.devices))

    def _origins(self, findings: list[Finding]) -> Iterator[str]:
        """The files that a finding's line may have been moved out of."""
        for line in (found.excerpt.text.strip().encode() for found in findings if found.excerpt):
            for path, data in self._change.stored.items():
                if data and data.count(line) > self._sides.now.files.utf8(path).count(line):
                    yield path

    def _unmatched(self, findings: list[Finding], old: Iterable[Finding]) -> list[Finding]:
        tests: list[Callable[[Finding, Finding], bool]] = [
            lambda now, then: self._is_in_hunk(now, then) and _is_same_code(now, then),
            _is_same_code,
            self._is_in_hunk,
            lambda now, then: now.message == then.message and _NAME.match(now.message) is not None,
        ]
        unused: dict[object, list[Finding]] = {}
        for found in old:
            unused.setdefault(_subject(found), []).append(found)
        for test in tests:
            left = []
            for found in findings:
                rivals = unused.get(_subject(found), [])
                if match := next((other for other in rivals if test(found, other)), None):
                    rivals.remove(match)
                else:
                    left.append(found)
            findings = left
        return findings

    def _is_in_hunk(self, now: Finding, then: Finding) -> bool:
        return self._lines.was_at(now.path, now.line, then.path, then.line)


def _is_in_compiled_branch(file: Analysis, verdict: Verdict, line: Span) -> bool:
    """One that no build can take is not `reachable`, and an include guard is no branch."""
    units = [unit for unit in file.unit.program if unit.source.path == line.source.path]
    guards = {unit.outline.include_guard.directive for unit in units if unit.outline.include_guard}
    arms = (branch.arm for unit in units for branch in unit.branches)
    around = {arm.directive for arm in arms if arm.directive.end < line.start < arm.end}
    return around - guards <= verdict.compiled and bool(verdict.compiled or not verdict.unchecked)


def _subject(found: Finding) -> tuple[str, str | None]:
    name = _NAME.search(found.message)
    return found.rule, name and name[1]


def _is_same_code(now: Finding, then: Finding) -> bool:
    return now.code.replace(" ", "") == then.code.replace(" ", "")


def _gist(item: Unchecked) -> str:
    return re.sub(r"\d+", "", item.reason)
