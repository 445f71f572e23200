"""Guards that have one value in every configuration."""

from functools import cache
from typing import NamedTuple

from cl_lint.heuristics.knobs import Knobs, has_choice
from cl_lint.solve import logic
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.symbolic.root import Interpreted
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

    def __init__(self, file: Interpreted, knobs: Knobs) -> None:
        self._file = file
        self._knobs = knobs
        self._solver = file.solver
        self.of = cache(self._of)

    def _of(self, branch: Branch) -> Constant | None:
        """The guard's value if it is constant in itself, knobs and literal switches aside."""
        if not self._may_be_constant(branch):
            return None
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
        if branch.guard is None or branch.condition.faults:
            return False
        cond = branch.condition.cond
        # Context matters only in choosing between a macro's definitions.
        context = branch.reach if has_choice(branch.condition) else TRUE
        ways = logic.both(context, cond), logic.unless(context, cond)
        return not all(map(self._file.allowed.sampled, ways))

    def pinned(self, branch: Branch) -> bool | None:
        """The guard's value if a knob fixes it."""
        if branch.switch is not None or not self._may_be_constant(branch) or self.of(branch):
            return None
        real = self._value(self._knobs.reread(branch, branch.text, frozenset()), branch)
        return real.value if real and self._knobs.names(branch) else None

    def of_part(self, branch: Branch, text: str) -> bool | None:
        """The value of a part of the guard, if it is constant both as written and as defined."""
        values = set()
        for freed in (frozenset(branch.condition.reads), frozenset()):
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
        for judge in (self._solver, self._file.allowed):
            answers = judge.possible(cond), judge.possible(logic.negate(cond))
            if False in answers:
                return Constant(answers[0] is not False, judge is self._file.allowed)
        if None in answers:
            self._file.unchecked.undecided(branch.directive.span, "whether this guard can go both ways")
        return None
