"""Run the rules on one file, and decide which problems become findings."""

from collections.abc import Iterator
from enum import Enum
from functools import partial
from typing import NamedTuple

from cl_lint.analysis.file import Analysis
from cl_lint.errors import ClLintError
from cl_lint.finding import ChangedLine, Finding, Remedy, Unchecked
from cl_lint.host.facts import Program
from cl_lint.rule import Rule, Stage, all_rules
from cl_lint.run.causes import Raised, most_specific
from cl_lint.run.devices import across_devices, flags_of
from cl_lint.run.findings import Locator, excuses
from cl_lint.run.headers import HeaderProblems, run_rule
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.session import Session
from cl_lint.settings.model import Settings
from cl_lint.source.directives import GUARDS
from cl_lint.source.file import Span
from cl_lint.source.language import Language, language_of
from cl_lint.source.outline import Outline
from cl_lint.source.suppressions import suppressions
from cl_lint.trials.verdict import Verdict

BranchPlace = tuple[str, int]  # a file's identity, and an offset in it
_LATE = (Stage.BUILD, Stage.LAST)


class Part(Enum):
    """Which rules a task runs."""

    ALL = "all"
    GUARDS = "guards"  # those that need no whole program
    CODE = "code"  # the others, for a program that the named files lie in
    UNBUILT = "unbuilt"  # all but the compiler

    def has(self, rule: Rule) -> bool:
        if self in (Part.GUARDS, Part.CODE):
            return rule.needs_program == (self is Part.CODE)
        return self is Part.ALL or rule.stage is not Stage.BUILD


class Task(NamedTuple):
    """An absolute path, how to show it, and the text if it is not to be read from there.

    The file may be read in a `program` that the host joins. `covers` are the branches that it is to compile.
    """

    path: str
    shown: str
    text: str | None = None
    part: Part = Part.ALL
    program: Program | None = None
    covers: frozenset[BranchPlace] | None = None
    is_brief: bool = False  # under --since: other programs try the same change in many builds


class FileResult(NamedTuple):
    """What one file's check gives. Some findings may lie in its headers or its prelude."""

    task: Task
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    guards: int = 0
    headers: tuple[str, ...] = ()
    failure: str = ""
    traceback: str = ""
    reachable: frozenset[BranchPlace] = frozenset()
    compiled: frozenset[BranchPlace] = frozenset()
    by_device: tuple[tuple[str, frozenset[BranchPlace], frozenset[BranchPlace]], ...] = ()  # those two
    stand_ins: frozenset[str] = frozenset()
    skipped: tuple[str, ...] = ()
    lines: frozenset[ChangedLine] = frozenset()


