"""Guards that have one value in every configuration."""

from typing import NamedTuple

from cl_lint.heuristics.knobs import Knobs, has_choice
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.symbolic.unchecked import UncheckedLog
from cl_lint.symbolic.unit import Branch


class Constant(NamedTuple):
    """The one value of a guard. `declared` says that only the declared values make it so.

    `derived` holds the macros whose conditional definitions make it so, if it needs those.
    """

    value: bool
    declared: bool = False
    derived: tuple[str, ...] = ()


class ConstantGuards:
    """A validity check of each guard and its negation, with its knobs freed so that they fix nothing."""

    def __init__(self, knobs: Knobs, allowed: Assumptions, solver: Solver, unchecked: UncheckedLog) -> None:
        self._knobs = knobs
        self._allowed = allowed
        self._solver = solver
        self._unchecked = unchecked
        self._known: dict[Branch, Constant | None] = {}

    def of(self, branch: Branch) -> Constant | None:
        """The guard's value if it is constant in itself, knobs and literal switches aside."""
        if branch not in self._known:
            self._known[branch] = None
            if self._may_be_constant(branch):
                self._known[branch] = self._find(branch)
        return self._known[branch]

    def _find(self, branch: Branch) -> Constant | None:
        knobs = self._knobs.names(branch)
        constant = self._value(self._knobs.opened(branch, knobs), branch)
        if constant and knobs:
            # A freed macro is one operand, which a body such as `A + 1` is not. The real guard must agree.
            real = self._value(self._knobs.opened(branch, frozenset()), branch)
            if real is None or real.value is not constant.value:
                return None
        derived = self._knobs.conditional(branch) - knobs
        if constant and derived and not constant.declared:
            alone = self._knobs.opened(branch, knobs | derived)
            if self._solver.possible(logic.negate(alone) if constant.value else alone) is not False:
                return constant._replace(derived=tuple(sorted(derived)))
        return constant

    def _may_be_constant(self, branch: Branch) -> bool:
        """A quick sieve, which most guards leave because samples take them both ways."""
        if branch.guard is None or branch.guard.condition.faults:
            return False
        cond = branch.guard.condition.cond
        # Context matters only in choosing between a macro's definitions.
        context = branch.reach if has_choice(branch.guard.condition) else TRUE
        return not all(
            self._allowed.sampled(logic.both(context, value)) for value in (cond, logic.negate(cond))
        )

    def pinned(self, branch: Branch) -> bool | None:
        """The guard's value if a knob fixes it."""
        if (
            branch.guard is None
            or branch.guard.switch is not None
            or not self._may_be_constant(branch)
            or self.of(branch)
        ):
            return None
        real = self._value(self._knobs.reread(branch, branch.guard.text, frozenset()), branch)
        return real.value if real and self._knobs.names(branch) else None

    def of_part(self, branch: Branch, text: str) -> bool | None:
        """The value of a part of the guard, if it is constant both as written and as defined."""
        assert branch.guard is not None
        values = set()
        for freed in (frozenset(branch.guard.condition.reads), frozenset()):
            cond = self._knobs.reread(branch, text, freed)
            answers = self._solver.possible(cond), self._solver.possible(logic.negate(cond))
            if False not in answers:
                return None
            values.add(answers[0] is not False)
        return values.pop() if len(values) == 1 else None

    def varies(self, branch: Branch, text: str) -> bool:
        """Whether the guard could go both ways if it read `text`."""
        cond = self._knobs.reread(branch, text, self._knobs.names(branch))
        return bool(self._solver.possible(cond) and self._solver.possible(logic.negate(cond)))

    def _value(self, cond: Cond, branch: Branch) -> Constant | None:
        for judge in (self._solver, self._allowed):
            answers = judge.possible(cond), judge.possible(logic.negate(cond))
            if False in answers:
                return Constant(answers[0] is not False, judge is self._allowed)
        if None in answers:
            self._unchecked.undecided(branch.directive.span, "whether this guard can go both ways")
        return None
