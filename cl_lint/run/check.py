"""Check one file or joined program, on each of its devices."""

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import partial
from typing import NamedTuple

from cl_lint.analysis.file import Analysis
from cl_lint.errors import ClLintError
from cl_lint.finding import TRY_AGAIN, ChangedLine, Finding, Unchecked
from cl_lint.host.facts import Program
from cl_lint.proofs.engine import BranchPlace as BranchPlace
from cl_lint.rule import Rule, Stage, all_rules
from cl_lint.run.devices import across_devices, flags_of
from cl_lint.run.findings import Locator
from cl_lint.run.headers import HeaderProblems
from cl_lint.run.recursion import deep_recursion
from cl_lint.run.results import Name
from cl_lint.run.rule_runner import check_program
from cl_lint.run.session import Session
from cl_lint.settings.model import Settings
from cl_lint.source.directives import GUARDS
from cl_lint.source.language import Language
from cl_lint.source.outline import Outline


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
        self._results = session.results if session.keeps_results else None
        self._flags = flags_of(session.options)
        self._headers = HeaderProblems(session)
        self.latest: Analysis | None = None

    def recall(self, tasks: Iterable[Task]) -> dict[Task, FileResult]:
        """The results of earlier runs that still hold."""
        results = self._results
        found = results.recall({task: self._name(task) for task in tasks}) if results else {}
        return {task: FileResult(task._replace(covers=None), *fields) for task, fields in found.items()}

    def check(self, task: Task, settings: Settings | None = None) -> FileResult:
        """Never raises for a bad file: the other files must still be checked.

        The result is kept for later runs, unless other `settings` than the file's own are given.
        """
        if self._results is None or settings:
            return self._fresh(task, settings)
        with self._session.trace.scope() as needs:
            result = self._fresh(task, None)
        if not result.failure and all(item.remedy != TRY_AGAIN for item in result.unchecked):
            self._results.keep(self._name(task), result._replace(skipped=())[1:], needs)
        return result

    def save(self) -> None:
        """Write the new results and answers to the cache."""
        if self._session.results:
            self._session.results.save()

    def _name(self, task: Task) -> Name:
        covers = None if task.covers is None else sorted(task.covers)
        settings, forced = self._session.resolver.settings(task.path), None
        if settings.compile_flags:  # an -include is sought on disk, which is not traced
            from cl_lint.builds.listed import settings_build

            forced = settings_build(settings).includes
        return task.path, (type(self).__name__, task._replace(covers=None), covers, forced)

    def _fresh(self, task: Task, settings: Settings | None) -> FileResult:
        self.latest = None
        try:
            with deep_recursion():
                outline = self._session.outline(task.path, task.text)
                settings = settings or self._session.settings(outline, task.program)
                return self._on_devices(task, outline, settings)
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
        analyse = partial(self._analyse, task, outline)
        if not settings.devices or settings.language_of(task.path) is not Language.OPENCL_C:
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

    def _analyse(self, task: Task, outline: Outline, settings: Settings) -> Analysis:
        return self._session.analyse(outline, settings, task.covers)

    def _rules(self, task: Task, file: Analysis) -> Iterator[Rule]:
        selected = file.declared.settings.rules
        return (rule for rule in all_rules().values() if rule.name in selected and task.part.has(rule))

    def _check(self, task: Task, file: Analysis) -> FileResult:
        locator = Locator(file.source, task.shown)
        findings, notes, compiled = check_program(file, self._rules(task, file), locator, self._headers)
        self.latest = file
        # A place has one reason: the first.
        items = {note.span: locator.unchecked(note) for note in reversed(notes)}
        return FileResult(
            task._replace(text=None, covers=None),
            tuple(findings),
            tuple(items.values()),
            sum(directive.name in GUARDS for directive in file.source.directives),
            tuple(header.source.path for header in file.headers),
            _cut_short(file),
            reachable=frozenset((branch.source.identity, branch.start) for branch in compiled.reachable),
            compiled=frozenset((branch.source.identity, branch.start) for branch in compiled.compiled),
            stand_ins=compiled.stand_ins,
            skipped=tuple(self._session.hosts.skipped()),
            lines=frozenset(
                ChangedLine(locator.path(line.source), line.line, coverage, cause and items[cause.span])
                for line, coverage, cause in compiled.lines
            ),
        )


def _cut_short(file: Analysis) -> str:
    """Why the file could not be read to its end, unless a missing #endif already says so."""
    start = file.source.unclosed_comment
    if start is None or file.outline.imbalances:
        return ""
    return f"the comment that opens on line {file.source.position(start)[0]} is never closed"