class Checker:
    """The rules' runner for the files of one session. `latest` is the last file, if its check was whole."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._flags = flags_of(session.options)
        self._headers = HeaderProblems(session)
        self.latest: Analysis | None = None

    def check(self, task: Task, settings: Settings | None = None) -> FileResult:
        """Never raises for a bad file: the other files must still be checked."""
        self.latest = None
        try:
            with deep_recursion():
                outline = self._session.outline(task.path, task.text)
                return self._on_devices(
                    task, outline, settings or self._session.settings(outline, task.program)
                )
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

    def _on_devices(self, task: Task, outline: Outline, settings: Settings) -> FileResult:
        analyse = partial(self._session.analyse, outline)
        if not settings.devices or language_of(task.path) is not Language.OPENCL_C:
            return self._check(task, analyse(settings.on()))
        results = {device: self._check(task, analyse(settings.on(device))) for device in settings.devices}
        self.latest = self.latest if settings.device else None
        findings = {device: result.findings for device, result in results.items()}
        return results[settings.devices[0]]._replace(
            findings=tuple(across_devices(findings, self._flags, task.shown)),
            unchecked=tuple(item for result in results.values() for item in result.unchecked),
            reachable=frozenset(place for result in results.values() for place in result.reachable),
            compiled=frozenset(place for result in results.values() for place in result.compiled),
            stand_ins=frozenset(name for result in results.values() for name in result.stand_ins),
            lines=frozenset(line for result in results.values() for line in result.lines),
            by_device=tuple((device.name, each.reachable, each.compiled) for device, each in results.items()),
        )

    def _compile(self, file: Analysis, task: Task, reported: list[Span]) -> Verdict:
        file.assigned = task.covers
        return file.compile(reported)

    def _check(self, task: Task, file: Analysis) -> FileResult:
        settings = file.declared.settings
        stages = _stages(file)
        rules = [
            rule
            for rule in all_rules().values()
            if rule.name in settings.rules
            and rule.stage in stages
            and task.part.has(rule)
            and rule.applies(file)
        ]
        locator = Locator(file.source, task.shown)
        raised, errors = self._raise([rule for rule in rules if rule.stage not in _LATE], file)
        if of_builds := [rule for rule in rules if rule.stage is Stage.BUILD]:
            file.compiled = self._compile(file, task, errors)
            raised += self._raise(of_builds, file)[0]
        for note in file.compiled.unchecked:
            file.unchecked.add(*note)
        # A suppression may be there for a build that was not judged, or for a kernel that follows a prelude.
        is_built = (
            not (file.compiled.unchecked or file.before)
            and settings.prelude_of(task.path) == settings.prelude
        )
        ran = {
            rule.name
            for rule in rules
            if rule.stage is not Stage.LAST and (is_built or rule.stage is not Stage.BUILD)
        }
        _mark_stale(
            file, [locator.finding(*entry) for entry in raised if entry[1].span.source is file.source], ran
        )
        raised += [
            (rule, problem) for rule in rules if rule.stage is Stage.LAST for problem in rule.check(file)
        ]
        self.latest = file
        return FileResult(
            task._replace(text=None, covers=None),
            tuple(dict.fromkeys(_unsuppressed(raised, file, locator))),
            tuple(
                Unchecked(
                    locator.path(span.source),
                    span.line,
                    reason,
                    file.unchecked.remedies.get(span, Remedy("")),
                )
                for span, reason in file.unchecked.notes.items()
            ),
            sum(directive.name in GUARDS for directive in file.source.directives),
            tuple(header.source.path for header in file.headers),
            _cut_short(file),
            reachable=frozenset((branch.source.identity, branch.start) for branch in file.compiled.reachable),
            compiled=frozenset((branch.source.identity, branch.start) for branch in file.compiled.compiled),
            stand_ins=file.compiled.stand_ins,
            skipped=tuple(self._session.hosts.skipped()),
        )

    def _raise(self, rules: list[Rule], file: Analysis) -> tuple[Raised, list[Span]]:
        """The problems that speak, and the places of all errors."""
        raised: Raised = []
        errors = []
        for rule in rules:
            problems = list(run_rule(rule, file))
            errors += [problem for problem in problems if (problem.severity or rule.severity) == "error"]
            raised += ((rule, problem) for problem in self._headers.placed(rule, file, problems))
        return most_specific(raised), [
            span for error in errors for span in (error.span, error.symptom) if span
        ]


def _unsuppressed(raised: Raised, file: Analysis, locator: Locator) -> Iterator[Finding]:
    """Each finding answers to the comments of the file that it lies in."""
    comments = {file.source: file.suppressions}
    for rule, problem in raised:
        source = problem.span.source
        if source not in comments:
            comments[source] = suppressions(source)
        finding = locator.finding(rule, problem)
        if not any(excuses(comment, finding) for comment in comments[source]):
            yield finding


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
    return set(Stage) if whole else set(Stage) - {Stage.CONTEXT, Stage.BUILD}


def _cut_short(file: Analysis) -> str:
    """Why the file could not be read to its end, unless a missing #endif already says so."""
    start = file.source.unclosed_comment
    if start is None or file.outline.imbalances:
        return ""
    return f"the comment that opens on line {file.source.position(start)[0]} is never closed"


def _mark_stale(file: Analysis, findings: list[Finding], ran: set[str]) -> None:
    doubtful = [span.line for span in file.unchecked.notes if span.source is file.source]
    elsewhere = file.for_other_devices() if file.suppressions else []
    for comment in file.suppressions:
        if any(comment.lines is None or span.start <= comment.span.start < span.end for span in elsewhere):
            continue
        if comment.lines is None or not any(line in comment.lines for line in doubtful):
            used = {finding.rule for finding in findings if excuses(comment, finding)}
            comment.stale = ran.intersection(comment.rules) - used
