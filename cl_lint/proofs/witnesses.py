"""Witnesses: options for a build that can exist, in which a condition holds.

Three kinds of conditions narrow the search, the firmest first.

1. What no option can change: declared values, how compilers set their own macros, and that an include
   guard starts undefined. If these rule a place out, it has no witness. So has one that rests on an unknown.
2. What the file accepts: no `#error`.
3. What a host usually passes: named values, one arm of each selector, one of each set of alternatives.
   Each is dropped only if the place itself needs that.
"""

from collections.abc import Iterable
from functools import cache, cached_property, partial

from cl_lint.finding import Shown
from cl_lint.heuristics.alternatives import macro_alternatives
from cl_lint.heuristics.named_values import NamedValues
from cl_lint.heuristics.selectors import selectors
from cl_lint.proofs.divisions import zero_division
from cl_lint.proofs.options import Speller, Witness, macros_of, set_by_compiler
from cl_lint.solve import logic, values
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.solver import without_spares
from cl_lint.solve.terms import FALSE, TRUE, Cond, Evaluation, Model, Var, VarKind, holds
from cl_lint.solve.unknowns import regardless
from cl_lint.source.definition import Definition
from cl_lint.source.file import Span
from cl_lint.symbolic.macro_table import cases
from cl_lint.symbolic.root import Interpreted
from cl_lint.symbolic.unit import Event, Guard

_USUAL_VERSION = 120


def _does_not_break(hazard: Event, guard: Guard) -> Cond:
    """The builds in which a guard does not divide by zero, and surely compiles."""
    condition = guard.condition
    zeros = [logic.unless(when, logic.nonzero(divisor)) for when, divisor in condition.divisions]
    faults = [fault.when for fault in condition.faults]
    return logic.negate(logic.both(hazard.when, logic.any_of([*zeros, condition.risk, *faults])))


