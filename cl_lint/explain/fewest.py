"""The fewest options that reach a place.

The solver drops each option that it can, which may still leave `-DA=1 -DB=1` for `A + B == 2`. So smaller
sets of macros are tried in order of size, each with all the other macros undefined.
"""

from collections.abc import Iterator
from itertools import combinations, islice

from cl_lint.explain import limits
from cl_lint.proofs.engine import Engine
from cl_lint.proofs.options import Witness
from cl_lint.solve import logic
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.solve.unknowns import regardless


def fewest_options(file: Engine, when: Cond) -> Witness | None:
    """The fewest options that meet `when`. They avoid each `#error` and failing guard if they can."""
    witnesses = file.witnesses
    when = regardless(when)
    wishes = [witnesses.no_error, *(cond for cond in witnesses.no_hazard if cond.vars & when.vars)]
    cond = logic.all_of([when, *witnesses.existing.consistent([when, *map(regardless, wishes)])])
    found = witnesses.permutation(cond, TRUE)
    if not found:
        return found
    cond = witnesses.existing.around(cond)
    solver = Solver()
    for others_undefined in islice(_smaller_sets(file, cond, len(found), solver), limits.OPTION_SETS):
        if solver.possible(logic.both(cond, others_undefined)):
            fewer = witnesses.permutation(cond, others_undefined)
            if fewer is not None and len(fewer) < len(found):
                return fewer
    return found


def _smaller_sets(file: Engine, cond: Cond, size: int, solver: Solver) -> Iterator[Cond]:
    undefined = [logic.negate(logic.is_defined(var)) for var in file.witnesses.hosts(cond.variables())]
    optional = [absent for absent in undefined if not solver.refuted(logic.both(cond, absent))]
    for count in range(size - (len(undefined) - len(optional))):
        for passed in combinations(optional, count):
            yield logic.all_of(absent for absent in optional if absent not in passed)
