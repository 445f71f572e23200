"""The definitions of a macro that can be in force at one place."""

from cl_lint.analysis.engine import Engine
from cl_lint.errors import LimitError
from cl_lint.explain.replay import GroupStart, Replay
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.macro_table import State, cases


def definitions_in_force(file: Engine, name: str, offset: int) -> list[Definition]:
    """Those of the source. In a `#define`, or in dead code, any of them can be meant."""
    every = [
        macro for unit in (*file.unit.units, file.unit) for macro in unit.definitions if macro.name == name
    ]
    every = list(dict.fromkeys(every))
    found = _state_at(file, name, offset)
    try:
        choices = cases(found[0]) if found else []
    except LimitError:
        return every
    when = found[1] if found else TRUE
    possible = {leaf for cond, leaf in choices if file.allowed.possible(logic.both(when, cond)) is not False}
    return [macro for macro in every if macro in possible] if found else every


def _state_at(file: Engine, name: str, offset: int) -> tuple[State, Cond] | None:
    """What the macro is in the code or guard at an offset, and when a build gets there."""
    replay = Replay(file)
    for region, visit in replay:
        if isinstance(visit, Span) and _holds(visit, file, offset):
            return replay.table.get(name), region.when
        for branch in visit.group.branches if isinstance(visit, GroupStart) else ():
            if _holds(branch.directive.span, file, offset):
                return replay.table.get(name), branch.reach
    return None


def _holds(span: Span, file: Engine, offset: int) -> bool:
    return span.source is file.source and span.start <= offset < span.end
