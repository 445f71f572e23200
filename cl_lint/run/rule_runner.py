"""Run the rules on one analysed program. The result is a function of the program and the rules alone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cl_lint.analysis.file import Analysis
from cl_lint.analysis.results import Compiled, Note
from cl_lint.finding import Finding, Remedy
from cl_lint.rule import Earlier, Problem, Rule, Stage
from cl_lint.run.causes import Raised, most_specific
from cl_lint.run.findings import Locator, excuses
from cl_lint.run.headers import HeaderProblems, run_rule
from cl_lint.source.file import Span
from cl_lint.source.language import is_host_code
from cl_lint.source.suppressions import Suppression, suppressions

_RECORD = Remedy("record its builds, with `cl-lint record -- COMMAND`")


class Checked(NamedTuple):
    """A program's findings, the places that were left unchecked, and what was compiled."""

    findings: list[Finding]
    notes: list[Note]
    compiled: Compiled


def check_program(
    file: Analysis, rules: Iterable[Rule], locator: Locator, headers: HeaderProblems
) -> Checked:
    """Run the rules stage by stage, and keep one finding for each cause."""
    stages, notes = _stages(file)
    rules = [rule for rule in rules if rule.stage in stages and rule.applies(file)]

    def run(chosen: Iterable[Rule], *earlier: Earlier) -> tuple[Raised, list[Span]]:
        """The problems that speak, and the places of all errors."""
        raised: Raised = []
        errors: list[Span] = []
        for rule in chosen:
            problems, unchecked = run_rule(rule, file, *earlier)
            notes.extend(unchecked)
            raised += ((rule, problem) for problem in headers.placed(rule, file, problems))
            for problem in problems:
                if (problem.severity or rule.severity) == "error":
                    errors += filter(None, (problem.span, problem.symptom))
        # A recorded build has what the host fills its holes with.
        listed = (error.span for each in earlier for error in each.compiled.errors if error.origin)
        filled = {span for span in listed if span.source.path in file.declared.settings.recorded}
        doubted = [it for _, it in raised if _has_hole(it) and it.span not in filled]
        notes.extend(Note(it.span, f"the host fills in this line: {it.message}") for it in doubted)
        return most_specific([each for each in raised if each[1] not in doubted]), errors

    raised, errors = run(rule for rule in rules if rule.stage not in (Stage.BUILD, Stage.LAST))
    compiled = Compiled()
    if of_builds := [rule for rule in rules if rule.stage is Stage.BUILD]:
        compiled = file.compile(errors)
        raised += run(of_builds, Earlier(compiled, {}))[0]
    if not file.source.conflicts and (stages or not file.source.is_literal):
        notes = [*file.unchecked.notes.values(), *notes, *compiled.unchecked]
    own = [locator.finding(rule, problem) for rule, problem in raised if problem.span.source is file.source]
    stale = _stale(file, own, _judged_in_full(file, rules, compiled), notes)
    raised += run((rule for rule in rules if rule.stage is Stage.LAST), Earlier(compiled, stale))[0]
    return Checked(list(dict.fromkeys(_unsuppressed(raised, file, locator))), notes, compiled)


def _has_hole(problem: Problem) -> bool:
    """Whether a problem lies on a line of a string that the host fills in, or is about what it fills in."""
    source = problem.span.source
    return source.is_literal and "$" in source.logical_line(problem.span.start).text + problem.message


def _stages(file: Analysis) -> tuple[set[Stage], list[Note]]:
    """The stages that a file is fit for, and why it is not for the others."""
    if conflicts := file.source.conflicts:
        return {Stage.TEXT}, [Note(conflicts[0], "the file has a merge conflict, so no other rule was run")]
    path, settings = file.source.path, file.declared.settings
    if file.source.is_literal and file.is_header() and not file.project.hosts.programs(path, settings):
        return set(), []  # only a join shows that such a string is OpenCL C
    if any(unit.source.is_template for unit in file.unit.joined):
        start = len(file.source.code) - len(file.source.code.lstrip())
        reason = "the host completes this string when it runs, so no rule was run"
        if not file.is_template():
            return set(), [Note(Span(file.source, start, start), reason, _RECORD)]
    if file.is_template():
        note = Note(Span(file.source, 0, 0), "the file is a template, so only --compile checks it")
        return {Stage.BUILD}, [] if file.can_compile() else [note]
    if file.can_compile() and is_host_code(file.source.path, file.source.code):
        return set(Stage) - {Stage.BUILD}, [Note(Span(file.source, 0, 0), "not compiled: it is host code")]
    without_nesting = set(Stage) - {Stage.CONTEXT, Stage.BUILD}
    if imbalances := file.outline.imbalances:
        reason = "conditionals do not pair, so rules that depend on nesting were not run"
        return without_nesting, [Note(imbalances[0].directive.span, reason)]
    return set(Stage) if file.source.unclosed_comment is None else without_nesting, []


def _judged_in_full(file: Analysis, rules: list[Rule], compiled: Compiled) -> set[str]:
    """The rules that have said all they have to say of the file.

    A suppression may be there for a build that was not compiled, or for a kernel that follows a prelude.
    """
    settings = file.declared.settings
    is_last = settings.prelude_of(file.source.path) == settings.prelude
    left_out = {Stage.LAST}
    if compiled.unchecked or file.before or not is_last:
        left_out.add(Stage.BUILD)
    return {rule.name for rule in rules if rule.stage not in left_out}


def _stale(
    file: Analysis, findings: list[Finding], ran: set[str], notes: list[Note]
) -> dict[Suppression, set[str]]:
    """For each suppression, the rules that it names in vain. One on unchecked code is never stale."""
    doubtful = [note.span.line for note in notes if note.span.source is file.source]
    elsewhere = file.for_other_devices() if file.suppressions else []
    stale = {}
    for comment in file.suppressions:
        if any(comment.lines is None or span.start <= comment.span.start < span.end for span in elsewhere):
            continue
        if comment.lines is None or not any(line in comment.lines for line in doubtful):
            used = {finding.rule for finding in findings if excuses(comment, finding)}
            stale[comment] = ran.intersection(comment.rules) - used
    return stale


def _unsuppressed(raised: Raised, file: Analysis, locator: Locator) -> Iterator[Finding]:
    """The findings that no comment excuses. Each answers to the comments of the file that it lies in."""
    comments = {file.source: file.suppressions}
    for rule, problem in raised:
        source = problem.span.source
        if source not in comments:
            comments[source] = suppressions(source)
        finding = locator.finding(rule, problem)
        if not any(excuses(comment, finding) for comment in comments[source]):
            yield finding