class Witnesses:
    """The search for -D options that show a condition, in a build that the file accepts.

    `avoided` are the conditions that keep a build away from each `#error`.
    """

    def __init__(self, file: Interpreted, allowed: Assumptions, avoided: list[Cond]) -> None:
        self._unit = file.unit
        self._declared = file.declared
        self.formulas = file.declared.context.formulas
        self._language = file.declared.settings.language_of(file.unit.source.path)
        self._allowed = allowed
        self._avoided = avoided
        self._solver = file.solver
        self._unchecked = file.unchecked
        self._set_by_compiler = partial(set_by_compiler, declared=file.declared, language=self._language)
        self.habits = cache(self._habits)
        self._usual = cache(lambda place, *habits: _narrowed(place, list(habits), self.accepted))

    @cached_property
    def existing(self) -> Assumptions:
        """The builds that options can ask for."""
        guards = set(self._unit.include_guards.values())
        fixed = []
        for var in self.formulas.variables(self._unit.vars & ~self._declared.domain_vars):
            if macro := self._set_by_compiler(var):
                fixed.append(logic.atom(var, macro.possible))
            elif var.name in guards and var.kind is VarKind.MACRO:
                fixed.append(logic.negate(logic.is_defined(var)))
        return self._allowed.narrowed(fixed)

    @cached_property
    def no_error(self) -> Cond:
        unchanged = self.existing is self._allowed
        return logic.all_of(self._avoided if unchanged else self.existing.consistent(self._avoided))

    @cached_property
    def accepted(self) -> Assumptions:
        """The existing builds that hit no `#error`."""
        return Assumptions([*self.existing.parts, self.no_error], self._solver)

    @cached_property
    def named_values(self) -> NamedValues:
        return NamedValues(self._unit, self._declared.context)

    @cached_property
    def selectors(self) -> list[Cond]:
        return selectors(self._unit, self._declared, self._solver)

    @cached_property
    def alternatives(self) -> list[Cond]:
        return self.accepted.consistent(macro_alternatives(self._unit, self._declared))

    @cached_property
    def no_hazard(self) -> list[Cond]:
        return [_does_not_break(event, guard) for event, guard in self._unit.hazards()]

    def _sound(self, cond: Cond) -> list[Cond]:
        """The hazards that a witness should avoid. Setting every free divisor would bury what matters."""
        wishes = []
        for event, guard in self._unit.hazards():
            found = guard.condition
            bears_on_it = any(divisor.vars & cond.vars for _, divisor in found.divisions)
            if found.faults or found.risk is not FALSE or bears_on_it:
                wishes.append(_does_not_break(event, guard))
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

    def _habits(self, variables: int, with_alternatives: bool = True) -> list[Cond]:
        """What hosts usually keep to, as far as it bears on these variables, the most trusted first."""
        pool = self.alternatives + self.selectors if with_alternatives else self.selectors
        found: list[Cond] = []
        while linked := [cond for cond in pool if cond.vars & variables]:
            found += linked
            pool = [cond for cond in pool if not cond.vars & variables]
            variables |= logic.variables_in(linked)
        free = self.formulas.variables(variables & ~self._declared.domain_vars)
        named = map(self.named_values.assumption, self.hosts(free))
        return [*found, *(cond for cond in named if cond is not TRUE)]

    def usual(self, place: Cond, about: Cond, with_alternatives: bool = True) -> Cond:
        """`place`, in the builds that a host usually asks for, as far as the macros of both conditions go.

        Ask `accepted` about the result, which adds what no option can change.
        """
        return self._usual(place, *self.habits(place.vars | about.vars, with_alternatives))

    def example(self, cond: Cond) -> Witness | None:
        """Options for a build in which `cond` holds, as clean a one as there is."""
        reached = regardless(cond)
        if not self.existing.possible(reached):
            return None
        reached = _narrowed(reached, [regardless(self.no_error), self.no_error], self.existing)
        needed = _narrowed(reached, _related(self.alternatives, reached), self.existing)
        preferred = _narrowed(needed, self.habits(needed.vars, with_alternatives=False), self.existing)
        return self._witness(needed, preferred, self._sound(cond))

    def permutation(self, permutation: Cond, cond: Cond) -> Witness | None:
        """The fewest options that meet both conditions, `#error`s or not."""
        both = regardless(logic.both(permutation, cond))
        return self._witness(both, both, [])

    def show(
        self,
        cond: Cond,
        span: Span,
        question: str,
        assumed: list[Cond] | None = None,
        place: Cond | None = None,
    ) -> Witness | None:
        """Options for one of the builds that `certain` gives, or None."""
        certain = self.certain(cond, span, question, assumed, place)
        if certain is None:
            return None
        needed, wishes = self.essentials(cond, assumed), [regardless(self.no_error), *self._sound(cond)]
        options = self._witness(needed, certain, wishes)
        if options is None:
            self._unchecked.undecided(span, question)
        return options

    def certain(
        self,
        cond: Cond,
        span: Span,
        question: str,
        assumed: list[Cond] | None,
        place: Cond | None = None,
    ) -> Cond | None:
        """The usual, accepted builds in which `cond` holds whatever the unknowns are.

        Exactly one of each set of alternatives is taken, unless other things are `assumed`. The other
        habits give way only to `place`, which is `cond` itself by default. Doubt is noted as unchecked.
        """
        possible = self.accepted.possible(cond)
        usual = cond
        if possible:
            assumptions = Assumptions(self.alternatives if assumed is None else assumed, self._solver)
            start, about = assumptions.around(place or cond), assumptions.around(cond)
            usual = logic.both(about, self.usual(start, about, with_alternatives=False))
            possible = self.accepted.possible(usual)
        if not possible:
            if possible is None:
                self._unchecked.undecided(span, question)
            return None
        sure = logic.both(regardless(cond), usual)
        if not self.accepted.possible(sure):
            reason = f"could not decide {question}: it depends on something that cannot be evaluated"
            self._unchecked.add(span, reason)
            return None
        return logic.both(sure, self.no_error)

    def essentials(self, cond: Cond, assumed: list[Cond] | None = None) -> Cond:
        """What a witness for `cond` must spell out. Other habits only show that such a build is wanted."""
        assumptions = Assumptions(self.alternatives if assumed is None else assumed, self._solver)
        return logic.both(assumptions.around(regardless(cond)), self.no_error)

    def preferences(self, variables: list[Var]) -> list[Cond]:
        """What makes a build plainer: the compiler's macros as clang has them, or else version 1.2."""
        wishes = []
        for var in variables:
            macro = self._set_by_compiler(var)
            if macro and macro.default is not None:
                wishes.append(logic.equals(var, macro.default))
                if values.contains(macro.possible, _USUAL_VERSION) and macro.possible != values.ALL:
                    wishes.append(logic.equals(var, _USUAL_VERSION))
        return wishes

    def model(self, cond: Cond) -> Model | None:
        cond = self.existing.around(cond)
        return self._solver.witness(_narrowed(cond, self.preferences(cond.variables()), self.existing))

    def _witness(self, needed: Cond, preferred: Cond, wishes: list[Cond]) -> Witness | None:
        """Options for what is `needed`, taken from a model of `preferred`, which implies it."""
        wishes = _related(wishes, needed)
        model = self.model(_narrowed(preferred, wishes, self.existing))
        if model is None:
            return None
        return self.options(model, logic.all_of([needed, *filter(Evaluation(model).truth, wishes)]))

    def options(self, model: Model, cond: Cond) -> Witness | None:
        """The part of a model that `cond` needs, as options."""
        options = self._spelled(model, cond)
        return options if options is None else self.explained(options, model, cond)

    def _spelled(self, model: Model, cond: Cond) -> Witness | None:
        cond = self.existing.around(cond)
        speller = Speller(self._declared, self._language, self.named_values)
        return speller.options(without_spares(cond, model, set(model) - set(self.hosts(model))), cond)

    def hosts(self, variables: Iterable[Var]) -> list[Var]:
        """The variables that are macros for the host to pass."""
        macros = (var for var in variables if var.kind is VarKind.MACRO)
        return [var for var in macros if not self._set_by_compiler(var)]

    def explained(self, options: Witness, model: Model, cond: Cond) -> Shown:
        """A model's options, with their part in `cond`."""
        parts = logic.conjuncts(cond)
        passing = {*logic.conjuncts(self.no_error), *logic.conjuncts(regardless(self.no_error))}
        causes = [part for part in parts if part not in passing]
        shown, names = Shown(options), macros_of(options)
        if len(causes) < len(parts):
            needed = macros_of(self._spelled(model, logic.all_of(causes)) or ())
            needed.update(dict.fromkeys(names.keys() - {var.name for var in self.no_error.variables()}))
            shown.incidental = tuple(each for each in options if needed.keys().isdisjoint(macros_of((each,))))
        usual = set(logic.conjuncts(logic.all_of(self.alternatives)))
        fault = logic.all_of(part for part in causes if part not in usual)
        shown.off = tuple(
            var.name
            for var in self.hosts(fault.variables())
            if var not in model and var.name not in names and holds(fault, model | {var: 1}) is False
            if not self.existing.refuted(logic.is_defined(var))
        )
        return shown


def _related(conds: list[Cond], to: Cond) -> list[Cond]:
    return [cond for cond in conds if cond.vars & to.vars]


def _narrowed(cond: Cond, wishes: list[Cond], judge: Assumptions) -> Cond:
    """`cond` with as many of the wishes as can hold with it, the earlier ones first."""
    return logic.all_of([cond, *judge.consistent(wishes, cond)]) if wishes else cond
