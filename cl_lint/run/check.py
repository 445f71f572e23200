"""Run the rules on one file, and decide which problems become findings."""

from collections.abc import Iterator
from typing import NamedTuple

from cl_lint.analysis.file import Analysis
from cl_lint.errors import ClLintError, LimitError
from cl_lint.finding import Finding, Unchecked
from cl_lint.rule import Problem, Rule, Stage, all_rules
from cl_lint.run.findings import Locator, excuses
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.model import Settings
from cl_lint.source.directives import GUARDS
from cl_lint.source.file import Span
from cl_lint.source.outline import Outline

Raised = list[tuple[Rule, Problem]]


class Task(NamedTuple):
    """An absolute path, how to show it, and the text if it is not to be read from there."""

    path: str
    shown: str
    text: str | None = None


class FileResult(NamedTuple):
    task: Task
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    guards: int = 0
    headers: tuple[str, ...] = ()
    failure: str = ""
    traceback: str = ""


class Checker:
    """The rules' runner for the files of one session."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._alone: dict[tuple[str, str], set[tuple[str, int]]] = {}

    def check(self, task: Task, settings: Settings | None = None) -> FileResult:
        """Never raises for a bad file: the other files must still be checked."""
        try:
            with deep_recursion():
                return self._check(task, settings or self._session.resolver.settings(task.path))
        except ClLintError as error:
            reason = str(error)
        except RecursionError:
            reason = "its conditions nest too deeply to analyse"
        except MemoryError:
            reason = "ran out of memory"
        except Exception as error:
            import traceback

            reason = f"internal error, please report it with this file: {type(error).__name__}: {error}"
            return FileResult(task, failure=reason, traceback=traceback.format_exc())
        return FileResult(task, failure=reason)

    def _check(self, task: Task, settings: Settings) -> FileResult:
        outline = self._session.outline(task.path, task.text)
        file = self._session.analyse(outline, settings)
        stages = _stages(file)
        rules = [
            rule
            for rule in all_rules().values()
            if rule.name in settings.rules and rule.stage in stages and rule.applies(file)
        ]
        early = [rule for rule in rules if rule.stage is not Stage.LAST]
        raised = _most_specific([(rule, problem) for rule in early for problem in self._problems(rule, file)])
        locator = Locator(file.source, task.shown)
        findings = [locator.finding(rule, problem) for rule, problem in raised]
        _mark_stale(file, findings, {rule.name for rule in early})
        findings += [
            locator.finding(rule, problem)
            for rule in rules
            if rule.stage is Stage.LAST
            for problem in rule.check(file)
        ]
        return FileResult(
            task._replace(text=None),
            tuple(
                finding
                for finding in dict.fromkeys(findings)
                if not any(excuses(comment, finding) for comment in file.suppressions)
            ),
            tuple(
                Unchecked(locator.path(span.source), span.line, reason)
                for span, reason in file.unchecked.notes.items()
            ),
            sum(directive.name in GUARDS for directive in file.source.directives),
            tuple(header.source.path for header in file.headers),
            _cut_short(file),
        )

    def _problems(self, rule: Rule, file: Analysis) -> Iterator[Problem]:
        """The rule's problems, with those in headers dropped or moved to the `#include`."""
        moved = set()
        for problem in _run(rule, file):
            source = problem.span.source
            if source.path == file.source.path:
                yield problem
                continue
            headers = file.headers
            own = next(header for header in headers if header.source.path == source.path)
            via = problem.via or headers[own]
            between = [header for header in headers if headers[header] is via]
            place = (source.path, problem.span.start)
            # A header that is included twice has its fault once.
            if place not in moved and not any(
                place in self._found_alone(rule, header) for header in (own, *between)
            ):
                moved.add(place)
                related = ((problem.span, "it happens here"), *problem.related)
                message = f"in this include, {problem.message}"
                yield problem._replace(
                    span=via.body, message=message, related=related, label=None, fix=None, symptom=None
                )

    def _found_alone(self, rule: Rule, header: Outline) -> set[tuple[str, int]]:
        key = (rule.name, header.source.path)
        if key not in self._alone:
            problems = _run(rule, self._session.analyse(header))
            self._alone[key] = {(problem.span.source.path, problem.span.start) for problem in problems}
        return self._alone[key]


def _run(rule: Rule, file: Analysis) -> Iterator[Problem]:
    try:
        yield from rule.check(file)
    except LimitError as error:
        file.unchecked.add(Span(file.source, 0, 0), f"{rule.name} stopped early: {error}")


def _stages(file: Analysis) -> set[Stage]:
    source = file.source
    if source.conflicts:
        file.unchecked.notes = {
            source.conflicts[0]: "the file has a merge conflict, so no other rule was run"
        }
        return {Stage.TEXT}
    if file.outline.imbalances:
        reason = "conditionals do not pair, so rules that depend on nesting were not run"
        file.unchecked.add(file.outline.imbalances[0].directive.span, reason)
    whole = not file.outline.imbalances and source.unclosed_comment is None
    return set(Stage) if whole else set(Stage) - {Stage.CONTEXT}


def _cut_short(file: Analysis) -> str:
    """Why the file could not be read to its end, unless a missing #endif already says so."""
    start = file.source.unclosed_comment
    if start is None or file.outline.imbalances:
        return ""
    return f"the comment that opens on line {file.source.position(start)[0]} is never closed"


def _most_specific(raised: Raised) -> Raised:
    """One cause, one finding. This comes before suppression, which must not bring the others back."""
    best: dict[object, Rule] = {}
    for rule, problem in raised:
        if problem.cause is not None and rule.rank < best.setdefault(problem.cause, rule).rank:
            best[problem.cause] = rule

    def speaks(rule: Rule, problem: Problem) -> bool:
        if problem.cause is not None and best[problem.cause].rank < rule.rank:
            return False
        # Rules that are off by default describe healthy code, which explains no fault.
        return not any(
            cause in best and best[cause] is not rule and best[cause].default
            for cause in problem.explained_by
        )

    return [entry for entry in raised if speaks(*entry)]


def _mark_stale(file: Analysis, findings: list[Finding], ran: set[str]) -> None:
    doubtful = [span.line for span in file.unchecked.notes if span.source is file.source]
    for comment in file.suppressions:
        if comment.lines is None or not any(line in comment.lines for line in doubtful):
            used = {finding.rule for finding in findings if excuses(comment, finding)}
            comment.stale = ran.intersection(comment.rules) - used
