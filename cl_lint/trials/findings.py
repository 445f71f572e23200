"""From confirmed errors to findings: one for each cause, with its options and its command."""

from collections.abc import Iterable, Sequence

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.proofs.options import Witness, macros_of
from cl_lint.solve.terms import TRUE, Cond, holds
from cl_lint.source.brackets import unpaired
from cl_lint.source.file import Span
from cl_lint.source.paths import display
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.confirm import Confirmed
from cl_lint.trials.stand_ins import StandIn
from cl_lint.trials.trial import Trial
from cl_lint.trials.verdict import CompileError

_NOTES_SHOWN = 3


def of(compilation: Compilation, confirmed: Iterable[Confirmed]) -> tuple[CompileError, ...]:
    found = []
    seen: set[object] = set()
    for error, trial, when in confirmed:
        assert error.span is not None
        causes: set[object] = {(error.span.source, error.span.line), error.undeclared or error.span}
        causes.update(error.expansions[-1:] if error.is_syntax else ())
        if when not in (None, TRUE, trial.place(error)):
            causes.add(when)  # one branch can break many lines
        if seen.isdisjoint(causes):
            passed = compilation.search.suspects(trial, error).stand_ins(trial.passed)
            listed = trial.build.seed if when is None else None
            options = listed.options if listed else witness(compilation, trial, when, passed)
            group = trial.build.group
            origin = listed.origin if listed else group and f"{display(group.path)}:{group.line}"
            command = compilation.clang.reproduction(trial.command)
            notes = tuple(error.notes[-_NOTES_SHOWN:])
            found.append(CompileError(error.span, error.message, notes, options, command, origin))
        seen |= causes
    return tuple(found)


def witness(
    compilation: Compilation, trial: Trial, about: Cond | None, passed: Iterable[StandIn] = ()
) -> Witness:
    """The build's options for its guards, or only those that `about` needs. No stand-in is added.

    `passed` are the values of the host's that matter too.
    """
    planner, witnesses = compilation.cover.planner, compilation.program.file.witnesses
    options = planner.options(planner.plain(trial.as_planned))
    needed = TRUE if about is None else witnesses.essentials(about)
    if about is not None and trial.build.seed is None and holds(needed, trial.planned):
        names = macros_of(witnesses.options(trial.planned, needed) or ())
        options = tuple(option for option in options if names.keys() & macros_of((option,)))
    invented = {name: each.option for name, each in (trial.invented | trial.passed).items()}
    options = tuple(invented.get(option[2:].partition("=")[0], option) for option in options)
    options = tuple(dict.fromkeys([*options, *(each.option for each in passed)]))
    return options if trial.build.seed else witnesses.explained(options, trial.planned, needed)


def is_explained(trial: Trial, error: Diagnostic, reported: Sequence[Span]) -> bool:
    """Whether another rule reported an error in this statement, or the brackets that upset clang."""
    if error.span is None or not reported:
        return False
    text, spans = trial.text, trial.statements(error)
    for other in reported:
        if other.source is error.span.source and other.line == error.span.line:
            return True
        if text.compiles(other) and any(span.holds(other) for span in spans):
            return True
    called = text.expanded(text.names([text.function(error.span)]))
    opens = any(unpaired(macro.body) for name in called for macro in text.macros.get(name, ()))
    return opens or any(unpaired(text.code(source)) for source in {other.source for other in reported})
