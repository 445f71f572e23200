"""The doubts over a new error that the revision before answers.

That revision compiled with the same stand-ins, so they are of the right sort: a number is a number, and a
type is arithmetic. What is left open is which one, and an error that comes with each does not rest on that.
"""

from cl_lint.compiler.diagnostics import Diagnostic
from cl_lint.compiler.messages import Kind
from cl_lint.proofs.engine import Engine
from cl_lint.trials.compilation import Compilation
from cl_lint.trials.doubts import NEEDS_PRELUDE, Doubt
from cl_lint.trials.stand_ins import TYPE, VALUE, StandIn
from cl_lint.trials.trial import Trial

_SORTS = ("float", "int", "ushort8")
# The other kinds may need a type that is none of those, such as a struct or a `float3`.
_OF_SORTS = (Kind.TYPE_CLASH, Kind.SEMANTIC, Kind.PREPROCESSOR)


def is_answered(doubt: Doubt, before: Engine, now: Compilation, trial: Trial, error: Diagnostic) -> bool:
    if error.undeclared and not doubt.macros:  # a name of the program's own comes from no other file
        return before.syntax.declares(error.name) or now.program.syntax.declares(error.name)
    if doubt is NEEDS_PRELUDE:
        return error.kind in (Kind.PLACEMENT, Kind.TYPE_CLASH) or bool(error.is_miscounted)
    suspects = [trial.invented[name] for name in doubt.macros if name in trial.invented]
    is_old = all(each.role in (TYPE, VALUE) and before.syntax.mentions(each.name) for each in suspects)
    if not (suspects and is_old and len(suspects) == len(doubt.macros)):
        return False
    types = [each for each in suspects if each.role is TYPE]
    if len(suspects) == 1 and not types and _needs_its_number(now, trial, error, suspects[0]):
        return True
    if error.is_miscounted:
        return True
    if error.kind not in _OF_SORTS:
        return False
    # A stand-in for a number is an `int`, which goes wherever any other number does.
    names = dict.fromkeys([*_SORTS, *(scalar + width for scalar, width in error.types)]) if types else {}
    others = ([each._replace(text=f"={name}") for each in types] for name in names)
    return all(now.search.varied(trial, each).fails_at(error) for each in others)


def _needs_its_number(now: Compilation, trial: Trial, error: Diagnostic, stand_in: StandIn) -> bool:
    """Whether its guards name that number, or no other type would do."""
    var, others = (
        now.program.file.declared.variable(stand_in.name),
        (stand_in.number - 1, stand_in.number + 1),
    )
    is_named = not any(now.program.agree(None, trial.build.model, var, other) for other in others)
    return error.kind is Kind.NO_OVERLOAD or (error.kind is Kind.TYPE_CLASH and is_named)
