"""What each guard does under each permutation."""

from typing import NamedTuple

from cl_lint.analysis.file import Analysis
from cl_lint.permute import space
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import Cond
from cl_lint.source.directives import GUARDS
from cl_lint.symbolic.unit import Branch


class Row(NamedTuple):
    """A guard's row. A cell is taken, not taken, not reached or depends, for the builds that get there."""

    line: int
    guard: str
    cells: list[str]


def rows(file: Analysis, permutations: list[space.Permutation]) -> list[Row]:
    branches = {branch.directive: branch for branch in file.branches if branch.live}
    columns = [space.condition(file.declared, permutation) for permutation in permutations]
    return [
        Row(
            directive.line,
            " ".join(directive.span.text.split()),
            [_cell(branches.get(directive), column, file.on_devices) for column in columns],
        )
        for directive in file.source.directives
        if directive.name in GUARDS
    ]


def _cell(branch: Branch | None, column: Cond, allowed: Assumptions) -> str:
    if branch is None or branch.guard is None:
        return "not reached"
    reach = logic.both(column, branch.reach)
    cond = branch.condition.cond
    can_take, can_skip = (
        Solver().possible(allowed.around(logic.both(reach, value))) is not False
        for value in (cond, logic.negate(cond))
    )
    if can_take == can_skip:
        return "depends" if can_take else "not reached"
    return "taken" if can_take else "not taken"
