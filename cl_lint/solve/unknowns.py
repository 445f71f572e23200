"""Universal quantification over unknowns, by Shannon expansion.

With U unknown, `(U && A) || (!U && B)` holds whatever U is only where `A && B` does. Each unknown is
set to one value of each range that its atoms tell apart, and the results are conjoined. Where that
cannot be done, its atoms count as false, which in negation normal form only loses builds.
"""

from cl_lint.solve import logic
from cl_lint.solve.terms import FALSE, Cond, VarKind
from cl_lint.solve.values import UNDEFINED

_EXPANDED = 4  # each doubles the formula


def regardless(cond: Cond) -> Cond:
    """Builds that meet `cond` whatever the things that cannot be evaluated turn out to be."""
    unknowns = [var for var in cond.variables() if var.kind is VarKind.UNKNOWN]
    if not unknowns:
        return cond
    atoms, computed = logic.atoms_in([cond])
    expanded = [var for var in unknowns if not var.vars & computed][:_EXPANDED]
    if others := sum(var.vars for var in unknowns if var not in expanded):
        cond = logic.Rewriter(others, lambda atom: FALSE).cond(cond)
    for var in expanded:
        points = {UNDEFINED, *(edge for atom in atoms if atom.subject is var for edge in atom.values)}
        cond = logic.all_of([logic.substitute(cond, {var: point}) for point in sorted(points)])
    return cond
