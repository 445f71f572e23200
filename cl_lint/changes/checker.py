"""Check a program on both sides of a change, and keep what is new.

An old finding excuses one new finding of its rule that is about the same name. The surest matches are made
first: on the same line, through the diff; on the same code, moved; on a line that was edited; and last, the
same message about a name, since a name is reported once, wherever it is first used.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from os.path import abspath

from cl_lint.analysis.file import Analysis
from cl_lint.changes.contract import with_the_hosts_side
from cl_lint.changes.revision import Change
from cl_lint.changes.sides import Sides
from cl_lint.errors import ClLintError
from cl_lint.finding import Finding, Unchecked
from cl_lint.proofs.engine import Review
from cl_lint.rule import Rule, Stage
from cl_lint.run.check import Checker, FileResult, Task
from cl_lint.run.session import Session
from cl_lint.settings.model import Settings
from cl_lint.source.outline import Outline
from cl_lint.source.paths import display

_MOST_ORIGINS = 3


class _OldChecker(Checker):
    """The checker of the old revision. It compiles nothing, since the judge compares builds itself."""

    def _rules(self, task: Task, file: Analysis) -> Iterator[Rule]:
        return (rule for rule in super()._rules(task, file) if rule.stage is not Stage.BUILD)


class ChangeChecker(Checker):
    """A checker whose results hold only what a change has brought in."""

    def __init__(self, change: Change, session: Session) -> None:
        super().__init__(session)
        self._flags.append(f"--since={change.ref}")
        self._change = change
        self._sides = session.context.remembered(Sides, change, session)
        self._old_checker = cache(lambda: _OldChecker(self._sides.then()))

    def save(self) -> None:
        self._sides.save()

    def _analyse(self, task: Task, outline: Outline, settings: Settings) -> Analysis:
        before = self._sides.before(task, settings.devices)
        review = Review(
            before, self._sides.lines, partial(self._sides.has_other_options, task.path), task.is_brief
        )
        return self._session.analyse(outline, settings, task.covers, review)

    def _check(self, task: Task, file: Analysis) -> FileResult:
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
        findings = [with_the_hosts_side(found, file) for found in findings]
        known = set(map(_gist, old.unchecked))
        unchecked = (item for item in result.unchecked if _gist(item) not in known)
        return result._replace(findings=tuple(findings), unchecked=tuple(unchecked))

    def _old_result(self, task: Task, now: Analysis) -> FileResult:
        try:
            session, checker = self._sides.then(), self._old_checker()
            stated = session.resolver.settings(task.path)
            session.validate(stated)
            if stated.devices or now.devices:
                settings = session.settings(session.outline(task.path), task.program)
                return checker.check(task, settings.on(*(now.before or now).devices))
        except ClLintError:  # the change has mended it, or its settings
            return FileResult(task)
        task = task._replace(covers=None, is_brief=False)  # they bear only on what is compiled
        return checker.recall([task]).get(task) or checker.check(task)

    def _origins(self, findings: list[Finding]) -> Iterator[str]:
        """The files that a finding's line may have been moved out of."""
        for line in (found.excerpt.text.strip().encode() for found in findings if found.excerpt):
            for path in self._change.sources:
                if self._change.before.utf8(path).count(line) > self._change.after.utf8(path).count(line):
                    yield path

    def _unmatched(self, findings: list[Finding], old: Iterable[Finding]) -> list[Finding]:
        tests: list[Callable[[Finding, Finding], bool]] = [
            lambda now, then: self._is_in_hunk(now, then) and _is_same_code(now, then),
            _is_same_code,
            self._is_in_hunk,
            lambda now, then: now.message == then.message and bool(now.subject),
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
        return self._sides.lines.was_at(abspath(now.path), now.line, abspath(then.path), then.line)


def _subject(found: Finding) -> tuple[str, str]:
    return found.rule, found.subject


def _is_same_code(now: Finding, then: Finding) -> bool:
    return now.code.replace(" ", "") == then.code.replace(" ", "")


def _gist(item: Unchecked) -> str:
    return re.sub(r"\d+", "", item.reason)
