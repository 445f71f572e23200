"""The definitions of a macro that can be in force at one place."""

from cl_lint.explain.replay import GroupStart, Replay
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.terms import Cond
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.macro_table import listable_cases


def definitions_in_force(file: Engine, name: str, offset: int) -> list[Definition]:
    """A macro's definitions at a place. In a `#define`, or in dead code, any of them can be meant."""
    units = (*file.unit.units, file.unit)
    every = list(dict.fromkeys(macro for unit in units for macro in unit.definitions if macro.name == name))
    replay = Replay(file)
    when = _reach(replay, offset)
    if when is None or not (choices := listable_cases(replay.table.get(name))):
        return every
    possible = {leaf for cond, leaf in choices if file.allowed.possible(logic.both(when, cond)) is not False}
    return [macro for macro in every if macro in possible]


def _reach(replay: Replay, offset: int) -> Cond | None:
    """Replay up to the code or guard at an offset, and say when a build gets there."""
    for region, visit in replay:
        places = [(visit, region.when)] if isinstance(visit, Span) else []
        if isinstance(visit, GroupStart):
            places = [(branch.directive.span, branch.reach) for branch in visit.group.branches]
        for span, when in places:
            if span.source is replay.file.source and span.start <= offset < span.end:
                return when
    return None
