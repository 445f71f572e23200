"""From verdicts on clang's errors to findings: one for each cause, with its options and its command."""

from collections.abc import Iterable, Sequence

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.judge.compiled import CompileError
from cl_lint.judge.grounds import Ground, Verdict
from cl_lint.project.origins import Supplier
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness, macros_of
from cl_lint.solve.terms import TRUE, Cond, holds
from cl_lint.source import tokens
from cl_lint.source.brackets import unpaired
from cl_lint.source.file import Span
from cl_lint.source.paths import display
from cl_lint.suspects.compile_error import FailingTrial
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.paths import in_statements
from cl_lint.trials.stand_ins import StandIn
from cl_lint.trials.trial import Trial

_NOTES_SHOWN = 3


def of(compilation: Compilation, verdicts: Iterable[Verdict[FailingTrial]]) -> tuple[CompileError, ...]:
    found = []
    seen: set[object] = set()
    for verdict in verdicts:
        error, trial, when = verdict.build
        assert error.span is not None
        causes: set[object] = {(error.span.source, error.span.line), error.undeclared or error.span}
        causes.update(error.expansions[-1:] if error.is_syntax else ())
        if when not in (None, TRUE, trial.place(error)):
            causes.add(when)  # one branch can break many lines
        if seen.isdisjoint(causes):
            found.append(_finding(compilation, verdict, error.span))
        seen |= causes
    return tuple(found)


def _finding(compilation: Compilation, verdict: Verdict[FailingTrial], span: Span) -> CompileError:
    error, trial, when = verdict.build
    file, group = compilation.file, trial.build.group
    if trial.is_listed and trial.build.seed:
        options, origin = trial.build.seed.options, trial.build.seed.origin
    else:
        options = witness(compilation, trial, when, in_statements(file, trial, error, trial.passed))
        origin = f"{display(group.path)}:{group.line}" if group else ""
    notes = [*error.notes, *_nearest_change(file, trial, error, span)][-_NOTES_SHOWN:]
    mix = when if verdict.ground is Ground.CHANGE and group is None else None
    command = compilation.clang.reproduction(trial.command)
    return CompileError(span, error.message, tuple(notes), options, command, origin, mix)


def _nearest_change(file: Engine, trial: Trial, error: Diagnostic, place: Span) -> list[tuple[Span, str]]:
    """The changed line that shares most names with an error's statement, and then the nearest."""
    if not (file.review and file.before):
        return []
    names = trial.expanded(trial.statements(error))

    def distance(line: Span) -> tuple[int, bool, int]:
        shared = names.intersection(tokens.names(line.text))
        return -len(shared), line.source.path != place.source.path, abs(line.start - place.start)

    lines = [line for each in file.review.lines.in_program(file) for line in each.changed + each.deletions]
    return [(min(lines, key=distance), "the change is here")] if lines else []


def witness(
    compilation: Compilation, trial: Trial, about: Cond | None, passed: Iterable[StandIn] = ()
) -> Witness:
    """The build's options for its guards, or only those that `about` needs. No stand-in is added.

    `passed` are the values of the host's that matter too.
    """
    planner, witnesses = compilation.planner, compilation.file.witnesses
    options = planner.options(planner.plain(trial.as_planned))
    needed = TRUE if about is None else witnesses.essentials(about)
    if about is not None and trial.build.seed is None and holds(needed, trial.planned):
        names = macros_of(witnesses.options(trial.planned, needed) or ())
        options = tuple(option for option in options if names.keys() & macros_of((option,)))
    invented = {name: each.option for name, each in (trial.invented | trial.passed).items()}
    options = tuple(invented.get(option[2:].partition("=")[0], option) for option in options)
    options = tuple(dict.fromkeys([*options, *(each.option for each in passed)]))
    return options if trial.build.seed else witnesses.explained(options, trial.planned, needed)


def is_explained(file: Engine, trial: Trial, error: Diagnostic, reported: Sequence[Span]) -> bool:
    """Whether another rule reported an error in this statement, or the brackets that upset clang."""
    if error.span is None or not reported:
        return False
    text, spans = trial.text, trial.statements(error)
    new_names = text.names(spans) & file.new_names  # one that nobody supplies is reported at its first use
    for other in reported:
        if other.text in new_names and file.origins.origin(other.text) is Supplier.NOBODY:
            return True
        if other.source is error.span.source and other.line == error.span.line:
            return True
        if text.compiles(other) and any(span.holds(other) for span in spans):
            return True
    called = text.expanded(text.names([text.function(error.span)]))
    opens = any(unpaired(macro.body) for name in called for macro in text.macros.get(name, ()))
    return opens or any(unpaired(text.code(source)) for source in {other.source for other in reported})
