"""Find builds that the file accepts, as -D options."""

from functools import cached_property

from cl_lint.analysis.divisions import zero_division
from cl_lint.heuristics.alternatives import macro_alternatives
from cl_lint.solve import logic
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import Solver
from cl_lint.solve.terms import FALSE, Cond, Model, VarKind
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.declared import Declared
from cl_lint.symbolic.macro_table import cases
from cl_lint.symbolic.unchecked import UncheckedLog
from cl_lint.symbolic.unit import Event, EventKind, Guard, Unit

Witness = tuple[str, ...]
_UNKNOWNS = 8


def breaks(hazard: Event) -> Cond:
    """When a guard does not compile or divides by zero."""
    assert hazard.branch is not None and hazard.branch.guard is not None
    condition = hazard.branch.guard.condition
    zeros = [logic.both(when, logic.negate(logic.nonzero(divisor))) for when, divisor in condition.divisions]
    return logic.both(hazard.when, logic.any_of([*zeros, *(fault.when for fault in condition.faults)]))


def regardless(cond: Cond) -> Cond:
    """The builds that meet `cond` whatever the guards that cannot be evaluated say."""
    unknowns = [var for var in cond.variables() if var.kind is VarKind.UNKNOWN]
    if len(unknowns) > _UNKNOWNS:
        return FALSE
    for var in unknowns:
        cond = logic.all_of([logic.substitute(cond, {var: value}) for value in (0, 1)])
    return cond


class Witnesses:
    """The search for -D options that show a condition, in a build that the file accepts.

    `avoided` are the conditions that keep a build away from each `#error`.
    """

    def __init__(
        self,
        unit: Unit,
        declared: Declared,
        allowed: Assumptions,
        avoided: list[Cond],
        solver: Solver,
        unchecked: UncheckedLog,
    ) -> None:
        self._unit = unit
        self._declared = declared
        self.formulas = declared.context.formulas
        self._allowed = allowed
        self._solver = solver
        self._unchecked = unchecked
        self.no_error = logic.all_of(avoided)
        self.accepted = Assumptions([*allowed.parts, *avoided], solver)

    @cached_property
    def alternatives(self) -> list[Cond]:
        return self.accepted.consistent(macro_alternatives(self._unit, self._declared.domain_vars))

    @cached_property
    def no_hazard(self) -> list[Cond]:
        return [logic.negate(breaks(event)) for event in self._unit.events if event.kind is EventKind.HAZARD]

    def _sound(self, cond: Cond) -> list[Cond]:
        """The hazards that a witness should avoid. Setting every free divisor would bury what matters."""
        wishes = []
        for event in self._unit.events:
            guard = event.branch.guard if event.kind is EventKind.HAZARD and event.branch else None
            if guard is None:
                continue
            if guard.condition.faults or any(
                divisor.vars & cond.vars for _, divisor in guard.condition.divisions
            ):
                wishes.append(logic.negate(breaks(event)))
            else:
                wishes.append(logic.negate(logic.both(event.when, self.zero_division(guard))))
        return wishes

    def zero_division(self, guard: Guard) -> Cond:
        zero = zero_division(guard, self._declared.domain_vars)
        return zero if zero is FALSE else logic.both(zero, self.without_placeholders(guard))

    def without_placeholders(self, guard: Guard) -> Cond:
        """The builds in which the guard reads no header's default value for an undeclared macro.

        Such a default is there for the kernels whose host does not pass the macro, which may not be this one.
        """
        defaults = [
            cond
            for name, state in guard.condition.reads.items()
            for cond, leaf in cases(state)
            if isinstance(leaf, Definition) and leaf.body and name not in self._declared.domains
            if leaf.directive and leaf.directive.source is not self._unit.source
            if logic.both(cond, logic.is_defined(self._declared.variable(name))) is FALSE
        ]
        return logic.negate(logic.any_of(defaults))

    def example(self, cond: Cond) -> Witness | None:
        """Options for a build in which `cond` holds, as clean a one as there is."""
        for wanted in (logic.both(cond, self.no_error), cond):
            if self._allowed.possible(wanted):
                return self._witness(wanted, [*self.alternatives, *self._sound(cond)])
        return None

    def permutation(self, permutation: Cond, cond: Cond) -> Witness | None:
        """The fewest options that meet both conditions, `#error`s or not."""
        return self._witness(logic.both(permutation, cond), [])

    def show(
        self, cond: Cond, span: Span, question: str, assumed: list[Cond] | None = None
    ) -> Witness | None:
        """Options that prove `cond` can hold in an accepted build, or None. Doubt is noted as unchecked.

        Exactly one of each set of alternatives is taken, unless other things are `assumed`.
        """
        certain = self.certain(cond, span, question, assumed)
        options = None if certain is None else self._witness(certain, self._sound(cond))
        if certain is not None and options is None:
            self._unchecked.undecided(span, question)
        return options

    def certain(
        self, cond: Cond, span: Span, question: str, assumed: list[Cond] | None = None
    ) -> Cond | None:
        """The accepted builds in which `cond` holds whatever the unreadable guards are, if any."""
        possible = self.accepted.possible(cond)
        if possible:
            cond = Assumptions(self.alternatives if assumed is None else assumed, self._solver).around(cond)
            possible = self.accepted.possible(cond)
        if not possible:
            if possible is None:
                self._unchecked.undecided(span, question)
            return None
        cond = regardless(cond)
        if not self.accepted.possible(cond):
            self._unchecked.add(
                span, f"could not decide {question}: it depends on a guard that cannot be evaluated"
            )
            return None
        return logic.both(cond, self.no_error)

    def model(self, cond: Cond) -> Model | None:
        for wish in self._declared.as_in_opencl(cond.variables()):
            if self._allowed.possible(logic.both(cond, wish)):
                cond = logic.both(cond, wish)
        return self._solver.witness(self._allowed.around(cond))

    def _witness(self, cond: Cond, wishes: list[Cond]) -> Witness | None:
        related = cond.vars
        for wish in wishes:
            if wish.vars & related and self._allowed.possible(logic.both(cond, wish)):
                cond = logic.both(cond, wish)
        model = self.model(cond)
        return None if model is None else self.options(model, cond)

    def options(self, model: Model, cond: Cond) -> Witness | None:
        return self._declared.options(model, cond.variables())
