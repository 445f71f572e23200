"""The `#error`s of a file: which are checks that limit its builds, and which are faults."""

from typing import NamedTuple

from cl_lint.heuristics import idioms
from cl_lint.proofs.constant_guards import ConstantGuards
from cl_lint.solve import logic, values
from cl_lint.solve.assumptions import Assumptions
from cl_lint.solve.terms import TRUE, Cond
from cl_lint.symbolic.root import Interpreted
from cl_lint.symbolic.unit import Branch, Event, EventKind

_PERMUTATIONS_TRIED = 64


class Unavoidable(NamedTuple):
    """An `#error` that is hit whenever `permutation` holds. That is TRUE if every build hits it."""

    event: Event
    permutation: Cond
    declared: bool


class ErrorDirectives:
    """A file's `#error`s, sorted into checks that rule builds out, and faults.

    A declared permutation that always hits one is found by counterexample-guided search: pick a
    permutation that hits it, ask for a way out, and drop all permutations that share that way out.
    `avoided` negates the checks, and the faults that a witness can still steer around.
    """

    def __init__(self, file: Interpreted, allowed: Assumptions, constant_guards: ConstantGuards) -> None:
        self._file = file
        self._allowed = allowed
        self._constant_guards = constant_guards
        self._solver = file.solver
        errors = (event for event in file.unit.events if event.kind is EventKind.ERROR)
        self.events = [event for event in errors if not allowed.refuted(event.when)]
        self.unavoidable: list[Unavoidable] = []
        checks, faults = [], []
        for event in self.events:
            permutation = self._hit_by(event)
            if permutation is not None:
                self._report(event, permutation)
            if permutation is TRUE or self._behind_broken_guard(event):
                continue
            if permutation is None:
                checks.append(event)
            elif event.branch and idioms.only_complains(event.branch.arm.items):
                faults.append(event)
        # Checks that reject every build between them must not hide the whole file.
        self.avoided = allowed.consistent([logic.negate(event.when) for event in checks + faults])
        kept = set(self.avoided)
        self.checks = [event for event in checks if logic.negate(event.when) in kept]

    def _report(self, event: Event, permutation: Cond) -> None:
        declared = self._solver.possible(logic.negate(event.when)) is not False
        # The root's own guards already take the macros before such an include for unknowns.
        unchecked = self._file.unchecked
        if event.via and event.branch and not declared and unchecked.missing_include(0, event.offset, TRUE):
            reason = "every build hits this #error, unless an include that was not read averts it"
            unchecked.add(event.directive.span, reason)
        else:
            self.unavoidable.append(Unavoidable(event, permutation, declared))

    def _behind_broken_guard(self, event: Event) -> bool:
        """Whether an `#error`'s own guard sends every build that gets there into it."""
        tests = event.branch.group.branches[: event.branch.index + 1] if event.branch else []
        return any(self._is_broken(branch, branch is event.branch) for branch in tests)

    def _is_broken(self, branch: Branch, value: bool) -> bool:
        if branch.switch is value and branch.written and not branch.written.is_literal():
            return True
        constant = self._constant_guards.of(branch)
        if constant is None or constant.value is not value:
            return False
        # An earlier branch that declared values never take is no reason to doubt the check.
        return value or not (constant.declared or constant.derived)

    def _hit_by(self, event: Event) -> Cond | None:
        """Search for declared values under which no other macro can avoid the `#error`."""
        escape = logic.negate(event.when)
        if self._allowed.possible(escape) is False:
            return TRUE
        if not event.when.vars & self._file.declared.domain_vars:
            return None
        candidates = self._allowed.around(event.when)
        escape = self._allowed.around(escape)
        fixed = escape.formulas.variables(escape.vars & self._file.declared.domain_vars)
        others = escape.formulas.variables(escape.vars & ~self._file.declared.domain_vars)
        for _ in range(_PERMUTATIONS_TRIED):
            if self._solver.possible(candidates) is False:
                return None
            model = self._solver.witness(candidates)
            if model is None:
                break
            permutation = logic.as_in(model, fixed)
            way_out = self._solver.solve(logic.both(permutation, escape))
            if way_out.possible is False:
                return permutation
            if way_out.possible is None:
                break
            # These values of the other macros may be a way out for many permutations at once.
            found = way_out.model()
            escapes = logic.substitute(escape, {var: found.get(var, values.UNDEFINED) for var in others})
            candidates = logic.unless(candidates, escapes)
        question = "whether a declared permutation always hits this #error"
        self._file.unchecked.undecided(event.directive.span, question)
        return None
