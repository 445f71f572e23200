"""The values that a host is likely to pass for a macro: those that its guards name.

A macro that is only compared for equality or tested for truth takes the values that it is compared
with, and 0 and 1 if it is a flag. With `#if MIX == 1` and `#elif MIX == 2`, nobody passes 7. A branch that
no named value takes, such as their `#else`, adds the values that do take it.
"""

from functools import cache

from cl_lint.groups import grouped
from cl_lint.solve import logic, values
from cl_lint.solve.terms import FALSE, Cond, Var
from cl_lint.solve.values import UNDEFINED, Values
from cl_lint.source.definition import Definition
from cl_lint.symbolic.context import Context
from cl_lint.symbolic.unit import Unit

_MOST_NAMED = 64


class _Tests:
    """An index of how one unit's own guards test each variable."""

    def __init__(self, unit: Unit) -> None:
        conditions = [branch.condition for branch in unit.branches if branch.guard]
        divisors = [logic.nonzero(divisor) for found in conditions for _, divisor in found.divisions]
        atoms, self.computed = logic.atoms_in([*(found.cond for found in conditions), *divisors])
        self.tested = grouped((atom.subject, atom.values) for atom in atoms)
        # What a branch asks of a variable outright.
        taken = (branch.taken for branch in unit.branches)
        parts = (part for cond in taken for part in (cond.args if cond.op == "and" else [cond]))
        self.needed = grouped((part.subject, part.values) for part in parts if part.op == "in")
        definitions = unit.definitions.items()
        self.guarded = grouped((macro.name, (macro, around)) for macro, around in definitions if around)


class NamedValues:
    """The named values and the defaults of the free macros of one root and its headers."""

    def __init__(self, root: Unit, context: Context) -> None:
        self._tests = [_Tests(root), *(context.remembered(_Tests, header) for header in root.units)]
        self.assumption = cache(self._assumption)

    def _assumption(self, var: Var) -> Cond:
        """That the macro has a named value. TRUE for one that is computed with, or compared by size."""
        return logic.atom(var, self._named(var))

    def value_matters(self, var: Var) -> bool:
        """Whether some guard asks more of it than whether it is defined."""
        return self._is_computed(var) or any(map(values.edges, self._tested(var)))

    def default(self, var: Var) -> Definition | None:
        """The first definition that the source gives the macro for lacking one."""
        for tests in self._tests:
            for definition, branch in tests.guarded.get(var.name, ()):
                if logic.both(branch.when, logic.is_defined(var)) is FALSE:
                    return definition
        return None

    def _is_computed(self, var: Var) -> bool:
        return any(tests.computed & var.vars for tests in self._tests)

    def _tested(self, var: Var) -> set[Values]:
        return {members for tests in self._tests for members in tests.tested.get(var, ())}

    def _named(self, var: Var) -> Values:
        tested = self._tested(var)
        singled = [values.edges(members) for members in tested]
        if self._is_computed(var) or any(values.size(numbers) > _MOST_NAMED for numbers in singled):
            return values.ALL
        points = {point for numbers in singled for point in values.members(numbers)}
        if len(points - {0}) < 2:
            points.add(0 if points - {0} else 1)  # it is a flag
        if 0 in points or any(map(values.tells_undefined_from_zero, tested)):
            points.add(UNDEFINED)
        named = values.of(points)
        for members in sorted({members for tests in self._tests for members in tests.needed.get(var, ())}):
            if not values.intersect(named, members):
                named = values.union(named, members)
        return named
