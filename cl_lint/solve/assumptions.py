"""Solving under assumptions."""

from collections.abc import Iterable

from cl_lint.solve import logic, samples
from cl_lint.solve.partition import independent
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import TRUE, Cond, bit_indices


class Assumptions:
    """Conditions that every build meets. A question gets only its cone of influence among them."""

    def __init__(self, conds: Iterable[Cond], solver: Solver) -> None:
        self._solver = solver
        self.parts = [part for cond in conds for part in logic.conjuncts(cond)]
        self._group_of: dict[int, Cond] = {}
        self._vars = 0
        self._mask = samples.EVERY
        for group in independent(self.parts):
            self._group_of.update(dict.fromkeys(bit_indices(group.vars), group))
            self._vars |= group.vars
            self._mask &= group.mask

    def around(self, cond: Cond) -> Cond:
        """`cond`, with the constraints that share macros with it."""
        if not cond.vars & self._vars:
            return cond
        return logic.all_of([cond, *{self._group_of[index] for index in bit_indices(cond.vars & self._vars)}])

    def linked(self, variables: int) -> int:
        """The constrained variables that these are tied to, directly or through others."""
        found = 0
        while left := variables & self._vars & ~found:
            found |= self._group_of[left.bit_length() - 1].vars
        return found

    def possible(self, cond: Cond) -> bool | None:
        return True if cond.mask & self._mask else self._solver.possible(self.around(cond))

    def sampled(self, cond: Cond) -> bool:
        """Whether a sample shows it possible, with no search."""
        return bool(cond.mask & self._mask or (cond.mask and self.around(cond).mask))

    def refuted(self, cond: Cond) -> bool:
        return not cond.mask & self._mask and self._solver.refuted(self.around(cond))

    def narrowed(self, conds: list[Cond]) -> "Assumptions":
        """The assumptions, and those of `conds` that are `consistent` with them."""
        return Assumptions([*self.parts, *self.consistent(conds)], self._solver) if conds else self

    def consistent(self, conds: list[Cond], held: Cond = TRUE) -> list[Cond]:
        """As many of `conds` as can hold together with these and `held`, the earlier ones first."""
        if self.possible(logic.all_of([held, *conds])):
            return conds
        kept = []
        for cond in conds:
            if self.possible(logic.both(held, cond)):
                held = logic.both(held, cond)
                kept.append(cond)
        return kept
