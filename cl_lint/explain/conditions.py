"""Turn a formula into the `Condition` that users read."""

from functools import cache

from cl_lint.explain.results import Condition
from cl_lint.explain.simplify import simplify
from cl_lint.proofs.engine import Engine
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.source import tokens
from cl_lint.symbolic import formula as formulas
from cl_lint.symbolic.condition import condition_of
from cl_lint.symbolic.formula import Formula, Predicate
from cl_lint.symbolic.lower import Lowering
from cl_lint.symbolic.on_options import on_options


class Wording:
    """The simplifier for one question, with a budget of its own.

    It takes the declared values and devices as given, and that nobody passes an include guard.
    """

    def __init__(self, file: Engine) -> None:
        self._declared = file.declared
        unpassed = [name for name in file.unit.include_guards.values() if name not in file.declared.domains]
        undefined = [file.declared.equals(name, None) for name in unpassed]
        self.given = Assumptions([*file.on_devices.parts, *undefined], Solver())
        self.condition = cache(self._condition)

    def simplified(self, formula: Formula) -> Formula:
        return simplify(formula, self.given)

    def _on_options(self, formula: Formula) -> Formula | None:
        """A formula in terms of the options alone.

        It is written test by test, which keeps the order that protects a division, or whole if that is
        shorter.
        """
        ways = [formula]
        if not any(test.divides for test in formulas.predicates(formula)):
            ways.append(Predicate("", "", formula.cond))
        found = (on_options(way, self._declared) for way in ways)
        simplified = [self.simplified(way) for way in found if way is not None]
        return min(simplified, key=lambda way: way.size, default=None)

    def _condition(self, formula: Formula) -> Condition:
        own = self.simplified(formula)
        outer = self._on_options(own)
        if outer is not None and (_is_ambiguous(own) or _says_it_shorter(outer, own)):
            own = outer
        elif self._holds_at_top(own):
            outer = own
        return Condition(formulas.as_guard(own), None if outer is None else formulas.as_guard(outer))

    def _holds_at_top(self, formula: Formula) -> bool:
        """Whether a formula's text means the same before the source has defined anything."""
        lowering = Lowering(self._declared.context, self._declared.table.get)
        top = condition_of(formulas.as_guard(formula), lowering)
        differences = logic.unless(top.cond, formula.cond), logic.unless(formula.cond, top.cond)
        return (not top.divisions or _is_untouched(formula)) and all(map(self.given.refuted, differences))


def _is_ambiguous(formula: Formula) -> bool:
    """Whether a macro is redefined between two of the tests that name it."""
    meanings = {
        (name, time)
        for test in formulas.predicates(formula)
        for name, time in test.set_at
        if name in tokens.names(test.text)
    }
    return len(meanings) > len(dict(meanings))


def _says_it_shorter(outer: Formula, own: Formula) -> bool:
    """Whether `outer` is a shorter way to write `own`, as `N == 4` is for `N >= 4 && N <= 4`."""
    return _is_untouched(own) and outer.size < own.size


def _is_untouched(formula: Formula) -> bool:
    return all(time == 0 for test in formulas.predicates(formula) for _, time in test.set_at)
